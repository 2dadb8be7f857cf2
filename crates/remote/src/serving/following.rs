//! Sends the user's machine this executor's events.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use sereno_project::AppContext;
use sereno_protocol::{Event, Numbered, ProjectId, Result};

use crate::exchange::Exchange;

/// How soon a thread with nothing to send notices that its channel has closed.
const PATIENCE: Duration = Duration::from_secs(30);
/// A reader that was this many events behind may have lost some. Far below what the feed queues.
const BACKLOG: usize = 1024;

pub(super) fn send_activity(app: &AppContext, exchange: &Exchange) -> Result<()> {
    let (_, events) = app.feed.follow();
    while let Some(batch) = next_batch(&events, exchange) {
        let mut activity =
            batch.iter().filter(|event| matches!(event, Event::Progress { .. } | Event::Terminal { .. }));
        activity.try_for_each(|event| exchange.write(event))?;
    }
    Ok(())
}

/// Sends how the view differs from the one sent last, so that a slow link gets fewer updates and misses nothing.
pub(super) fn send_updates(app: &AppContext, id: ProjectId, exchange: &Exchange) -> Result<()> {
    let (_, events) = app.feed.follow();
    let is_about_it = |event: &Event| match event {
        Event::Project { project } => project.summary.id == id,
        Event::Changed { project, .. } | Event::Forgotten { project } | Event::Notice { project, .. } => *project == id,
        _ => false,
    };
    let (mut sent, mut batch) = (None, Vec::new());
    loop {
        if sent.is_none() || batch.len() >= BACKLOG || batch.iter().any(is_about_it) {
            let Some(update) = app.feed.changes_since(id, sent) else { return Ok(()) };
            exchange.write(&update)?;
            let seq = *sent.insert(update.seq);
            let mut notices = batch.into_iter().filter(|it| is_about_it(it) && matches!(it, Event::Notice { .. }));
            notices.try_for_each(|event| exchange.write(&Numbered { seq, event }))?;
        }
        let Some(next) = next_batch(&events, exchange) else { return Ok(()) };
        batch = next;
    }
}

fn next_batch(events: &Receiver<Numbered>, exchange: &Exchange) -> Option<Vec<Event>> {
    while exchange.channel.is_open() {
        match events.recv_timeout(PATIENCE) {
            Ok(first) => return Some([first].into_iter().chain(events.try_iter()).map(|it| it.event).collect()),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    None
}
