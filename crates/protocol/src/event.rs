//! The state that a client mirrors, and the changes to it.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{FeatureView, Message, ProjectId, ProjectSummary, ProjectView, SessionId, SshPrompt, TerminalId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Snapshot {
    /// The number of the last event that it includes.
    pub seq: u32,
    pub executor_pid: u32,
    /// By id, so the newest is last.
    pub projects: Vec<ProjectView>,
    #[serde(default)]
    pub ssh_prompts: Vec<SshPrompt>,
}

/// Events are numbered without gaps. A client that sees a gap takes a new snapshot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Numbered {
    pub seq: u32,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A project is new, or its list of features has changed: it replaces the whole view.
    Project { project: Box<ProjectView> },
    /// One step's changes to a project: its summary if that changed, and the features that did.
    Changed { project: ProjectId, summary: Option<Box<ProjectSummary>>, features: Vec<FeatureView> },
    /// The project was forgotten at the user's request.
    Forgotten { project: ProjectId },
    /// A session has more items or output to read.
    Progress { session: SessionId },
    /// A terminal has more to read. Not sent again until all of that is read.
    Terminal { terminal: TerminalId },
    /// All that ssh is asking now.
    SshPrompts { prompts: Vec<SshPrompt> },
    /// Worth a notification.
    Notice { project: ProjectId, title: Message, body: Message },
}

impl Snapshot {
    pub fn project(&self, id: ProjectId) -> Option<&ProjectView> {
        self.projects.iter().find(|project| project.summary.id == id)
    }

    /// Applies the event that follows `seq`.
    pub fn apply(&mut self, Numbered { seq, event }: &Numbered) {
        self.seq = *seq;
        match event {
            Event::Project { project } => {
                match self.projects.binary_search_by_key(&project.summary.id, |known| known.summary.id) {
                    Ok(at) => self.projects[at] = (**project).clone(),
                    Err(at) => self.projects.insert(at, (**project).clone()),
                }
            }
            Event::Changed { project, summary, features } => {
                let Some(known) = self.projects.iter_mut().find(|known| known.summary.id == *project) else { return };
                if let Some(summary) = summary {
                    known.summary = (**summary).clone();
                }
                for feature in features {
                    if let Some(card) = known.features.iter_mut().find(|card| card.brief.id == feature.brief.id) {
                        *card = feature.clone();
                    }
                }
            }
            Event::Forgotten { project } => self.projects.retain(|known| known.summary.id != *project),
            Event::SshPrompts { prompts } => self.ssh_prompts.clone_from(prompts),
            Event::Progress { .. } | Event::Terminal { .. } | Event::Notice { .. } => {}
        }
    }
}
