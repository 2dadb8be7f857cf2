//! Follows the projects, and posts what comes to need the user.

use std::sync::mpsc::RecvTimeoutError;

use sereno_protocol::{Event, ProjectId, Snapshot};

use crate::action::runs_here;
use crate::bot::Bot;

/// Returns soon after the bot is stopped.
pub(crate) fn watch(bot: &Bot) {
    while !bot.is_stopped() {
        let (mut snapshot, events) = bot.projects.follow();
        let followed = bot.read(|record| record.followed_projects());
        for project in snapshot.projects.iter().map(|view| view.summary.id).chain(followed) {
            follow(bot, &snapshot, project);
        }
        while !bot.is_stopped() {
            let next = match events.recv_timeout(bot.timing.longest_pause) {
                Ok(next) if next.seq == snapshot.seq + 1 => next,
                // Events were lost, so begin again with a new snapshot.
                Ok(_) => break,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            snapshot.apply(&next);
            match next.event {
                Event::Project { project } => follow(bot, &snapshot, project.summary.id),
                Event::Changed { project, .. } | Event::Forgotten { project } => follow(bot, &snapshot, project),
                _ => {}
            }
        }
    }
}

fn follow(bot: &Bot, snapshot: &Snapshot, project: ProjectId) {
    bot.change_if(|record| ((), record.follow(project, snapshot.project(project).filter(|view| runs_here(view)))));
}
