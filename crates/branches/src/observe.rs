//! Finds out what the user has done to the two branches with plain git. It moves no ref and records nothing.
//!
//! A merge is the costly step, so it is tried only for a feature whose commit or files the user has touched.

use std::collections::{BTreeMap, BTreeSet};

use sereno_domain::{Amendment, Landing, ObservedBranches, ObservedFeature, OnBase, PlanState};
use sereno_project::plan_files::{LIST_FILE, SEARCHED_COMMITS, measure};
use sereno_protocol::{CommitId, FeatureId, Result};
use sereno_repo::{Commit, Repo};
use sereno_workspace::LeftOut;

use crate::commits::{CommitKind, feature_of, work_commits};
use crate::compare::{MergeEffect, is_same_change, merge_effect, pick_effect};

pub fn observe(repo: &Repo, plan: &PlanState, work_tip: &CommitId) -> Result<ObservedBranches> {
    let commits = work_commits(repo, plan, work_tip)?;
    let on_work_branch: BTreeMap<_, _> =
        commits.iter().filter_map(|entry| Some((entry.kind.feature()?, &entry.commit.id))).collect();
    let mut observed = ObservedBranches { base: repo.tip(&plan.origin.base)?, ..ObservedBranches::default() };
    for (feature, _, landing) in plan.landed() {
        let work_commit = on_work_branch.get(&feature.id).copied().cloned();
        if landing.accepted && (work_commit.is_none() || observed.base.is_none()) {
            continue;
        }
        let amendment = match &work_commit {
            Some(own) if !landing.accepted && !is_same_change(repo, plan, &landing.commit, own)? => {
                Some(amendment_in(repo, plan, own)?)
            }
            _ => None,
        };
        let id = feature.id.clone();
        observed.features.push(ObservedFeature { id, work_commit, amendment, on_base: OnBase::Absent });
    }
    let Some(tip) = observed.base.clone() else { return Ok(observed) };

    let base = BaseBranch::read(repo, plan, tip)?;
    for entry in commits.iter().filter(|entry| entry.kind == CommitKind::Other) {
        observed.work_has_base_commits |= base.gained(entry.commit.merged.as_ref().unwrap_or(&entry.commit.id))?;
    }
    let features = &mut observed.features;
    features.iter_mut().try_for_each(|feature| base.find_commit(feature))?;
    base.find_squashes(features)?;
    for feature in features.iter_mut().filter(|it| base.landing(it).accepted && it.on_base == OnBase::Absent) {
        base.find_rewritten(feature, work_tip, false)?;
    }
    if let Some(old_tip) = plan.merge_base.as_ref().filter(|old_tip| Some(*old_tip) != base.shared.as_ref()) {
        observed.base_is_rewritten = true;
        features.splice(..0, base.rewritten_features(old_tip, features)?);
    }
    base.find_reverts(features).map(|()| observed)
}

fn amendment_in(repo: &Repo, plan: &PlanState, commit: &CommitId) -> Result<Amendment> {
    let (size, files) = measure(repo, &plan.origin.folder, &repo.parent_tree(commit)?, commit)?;
    Ok(Amendment { size, files })
}

/// The user's branch, and how it has changed since the commit from which the work branch starts.
struct BaseBranch<'a> {
    repo: &'a Repo,
    plan: &'a PlanState,
    tip: CommitId,
    /// The merge base of its old and new tips.
    shared: Option<CommitId>,
    /// Its commits since, newest first.
    new_commits: Vec<Commit>,
    new_ids: BTreeSet<CommitId>,
    /// For each feature, the newest of those whose trailers name it.
    named: BTreeMap<FeatureId, CommitId>,
}

impl<'a> BaseBranch<'a> {
    fn read(repo: &'a Repo, plan: &'a PlanState, tip: CommitId) -> Result<Self> {
        let shared = plan.merge_base.as_ref().map_or(Ok(None), |old_tip| repo.merge_base(old_tip, &tip))?;
        let new_commits = repo.log_merged(&tip, plan.merge_base.as_ref(), SEARCHED_COMMITS)?;
        let new_ids = new_commits.iter().map(|commit| commit.id.clone()).collect();
        let named = new_commits.iter().rev().filter_map(|it| Some((feature_of(plan, it)?, it.id.clone()))).collect();
        Ok(Self { repo, plan, tip, shared, new_commits, new_ids, named })
    }

    fn landing(&self, feature: &ObservedFeature) -> &'a Landing {
        self.plan.landing(&feature.id).expect("only landed features are observed")
    }

    /// Whether `commit` is among the new ones, of which `new_ids` may hold only the latest.
    fn gained(&self, commit: &CommitId) -> Result<bool> {
        Ok(self.new_ids.contains(commit)
            || self.new_ids.len() == SEARCHED_COMMITS && self.repo.contains(&self.tip, commit)?)
    }

    /// Finds a feature that was merged, rebased or cherry-picked.
    fn find_commit(&self, feature: &mut ObservedFeature) -> Result<()> {
        let Landing { commit: landed, accepted, .. } = self.landing(feature);
        // Only then can its commit be older than the start of the work branch.
        let may_be_old = *accepted || feature.work_commit.is_none();
        let own = feature.work_commit.as_ref().unwrap_or(landed);
        let is_same = |one, other| is_same_change(self.repo, self.plan, one, other);
        let found = match self.named.get(&feature.id) {
            _ if self.gained(own)? => own,
            _ if self.gained(landed)? || may_be_old && self.repo.contains(&self.tip, landed)? => landed,
            Some(copy) if is_same(own, copy)? || own != landed && is_same(landed, copy)? => copy,
            _ => return Ok(()),
        };
        feature.on_base = OnBase::Present { commit: found.clone() };
        Ok(())
    }

    /// Finds the features that the user squashed into one commit.
    fn find_squashes(&self, features: &mut [ObservedFeature]) -> Result<()> {
        let Self { repo, plan, .. } = *self;
        let mut known: BTreeSet<_> = plan.landed().map(|(.., landing)| landing.commit.clone()).collect();
        known.extend(features.iter().filter_map(|feature| match &feature.on_base {
            OnBase::Present { commit } => Some(commit.clone()),
            _ => None,
        }));
        let mut absent: Vec<_> = features.iter_mut().filter(|feature| feature.on_base == OnBase::Absent).collect();
        let own =
            |feature: &ObservedFeature| feature.work_commit.as_ref().unwrap_or(&self.landing(feature).commit).clone();
        let start = repo.tree_or_empty(plan.merge_base.as_ref())?;
        // A squash changes `feature_list.json`, unless that is left out.
        let has_list = !LeftOut::of(plan).covers(LIST_FILE);
        for (age, squash) in self.new_commits.iter().filter(|commit| !known.contains(&commit.id)).enumerate() {
            if absent.is_empty() {
                break;
            }
            let changed = repo.changed_paths(&repo.parent_tree(&squash.id)?, &squash.id)?;
            let is_touched = |feature: &&mut ObservedFeature| touches(&changed, self.files_of(feature));
            if age > 0 && !(if has_list { changed.contains(LIST_FILE) } else { absent.iter().any(is_touched) }) {
                continue;
            }
            let changed = repo.changed_paths(&start, &squash.id)?;
            let candidates = absent.iter().rev().filter(|feature| touches(&changed, self.files_of(feature)));
            for last in Vec::from_iter(candidates.map(|feature| own(feature))) {
                if absent.iter().any(|feature| own(feature) == last)
                    && merge_effect(repo, plan, [&start, &last], &squash.id)? == MergeEffect::Nothing
                    && merge_effect(repo, plan, [&start, &last], &start)? == MergeEffect::Changes
                {
                    // The earlier features are not tried alone, since a later one may have changed their lines.
                    let held = repo.log(&last, plan.merge_base.as_ref(), usize::MAX)?;
                    for feature in absent.extract_if(.., |feature| held.iter().any(|one| one.id == own(feature))) {
                        feature.on_base = OnBase::Present { commit: own(feature) };
                    }
                }
            }
        }
        Ok(())
    }

    fn files_of<'b>(&'b self, feature: &'b ObservedFeature) -> &'b [String] {
        feature.amendment.as_ref().map_or(&self.landing(feature).files, |amendment| &amendment.files)
    }

    /// The accepted features that a reset, rebase or amend of `old_tip` has touched, oldest first, less the `known`.
    fn rewritten_features(&self, old_tip: &CommitId, known: &[ObservedFeature]) -> Result<Vec<ObservedFeature>> {
        let repo = self.repo;
        let shared = repo.tree_or_empty(self.shared.as_ref())?;
        let differing = repo.changed_paths(old_tip, &self.tip)?;
        let lost = &repo.changed_paths(&shared, old_tip)? - &repo.changed_paths(&shared, &self.tip)?;
        let mut features = Vec::new();
        for (feature, _, landing) in self.plan.landed() {
            let id = feature.id.clone();
            let is_touched = self.named.contains_key(&id) || touches(&differing, &landing.files);
            if !is_touched || known.iter().any(|known| known.id == id) || repo.contains(&self.tip, &landing.commit)? {
                continue;
            }
            let mut feature = ObservedFeature { id, work_commit: None, amendment: None, on_base: OnBase::Absent };
            self.find_rewritten(&mut feature, old_tip, touches(&lost, &landing.files))?;
            features.push((repo.log(&landing.commit, self.shared.as_ref(), SEARCHED_COMMITS)?.len(), feature));
        }
        features.sort_by_key(|(distance, _)| *distance);
        Ok(features.into_iter().map(|(_, feature)| feature).collect())
    }

    /// Finds an accepted feature whose commit is gone, and which `before` had. A rebase or an amend keeps its trailers,
    /// and a squash its change.
    fn find_rewritten(&self, feature: &mut ObservedFeature, before: &CommitId, has_lost_a_file: bool) -> Result<()> {
        let Self { repo, plan, .. } = *self;
        let Landing { commit, size, files, .. } = self.landing(feature);
        let effect_on = |onto| pick_effect(repo, plan, commit, onto);
        if let Some(copy) = self.named.get(&feature.id) {
            if !is_same_change(repo, plan, commit, copy)? {
                let amendment = amendment_in(repo, plan, copy)?;
                // A squash of several features may have one's trailers, but leaves their files as they were.
                let differing = repo.changed_paths(before, copy)?;
                feature.amendment =
                    (touches(&differing, files) || touches(&differing, &amendment.files)).then_some(amendment);
            }
        } else if has_lost_a_file {
            return Ok(());
        } else if let effect = effect_on(&self.tip)?
            && effect != MergeEffect::Nothing
        {
            let effect_before = effect_on(before)?;
            if feature.work_commit.is_some() || effect == MergeEffect::Changes && effect_before != effect {
                return Ok(());
            }
            if effect_before == MergeEffect::Nothing && !self.once_had(commit, files)? {
                feature.amendment = Some(Amendment { size: *size, files: files.clone() });
            }
        }
        feature.on_base = OnBase::Present { commit: commit.clone() };
        Ok(())
    }

    /// Whether a new commit has the change of `commit`, as a squash does whose lines were edited afterwards.
    fn once_had(&self, commit: &CommitId, files: &[String]) -> Result<bool> {
        for Commit { id, .. } in &self.new_commits {
            if touches(&self.repo.changed_paths(&self.repo.parent_tree(id)?, id)?, files)
                && pick_effect(self.repo, self.plan, commit, id)? == MergeEffect::Nothing
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Puts the reverted features first. The last feature is reverted first, so they come oldest first.
    fn find_reverts(&self, features: &mut Vec<ObservedFeature>) -> Result<()> {
        let Self { repo, plan, .. } = *self;
        for revert in self.new_commits.iter().rev() {
            let subject = revert.subject.strip_prefix("Revert \"").and_then(|rest| rest.strip_suffix('"'));
            let Some(subject) = subject else { continue };
            let changed = repo.changed_paths(&repo.parent_tree(&revert.id)?, &revert.id)?;
            let mut present = Vec::new();
            for (feature, _, landing) in plan.landed().filter(|(.., landing)| touches(&changed, &landing.files)) {
                match features.iter().find(|known| known.id == feature.id).map(|known| &known.on_base) {
                    Some(OnBase::Present { commit }) => present.push((&feature.id, commit.clone())),
                    Some(_) => {}
                    None => present.push((&feature.id, landing.commit.clone())),
                }
            }
            let mut reverted = self.reverted_with_merge(revert, subject, &present)?;
            for (id, commit) in &present {
                if repo.show(commit)?.subject == subject
                    && pick_effect(repo, plan, commit, &self.tip)? == MergeEffect::Changes
                {
                    reverted.push(*id);
                }
            }
            for id in reverted {
                let known = features.iter().position(|known| known.id == *id).map(|at| features.remove(at));
                let (work_commit, amendment) = known.map(|it| (it.work_commit, it.amendment)).unwrap_or_default();
                let id = id.clone();
                features.insert(0, ObservedFeature { id, work_commit, amendment, on_base: OnBase::Reverted });
            }
        }
        Ok(())
    }

    /// If `revert` undoes a merge with this `subject`, the features among `present` that it took away, newest first.
    fn reverted_with_merge(
        &self,
        revert: &Commit,
        subject: &str,
        present: &[(&'a FeatureId, CommitId)],
    ) -> Result<Vec<&'a FeatureId>> {
        let Self { repo, plan, .. } = *self;
        if present.is_empty() {
            return Ok(Vec::new());
        }
        let earlier = repo.log_merged(&revert.id, None, SEARCHED_COMMITS)?;
        let Some(Commit { parent, merged: Some(merged), .. }) = earlier.iter().find(|it| it.subject == subject) else {
            return Ok(Vec::new());
        };
        let mut reverted = Vec::new();
        for Commit { id, .. } in repo.log(merged, parent.as_ref(), SEARCHED_COMMITS)?.iter().rev() {
            let Some((feature, _)) = present.iter().find(|(_, commit)| commit == id) else { continue };
            // A feature that builds on a reverted one's lines conflicts where those are gone.
            let effect = pick_effect(repo, plan, id, &self.tip)?;
            if effect == MergeEffect::Changes || effect == MergeEffect::Conflicts && !reverted.is_empty() {
                reverted.insert(0, *feature);
            }
        }
        Ok(reverted)
    }
}

fn touches(changed: &BTreeSet<String>, files: &[String]) -> bool {
    files.iter().any(|path| changed.contains(path))
}
