//! Decides which runs resume after their executor died. A run that the user paused, stopped or shut down never does.

use std::time::Duration;

use sereno_client::Client;
use sereno_protocol::{Command, ProjectId, Reply, Result, RunOptions, RunView, Snapshot, StopReason, Time};

use crate::messages::ShellError;

/// The most restarts within `RESTART_WINDOW`. A run that keeps killing its executor is left for the user.
const MAX_RESTARTS: usize = 5;
const RESTART_WINDOW: Duration = Duration::from_secs(600);

/// What is known of the runs from before this connection.
pub enum Before {
    /// The app has just opened. A run that ended after `opened` was found unfinished by a new executor.
    Unseen { opened: Time },
    /// These projects were running when the executor died.
    Running(Vec<ProjectId>),
}

#[derive(Default)]
pub struct RestartPolicy {
    earlier: Vec<Time>,
}

impl RestartPolicy {
    /// Resumes each run that was cut short, and returns the outcomes.
    pub fn resume(&mut self, client: &Client, snapshot: &Snapshot, before: &Before) -> Vec<Result<Reply>> {
        let now = Time::now();
        let cut_short: Vec<ProjectId> = (snapshot.projects.iter().map(|project| &project.summary))
            // Another machine's executor resumes its own runs.
            .filter(|summary| summary.machine.is_none())
            .filter(|summary| {
                summary
                    .run
                    .as_ref()
                    .is_some_and(|run| now < run.limits.deadline && was_cut_short(summary.id, run, before))
            })
            .map(|summary| summary.id)
            .collect();
        if cut_short.is_empty() {
            return Vec::new();
        }
        if !self.admit(now) {
            return vec![Err(ShellError::KeepsEnding.into())];
        }
        cut_short
            .into_iter()
            .map(|project| client.send(Command::Run { project, options: RunOptions::default() }))
            .collect()
    }

    fn admit(&mut self, now: Time) -> bool {
        self.earlier.retain(|then| then.plus(RESTART_WINDOW) > now);
        self.earlier.push(now);
        self.earlier.len() <= MAX_RESTARTS
    }
}

/// A run that was paused or hit a full disk is also `Interrupted`, but has `failure` set, so it does not count.
fn was_cut_short(project: ProjectId, run: &RunView, before: &Before) -> bool {
    let was_running = match before {
        Before::Running(projects) => projects.contains(&project),
        Before::Unseen { opened } => run.ended >= Some(*opened),
    };
    was_running && run.stop_reason == Some(StopReason::Interrupted) && run.failure.is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_executor_that_keeps_dying_is_given_up_on_for_a_while() {
        let mut restart_policy = RestartPolicy::default();
        let now = Time::now();
        let admitted = (0..=MAX_RESTARTS).take_while(|_| restart_policy.admit(now)).count();
        assert_eq!(admitted, MAX_RESTARTS);
        assert!(restart_policy.admit(now.plus(RESTART_WINDOW)));
    }
}
