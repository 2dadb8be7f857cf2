//! A summary of all projects, short enough for the tray.

use sereno_protocol::{ProjectId, ProjectView, RunState, Snapshot, Status, StopReason};

use crate::words::Words;

/// Ordered from least to most urgent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TrayIconState {
    #[default]
    Idle,
    Waiting,
    Working,
    NeedsYou,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrayStatus {
    pub icon_state: TrayIconState,
    /// The most urgent project's progress.
    progress: Option<Progress>,
    /// Projects with an active run or planner.
    pub going: Vec<ProjectId>,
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
        let ids = |wanted: fn(&ProjectView) -> bool| {
            snapshot.projects.iter().filter(|project| wanted(project)).map(|project| project.summary.id).collect()
        };
        // Active projects rank first, so that an idle project's old state does not hide one that is running.
        let foremost = snapshot
            .projects
            .iter()
            .filter(|project| project.summary.plan.is_some())
            .max_by_key(|project| (is_going(project), icon_state(project)));
        Self {
            icon_state: foremost.map(icon_state).unwrap_or_default(),
            progress: foremost.map(progress),
            going: ids(is_going),
            pausable: ids(is_running),
            paused: ids(|project| state(project) == RunState::Paused),
            stoppable: ids(|project| is_going(project) || state(project) == RunState::Paused),
        }
    }

    pub fn headline(&self, words: &Words) -> String {
        let word = words.say(match self.icon_state {
            TrayIconState::Idle => "Idle",
            TrayIconState::Waiting => "Waiting",
            TrayIconState::Working => "Working",
            TrayIconState::NeedsYou => "Needs you",
        });
        match &self.progress {
            None => word,
            Some(Progress { name, total: 0, .. }) => format!("{word} · {name}"),
            Some(Progress { name, built, total }) => format!("{word} · {name} · {built}/{total}"),
        }
    }
}

fn state(project: &ProjectView) -> RunState {
    project.summary.run.as_ref().map_or(RunState::Idle, |run| run.state)
}

fn is_running(project: &ProjectView) -> bool {
    matches!(state(project), RunState::Running | RunState::Waiting)
}

fn is_going(project: &ProjectView) -> bool {
    is_running(project) || project.summary.plan.as_ref().is_some_and(|plan| plan.drafting.is_some())
}

fn icon_state(project: &ProjectView) -> TrayIconState {
    let summary = &project.summary;
    let at_gate = summary.plan.as_ref().is_some_and(|plan| plan.gate.is_some());
    let stuck = project.features.iter().any(|feature| feature.status == Status::Blocked)
        || summary.run.as_ref().is_some_and(|run| {
            use StopReason::{AgentFailing, Baseline, Guided, Interrupted};
            matches!(run.stop_reason, Some(AgentFailing | Baseline | Guided | Interrupted))
        });
    match state(project) {
        _ if !summary.questions.is_empty() => TrayIconState::NeedsYou,
        RunState::Waiting => TrayIconState::Waiting,
        _ if is_going(project) => TrayIconState::Working,
        RunState::Paused => TrayIconState::NeedsYou,
        _ if at_gate || stuck => TrayIconState::NeedsYou,
        _ => TrayIconState::Idle,
    }
}

fn progress(project: &ProjectView) -> Progress {
    Progress {
        name: project.summary.name.chars().filter(|c| !c.is_control()).take(40).collect(),
        built: project.features.iter().filter(|feature| feature.status == Status::Completed).count(),
        total: project.features.len(),
    }
}
