//! One project inside the executor: its state, the only way to change it, and the locks on its work.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use sereno_domain::{FeatureEvent, LogEvent, PlanState, Project};
use sereno_execution::Cancel;
use sereno_host::Watch;
use sereno_protocol::{ErrorCode, Event, Failure, FeatureId, ProjectId, Result, Schedule, Time};
use sereno_repo::Repo;
use sereno_report::Notice;
use sereno_store::ProjectRecord;

use crate::app::AppContext;
use crate::identity::Identity;
use crate::recovery::opening::ReplayedLog;
use crate::{recovery, view};

pub struct ProjectHandle {
    pub id: ProjectId,
    pub root: PathBuf,
    /// None for a project of format 1 whose repository has not been seen since.
    pub identity: Option<Identity>,
    /// Its worktrees, caches, drafts and vault.
    pub dir: PathBuf,
    pub app: Arc<AppContext>,
    /// Held while the plan, its gates or the start of a run are decided on.
    pub gates: Mutex<()>,
    /// Held while a branch moves, so that landings and replays come one at a time. Taken after `gates`.
    pub branches: Mutex<()>,
    pub watch: Mutex<Option<Watch>>,
    /// The cancel token of each running job.
    pub jobs: Mutex<BTreeMap<FeatureId, Cancel>>,
    /// Held by the thread that starts the nightly runs.
    pub schedule_lock: Mutex<()>,
    /// When its last event was recorded.
    pub last_used: Mutex<Time>,
    abandoned: AtomicBool,
    state: Mutex<Project>,
    changed: Condvar,
    task: Mutex<Option<Task>>,
    slots: Mutex<BTreeSet<u32>>,
}

/// The run or the planner. A project has one at a time.
struct Task {
    stop: Cancel,
    /// A child of `stop`, replaced each time that it is cancelled.
    cancel_scope: Cancel,
    thread: Option<JoinHandle<()>>,
}

/// Exclusive use of one pair of worktrees.
pub struct Slot<'a> {
    project: &'a ProjectHandle,
    pub number: u32,
}

impl ProjectHandle {
    pub fn load(app: &Arc<AppContext>, record: &ProjectRecord, folded: ReplayedLog) -> Arc<Self> {
        let ReplayedLog { state, last_used, spent } = folded;
        let id = record.id;
        app.ledger.with_spending(id, |spending| *spending = spent);
        let project = Self {
            id,
            root: record.root.clone().into(),
            identity: Identity::decode(record.identity.as_deref()),
            dir: app.project_dir(id),
            app: Arc::clone(app),
            gates: Mutex::default(),
            branches: Mutex::default(),
            watch: Mutex::default(),
            jobs: Mutex::default(),
            schedule_lock: Mutex::default(),
            last_used: Mutex::new(last_used),
            abandoned: AtomicBool::new(false),
            state: Mutex::new(state),
            changed: Condvar::new(),
            task: Mutex::default(),
            slots: Mutex::default(),
        };
        project.read(|state| app.feed.update(id, |shown| view::change(&project, state, shown, None)));
        Arc::new(project)
    }

    /// What a replay of its log would give.
    pub fn folded(&self) -> ReplayedLog {
        self.read(|state| {
            let spent = self.app.ledger.with_spending(self.id, |spent| spent.clone());
            ReplayedLog { state: state.clone(), last_used: *self.last_used.lock(), spent }
        })
    }

    pub fn repo(&self) -> Result<Repo> {
        self.app.repo_at(&self.root, self.identity.as_ref())
    }

    pub fn read<T>(&self, look: impl FnOnce(&Project) -> T) -> T {
        look(&self.state.lock())
    }

    pub fn with_plan<T>(&self, look: impl FnOnce(&PlanState) -> T) -> Result<T> {
        self.read(|state| state.plan.as_ref().map(look)).ok_or_else(|| {
            Failure::new(ErrorCode::WrongState, "this repository has no plan yet")
                .hint("start one with `sereno new FILE`")
        })
    }

    /// The plan as it would be after these events.
    pub fn plan_after(&self, facts: &[LogEvent]) -> Result<PlanState> {
        let mut state = self.read(Project::clone);
        facts.iter().for_each(|event| state.apply(Time::now(), event));
        state.plan.ok_or_else(|| Failure::new(ErrorCode::WrongState, "this repository has no plan yet"))
    }

    /// Blocks until `look` returns Some. It runs on each state change, and at least every `patience` if that is set.
    pub fn wait_for<T>(&self, patience: Option<Duration>, mut look: impl FnMut(&Project) -> Option<T>) -> T {
        let mut state = self.state.lock();
        loop {
            match (look(&state), patience) {
                (Some(found), _) => return found,
                (None, Some(patience)) => _ = self.changed.wait_for(&mut state, patience),
                (None, None) => self.changed.wait(&mut state),
            }
        }
    }

    pub fn record(&self, event: LogEvent) -> Result<()> {
        self.decide(|_| Ok(Some(event)))
    }

    pub fn advance(&self, id: &FeatureId, advance: FeatureEvent) -> Result<()> {
        self.record(LogEvent::Feature { id: id.clone(), advance })
    }

    /// Records the event that `choose` returns. The state stays locked from the choice until the event is applied.
    pub fn decide(&self, choose: impl FnOnce(&Project) -> Result<Option<LogEvent>>) -> Result<()> {
        let mut state = self.state.lock();
        let Some(event) = choose(&state)? else { return Ok(()) };
        let now = Time::now();
        self.store(now, &event)?;
        self.apply(&mut state, now, &event);
        Ok(())
    }

    /// Applies the event even if it cannot be stored. For events that end work, which must take effect on a full disk
    /// too. Recovery derives the same events from a log that lacks them.
    pub fn record_even_unstored(&self, event: LogEvent) {
        let (mut state, now) = (self.state.lock(), Time::now());
        if let Err(failure) = self.store(now, &event) {
            tracing::error!(%failure, "an event was not stored");
        }
        self.apply(&mut state, now, &event);
    }

    fn store(&self, now: Time, event: &LogEvent) -> Result<()> {
        let is_wanted = !self.is_abandoned() || matches!(event, LogEvent::Spent { .. });
        if is_wanted { self.app.store.append(self.id, now, event) } else { Ok(()) }
    }

    /// From now on only spending is stored and nothing is announced, much as if the executor had been killed. It is for
    /// work whose repository has moved, which can only fail. Loading the project anew recovers it.
    pub fn abandon(&self) {
        self.abandoned.store(true, Ordering::Relaxed);
    }

    pub fn is_abandoned(&self) -> bool {
        self.abandoned.load(Ordering::Relaxed)
    }

    fn apply(&self, state: &mut Project, now: Time, event: &LogEvent) {
        let (only, is_essential) = (view::sole_feature(state, event), state.changes_backup(event));
        let settled = match (event, &state.intent) {
            (LogEvent::Settled { happened: true }, Some(intent)) => intent.then.clone(),
            _ => Vec::new(),
        };
        state.apply(now, event);
        *self.last_used.lock() = now;
        self.app.ledger.with_spending(self.id, |spent| spent.note(now, event));
        if is_essential && let Err(failure) = recovery::rebuild::save_backup(self, state) {
            tracing::error!(%failure, "the plan's spare copy was not written");
        }
        self.app.feed.update(self.id, |shown| view::change(self, state, shown, only.as_ref()));
        settled
            .iter()
            .chain([event])
            .filter_map(|event| sereno_report::notice(state, event))
            .for_each(|it| self.announce(it));
        self.changed.notify_all();
    }

    /// Landings go to webhooks only, since they are not worth a desktop notification.
    pub fn announce(&self, notice: Notice) {
        if self.is_abandoned() {
            return;
        }
        self.app.webhooks.send(notice.clone());
        if notice.event != Notice::LANDED {
            self.app.feed.publish(Event::Notice {
                project: self.id,
                title: notice.title.into(),
                body: notice.body.into(),
            });
        }
    }

    /// Changes the schedule in memory alone. With none, the thread that waits for it ends.
    pub fn swap_schedule(&self, schedule: Option<Schedule>) -> Option<Schedule> {
        let old = std::mem::replace(&mut self.state.lock().schedule, schedule);
        self.wake();
        old
    }

    pub fn is_busy(&self) -> bool {
        self.read(|state| state.live_run().is_some() || state.plan.as_ref().is_some_and(|plan| plan.drafting))
    }

    /// Runs `work` in the background, with the token that stops it. The caller holds `gates`.
    pub fn launch(self: &Arc<Self>, work: impl FnOnce(&Arc<Self>, &Cancel) + Send + 'static) {
        let (project, stop) = (Arc::clone(self), Cancel::new());
        let mut task = self.task.lock();
        let (cancel_scope, token) = (stop.child_token(), stop.clone());
        let thread = thread::spawn(move || {
            // `work` gets its own thread, so that its thread-local caches are freed before memory is given back.
            if thread::spawn(move || work(&project, &token)).join().is_err() {
                tracing::error!("a task panicked");
            }
            sereno_ecosystems::forget_patterns();
            sereno_host::give_back_memory();
        });
        *task = Some(Task { stop, cancel_scope, thread: Some(thread) });
    }

    /// The token for work that a pause or a deadline cuts short.
    pub fn cancel_scope(&self) -> Cancel {
        self.task.lock().as_ref().map_or_else(Cancel::new, |task| task.cancel_scope.clone())
    }

    /// Cuts short what is being done now. The task itself goes on.
    pub fn interrupt(&self) {
        if let Some(task) = &mut *self.task.lock() {
            std::mem::replace(&mut task.cancel_scope, task.stop.child_token()).cancel();
        }
        self.wake();
    }

    /// Cuts short the job that works on one feature, if there is any. Its work is kept.
    pub fn cancel_job(&self, id: &FeatureId) {
        self.jobs.lock().get(id).into_iter().for_each(Cancel::cancel);
        self.wake();
    }

    /// Cancels the task and waits until it has saved its work and ended.
    pub fn stop_task(&self) {
        let thread = self.task.lock().as_mut().and_then(|task| {
            task.stop.cancel();
            task.thread.take()
        });
        self.wake();
        thread.map(JoinHandle::join);
    }

    /// Takes the lock so that the signal cannot fall between a waiter's check and its sleep.
    fn wake(&self) {
        let _state = self.state.lock();
        self.changed.notify_all();
    }

    /// The lowest free slot, whose worktrees are the most likely to have warm caches.
    pub fn slot(&self) -> Slot<'_> {
        let mut taken = self.slots.lock();
        // A session stays open until its work is saved.
        let unsaved: Vec<_> = self.read(|state| state.sessions.values().filter_map(|open| open.slot).collect());
        let number = (0..).find(|number| !unsaved.contains(number) && taken.insert(*number)).unwrap_or_default();
        Slot { project: self, number }
    }

    pub fn slot_dir(&self, number: u32) -> PathBuf {
        self.dir.join("jobs").join(number.to_string())
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.project.slots.lock().remove(&self.number);
    }
}

/// The error that ends work early without counting as a failure.
pub fn cancelled() -> Failure {
    Failure::new(ErrorCode::Cancelled, "it was stopped")
}

/// Turns a panic into an error, so that a bug in one job does not leave the run waiting for ever.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Failure::new(ErrorCode::WrongState, "Sereno met a bug of its own")
            .hint("the executor's log has the details"))
    })
}
