//! What the steps of one feature share.

use std::cell::RefCell;

use sereno_checks::{FeatureChecker, record_evidence};
use sereno_domain::{FeatureEvent, FeatureState, Owner, Project, StoredEvidence, Work};
use sereno_execution::Cancel;
use sereno_plan::Feature;
use sereno_project::Slot;
use sereno_project::refs::keep_work;
use sereno_protocol::{FeatureId, Result, SessionId, StopReason};
use sereno_sessions::Sessions;
use sereno_workspace::{Reports, RunContext, Vault, Workspace, WorkspaceKind};

use crate::resume::EarlierAttempt;

pub struct Job<'a> {
    pub context: &'a RunContext,
    pub sessions: &'a Sessions,
    pub feature: Feature,
    /// The run's limit, which caps each kind of failure.
    pub attempts: u32,
    pub slot: &'a Slot<'a>,
    pub agent_workspace: Workspace<'a>,
    pub check_workspace: Workspace<'a>,
    pub vault: Vault,
    /// What `verify` reported on the last tree that passed. Cached for the new tip when the feature lands.
    pub verify_reports: RefCell<Option<Reports>>,
    /// The implementer's last session, if it handed in its work.
    pub earlier_attempt: RefCell<Option<EarlierAttempt>>,
}

impl<'a> Job<'a> {
    pub fn open(
        context: &'a RunContext,
        sessions: &'a Sessions,
        slot: &'a Slot,
        id: &FeatureId,
        cancel: &Cancel,
    ) -> Result<Self> {
        let workspace = |kind| Workspace::open(context, slot, kind, Owner::Feature(id.clone()), cancel);
        Ok(Self {
            context,
            sessions,
            feature: context.project.feature(id)?.0,
            attempts: context.project.read(|project| project.run.as_ref().map_or(1, |run| run.limits.attempts)),
            slot,
            agent_workspace: workspace(WorkspaceKind::Work)?,
            check_workspace: workspace(WorkspaceKind::Check)?,
            vault: Vault::of(&context.project),
            verify_reports: RefCell::default(),
            earlier_attempt: RefCell::default(),
        })
    }

    pub fn begin(&self) -> Result<()> {
        let base = self.context.tip()?;
        self.vault.clear_unfinished(&self.feature.id)?;
        self.advance(FeatureEvent::WorkStarted { tree: self.context.repo.tree_of(&base)?, base })
    }

    pub fn checker<'b>(&'b self, work: &'b Work) -> FeatureChecker<'b> {
        FeatureChecker {
            context: self.context,
            feature: &self.feature,
            work,
            workspace: &self.check_workspace,
            batch: &[],
        }
    }

    pub fn check(&self, state: &FeatureState, work: &Work) -> Result<()> {
        let (event, reports) = self.checker(work).check(state, state.attempt() >= self.attempts)?;
        self.verify_reports.replace(reports);
        // Approvals follow the work to the tree that is checked, and must not cover what a hook has changed since.
        if let FeatureEvent::Checked { tree, .. } = &event
            && self.context.put_back_plan(&work.tree, tree)? != work.tree
        {
            self.advance(FeatureEvent::Saved { tree: tree.clone() })?;
        }
        self.advance(event)
    }

    /// If a run closes for its budget or its agent, steps that need no agent still finish.
    pub fn must_stop(&self, project: &Project) -> bool {
        let (Some(plan), Some(run)) = (&project.plan, project.live_run()) else { return true };
        matches!(run.stop_reason, Some(StopReason::Stopped | StopReason::Interrupted | StopReason::Deadline))
            || run.paused
            || plan.feature_states[&self.feature.id].blocked.is_some()
            || !plan.waits_for(&self.feature).is_empty()
    }

    pub fn state(&self) -> Result<FeatureState> {
        Ok(self.context.project.feature(&self.feature.id)?.1)
    }

    pub fn is_task(&self) -> Result<bool> {
        self.context.project.with_plan(|plan| plan.is_task(&self.feature.id))
    }

    pub fn is_foundation(&self) -> Result<bool> {
        self.context.project.with_plan(|plan| plan.foundation.as_ref() == Some(&self.feature.id))
    }

    /// Records an event, once the trees that it names are out of reach of `git gc`.
    pub fn advance(&self, event: FeatureEvent) -> Result<()> {
        use FeatureEvent::{
            Built, Checked, Disputed, Failed, Rebased, Saved, TestsAmended, TestsStrengthened, TestsWritten,
        };
        let trees = match &event {
            TestsWritten { locks, tree } | TestsAmended { locks, tree } | TestsStrengthened { locks, tree, .. } => {
                vec![&locks.tree, tree]
            }
            Rebased { locked, tree, .. } => vec![locked, tree],
            Saved { tree }
            | Built { tree, .. }
            | Failed { tree, .. }
            | Disputed { tree, .. }
            | Checked { tree, .. } => vec![tree],
            _ => Vec::new(),
        };
        for tree in trees {
            keep_work(&self.context.project, &self.context.repo, &self.feature.id, tree)?;
        }
        self.context.project.advance(&self.feature.id, event)
    }

    /// Records evidence that an agent's session gave.
    pub fn record_from(&self, session: SessionId, evidence: StoredEvidence) -> Result<()> {
        record_evidence(self.context, &self.feature.id, StoredEvidence { session: Some(session), ..evidence })
    }
}
