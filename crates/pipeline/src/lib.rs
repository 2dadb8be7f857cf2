//! One feature, from its tests to its commit. Each step ends in one recorded event, and the domain says which step
//! follows, so a job can be stopped after any step and resumed by another run.

mod agents;
mod briefing;
mod build;
mod check;
mod contents;
mod held_out;
mod iteration;
mod land;
mod locks;
mod merge;
mod network_errors;
mod old_setup;
mod own_tests;
mod project_checks;
mod red;
mod review;
mod review_diff;
mod tampering;
mod test;
mod test_data;
mod verify;

use std::cell::RefCell;

use sereno_domain::{FeatureEvent, FeatureState, Owner, Project, Step, Storable, Work};
use sereno_execution::Cancel;
use sereno_plan::Feature;
use sereno_project::cancelled;
use sereno_project::refs::keep_work;
use sereno_protocol::{Evidence, EvidenceKind, FeatureId, Result, StopReason, Time, TreeId};
use sereno_sessions::Sessions;
use sereno_workspace::{Outcome, Reports, RunContext, Vault, Workspace, WorkspaceKind};

struct Job<'a> {
    context: &'a RunContext,
    sessions: &'a Sessions,
    feature: Feature,
    /// The run's `attempts` limit, which caps each kind of failure.
    cap: u32,
    agent_workspace: Workspace<'a>,
    check_workspace: Workspace<'a>,
    vault: Vault,
    /// What `verify` reported on the last tree that passed. Cached for the new tip when the feature lands.
    reports: RefCell<Option<Reports>>,
}

/// Works on a feature until it lands or is blocked. Fails with `cancelled` if it is stopped first.
pub fn work_on(context: &RunContext, sessions: &Sessions, id: &FeatureId, cancel: &Cancel) -> Result<()> {
    let slot = context.project.slot();
    let workspace = |side| Workspace::open(context, &slot, side, Owner::Feature(id.clone()), cancel);
    let mut job = Job {
        context,
        sessions,
        feature: context.project.feature(id)?.0,
        cap: context.project.read(|state| state.run.as_ref().map_or(1, |run| run.limits.attempts)),
        agent_workspace: workspace(WorkspaceKind::Work)?,
        check_workspace: workspace(WorkspaceKind::Check)?,
        vault: Vault::of(&context.project),
        reports: RefCell::default(),
    };
    // Do not rebase a feature that the user has just taken over.
    if job.feature_state()?.blocked.is_none() {
        job.catch_up()?;
    }
    loop {
        // Read it again: a task can gain a verification, and an iteration that changes nothing is dropped.
        let Some(feature) = context.project.with_plan(|plan| plan.feature(id).cloned())? else { return Ok(()) };
        job.feature = feature;
        let feature_state = job.feature_state()?;
        if feature_state.landing.is_some() || feature_state.blocked.is_some() {
            return Ok(());
        }
        if cancel.is_cancelled() || context.project.read(|state| job.must_stop(state)) {
            return Err(cancelled());
        }
        match (feature_state.exhausted(job.feature.kind, job.cap), &feature_state.work) {
            (Some(reason), _) => job.advance(FeatureEvent::Blocked { reason })?,
            (None, None) => job.begin()?,
            (None, Some(work)) => job.step(&feature_state, work)?,
        }
    }
}

impl Job<'_> {
    fn step(&self, feature_state: &FeatureState, work: &Work) -> Result<()> {
        match &feature_state.next {
            Step::Begin => self.begin(),
            Step::Test(errand) => self.test(feature_state, work, errand),
            Step::Red => self.see_red(work),
            Step::Build => self.build(feature_state, work),
            Step::Check => self.check(feature_state, work),
            Step::Review(role) => self.review(feature_state, work, *role),
            Step::Land => self.wait_for_turn(work).and_then(|()| self.land()),
        }
    }

    fn begin(&self) -> Result<()> {
        let base = self.context.tip()?;
        self.vault.clear_unfinished(&self.feature.id)?;
        self.advance(FeatureEvent::WorkStarted { tree: self.context.repo.tree_of(&base)?, base })
    }

    /// Whether the job must stop. If a run closes for its budget or its agent, steps that need no agent still finish.
    fn must_stop(&self, state: &Project) -> bool {
        let (Some(plan), Some(run)) = (&state.plan, state.live_run()) else { return true };
        let halted =
            matches!(run.stop_reason, Some(StopReason::Stopped | StopReason::Interrupted | StopReason::Deadline));
        halted
            || run.paused
            || plan.feature_states[&self.feature.id].blocked.is_some()
            || !plan.waits_for(&self.feature).is_empty()
    }

    fn feature_state(&self) -> Result<FeatureState> {
        Ok(self.context.project.feature(&self.feature.id)?.1)
    }

    fn advance(&self, event: FeatureEvent) -> Result<()> {
        use FeatureEvent::{Built, Checked, Disputed, Failed, Rebased, Saved, TestsAmended, TestsWritten};
        let trees = match &event {
            TestsWritten { locks, tree } | TestsAmended { locks, tree } => vec![&locks.tree, tree],
            Rebased { locked, tree, .. } => vec![locked, tree],
            Saved { tree }
            | Built { tree, .. }
            | Failed { tree, .. }
            | Disputed { tree, .. }
            | Checked { tree, .. } => vec![tree],
            _ => Vec::new(),
        };
        trees
            .into_iter()
            .try_for_each(|tree| keep_work(&self.context.project, &self.context.repo, &self.feature.id, tree))?;
        self.context.project.advance(&self.feature.id, event)
    }

    fn evidence(&self, kind: EvidenceKind, held: bool, summary: String, tree: &TreeId) -> Result<Evidence> {
        let attempt = self.context.project.with_plan(|plan| plan.feature_states[&self.feature.id].attempt())?;
        let (at, tree) = (Time::now(), Some(tree.clone()));
        Ok(Evidence {
            at,
            kind,
            attempt,
            held,
            summary: summary.into(),
            tree,
            command: None,
            findings: Vec::new(),
            session: None,
            image: None,
        })
    }

    fn record_evidence(&self, evidence: Evidence) -> Result<()> {
        self.advance(FeatureEvent::EvidenceAdded { evidence: Box::new(evidence.to_stored()) })
    }

    fn record_run(
        &self,
        kind: EvidenceKind,
        held: bool,
        summary: String,
        tree: &TreeId,
        outcome: &Outcome,
    ) -> Result<()> {
        let (command, session) = (Some(outcome.as_run()), Some(outcome.session));
        self.record_evidence(Evidence { command, session, ..self.evidence(kind, held, summary, tree)? })
    }
}
