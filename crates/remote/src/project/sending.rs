//! Brings the mirror up to date with the user's repository. Only what has changed is sent.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::Duration;

use parking_lot::MutexGuard;
use sereno_project::digest;
use sereno_project::plan_files::{CLAUDE_FILE, COMMANDS_FILE, CONSTITUTION_FILE, INSTRUCTIONS_FILE};
use sereno_protocol::{CommitId, ErrorCode, FileAction, OrFail, Result};
use sereno_repo::{DETACHED, LfsObject, MirrorRefs, MirrorSettings, Repo};

use super::RemoteProject;
use crate::calls::{Bytes, Checkout, Haves, MirrorCall};
use crate::machine::Connection;
use crate::messages::RemoteError;

/// They go in one message.
const MOST_COPIED_BYTES: u64 = 64 << 20;
/// How long a command that only shows the project waits for a transfer that is under way.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// As `Quick`, but does nothing while another thread is at it.
    UnlessBusy,
    /// Reads the branches and a few files, and looks further only if a branch has moved.
    Quick,
    /// Also notices what changes with no commit: git's settings, tags, submodules, LFS objects and new packages.
    Thorough,
}

/// What the mirror is known to have.
#[derive(Default)]
pub(super) struct Sent {
    link: u64,
    state: Option<MirrorState>,
}

#[derive(Clone, PartialEq)]
struct MirrorState {
    refs: MirrorRefs,
    details: Details,
    /// Each file that goes beside the commits, with a value that changes when it does.
    stamps: BTreeMap<String, String>,
    copy: Vec<String>,
}

#[derive(Clone, Default, PartialEq)]
struct Details {
    tags: BTreeSet<(String, CommitId)>,
    settings: MirrorSettings,
    /// The paths of the checkout's `sereno.toml` files, and of the hooks that it may hold.
    settings_files: BTreeSet<String>,
    submodules: BTreeSet<(Vec<String>, CommitId)>,
    /// Some LFS object is not on this machine either, and may be fetched later.
    lacks_lfs: bool,
}

impl RemoteProject {
    pub(super) fn sync(&self, connection: &Connection, depth: Depth) -> Result<()> {
        let sent = if depth == Depth::UnlessBusy { self.sent.try_lock_for(PATIENCE) } else { Some(self.sent.lock()) };
        let Some(mut sent) = sent else { return Ok(()) };
        self.sync_with(&mut sent, connection, depth)
    }

    pub(super) fn sync_with(&self, sent: &mut MutexGuard<Sent>, connection: &Connection, depth: Depth) -> Result<()> {
        let repo = &self.repo()?;
        self.settle_accept(sent, repo)?;
        let before = sent.state.take().filter(|_| sent.link == connection.number);
        let refs = self.refs(repo, before.as_ref().map(|state| &state.refs))?;
        let details = match &before {
            Some(before) if before.refs == refs && depth != Depth::Thorough => before.details.clone(),
            _ => self.send_commits(connection, repo, &refs, before.as_ref())?,
        };
        let copy = self.app.config()?.grants_for(&self.root).copy;
        let head = refs.branches.get(&refs.head);
        let small = uncommitted_settings(repo, head, &details.settings_files)?;
        let mut stamps: BTreeMap<_, _> = small.iter().map(|(path, bytes)| (path.clone(), digest(bytes))).collect();
        stamps.extend(copied_files(repo, head, &copy)?);

        let mut state = MirrorState { refs, details, stamps, copy };
        if before.as_ref() != Some(&state) {
            let checkout = self.checkout(&state, before.as_ref(), small)?;
            self.ask::<()>(connection, MirrorCall::Checkout(Box::new(checkout)))?;
            state.refs.renamed = None;
            self.change_record(|record| {
                record.renamed = None;
                for (base, sent) in &mut record.bases {
                    *sent = state.refs.branches.get(base).cloned().or(sent.take());
                }
            })?;
        }
        **sent = Sent { link: connection.number, state: Some(state) };
        self.report_accept(connection)?;
        self.sync_drafts(connection)
    }

    /// Notes that the user is beginning work on the branch that is checked out. Returns that branch.
    pub(super) fn allow_current_branch(&self) -> Result<String> {
        let repo = self.repo()?;
        let branch = repo.current_branch()?;
        if self.is_work_branch(&branch) {
            return Err(RemoteError::OtherWorkBranch { name: self.machine_name(), branch: &branch }.into());
        }
        let tip = repo.tip(&branch)?;
        self.change_record(|record| _ = record.bases.insert(branch.clone(), tip)).map(|()| branch)
    }

    fn is_work_branch(&self, branch: &str) -> bool {
        branch.starts_with("sereno/")
            && self.with_received(|view| Some(view.summary.plan.as_ref()?.branch == branch)).unwrap_or(false)
    }

    fn refs(&self, repo: &Repo, before: Option<&MirrorRefs>) -> Result<MirrorRefs> {
        // During a rebase, or while the user looks at a copy of the work branch, the mirror stays where it was.
        let current = repo.current_branch().ok().filter(|branch| !self.is_work_branch(branch));
        let bases = self.record.lock().bases.clone();
        for (base, known) in &bases {
            let successor = match known {
                _ if repo.tip(base)?.is_some() => None,
                Some(known) => repo.new_name(base, known)?,
                // Git logs no rename of a branch that has no commit.
                None => current.clone().filter(|current| current != base),
            };
            let Some(new) = successor else { continue };
            self.change_record(|record| {
                record.bases.remove(base);
                record.bases.insert(new.clone(), known.clone());
                record.renamed = (base != DETACHED).then(|| (base.clone(), new));
            })?;
        }

        let record = self.record.lock().clone();
        let head = current.or(before.map(|refs| refs.head.clone())).or(record.bases.keys().next().cloned());
        let head = head.map_or_else(|| repo.current_branch(), Ok)?;
        let mut branches = BTreeMap::new();
        for name in record.bases.keys().chain([&head]) {
            branches.extend(repo.tip(name)?.map(|tip| (name.clone(), tip)));
        }
        let taken = repo.branches()?.into_iter().filter(|name| name.starts_with("sereno/")).collect();
        Ok(MirrorRefs { head, branches, renamed: record.renamed, taken })
    }

    fn send_commits(
        &self,
        connection: &Connection,
        repo: &Repo,
        refs: &MirrorRefs,
        before: Option<&MirrorState>,
    ) -> Result<Details> {
        let tips: Vec<_> = BTreeSet::from_iter(refs.branches.values().cloned()).into_iter().collect();
        let known = before.map(|state| state.details.clone()).unwrap_or_default();
        let mut details = Details {
            settings: repo.settings_for_mirror()?,
            settings_files: repo.files_named(COMMANDS_FILE)?.into_iter().chain([COMMANDS_FILE.to_owned()]).collect(),
            ..Details::default()
        };
        details.settings_files.extend(details.settings.hook_files());
        let (mut submodules, mut tracks_lfs) = (Vec::new(), false);
        for tip in &tips {
            details.tags.extend(repo.tags_in(tip)?);
            submodules.extend(repo.stored_submodules(tip)?);
            let attributes = repo.read(tip, ".gitattributes")?.unwrap_or_default();
            tracks_lfs |= String::from_utf8_lossy(&attributes).contains("filter=lfs");
        }

        let new_tags: Vec<_> = details.tags.difference(&known.tags).map(|(_, id)| id.clone()).collect();
        if before.is_none_or(|before| before.refs.branches != refs.branches) || !new_tags.is_empty() || known.lacks_lfs
        {
            details.lacks_lfs = !self.send_objects(connection, repo, &[], &tips, &new_tags)?;
        }
        for submodule in submodules {
            let entry = (submodule.names, submodule.commit);
            if details.submodules.insert(entry.clone()) && (!known.submodules.contains(&entry) || known.lacks_lfs) {
                details.lacks_lfs |= !self.send_objects(connection, &submodule.repo, &entry.0, &[entry.1], &[])?;
            }
        }
        let has_pointers = self.record.lock().uses_lfs;
        details.settings.uses_lfs = has_pointers || tracks_lfs && repo.lfs_store()?.exists();
        Ok(details)
    }

    /// Sends `commits` with their LFS objects, and `more`, unless they are there. False if an LFS object is not here.
    pub(super) fn send_objects(
        &self,
        connection: &Connection,
        repo: &Repo,
        module: &[String],
        commits: &[CommitId],
        more: &[CommitId],
    ) -> Result<bool> {
        let (key, module) = (module.join("\n"), || module.to_vec());
        let lfs_sent = self.record.lock().lfs_sent.get(&key).cloned();
        let asked = commits.iter().chain(more).chain(&lfs_sent).cloned().collect();
        let call = MirrorCall::Haves { module: module(), sha256: repo.uses_sha256(), asked };
        let Haves { stored, tips } = self.ask(connection, call)?;

        let (store, mut objects) = (repo.lfs_store()?, BTreeSet::new());
        for commit in commits.iter().filter(|_| store.exists()) {
            objects.extend(repo.lfs_objects(commit, lfs_sent.as_ref().filter(|sent| stored.contains(sent)))?);
        }
        let (here, absent): (Vec<_>, Vec<_>) = objects.into_iter().partition(|object| store.has(object));
        if !here.is_empty() {
            let lacking: BTreeSet<LfsObject> =
                self.ask(connection, MirrorCall::LackingLfs { module: module(), objects: here.clone() })?;
            // Only those that were offered: the remote cannot ask for any other.
            let objects: Vec<_> = here.iter().filter(|object| lacking.contains(object)).cloned().collect();
            let call = MirrorCall::PutLfs { module: module(), objects: objects.clone() };
            self.upload(connection, call, |to| objects.iter().try_for_each(|object| store.send(object, to)))?;
        }

        let wants: Vec<_> = commits.iter().chain(more).filter(|id| !stored.contains(id)).cloned().collect();
        if !wants.is_empty() {
            let tip = commits.first().cloned();
            let call = MirrorCall::PutPack { module: module(), tip, shallow: repo.shallow_commits()? };
            self.upload(connection, call, |to| repo.write_pack(&wants, &[stored, tips].concat(), to))?;
        }
        self.change_record(|record| {
            record.uses_lfs |= key.is_empty() && !here.is_empty();
            let complete = commits.first().filter(|_| absent.is_empty() && store.exists());
            record.lfs_sent.extend(complete.map(|commit| (key, commit.clone())));
        })?;
        Ok(absent.is_empty())
    }

    fn upload(
        &self,
        connection: &Connection,
        call: MirrorCall,
        write: impl FnOnce(&mut dyn std::io::Write) -> Result<()>,
    ) -> Result<()> {
        let mut exchange = self.begin(connection, call)?;
        let written = write(&mut &*exchange.channel);
        // If the remote has stopped reading, its answer says why.
        if written.is_err() && exchange.channel.is_open() {
            return written;
        }
        exchange.channel.finish();
        self.answer(connection, &mut exchange)
    }

    fn checkout(
        &self,
        state: &MirrorState,
        before: Option<&MirrorState>,
        mut small: BTreeMap<String, Vec<u8>>,
    ) -> Result<Checkout> {
        let mut files = BTreeMap::new();
        for (name, stamp) in &state.stamps {
            let path = &self.root.join(name);
            let bytes = match small.remove(name) {
                None if before.is_some_and(|before| before.stamps.get(name) == Some(stamp)) => None,
                None => Some(fs::read(path).or_fail(ErrorCode::Io, FileAction::Read { path })?),
                bytes => bytes,
            };
            files.insert(name.clone(), bytes.map(Bytes));
        }
        let is_new = |tag: &&(String, CommitId)| before.is_none_or(|before| !before.details.tags.contains(*tag));
        Ok(Checkout {
            refs: state.refs.clone(),
            tags: state.details.tags.iter().filter(is_new).cloned().collect(),
            settings: state.details.settings.clone(),
            files,
            copy: state.copy.clone(),
        })
    }
}

/// The uncommitted files that a plan depends on. Of the user's instructions for agents it needs only that they exist.
fn uncommitted_settings(
    repo: &Repo,
    head: Option<&CommitId>,
    settings_files: &BTreeSet<String>,
) -> Result<BTreeMap<String, Vec<u8>>> {
    let committed = |path: &str| head.map_or(Ok(None), |head| repo.read(head, path));
    let mut files = BTreeMap::new();
    for path in settings_files {
        if let Some(bytes) = repo.read_from_checkout(path)?
            && committed(path)?.as_ref() != Some(&bytes)
        {
            files.insert(path.clone(), bytes);
        }
    }
    for path in [INSTRUCTIONS_FILE, CLAUDE_FILE, CONSTITUTION_FILE] {
        if repo.root().join(path).exists() && committed(path)?.is_none() {
            files.insert(path.to_owned(), Vec::new());
        }
    }
    Ok(files)
}

/// The size and the time of each. One that is missing is left out, and the remote says so when it needs it.
fn copied_files(repo: &Repo, head: Option<&CommitId>, copy: &[String]) -> Result<BTreeMap<String, String>> {
    let (mut stamps, mut bytes) = (BTreeMap::new(), 0);
    for name in copy {
        let path = &repo.root().join(name);
        let Some(file) = path.metadata().ok().filter(fs::Metadata::is_file) else { continue };
        // A commit from the remote could have added such a link, to be sent any file of the user's.
        if head.map_or(Ok(false), |head| repo.has_link_on_the_way(head, name))? {
            return Err(RemoteError::CopyThroughLink { path: name }.into());
        }
        bytes += file.len();
        if bytes > MOST_COPIED_BYTES {
            return Err(RemoteError::CopyTooLarge { path, mebibytes: MOST_COPIED_BYTES >> 20 }.into());
        }
        stamps.insert(name.clone(), format!("{} {:?}", file.len(), file.modified().ok()));
    }
    Ok(stamps)
}
