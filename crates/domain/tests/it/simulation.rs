//! Writes a log as an executor would: the domain names each move, and dice say how it ends.

use sereno_domain::{
    CheckKind, CheckReport, CheckResult, Draft, FeatureEvent, FeatureState, Feedback, Intent, LogEvent, Move, Origin,
    Owner, PlanState, Project, QaRound, Red, RunWait, Step, Storable, Strength, TesterJob,
};
use sereno_plan::{Feature, Plan};
use sereno_protocol::{
    AgentQuestion, Commands, CommitId, Cost, FeatureId, ImplementerReport, Message, Mode, QaShare, Role, RunLimits,
    Scope, SessionId, Size, StopReason, Time, TreeId, Usd,
};
use strum::VariantArray;

pub const ATTEMPTS: u32 = 2;

#[derive(Clone, Default)]
pub struct Simulation {
    pub state: Project,
    pub log: Vec<LogEvent>,
    /// Once they are used up, everything succeeds.
    pub dice: Vec<u8>,
}

impl Simulation {
    pub fn approve(&mut self, features: Vec<Feature>) {
        let draft =
            Draft { list: Plan { features, ..Plan::default() }.into(), commands: Commands::default(), inherited: None };
        self.record(LogEvent::PlanStarted { origin: Origin::default() });
        self.record(LogEvent::PlanDrafted { draft: draft.to_stored() });
        self.record(LogEvent::PlanApproved { foundation: None });
    }

    /// An event's time is its place in the log.
    pub fn record(&mut self, event: LogEvent) {
        self.state.apply(Time(self.log.len() as i64), &event);
        self.log.push(event);
    }

    pub fn record_for(&mut self, id: &FeatureId, event: FeatureEvent) {
        self.record(LogEvent::Feature { id: id.clone(), event });
    }

    pub fn plan(&self) -> &PlanState {
        self.state.plan.as_ref().unwrap()
    }

    /// Starts a run, or resumes an interrupted one, and takes it to its end.
    pub fn run(&mut self, jobs: u32, max_features: Option<u32>) {
        let anew = RunLimits {
            jobs,
            automatic_jobs: false,
            max_features,
            deadline: Time(i64::MAX),
            budget: Usd(1e6),
            feature_budget: Usd(1e6),
            attempts: ATTEMPTS,
            guided: false,
            mode: Mode::Unattended,
            sandboxed: true,
            exclusive: false,
            mend: false,
            scope: Scope::Plan,
            nightly: None,
            qa: Some(QaShare::default()),
        };
        let earlier = self.state.run.clone().filter(|run| run.can_resume(Time(0)));
        self.record(
            earlier.map_or(LogEvent::RunStarted { limits: anew }, |run| LogEvent::RunResumed { limits: run.limits }),
        );
        for _ in 0..10_000 {
            match self.state.next_move() {
                Move::Start(id) => self.record_for(&id, FeatureEvent::JobStarted),
                Move::Qa => self.record(LogEvent::QaEnded { round: QaRound::default(), fixes: Vec::new() }),
                Move::CheckBranch => self.record(LogEvent::BranchChecked { regressed: Vec::new() }),
                Move::Stop(reason) => {
                    self.record(LogEvent::RunClosing { reason, failure: None });
                    return self.record(LogEvent::RunEnded { reason, failure: None });
                }
                Move::Wait => self.go_on(),
                other => panic!("nothing calls for {other:?}"),
            }
        }
        panic!("the run does not end");
    }

    /// What a new executor records on finding the log as it is. Git says whether a branch `has_moved`.
    pub fn recover(&mut self, has_moved: bool) {
        if self.state.intent.is_some() {
            self.record(LogEvent::Settled { happened: has_moved });
        }
        for session in self.state.sessions.clone().into_keys() {
            self.record(LogEvent::SessionEnded { session, agent_failed: false });
        }
        if let Some(run) = self.state.live_run() {
            self.record(LogEvent::RunEnded {
                reason: run.stop_reason.unwrap_or(StopReason::Interrupted),
                failure: None,
            });
        }
    }

    fn check_report(&mut self) -> CheckReport {
        let sensitive = (self.roll(3) == 1).then(|| "it checks passwords".to_owned());
        let results = CheckKind::VARIANTS.iter().map(|&check| (check, CheckResult::Passed)).collect();
        let strength = Some(Strength {
            digest: String::new(),
            summary: Message::text("measured"),
            survivors: Vec::new(),
            unpinned: Vec::new(),
            needs_tester: self.roll(3) == 1,
            session: SessionId(0),
        });
        CheckReport { results, sensitive, strength, ..CheckReport::default() }
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.dice.pop().map_or(0, usize::from) % sides
    }

    fn go_on(&mut self) {
        let run = self.state.run.clone().unwrap();
        let active: Vec<_> = (*self.plan().feature_states)
            .clone()
            .into_iter()
            .filter(|(_, feature_state)| feature_state.active)
            .collect();
        if active.is_empty() {
            assert!(run.paused || run.wait.is_some(), "the run rests with nothing to wait for");
            let limits = run.limits;
            return self.record(if run.paused {
                LogEvent::RunResumed { limits }
            } else {
                LogEvent::RunWaits { wait: None }
            });
        }
        let (id, feature_state) = &active[self.roll(active.len())];
        let is_halted = run.paused || run.wait.is_some() || run.stop_reason.is_some();
        if is_halted || feature_state.landing.is_some() || feature_state.blocked.is_some() {
            return self.record_for(id, FeatureEvent::JobEnded);
        }
        match (feature_state.exhausted(self.plan().feature(id).unwrap().kind, ATTEMPTS), self.roll(48)) {
            (Some(reason), _) => self.record_for(id, FeatureEvent::Blocked { reason }),
            (_, 1) => self.record(LogEvent::RunPaused),
            (_, 2) => self.record(LogEvent::RunWaits { wait: Some(RunWait::new(Time(1), Message::text("limited"))) }),
            (_, 3) => self.record(LogEvent::RunClosing { reason: StopReason::Budget, failure: None }),
            (_, 4) => self.record_for(id, FeatureEvent::Skipped),
            _ => self.step(id, feature_state),
        }
    }

    fn step(&mut self, id: &FeatureId, feature_state: &FeatureState) {
        let (tree, fails) = (TreeId(self.log.len().to_string()), self.roll(4) == 1);
        let commit = CommitId(self.log.len().to_string());
        let failed =
            FeatureEvent::Failed { tree: tree.clone(), feedback: Feedback::new(Message::text("no")), case: None };
        let question = AgentQuestion { question: "Which?".into(), suggested: None };
        let (role, event) = match feature_state.next {
            Step::Begin => (None, FeatureEvent::WorkStarted { base: commit, tree }),
            Step::Test(TesterJob::Strengthen) if fails => (Some(Role::Tester), FeatureEvent::TestsKept),
            Step::Test(TesterJob::Strengthen) => {
                let locks = feature_state.work.clone().unwrap().locks;
                (Some(Role::Tester), FeatureEvent::TestsStrengthened { locks, tree, is_amended: false })
            }
            Step::Test(_) => (
                Some(Role::Tester),
                FeatureEvent::TestsWritten { locks: feature_state.work.clone().unwrap().locks, tree },
            ),
            Step::Red if fails => {
                (None, FeatureEvent::TestsRejected { feedback: Feedback::new(Message::text("it passes")) })
            }
            Step::Red => (None, FeatureEvent::SeenRed { red: Red::default() }),
            Step::Build if fails => {
                (Some(Role::Implementer), FeatureEvent::QuestionAsked { by: Role::Implementer, question })
            }
            Step::Build => (
                Some(Role::Implementer),
                FeatureEvent::Built { tree, report: ImplementerReport::default(), tips: None },
            ),
            Step::Check => {
                (None, if fails { failed } else { FeatureEvent::Checked { tree, report: self.check_report() } })
            }
            Step::Review(by) => (Some(by), if fails { failed } else { FeatureEvent::Approved { by } }),
            Step::Land => {
                let event = FeatureEvent::Landed { commit: commit.clone(), size: Size::default(), files: Vec::new() };
                let then = vec![LogEvent::Feature { id: id.clone(), event }];
                self.record(LogEvent::Intended { intent: Intent { branch: "work".into(), to: commit, then } });
                return self.record(LogEvent::Settled { happened: true });
            }
        };
        let (session, owner) = (SessionId(self.log.len() as u32), Owner::Feature(id.clone()));
        self.record(LogEvent::SessionStarted { session, owner, role, title: String::new(), slot: None });
        if role.is_some() {
            self.record(LogEvent::Spent { session, cost: Cost { usd: Usd(0.25), ..Cost::default() } });
        }
        self.record_for(id, event);
        self.record(LogEvent::SessionEnded { session, agent_failed: false });
    }
}
