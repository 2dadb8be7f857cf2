//! Takes commits and LFS objects from the remote. It moves none of the user's branches.

use std::collections::BTreeSet;
use std::io::Read;
use std::sync::atomic::Ordering;

use sereno_project::refs::made_for;
use sereno_protocol::{CommitId, Result};
use sereno_repo::{Commit, LfsObject, Repo};

use super::RemoteProject;
use crate::calls::MirrorCall;
use crate::machine::Connection;
use crate::messages::RemoteError;

const LARGEST_PACK: u64 = 4 << 30;
/// In the life of one executor. Beyond this, commits and drafts come only when a command needs them.
const MOST_UNASKED_BYTES: u64 = 1 << 30;

impl RemoteProject {
    /// Fetches these commits, and returns the LFS objects that are new in them. Only after this may they be read.
    pub(super) fn fetch(&self, connection: &Connection, repo: &Repo, wants: &[CommitId]) -> Result<Vec<LfsObject>> {
        self.fetch_pack(connection, repo, wants, LARGEST_PACK)?;
        let own = self.own_tips(repo)?;
        let mut objects = BTreeSet::new();
        // One commit is usually in the history of the one before it.
        for (at, want) in wants.iter().enumerate() {
            objects.extend(repo.inspect_received(want, &[&own, &wants[..at]].concat())?.lfs);
        }
        Ok(objects.into_iter().collect())
    }

    /// Returns the size of the pack.
    fn fetch_pack(&self, connection: &Connection, repo: &Repo, wants: &[CommitId], most_bytes: u64) -> Result<u64> {
        if !wants.iter().all(|want| repo.is_whole_id(want)) {
            return Err(RemoteError::NotAsAsked { name: self.machine_name() }.into());
        }
        let stored = repo.stored(wants)?;
        let wants: Vec<_> = wants.iter().filter(|want| !stored.contains(want)).cloned().collect();
        if wants.is_empty() {
            return Ok(0);
        }
        let tracked = self.work_branch().ok().map(|branch| repo.tracked(&branch)).transpose()?.flatten();
        let haves = self.own_tips(repo)?.into_iter().chain(tracked).collect();
        let most_bytes = most_bytes.min(room_in(repo)?);
        let mut exchange = self.begin(connection, MirrorCall::GetPack { wants, haves })?;
        self.answer::<()>(connection, &mut exchange)?;
        let mut pack = exchange.reader.take(most_bytes + 1);
        repo.store_untrusted_pack(&mut pack, most_bytes)?;
        Ok(most_bytes + 1 - pack.limit())
    }

    /// The user's own commits that the remote has been sent.
    fn own_tips(&self, repo: &Repo) -> Result<Vec<CommitId>> {
        let sent: Vec<_> = self.record.lock().bases.values().flatten().cloned().collect();
        repo.stored(&sent)
    }

    /// Git LFS would otherwise ask a server for them. One that the remote lacks too is left to it.
    pub(super) fn fetch_lfs(&self, connection: &Connection, repo: &Repo, mut objects: Vec<LfsObject>) -> Result<()> {
        if objects.is_empty() {
            return Ok(());
        }
        let store = repo.lfs_store()?;
        objects.retain(|object| !store.has(object));
        if objects.iter().fold(0_u64, |sum, object| sum.saturating_add(object.size)) > room_in(repo)? {
            return Err(RemoteError::NoRoom { name: self.machine_name() }.into());
        }
        let mut exchange = self.begin(connection, MirrorCall::GetLfs { objects: objects.clone() })?;
        let are_there: Vec<bool> = self.answer(connection, &mut exchange)?;
        let mut coming = objects.iter().zip(are_there).filter(|(_, is_there)| *is_there);
        coming.try_for_each(|(object, _)| store.receive(object, &mut exchange.reader))
    }

    /// Its name, which is taken only if it is one that Sereno could have given.
    pub(super) fn work_branch(&self) -> Result<String> {
        let branch = self.with_received(|view| Some(view.summary.plan.as_ref()?.branch.clone())).unwrap_or_default();
        let is_slug = |name: &str| !name.is_empty() && name.len() < 200 && !name.contains('/');
        if branch.strip_prefix("sereno/").is_some_and(is_slug) {
            return Ok(branch);
        }
        Err(RemoteError::OtherWorkBranch { name: self.machine_name(), branch: &branch }.into())
    }

    pub(super) fn room_for_unasked(&self) -> u64 {
        MOST_UNASKED_BYTES.saturating_sub(self.fetched_unasked.load(Ordering::Relaxed))
    }

    pub(super) fn count_unasked(&self, bytes: u64) {
        // However few the bytes, they take a few files on the disk.
        self.fetched_unasked.fetch_add(bytes + (64 << 10), Ordering::Relaxed);
    }

    /// Keeps a copy of the work branch here, so that it can be read offline and outlives the remote.
    pub(super) fn fetch_work_branch(&self, connection: &Connection, is_asked_for: bool) -> Result<()> {
        let most_bytes = if is_asked_for { LARGEST_PACK } else { self.room_for_unasked() };
        if most_bytes == 0 || self.with_received(|view| view.summary.plan.as_ref().map(drop)).is_none() {
            return Ok(());
        }
        let (repo, branch) = (&self.repo()?, self.work_branch()?);
        let Some(tip) = self.ask::<Option<CommitId>>(connection, MirrorCall::WorkTip)? else { return Ok(()) };
        let bytes = self.fetch_pack(connection, repo, std::slice::from_ref(&tip), most_bytes)?;
        self.count_unasked(bytes);
        let objects = self.fetch(connection, repo, std::slice::from_ref(&tip))?;
        if is_asked_for {
            self.fetch_lfs(connection, repo, objects)?;
        }
        repo.keep(&self.received_name(&branch), &tip)?;
        repo.track(&branch, &tip)
    }

    /// The ref that keeps each tip of the work branch that has come here, and so the work that was rejected since.
    fn received_name(&self, branch: &str) -> String {
        format!("{}/{}", self.machine_name(), made_for(branch))
    }

    /// The user may have made a branch here with the work branch's name. Their commits on it never reach the remote,
    /// so going on would leave them out.
    pub(super) fn require_no_own_commits(&self) -> Result<()> {
        let base = self.with_received(|view| Some(view.summary.plan.as_ref()?.base.clone()));
        let (Ok(branch), Some(base)) = (self.work_branch(), base) else { return Ok(()) };
        let repo = self.repo()?;
        let Some(tip) = repo.tip(&branch)? else { return Ok(()) };
        let base_tip = repo.tip(&base)?;
        let received =
            Vec::from_iter(repo.kept(&self.received_name(&branch))?.into_iter().chain(repo.tracked(&branch)?));
        for Commit { id, .. } in repo.log(&tip, base_tip.as_ref(), usize::MAX)? {
            if received.iter().any(|tip| repo.contains(tip, &id).unwrap_or(false)) {
                break;
            }
            let base_tree = repo.tree_or_empty(base_tip.as_ref())?;
            let picked = repo.merge(&repo.parent_tree(&id)?, &base_tree, &id)?;
            if picked.tree != base_tree || !picked.conflicts.is_empty() {
                let (name, commit) = (self.machine_name(), id.short());
                return Err(RemoteError::OwnCommits { name, branch: &branch, commit, base: &base }.into());
            }
        }
        Ok(())
    }
}

/// A remote may fill half of what is free, and no more.
fn room_in(repo: &Repo) -> Result<u64> {
    Ok(sereno_host::free_space(repo.git_dir())? / 2)
}
