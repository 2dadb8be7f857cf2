//! The views that clients mirror, and the numbered events that keep them current.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use sereno_protocol::{Event, FeatureId, Numbered, ProjectId, ProjectView, SessionId, Snapshot};

/// How far a follower may fall behind before it loses events and has to take a new snapshot.
const BACKLOG: usize = 4096;
/// However fast a session writes, its followers hear of it this often at most.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

#[derive(Default)]
pub struct Feed {
    mirror: Mutex<Mirror>,
    progressed: Mutex<BTreeSet<SessionId>>,
    on_progress: Condvar,
}

#[derive(Default)]
struct Mirror {
    snapshot: Snapshot,
    followers: Vec<SyncSender<Numbered>>,
    changed_at: BTreeMap<ProjectId, ChangedAt>,
}

/// The number of the last event that changed each part of a project's view.
#[derive(Default)]
struct ChangedAt {
    whole: u32,
    summary: u32,
    cards: BTreeMap<FeatureId, u32>,
}

impl Feed {
    pub fn start() -> Arc<Self> {
        let feed = Arc::new(Self::default());
        feed.mirror.lock().snapshot.executor_pid = std::process::id();
        let publisher = Arc::clone(&feed);
        thread::spawn(move || publisher.announce_progress());
        feed
    }

    pub fn snapshot(&self) -> Snapshot {
        self.mirror.lock().snapshot.clone()
    }

    pub fn project(&self, id: ProjectId) -> Option<ProjectView> {
        self.mirror.lock().snapshot.project(id).cloned()
    }

    /// One event that brings a project's view up to date, if that includes event `seq` or a later one.
    pub fn changes_since(&self, id: ProjectId, seq: Option<u32>) -> Option<Numbered> {
        let mirror = self.mirror.lock();
        let (view, changed_at) = (mirror.snapshot.project(id)?, mirror.changed_at.get(&id)?);
        let event = match seq.filter(|seq| *seq >= changed_at.whole) {
            None => Event::Project { project: Box::new(view.clone()) },
            Some(seq) => {
                let ids = BTreeSet::from_iter(changed_at.cards.iter().filter(|(_, at)| **at > seq).map(|(id, _)| id));
                let cards = view.features.iter().filter(|card| ids.contains(&card.brief.id));
                let summary = (changed_at.summary > seq).then(|| Box::new(view.summary.clone()));
                Event::Changed { project: id, summary, features: cards.cloned().collect() }
            }
        };
        Some(Numbered { seq: mirror.snapshot.seq, event })
    }

    pub fn follow(&self) -> (Snapshot, Receiver<Numbered>) {
        let (sender, receiver) = sync_channel(BACKLOG);
        let mut mirror = self.mirror.lock();
        mirror.followers.push(sender);
        (mirror.snapshot.clone(), receiver)
    }

    /// Calls `change` with the project's current view, and publishes the event that it returns, if any.
    pub fn update(&self, id: ProjectId, change: impl FnOnce(Option<&ProjectView>) -> Option<Event>) {
        let mut mirror = self.mirror.lock();
        if let Some(event) = change(mirror.snapshot.project(id)) {
            mirror.publish(event);
        }
    }

    pub fn publish(&self, event: Event) {
        self.mirror.lock().publish(event);
    }

    pub fn progress(&self, session: SessionId) {
        if self.progressed.lock().insert(session) {
            self.on_progress.notify_one();
        }
    }

    fn announce_progress(&self) {
        loop {
            let mut progressed = self.progressed.lock();
            self.on_progress.wait_while(&mut progressed, |sessions| sessions.is_empty());
            let sessions = std::mem::take(&mut *progressed);
            drop(progressed);
            sessions.into_iter().for_each(|session| self.publish(Event::Progress { session }));
            thread::sleep(PROGRESS_INTERVAL);
        }
    }
}

impl Mirror {
    fn publish(&mut self, event: Event) {
        let numbered = Numbered { seq: self.snapshot.seq + 1, event };
        self.snapshot.apply(&numbered);
        self.note_change(&numbered);
        self.followers.retain(|to| !matches!(to.try_send(numbered.clone()), Err(TrySendError::Disconnected(_))));
    }

    fn note_change(&mut self, &Numbered { seq, ref event }: &Numbered) {
        match event {
            Event::Project { project } => {
                self.changed_at.insert(project.summary.id, ChangedAt { whole: seq, ..ChangedAt::default() });
            }
            Event::Changed { project, summary, features } => {
                let changed_at = self.changed_at.entry(*project).or_default();
                if summary.is_some() {
                    changed_at.summary = seq;
                }
                changed_at.cards.extend(features.iter().map(|card| (card.brief.id.clone(), seq)));
            }
            Event::Forgotten { project } => _ = self.changed_at.remove(project),
            _ => {}
        }
    }
}
