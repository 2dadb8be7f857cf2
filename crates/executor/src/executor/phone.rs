//! The phone's scope. Whatever its bot is sent, this is all that the executor does for it.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use sereno_domain::{FeatureEvent, PlanState, Removal};
use sereno_engine::run;
use sereno_engine::steering::{self, Budget};
use sereno_phone::{Action, Landed, Outcome, Phone, Projects, Refusal, SERVER_VARIABLE, Target, Timing};
use sereno_project::{AppContext, ProjectHandle};
use sereno_protocol::{
    Answer, Command, Diff, FeatureId, FileContent, Journeys, Numbered, ProjectId, ReplyValue, Result, Shown, Snapshot,
};

use super::Executor;
use crate::reading;

pub(super) fn new(app: &AppContext) -> Phone {
    let server = app.machine.env.get(SERVER_VARIABLE).cloned();
    Phone::new(&app.machine.data_dir, Arc::clone(&app.keys), server, Timing::default())
}

impl Executor {
    pub(super) fn phone_scope(&self) -> Arc<dyn Projects> {
        Arc::new(PhoneScope(self.clone()))
    }
}

struct PhoneScope(Executor);

impl Projects for PhoneScope {
    fn snapshot(&self) -> Snapshot {
        self.0.snapshot()
    }

    fn follow(&self) -> (Snapshot, Receiver<Numbered>) {
        self.0.follow()
    }

    fn dependants(&self, project: ProjectId, feature: &FeatureId) -> Result<Vec<FeatureId>> {
        Ok(reading::feature(&*self.0.project(project)?, feature)?.dependants)
    }

    fn journeys(&self, project: ProjectId) -> Result<Journeys> {
        self.0.project(project)?.with_plan(PlanState::journeys)
    }

    fn screenshot(&self, project: ProjectId, image: &str) -> Result<FileContent> {
        Ok(reading::screenshot(&*self.0.project(project)?, image))
    }

    fn diff(&self, project: ProjectId, feature: &FeatureId) -> Result<Diff> {
        reading::diff(&*self.0.project(project)?, feature, false)
    }

    fn act(&self, target: Target, action: Action) -> Result<Outcome> {
        // Equal actions wait for each other, so that the second is checked against what the first has done.
        self.0.in_queue(&format!("phone {target:?} {action:?}"), || {
            action.check(&target.find(self.snapshot())?)?;
            self.carry_out(&*self.0.project(target.project)?, action)
        })
    }
}

impl PhoneScope {
    /// It starts no run and gives no feature a new budget, and a grant ends with its run.
    fn carry_out(&self, handle: &ProjectHandle, action: Action) -> Result<Outcome> {
        let project = handle.id;
        let send = |command| self.0.dispatch(command).map(drop);
        let answer = |question, answer| send(Command::Answer { project, question, answer, only: None });
        // The phone brings no environment of its own.
        handle.use_env_of_run();
        match action {
            Action::Decide { feature, answer, .. } => steering::decide(handle, &feature, Some(answer), Budget::Same)?,
            Action::AllowHosts { question, .. } => answer(question, Answer::Once)?,
            Action::Deny { question } => answer(question, Answer::Deny)?,
            Action::Retry { feature, note, .. } => {
                require_budget(handle, &feature)?;
                steering::retry(handle, &feature, note, Budget::Same)?;
                // A run that is ending builds nothing more, and can be resumed only once it has ended.
                handle
                    .wait_for(None, |state| state.live_run().is_none_or(|run| run.stop_reason.is_none()).then_some(()));
                // The retry is recorded, and the reply says whether a run is going.
                if let Err(failure) = run::resume_for_retry(handle) {
                    tracing::info!(%failure, "the run did not go on after a retry");
                }
            }
            Action::Skip { feature, .. } => send(Command::Skip { project, feature })?,
            Action::Pause { .. } => send(Command::Pause { project })?,
            Action::Resume { .. } => run::resume_within_limits(handle)?.then_some(()).ok_or(Refusal::CannotResume)?,
            Action::Stop { .. } => send(Command::Stop { project })?,
            Action::SendBack { feature: Landed { id, .. }, dependants, note } => {
                if self.dependants(project, &id)?.iter().any(|leaving| !dependants.contains(leaving)) {
                    return Err(Refusal::DependantsChanged { id: &id }.into());
                }
                let removal = Removal::Rejected { note, comments: Vec::new(), same_budget: true };
                return sereno_branches::withdraw(handle, &id, removal).map(Outcome::Moved);
            }
            Action::Accept { features } => return self.accept(handle, features),
        }
        Ok(Outcome::Done)
    }

    fn accept(&self, handle: &ProjectHandle, features: Vec<Landed>) -> Result<Outcome> {
        if sereno_remote::is_mirror(handle) {
            for Landed { id, commit } in features {
                handle.advance(&id, FeatureEvent::AcceptedOnPhone { commit })?;
            }
            return Ok(Outcome::AwaitsConfirmation);
        }
        let features = features.into_iter().map(|Landed { id, commit }| Shown { id, commit: Some(commit) }).collect();
        let reply =
            self.0.dispatch(Command::Accept { project: handle.id, features, only_listed: true, stash: false })?;
        Ok(Outcome::Moved(ReplyValue::from_reply(reply).unwrap_or_default()))
    }
}

fn require_budget(project: &ProjectHandle, id: &FeatureId) -> Result<()> {
    let spent = project.feature(id)?.1.used.usd;
    match project.read(|state| state.run.as_ref().is_some_and(|run| spent >= run.limits.feature_budget)) {
        true => Err(Refusal::BudgetUsed { id }.into()),
        false => Ok(()),
    }
}
