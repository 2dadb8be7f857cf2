//! All that the phone can read and do, and what each action is bound to.

use std::sync::mpsc::Receiver;

use serde::{Deserialize, Serialize};
use sereno_protocol::{
    CommitId, Diff, FeatureId, FeatureView, FileContent, Journeys, Message, Numbered, Permission, ProjectId,
    ProjectView, QuestionId, Result, RunState, Snapshot, Status, UserAction,
};

use crate::messages::Refusal;

/// The executor, as far as the phone reaches it.
pub trait Projects: Send + Sync {
    fn snapshot(&self) -> Snapshot;

    fn follow(&self) -> (Snapshot, Receiver<Numbered>);

    /// The features that would leave the work branch with this one.
    fn dependants(&self, project: ProjectId, feature: &FeatureId) -> Result<Vec<FeatureId>>;

    fn journeys(&self, project: ProjectId) -> Result<Journeys>;

    fn screenshot(&self, project: ProjectId, image: &str) -> Result<FileContent>;

    fn diff(&self, project: ProjectId, feature: &FeatureId) -> Result<Diff>;

    /// Refuses an action that fails `Action::check`.
    fn act(&self, target: Target, action: Action) -> Result<Outcome>;
}

/// The plan that a message is about. A later plan may use the same ids for other features.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub project: ProjectId,
    pub plan: u32,
}

impl Target {
    pub fn of(view: &ProjectView) -> Self {
        Self { project: view.summary.id, plan: view.summary.plan.as_ref().map_or(0, |plan| plan.number) }
    }

    pub fn find(self, snapshot: Snapshot) -> Result<ProjectView> {
        let found = snapshot.projects.into_iter().find(|view| Self::of(view) == self && runs_here(view));
        Ok(found.ok_or(Refusal::PlanGone)?)
    }
}

/// The phone steers a project through the executor that runs it, and no other.
pub(crate) fn runs_here(view: &ProjectView) -> bool {
    view.summary.machine.is_none()
}

/// A feature with the commit that the user was shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landed {
    pub id: FeatureId,
    pub commit: CommitId,
}

impl Landed {
    /// None unless it awaits review.
    pub(crate) fn of(feature: &FeatureView) -> Option<Self> {
        let commit = feature.commit.clone().filter(|_| feature.awaits_review)?;
        Some(Self { id: feature.brief.id.clone(), commit })
    }

    pub(crate) fn find<'a>(&self, view: &'a ProjectView) -> Result<&'a FeatureView> {
        let id = &self.id;
        match feature(view, id)? {
            found if found.accepted => Err(Refusal::AlreadyAccepted { id }.into()),
            found if Self::of(found).as_ref() == Some(self) => Ok(found),
            _ => Err(Refusal::CommitChanged { id }.into()),
        }
    }
}

/// Each holds what the user was shown when they chose it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Action {
    Decide {
        feature: FeatureId,
        question: String,
        answer: String,
    },
    /// Until the run ends.
    AllowHosts {
        question: QuestionId,
        hosts: Vec<String>,
    },
    Deny {
        question: QuestionId,
    },
    Retry {
        feature: FeatureId,
        reason: Option<Message>,
        note: Option<String>,
    },
    Skip {
        feature: FeatureId,
        run: u32,
    },
    Pause {
        run: u32,
    },
    Resume {
        run: u32,
    },
    Stop {
        run: u32,
    },
    SendBack {
        feature: Landed,
        dependants: Vec<FeatureId>,
        note: Option<String>,
    },
    /// Exactly these, so the list includes their prerequisites.
    Accept {
        features: Vec<Landed>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Done,
    /// Those that were accepted, or taken off the work branch.
    Moved(Vec<FeatureId>),
    /// The checkout is on another machine, where the user has to confirm the acceptance.
    AwaitsConfirmation,
}

impl Action {
    /// Fails unless the phone may do this, and what it is bound to is still so.
    pub fn check(&self, view: &ProjectView) -> Result<()> {
        let open = |id: &QuestionId| view.summary.questions.iter().find(|open| open.id == *id).ok_or(Refusal::Answered);
        let state_of = |number: &u32| match &view.summary.run {
            Some(run) if run.number == *number => Ok(run.state),
            _ => Err(Refusal::RunOver),
        };
        let refusal = match self {
            Self::Decide { feature: id, question, .. } => {
                let asked = feature(view, id)?.question.as_ref();
                asked.is_none_or(|asked| asked.question != *question).then_some(Refusal::Answered)
            }
            Self::AllowHosts { question, hosts } => {
                let was_shown = |asked: &Permission| matches!(asked, Permission::Host { host } if hosts.contains(host));
                (!open(question)?.permissions.iter().all(was_shown)).then_some(Refusal::OnlyHosts)
            }
            Self::Deny { question } => open(question).err(),
            Self::Retry { feature: id, reason, .. } => {
                let found = feature(view, id)?;
                (found.needs_user != Some(UserAction::Retry) || found.reason != *reason)
                    .then_some(Refusal::NotBlocked { id })
            }
            Self::Skip { run, .. } | Self::Pause { run } | Self::Stop { run } if state_of(run)? == RunState::Idle => {
                Some(Refusal::RunOver)
            }
            Self::Skip { feature: id, .. } => {
                (feature(view, id)?.status != Status::InProgress).then_some(Refusal::NotBuilding { id })
            }
            Self::Pause { run } => (state_of(run)? == RunState::Paused).then_some(Refusal::AlreadyPaused),
            Self::Resume { run } => state_of(run).map(|_| view.is_running().then_some(Refusal::AlreadyGoing))?,
            Self::Stop { .. } => None,
            Self::SendBack { feature, .. } => feature.find(view).map(|_| None)?,
            // To the executor, an empty list means every feature.
            Self::Accept { features } if features.is_empty() => Some(Refusal::NothingListed),
            Self::Accept { features } => features.iter().try_for_each(|it| it.find(view).map(drop)).map(|()| None)?,
        };
        refusal.map_or(Ok(()), |refusal| Err(refusal.into()))
    }

    /// With the user's own words as its answer or its note.
    pub(crate) fn with_text(mut self, text: &str) -> Self {
        match &mut self {
            Self::Decide { answer, .. } => text.clone_into(answer),
            Self::Retry { note, .. } | Self::SendBack { note, .. } => *note = Some(text.to_owned()),
            _ => {}
        }
        self
    }
}

fn feature<'a>(view: &'a ProjectView, id: &FeatureId) -> Result<&'a FeatureView> {
    Ok(view.features.iter().find(|feature| feature.brief.id == *id).ok_or(Refusal::PlanGone)?)
}
