//! The state that a client mirrors, and the changes to it.

use std::collections::BTreeMap;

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
                known.apply(summary.as_deref(), features);
            }
            Event::Forgotten { project } => self.projects.retain(|known| known.summary.id != *project),
            Event::SshPrompts { prompts } => self.ssh_prompts.clone_from(prompts),
            Event::Progress { .. } | Event::Terminal { .. } | Event::Notice { .. } => {}
        }
    }
}

impl ProjectView {
    /// Applies the fields of an `Event::Changed`. Of two cards for one feature, the later counts.
    pub fn apply(&mut self, summary: Option<&ProjectSummary>, features: &[FeatureView]) {
        summary.into_iter().for_each(|summary| self.summary.clone_from(summary));
        let mut changed: BTreeMap<_, _> = features.iter().map(|card| (&card.brief.id, card)).collect();
        for card in &mut self.features {
            if changed.is_empty() {
                break;
            }
            changed.remove(&card.brief.id).into_iter().for_each(|new| card.clone_from(new));
        }
    }
}
