//! Sends events to the window and the tray in batches, so that a flood of events does not make them unresponsive.

use std::collections::HashSet;
use std::iter;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use sereno_protocol::{Event, Failure, Numbered};
use tauri::AppHandle;

use crate::ipc::{Connection, ExecutorEvents, Imported, emit};
use crate::tray::Tray;

/// The minimum time between batches, unless an event ends one early.
const BATCH_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Debug, PartialEq)]
pub enum FeedEvent {
    Event(Numbered),
    Connection(Option<Failure>),
    TrayStatus,
}

impl FeedEvent {
    /// Terminal echo must not be delayed, and no event may follow a change of connection in the same batch.
    fn ends_batch(&self) -> bool {
        matches!(self, Self::Connection(_) | Self::Event(Numbered { event: Event::Terminal { .. }, .. }))
    }
}

pub fn start(app: &AppHandle) -> Sender<FeedEvent> {
    let (sender, receiver) = mpsc::channel();
    let app = app.clone();
    thread::spawn(move || {
        let mut due = Instant::now();
        while let Some(batch) = gather(&receiver, due) {
            deliver(&app, batch);
            due = Instant::now() + BATCH_INTERVAL;
        }
    });
    sender
}

/// Waits for one event, then adds any others that arrive before `due`.
fn gather(receiver: &Receiver<FeedEvent>, due: Instant) -> Option<Vec<FeedEvent>> {
    let more = iter::from_fn(|| receiver.recv_timeout(due.saturating_duration_since(Instant::now())).ok());
    let mut batch = Vec::new();
    for piece in iter::once(receiver.recv().ok()?).chain(more) {
        let is_last = piece.ends_batch();
        batch.push(piece);
        if is_last {
            break;
        }
    }
    Some(batch)
}

fn deliver(app: &AppHandle, batch: Vec<FeedEvent>) {
    let mut events = Vec::new();
    let mut connection = None;
    let mut tray_changed = false;
    for piece in batch {
        match piece {
            FeedEvent::Event(numbered) => events.push(numbered),
            FeedEvent::Connection(failure) => connection = Some(Connection { failure: failure.map(Imported) }),
            FeedEvent::TrayStatus => tray_changed = true,
        }
    }
    if !events.is_empty() {
        drop_outdated(&mut events);
        emit(app, ExecutorEvents(events.into_iter().map(Imported).collect()));
    }
    if let Some(connection) = connection {
        emit(app, connection);
    }
    if tray_changed {
        Tray::update(app);
    }
}

/// Strips data that a later event replaces. The events themselves stay, so that their numbers have no gaps.
fn drop_outdated(events: &mut [Numbered]) {
    let mut summaries = HashSet::new();
    let mut cards = HashSet::new();
    for Numbered { event, .. } in events.iter_mut().rev() {
        if let Event::Changed { project, summary, features } = event {
            summary.take_if(|_| !summaries.insert(*project));
            features.retain(|feature| cards.insert((*project, feature.brief.id.clone())));
        }
    }
}

#[cfg(test)]
mod tests {
    use sereno_protocol::{ProjectId, ProjectSummary, SessionId, TerminalId};

    use super::*;

    #[test]
    fn a_batch_keeps_its_order_and_ends_at_an_echo_or_a_change_of_connection() {
        let progress = |seq| FeedEvent::Event(Numbered { seq, event: Event::Progress { session: SessionId(1) } });
        let echo = |seq| FeedEvent::Event(Numbered { seq, event: Event::Terminal { terminal: TerminalId(1) } });
        let batches = || {
            [
                vec![progress(1), FeedEvent::TrayStatus, progress(2), echo(3)],
                vec![progress(4), FeedEvent::Connection(None)],
                vec![progress(1), progress(2)],
            ]
        };
        let (sender, receiver) = mpsc::channel();
        batches().into_iter().flatten().for_each(|piece| sender.send(piece).unwrap());
        drop(sender);
        assert_eq!(iter::from_fn(|| gather(&receiver, Instant::now())).collect::<Vec<_>>(), batches());
    }

    #[test]
    fn each_project_keeps_its_last_summary_in_a_batch() {
        let changed = |seq, project, name: Option<&str>| {
            let project = ProjectId(project);
            let summary = name.map(|name| ProjectSummary {
                id: project,
                name: name.to_owned(),
                root: Default::default(),
                machine: None,
                demo: false,
                plan: None,
                run: None,
                schedule: None,
                denied_hosts: Vec::new(),
                first_run: false,
                questions: Vec::new(),
                grants: Vec::new(),
                can_undo: false,
                attention: Default::default(),
                needs_user: 0,
                rework: Vec::new(),
                displaced: Vec::new(),
            });
            Numbered { seq, event: Event::Changed { project, summary: summary.map(Box::new), features: Vec::new() } }
        };
        let batch = |first| {
            [changed(1, 1, first), changed(2, 2, Some("other")), changed(3, 1, Some("new")), changed(4, 1, None)]
        };
        let mut events = batch(Some("old"));
        drop_outdated(&mut events);
        assert_eq!(events, batch(None));
    }
}
