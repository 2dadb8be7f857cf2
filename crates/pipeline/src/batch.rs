//! Landing features that finish together after one check of their combination, in place of one check each.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use sereno_checks::{BatchMember, FeatureChecker, evidence, record_evidence};
use sereno_domain::{FeatureState, Intent, Locks, LogEvent, Step, Verified, Work};
use sereno_project::BranchGuard;
use sereno_project::refs::{keep_work, made_for};
use sereno_protocol::{CommitId, EvidenceKind, FeatureId, Result, TreeId, is_within};
use sereno_workspace::Reports;

use crate::commit::make_commit;
use crate::job::Job;
use crate::landing_queue::LandingQueue;
use crate::messages::PipelineMessage;

/// How often the time is looked at while a job waits for others.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

impl Job<'_> {
    /// A feature that must be checked again waits for those that are nearly done, at most as long as `verify` takes.
    pub fn wait_for_batch(&self, state: &FeatureState, work: &Work) -> Result<()> {
        if work.base == self.context.tip()? {
            return Ok(());
        }
        let steps = state.proof().into_iter().filter(|seen| seen.kind == EvidenceKind::Verify);
        let millis: u64 = steps.flat_map(|seen| &seen.command).map(|ran| u64::from(ran.millis)).sum();
        let until = Instant::now() + Duration::from_millis(millis);
        self.context.project.wait_for(Some(POLL_INTERVAL), |project| {
            let mut states = project.plan.iter().flat_map(|plan| plan.feature_states.values()).filter(|it| it.active);
            let is_nearly_done = |it: &FeatureState| matches!(it.next, Step::Check | Step::Review(_));
            let waits = !self.must_stop(project) && states.any(is_nearly_done);
            (!waits || Instant::now() >= until || self.check_workspace.cancel.is_cancelled()).then_some(())
        });
        Ok(())
    }

    /// False if this feature must land alone. A combination that fails is halved until it passes.
    pub fn land_in_batch(&self, branches: &BranchGuard, queue: &LandingQueue) -> Result<bool> {
        let tip = self.context.tip()?;
        let mut batch = self.choose_batch(&tip, queue)?;
        while batch.len() > 1 {
            let work = self.combine(&tip, &batch)?;
            let checker = FeatureChecker { batch: &batch, ..self.checker(&work) };
            if let Some(reports) = checker.check_batch(&batch[0].state)?
                && let Some(verified) = checker.last_pass_of_verify()?
            {
                return queue.hold(|waiting| {
                    let is_unchanged = |member: &BatchMember| {
                        let id = &member.feature.id;
                        let is_waiting = waiting.contains(id) || *id == self.feature.id;
                        is_waiting && self.member(id).is_some_and(|now| now.work == member.work)
                    };
                    if !batch.iter().all(is_unchanged) {
                        return Ok(false);
                    }
                    self.commit_batch(branches, checker, &verified, reports)?;
                    // Their jobs would otherwise go on waiting for the branch.
                    batch[1..].iter().for_each(|member| self.context.project.cancel_job(&member.feature.id));
                    Ok(true)
                });
            }
            batch.truncate(batch.len() / 2);
        }
        Ok(false)
    }

    /// This feature and those that wait, as far as each changes files that nothing else has changed since its base.
    fn choose_batch(&self, tip: &CommitId, queue: &LandingQueue) -> Result<Vec<BatchMember>> {
        let waiting = queue.features();
        let Some(own) = self.member(&self.feature.id).filter(|own| own.work.base != *tip && !waiting.is_empty()) else {
            return Ok(Vec::new());
        };
        let mut batch = Vec::new();
        let mut taken = BTreeSet::new();
        for member in [own].into_iter().chain(waiting.iter().filter_map(|id| self.member(id))) {
            let mut files = self.own_files(&member.work)?;
            files.extend(member.work.locks.held_out.iter().flat_map(|held| held.files.clone()));
            let on_branch = self.context.changed_paths(&member.work.base, tip)?;
            // A file where another has a folder is a conflict too.
            let is_apart = on_branch.iter().chain(&taken).all(|other: &String| {
                files.iter().all(|file| !is_within(file, other) && !is_within(other, file) && file != other)
            });
            if is_apart && !self.context.project.read(|project| project.must_land_later(&member.feature.id, &files)) {
                taken.extend(files);
                batch.push(member);
            } else if batch.is_empty() {
                break;
            }
        }
        Ok(batch)
    }

    /// None unless the feature has passed everything, and may land now.
    fn member(&self, id: &FeatureId) -> Option<BatchMember> {
        self.context.project.read(|project| {
            let plan = project.plan.as_ref().filter(|_| !self.must_stop(project))?;
            let (feature, state) = (plan.feature(id)?, plan.feature_states.get(id)?);
            let work = state.work.as_ref().filter(|work| work.checked.as_ref() == Some(&work.tree))?;
            let may_land = state.next == Step::Land
                && state.landing.is_none()
                && state.blocked.is_none()
                && plan.waits_for(feature).is_empty()
                && plan.foundation.as_ref() != Some(id);
            may_land.then(|| BatchMember { feature: feature.clone(), state: state.clone(), work: work.clone() })
        })
    }

    fn own_files(&self, work: &Work) -> Result<Vec<String>> {
        self.context.changed_paths(&work.base, &self.context.put_back_plan(&work.base, &work.tree)?)
    }

    fn with_change(&self, onto: &TreeId, work: &Work) -> Result<TreeId> {
        self.context.with_files(onto, &work.tree, &self.own_files(work)?)
    }

    /// The batch as if it were one feature's work on `tip`.
    fn combine(&self, tip: &CommitId, batch: &[BatchMember]) -> Result<Work> {
        let mut work = batch[0].work.clone();
        let mut works = batch.iter().map(|member| &member.work);
        let files = works.clone().flat_map(|work| work.locks.files.clone()).collect();
        work.tree = works.try_fold(self.context.repo.tree_of(tip)?, |tree, work| self.with_change(&tree, work))?;
        work.locks = Locks { tree: work.tree.clone(), files, ..work.locks };
        (work.base, work.red) = (tip.clone(), None);
        keep_work(&self.context.project, &self.context.repo, &self.feature.id, &work.tree)?;
        Ok(work)
    }

    /// Only the last commit is recorded as passed, so an earlier one is checked before it is delivered alone.
    fn commit_batch(
        &self,
        branches: &BranchGuard,
        checker: FeatureChecker,
        verified: &Verified,
        reports: Reports,
    ) -> Result<()> {
        let FeatureChecker { context, batch, work: combined, .. } = checker;
        // They all land at the same time, so whatever looks for their order on the branch goes by their ids.
        let mut batch = batch.to_vec();
        batch.sort_by(|one, other| one.feature.id.cmp(&other.feature.id));
        let mut parent = combined.base.clone();
        let mut then = Vec::new();
        for (at, member) in batch.iter().enumerate() {
            let id = &member.feature.id;
            let others = batch.iter().filter(|other| other.feature.id != *id);
            let features = others.map(|other| format!("#{}", other.feature.id)).collect();
            let summary = PipelineMessage::CheckedTogether { commit: combined.base.short(), features };
            record_evidence(context, id, evidence(EvidenceKind::Merge, true, summary, &combined.tree))?;
            let mut work = member.work.clone();
            work.tree = self.with_change(&context.repo.tree_of(&parent)?, &member.work)?;
            work.base = parent;
            let own = FeatureChecker { batch: &batch[..at], ..checker.of_member(member, &work) };
            let commit = make_commit(own, verified.completed)?;
            context.repo.keep(&made_for(&context.origin.branch), &commit.id)?;
            // The plan's files of later commits take the feature's time from this.
            then.extend([LogEvent::Verified { id: id.clone(), verified: verified.clone() }, commit.landed]);
            parent = commit.id;
        }
        then.push(LogEvent::TreePassed { pass: checker.pass_of_verify(&context.repo.tree_of(&parent)?)? });
        context.keep_reports(&parent, reports);
        let intent = Intent { branch: context.origin.branch.clone(), to: parent, then };
        sereno_branches::move_work_branch(branches, &context.repo, Some(&combined.base), intent)
    }
}
