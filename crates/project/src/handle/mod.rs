//! One project inside the executor: its state, the only way to change it, and the locks on its work.

mod environment;
mod live_edits;
mod locks;
mod task;
mod tips;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use sereno_domain::{Backup, FORMAT, FeatureEvent, FeatureState, LogEvent, PlanState, Project};
use sereno_execution::Cancel;
use sereno_plan::Feature;
use sereno_protocol::{CommitId, Event, Failure, FeatureId, ProjectId, Result, Schedule, Time, Wording};
use sereno_repo::{BranchReader, Repo};
use sereno_report::{Notice, NoticeKind};
use sereno_store::ProjectRecord;

use self::environment::Environments;
use self::live_edits::EditsReader;
use self::task::Task;
use crate::app::AppContext;
use crate::backup;
use crate::identity::Identity;
use crate::messages::ProjectError;
use crate::replay::{self, ReplayedLog};
use crate::view::{self, ProjectPaths};

pub use live_edits::LiveEditsGuard;
pub use locks::{BranchGuard, GatesGuard};

pub struct ProjectHandle {
    pub id: ProjectId,
    pub root: PathBuf,
    /// None for a project of format 1 whose repository has not been seen since.
    pub identity: Option<Identity>,
    /// Its worktrees, caches, drafts and vault.
    pub dir: PathBuf,
    pub app: Arc<AppContext>,
    this: Weak<Self>,
    gates: Mutex<()>,
    branches: Mutex<()>,
    schedule: Mutex<()>,
    /// The cancel token of each running job.
    jobs: Mutex<BTreeMap<FeatureId, Cancel>>,
    last_used: Mutex<Time>,
    environments: Mutex<Environments>,
    abandoned: AtomicBool,
    /// Known once the repository has been found.
    branch_reader: OnceLock<BranchReader>,
    /// The tips of the user's branch and the work branch, when they were last compared with the log.
    compared_tips: Mutex<[Option<CommitId>; 2]>,
    state: Mutex<Project>,
    changed: Condvar,
    task: Mutex<Option<Task>>,
    slots: Mutex<BTreeSet<u32>>,
    live_edits: Mutex<BTreeMap<FeatureId, Arc<EditsReader>>>,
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
        let project = Arc::new_cyclic(|this| Self {
            this: this.clone(),
            id,
            root: record.root.clone().into(),
            identity: Identity::decode(record.identity.as_deref()),
            dir: app.project_dir(id),
            app: Arc::clone(app),
            gates: Mutex::default(),
            branches: Mutex::default(),
            jobs: Mutex::default(),
            schedule: Mutex::default(),
            last_used: Mutex::new(last_used),
            environments: Mutex::default(),
            abandoned: AtomicBool::new(false),
            branch_reader: OnceLock::new(),
            compared_tips: Mutex::default(),
            state: Mutex::new(state),
            changed: Condvar::new(),
            task: Mutex::default(),
            slots: Mutex::default(),
            live_edits: Mutex::default(),
        });
        project.read(|state| app.feed.update(id, |shown| view::change(&project.paths(), state, shown, None)));
        project
    }

    /// Another handle, for a thread or a context that outlives this borrow.
    pub fn shared(&self) -> Arc<Self> {
        self.this.upgrade().expect("a project is only ever held in an Arc")
    }

    fn paths(&self) -> ProjectPaths<'_> {
        ProjectPaths { id: self.id, root: &self.root, dir: &self.dir }
    }

    /// When its last event was recorded.
    pub fn last_used(&self) -> Time {
        *self.last_used.lock()
    }

    pub fn save_backup(&self, state: &Project) -> Result<()> {
        let identity = self.identity.as_ref().and_then(Identity::encode);
        backup::save(
            &self.dir,
            &Backup { format: FORMAT, root: self.root.clone(), identity, events: state.backup_events() },
        )
    }

    /// What a replay of its log would give.
    pub fn folded(&self) -> ReplayedLog {
        self.read(|state| {
            let spent = self.app.ledger.with_spending(self.id, |spent| spent.clone());
            ReplayedLog { state: state.clone(), last_used: *self.last_used.lock(), spent }
        })
    }

    pub fn repo(&self) -> Result<Repo> {
        let repo = AppContext::repo_with_env(&self.root, self.identity.as_ref(), &self.machine())?;
        self.branch_reader.get_or_init(|| repo.branch_reader());
        Ok(repo)
    }

    pub fn read<T>(&self, look: impl FnOnce(&Project) -> T) -> T {
        look(&self.state.lock())
    }

    pub fn with_plan<T>(&self, look: impl FnOnce(&PlanState) -> T) -> Result<T> {
        Ok(self.read(|state| state.plan.as_ref().map(look)).ok_or(ProjectError::NoPlan)?)
    }

    /// The plan as it would be after these events.
    pub fn plan_after(&self, events: &[LogEvent]) -> Result<PlanState> {
        let mut state = self.read(Project::clone);
        events.iter().for_each(|event| state.apply(Time::now(), event));
        Ok(state.plan.ok_or(ProjectError::NoPlan)?)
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

    pub fn advance(&self, id: &FeatureId, event: FeatureEvent) -> Result<()> {
        self.record(LogEvent::Feature { id: id.clone(), event })
    }

    /// Records the event that `choose` returns. The state stays locked from the choice until the event is applied.
    pub fn decide(&self, choose: impl FnOnce(&Project) -> Result<Option<LogEvent>>) -> Result<()> {
        let mut state = self.state.lock();
        let Some(event) = choose(&state)? else { return Ok(()) };
        let now = Time::now();
        self.store(&state, now, &event)?;
        self.apply(&mut state, now, &event);
        Ok(())
    }

    /// Applies the event even if it cannot be stored. For events that end work, which must take effect on a full disk
    /// too. Recovery derives the same events from a log that lacks them.
    pub fn record_or_only_apply(&self, event: LogEvent) {
        let mut state = self.state.lock();
        let now = Time::now();
        if let Err(failure) = self.store(&state, now, &event) {
            tracing::error!(%failure, "an event was not stored");
        }
        self.apply(&mut state, now, &event);
    }

    fn store(&self, state: &Project, now: Time, event: &LogEvent) -> Result<()> {
        if self.is_abandoned() && !matches!(event, LogEvent::Spent { .. }) {
            Ok(())
        } else if is_within_a_step(state, event) {
            self.app.store.append_without_waiting(self.id, now, event)
        } else {
            self.app.store.append(self.id, now, event)
        }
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
        let reach = view::reach(state, event);
        let is_essential = state.changes_backup(event);
        let settled = match (event, &state.intent) {
            (LogEvent::Settled { happened: true }, Some(intent)) => intent.then.clone(),
            _ => Vec::new(),
        };
        state.apply(now, event);
        *self.last_used.lock() = now;
        self.app.ledger.with_spending(self.id, |spent| spent.note(now, event));
        if is_essential && let Err(failure) = self.save_backup(state) {
            tracing::error!(%failure, "the plan's spare copy was not written");
        }
        self.app.feed.update(self.id, |shown| view::change(&self.paths(), state, shown, reach.as_ref()));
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
        if notice.kind != NoticeKind::FeatureLanded {
            self.app.feed.publish(Event::Notice { project: self.id, title: notice.title, body: notice.body });
        }
    }

    /// Changes the schedule in memory alone. With none, the thread that waits for it ends.
    pub fn swap_schedule(&self, schedule: Option<Schedule>) -> Option<Schedule> {
        let old = std::mem::replace(&mut self.state.lock().schedule, schedule);
        self.wake();
        old
    }

    /// A feature of the approved plan, or of the draft, with its state.
    pub fn feature(&self, id: &FeatureId) -> Result<(Feature, FeatureState)> {
        let found = self.with_plan(|plan| {
            let feature = plan.feature(id).or_else(|| plan.shown()?.list.feature(id))?;
            Some((feature.clone(), plan.feature_states.get(id).cloned().unwrap_or_default()))
        })?;
        found.ok_or_else(|| Failure::from(ProjectError::NoFeature { id }))
    }

    pub fn report(&self, whole: bool, wording: Wording) -> Result<String> {
        let report = self.read(|state| {
            let plan = state.plan.as_ref()?;
            let run = state.run.as_ref()?;
            let now = Time::now();
            Some(if whole {
                sereno_report::whole(state, plan, now, wording)
            } else {
                sereno_report::overnight(state, plan, run, now, wording)
            })
        });
        report.ok_or_else(|| Failure::from(ProjectError::NoRun))
    }

    /// The report of run `number` from the state at its end, which takes a replay of the log.
    pub fn earlier_report(&self, number: u32, wording: Wording) -> Result<String> {
        let report = replay::report_of_run(&self.app.store, self.id, number, wording)?;
        report.ok_or_else(|| Failure::from(ProjectError::NoRun))
    }

    pub fn require_idle(&self) -> Result<()> {
        self.read(|state| match &state.plan {
            _ if state.live_run().is_some() => Err(ProjectError::RunGoing.into()),
            Some(plan) if plan.drafting => Err(ProjectError::PlannerWorking.into()),
            _ => Ok(()),
        })
    }

    pub fn is_busy(&self) -> bool {
        self.read(|state| state.live_run().is_some() || state.plan.as_ref().is_some_and(|plan| plan.drafting))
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

/// Whether the event may reach the disk together with the one that ends its step. A step whose end is lost is done
/// again, and gives such events again. An agent's session is not among them: recovery saves its work.
fn is_within_a_step(state: &Project, event: &LogEvent) -> bool {
    state.live_run().is_some()
        && match event {
            LogEvent::Feature { event: FeatureEvent::EvidenceAdded { .. }, .. } => true,
            LogEvent::SessionStarted { role, .. } => role.is_none(),
            LogEvent::SessionEnded { session, .. } => state.sessions.get(session).is_some_and(|it| it.role.is_none()),
            _ => false,
        }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.project.slots.lock().remove(&self.number);
    }
}
