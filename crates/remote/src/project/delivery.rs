//! Accepting and pushing. The remote makes and checks the commits, and this machine compares them with what the user
//! was shown before it moves anything. The remote learns of an accept afterwards, so a lost link leaves nothing
//! half done.

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::MutexGuard;
use sereno_branches::{PreparedPush, ReplayedBranch, sign};
use sereno_protocol::{CommitId, Diff, FeatureId, ProjectView, Published, Result, Shown};
use sereno_repo::{Commit, Moves, Repo, listed};

use super::RemoteProject;
use super::own_files::{is_approved_at_gate, is_as_approved, is_harmless_record, is_record};
use super::record::{AcceptRecord, AcceptStage};
use super::sending::{Depth, Sent};
use crate::calls::{Delivery, MirrorCall, Push};
use crate::machine::Connection;
use crate::messages::RemoteError;

const MOST_PATCH_BYTES: usize = 4 << 20;
const MOST_DIFF_BYTES: usize = 64 << 20;

impl RemoteProject {
    pub(super) fn accept(&self, key: &str, asked: &[Shown], only_listed: bool, stash: bool) -> Result<Vec<FeatureId>> {
        let _delivering = self.delivering.lock();
        let repo = &self.repo()?;
        self.settle_accept(&self.sent.lock(), repo)?;
        let done = self.record.lock().accept.clone().filter(|accept| accept.key == key);
        if let Some(done) = done {
            return Ok(done.features.into_iter().map(|feature| feature.id).collect());
        }
        self.require_no_own_commits()?;
        let prepared = self.machine.with_link(|connection| self.receive_delivery(connection, repo, asked, only_listed));
        let Some(Delivery { base, onto, to, mut features }) = prepared? else { return Ok(Vec::new()) };

        let commits = features.iter().map(|feature| (feature.id.clone(), feature.commit.clone())).collect();
        let mut signed = ReplayedBranch { tip: Some(to.clone()), commits, ..ReplayedBranch::default() };
        sign(repo, onto.as_ref(), &mut signed)?;
        features.iter_mut().zip(signed.commits).for_each(|(feature, (_, commit))| feature.commit = commit);
        let (to, ids) = (signed.tip.unwrap_or(to), features.iter().map(|feature| feature.id.clone()).collect());

        let mut sent = self.sent.lock();
        let imported = self.record.lock().imported.clone().map(|(path, bytes)| (path, bytes.0));
        if stash {
            repo.stash_what_is_in_the_way(&base, onto.as_ref(), &to, imported.as_slice())?;
        }
        let stage = AcceptStage::Intended;
        let intent = AcceptRecord { key: key.to_owned(), base: base.clone(), to: to.clone(), features, stage };
        self.change_record(|record| record.accept = Some(intent))?;
        let advanced = repo.advance(&base, onto.as_ref(), &to, imported.as_slice());
        let settled = self.settle_accept(&sent, repo);
        advanced?;
        // The user's branch has moved, so the accept has succeeded even if this fails. Every later sync tries again.
        let report = |connection: &Connection| self.sync_with(&mut sent, connection, Depth::Quick);
        if let Err(failure) = settled.and_then(|()| self.machine.with_link(report)) {
            tracing::warn!(%failure, "the remote has yet to hear of an accept");
        }
        Ok(ids)
    }

    /// Finds out whether an accept that was begun has moved the branch. If not, the checkout is put back.
    pub(super) fn settle_accept(&self, _: &MutexGuard<Sent>, repo: &Repo) -> Result<()> {
        let intended = self.record.lock().accept.clone().filter(|accept| accept.stage == AcceptStage::Intended);
        let Some(accept) = intended else { return Ok(()) };
        repo.recover()?;
        // `git gc` may have removed a commit that no branch took.
        let has_moved = repo.tip(&accept.base)?.is_some_and(|tip| repo.contains(&tip, &accept.to).unwrap_or(false));
        self.change_record(|it| it.accept = has_moved.then_some(AcceptRecord { stage: AcceptStage::Moved, ..accept }))
    }

    /// Call once the mirror has the user's branch as it is now.
    pub(super) fn report_accept(&self, connection: &Connection) -> Result<()> {
        let moved = self.record.lock().accept.clone().filter(|accept| accept.stage == AcceptStage::Moved);
        let Some(accept) = moved else { return Ok(()) };
        self.ask::<()>(connection, MirrorCall::FinishAccept { features: accept.features.clone() })?;
        self.change_record(|record| record.accept = Some(AcceptRecord { stage: AcceptStage::Reported, ..accept }))?;
        self.publish();
        Ok(())
    }

    /// Changes nothing but the objects of the repository.
    fn receive_delivery(
        &self,
        connection: &Connection,
        repo: &Repo,
        asked: &[Shown],
        only_listed: bool,
    ) -> Result<Option<Delivery>> {
        self.sync(connection, Depth::Quick)?;
        if !self.is_current(connection) {
            self.ask::<()>(connection, MirrorCall::View)?;
        }
        let view = self.view()?;
        // "All" means those that the user could have seen, and not one that is completed meanwhile.
        let awaiting = view.features.iter().filter(|feature| feature.awaits_review);
        let all: Vec<_> = awaiting.map(|feature| Shown { id: feature.brief.id.clone(), commit: None }).collect();
        let asked = if asked.is_empty() { &all } else { asked };
        let call = MirrorCall::PrepareAccept { features: asked.to_vec(), only_listed };
        let Some(delivery) = self.ask::<Option<Delivery>>(connection, call)? else { return Ok(None) };

        let Delivery { base, onto, to, features } = &delivery;
        self.require_base(&view, base)?;
        if repo.tip(base)? != *onto {
            return Err(RemoteError::BaseMoved { base }.into());
        }
        let allowed = allowed_commits(&view, asked, only_listed, &self.record.lock().looked_at);
        let shown: Option<BTreeMap<_, _>> =
            features.iter().map(|feature| Some((&feature.commit, allowed.get(&feature.id)?.clone()))).collect();
        let shown = shown.filter(|shown| !shown.is_empty() && shown.len() == features.len());
        let shown = shown.ok_or(RemoteError::NotAsAsked { name: self.machine_name() })?;

        let objects = self.fetch(connection, repo, std::slice::from_ref(to))?;
        let others = features.iter().rev().filter(|it| shown[&it.commit] != it.commit);
        self.fetch(connection, repo, &Vec::from_iter(others.map(|feature| shown[&feature.commit].clone())))?;
        let number = view.summary.plan.as_ref().map_or(0, |plan| plan.number);
        self.require_as_shown(repo, number, onto.as_ref(), to, &shown)?;
        self.fetch_lfs(connection, repo, objects).map(|()| Some(delivery))
    }

    fn require_base(&self, view: &ProjectView, base: &str) -> Result<()> {
        let is_shown = view.summary.plan.as_ref().is_some_and(|plan| plan.base == base);
        if is_shown && self.record.lock().bases.contains_key(base) {
            return Ok(());
        }
        Err(RemoteError::OtherBase { name: self.machine_name(), base }.into())
    }

    /// Requires a straight line from `onto` to `to`. In it, each commit that is a key of `shown` must make the change of
    /// its value, and no commit may change anything else but the plan's records and what was approved at a gate.
    fn require_as_shown(
        &self,
        repo: &Repo,
        number: u32,
        onto: Option<&CommitId>,
        to: &CommitId,
        shown: &BTreeMap<&CommitId, CommitId>,
    ) -> Result<()> {
        let name = self.machine_name();
        let line = repo.log(to, onto, usize::MAX)?;
        let is_straight = line.last().is_some_and(|oldest| oldest.parent.as_ref() == onto)
            && line.iter().all(|commit| commit.merged.is_none());
        if !is_straight || line.iter().filter(|commit| shown.contains_key(&commit.id)).count() != shown.len() {
            return Err(RemoteError::NotAsAsked { name }.into());
        }
        let approvals = self.record.lock().approvals.clone();
        for Commit { id, .. } in &line {
            let (parent, original) = (repo.parent_tree(id)?, shown.get(id));
            let changed = repo.changed_paths(&parent, id)?;
            let differing = match original {
                Some(same) if same == id => BTreeSet::new(),
                Some(original) => {
                    let picked = repo.merge(&repo.parent_tree(original)?, &parent, original)?;
                    repo.changed_paths(&picked.tree, id)?.into_iter().chain(picked.conflicts).collect()
                }
                None => changed.clone(),
            };
            let (mut unseen, mut unapproved) = (BTreeSet::new(), BTreeSet::new());
            for path in changed.into_iter().filter(|path| is_record(number, path)) {
                if !is_harmless_record(repo, id, &path)? {
                    unseen.insert(path);
                }
            }
            for path in differing.into_iter().filter(|path| !is_record(number, path)) {
                if !is_approved_at_gate(&path) {
                    unseen.insert(path);
                } else if !is_as_approved(repo, &approvals, (&parent, id), original, &path)? {
                    unapproved.insert(path);
                }
            }
            if !unseen.is_empty() {
                return Err(RemoteError::NotAsShown { name, files: listed(&unseen) }.into());
            }
            if !unapproved.is_empty() {
                return Err(RemoteError::NotAsApproved { name, files: listed(&unapproved) }.into());
            }
        }
        Ok(())
    }

    /// Works out a completed feature's diff here, from the commit against which accepting is checked.
    pub(super) fn own_diff(&self, connection: &Connection, id: &FeatureId, is_whole: bool, diff: Diff) -> Result<Diff> {
        let on_card = self.with_received(|view| view.features.iter().find(|it| it.brief.id == *id)?.commit.clone());
        let diff = Diff { commit: diff.commit.or(on_card), ..diff };
        let Some(commit) = &diff.commit else { return Ok(diff) };
        let repo = &self.repo()?;
        self.fetch(connection, repo, std::slice::from_ref(commit))?;
        self.change_record(|record| _ = record.looked_at.insert(id.clone(), commit.clone()))?;
        if !is_whole {
            return Ok(diff);
        }
        let new = repo.inspect_received(commit, repo.show(commit)?.parent.as_slice())?;
        let share = if new.bytes > MOST_DIFF_BYTES as u64 { MOST_DIFF_BYTES / new.count } else { usize::MAX };
        let number = self.with_received(|view| Some(view.summary.plan.as_ref()?.number)).unwrap_or(0);
        let is_shown = |path: &str| !is_record(number, path);
        let files =
            repo.diff([&repo.parent_tree(commit)?, commit], Moves::AsOne, &is_shown, share.min(MOST_PATCH_BYTES))?;
        Ok(Diff { files, ..diff })
    }

    /// Pushes from here, with the user's own logins.
    pub(super) fn push(&self) -> Result<Published> {
        let _delivering = self.delivering.lock();
        let repo = &self.repo()?;
        let Push { tip, branch, base, title, body } = self.machine.with_link(|connection| {
            self.sync(connection, Depth::Quick)?;
            let push: Push = self.ask(connection, MirrorCall::PreparePush)?;
            self.require_base(&self.view()?, &push.base)?;
            // A branch of that name here is another plan's, or the user's own.
            if push.branch != self.work_branch()? || repo.tip(&push.branch)?.is_some() {
                return Err(RemoteError::OtherWorkBranch { name: self.machine_name(), branch: &push.branch }.into());
            }
            let objects = self.fetch(connection, repo, std::slice::from_ref(&push.tip))?;
            self.fetch_lfs(connection, repo, objects).map(|()| push)
        })?;
        let start = repo.tip(&base)?.map(|base| repo.merge_base(&base, &tip)).transpose()?.flatten();
        let mut signed = ReplayedBranch { tip: Some(tip.clone()), ..ReplayedBranch::default() };
        sign(repo, start.as_ref(), &mut signed)?;
        PreparedPush { tip: signed.tip.unwrap_or(tip), branch, base, title, body }.push(repo)
    }
}

/// The features that accepting `asked` may bring, each with the commit that the user was shown.
fn allowed_commits(
    view: &ProjectView,
    asked: &[Shown],
    only_listed: bool,
    looked_at: &BTreeMap<FeatureId, CommitId>,
) -> BTreeMap<FeatureId, CommitId> {
    let cards: BTreeMap<_, _> = view.features.iter().map(|card| (&card.brief.id, card)).collect();
    let (mut allowed, mut seen, mut pending) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
    pending.extend(asked.iter().map(|shown| &shown.id));
    while let Some(id) = pending.pop() {
        let Some(card) = cards.get(id).filter(|_| seen.insert(id)) else { continue };
        let named = asked.iter().find(|shown| shown.id == *id).and_then(|shown| shown.commit.clone());
        let commit = named.or(looked_at.get(id).cloned()).or(card.commit.clone());
        allowed.extend(commit.map(|commit| (id.clone(), commit)));
        pending.extend(card.prerequisites.iter().filter(|_| !only_listed));
    }
    allowed
}
