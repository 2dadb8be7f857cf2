//! A summary of all projects, short enough for the tray.

use sereno_protocol::{Attention, ProjectId, ProjectView, RunState, Snapshot, Status};

use crate::messages::localized;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrayStatus {
    pub attention: Attention,
    /// The most urgent project's progress.
    progress: Option<Progress>,
    /// Projects with an active run or planner.
    pub active: Vec<ProjectId>,
    pub pausable: Vec<ProjectId>,
    pub paused: Vec<ProjectId>,
    pub stoppable: Vec<ProjectId>,
}

#[derive(Clone, Debug, PartialEq)]
struct Progress {
    name: String,
    built: usize,
    total: usize,
}

impl TrayStatus {
    pub fn of(snapshot: &Snapshot) -> Self {
        // What is known of a machine that is offline may be long past, and nothing can be done there.
        let reachable = || snapshot.projects.iter().filter(|it| it.summary.machine.as_ref().is_none_or(|on| on.online));
        let ids = |wanted: fn(&ProjectView) -> bool| {
            reachable().filter(|project| wanted(project)).map(|project| project.summary.id).collect()
        };
        // Active projects rank first, so that an idle project's old state does not hide one that is running.
        let foremost = reachable()
            .filter(|project| project.summary.plan.is_some())
            .max_by_key(|project| (is_active(project), project.summary.attention));
        Self {
            attention: foremost.map(|project| project.summary.attention).unwrap_or_default(),
            progress: foremost.map(progress),
            active: ids(is_active),
            pausable: ids(ProjectView::is_running),
            paused: ids(|project| project.run_state() == RunState::Paused),
            stoppable: ids(|project| is_active(project) || project.run_state() == RunState::Paused),
        }
    }

    pub fn headline(&self) -> String {
        let word = localized(self.attention);
        match &self.progress {
            None => word,
            Some(Progress { name, total: 0, .. }) => format!("{word} · {name}"),
            Some(Progress { name, built, total }) => format!("{word} · {name} · {built}/{total}"),
        }
    }
}

fn is_active(project: &ProjectView) -> bool {
    project.is_running() || project.summary.plan.as_ref().is_some_and(|plan| plan.drafting.is_some())
}

fn progress(project: &ProjectView) -> Progress {
    let name: String = project.summary.name.chars().filter(|c| !c.is_control()).take(40).collect();
    Progress {
        name: project.summary.machine.as_ref().map(|on| format!("{name} ({})", on.name)).unwrap_or(name),
        built: project.features.iter().filter(|feature| feature.status == Status::Completed).count(),
        total: project.features.len(),
    }
}
