//! Writes a log as an executor would: the domain names each move, and dice say how it ends.

use sereno_domain::{
    Advance, Draft, Fact, Intent, Move, Origin, Owner, Passed, PlanState, Project, Red, Setback, Step, Track,
};
use sereno_plan::{Feature, Plan};
use sereno_protocol::{
    Account, Commands, Cost, FeatureId, Inquiry, Mode, Oid, Role, RunLimits, Scope, SessionId, Size, StopReason, Time,
    Usd, Wait,
};

pub const ATTEMPTS: u32 = 2;

#[derive(Clone, Default)]
pub struct Simulation {
    pub state: Project,
    pub log: Vec<Fact>,
    /// Once they are used up, everything succeeds.
    pub dice: Vec<u8>,
}

impl Simulation {
    pub fn approve(&mut self, features: Vec<Feature>) {
        let draft =
            Draft { list: Plan { features, ..Plan::default() }, commands: Commands::default(), inherited: None };
        self.record(Fact::PlanStarted { origin: Origin::default() });
        self.record(Fact::PlanDrafted { draft: Box::new(draft) });
        self.record(Fact::PlanApproved { skeleton: None });
    }

    /// A fact's time is its place in the log.
    pub fn record(&mut self, fact: Fact) {
        self.state.apply(Time(self.log.len() as i64), &fact);
        self.log.push(fact);
    }

    pub fn advance(&mut self, id: &FeatureId, advance: Advance) {
        self.record(Fact::Feature { id: id.clone(), advance });
    }

    pub fn plan(&self) -> &PlanState {
        self.state.plan.as_ref().unwrap()
    }

    /// Starts a run, or resumes an interrupted one, and takes it to its end.
    pub fn run(&mut self, jobs: u32, max_features: Option<u32>) {
        let anew = RunLimits {
            jobs,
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
        };
        let earlier = self.state.run.clone().filter(|run| run.can_resume(Time(0)));
        self.record(earlier.map_or(Fact::RunStarted { limits: anew }, |run| Fact::RunResumed { limits: run.limits }));
        for _ in 0..10_000 {
            match self.state.next_move() {
                Move::Start(id) => self.advance(&id, Advance::Taken),
                Move::Sweep => self.record(Fact::Swept { regressed: Vec::new() }),
                Move::Stop(reason) => {
                    self.record(Fact::RunClosing { reason, trouble: None });
                    return self.record(Fact::RunEnded { reason, trouble: None });
                }
                Move::Rest => self.go_on(),
                other => panic!("nothing calls for {other:?}"),
            }
        }
        panic!("the run does not end");
    }

    /// What a new executor records on finding the log as it is. Git says whether a branch `has_moved`.
    pub fn recover(&mut self, has_moved: bool) {
        if self.state.intent.is_some() {
            self.record(Fact::Settled { happened: has_moved });
        }
        for session in self.state.sessions.clone().into_keys() {
            self.record(Fact::SessionEnded { session, agent_failed: false });
        }
        if let Some(run) = self.state.live_run() {
            self.record(Fact::RunEnded { reason: run.stop_reason.unwrap_or(StopReason::Interrupted), trouble: None });
        }
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.dice.pop().map_or(0, usize::from) % sides
    }

    fn go_on(&mut self) {
        let run = self.state.run.clone().unwrap();
        let active: Vec<_> = self.plan().tracks.clone().into_iter().filter(|(_, track)| track.active).collect();
        if active.is_empty() {
            assert!(run.paused || run.wait.is_some(), "the run rests with nothing to wait for");
            let limits = run.limits;
            return self.record(if run.paused { Fact::RunResumed { limits } } else { Fact::RunWaits { wait: None } });
        }
        let (id, track) = &active[self.roll(active.len())];
        let is_halted = run.paused || run.wait.is_some() || run.stop_reason.is_some();
        if is_halted || track.landing.is_some() || track.blocked.is_some() {
            return self.advance(id, Advance::Left);
        }
        match (track.exhausted(self.plan().feature(id).unwrap().kind, ATTEMPTS), self.roll(48)) {
            (Some(reason), _) => self.advance(id, Advance::Blocked { reason }),
            (_, 1) => self.record(Fact::RunPaused),
            (_, 2) => self.record(Fact::RunWaits { wait: Some(Wait { until: Time(1), reason: "limited".into() }) }),
            (_, 3) => self.record(Fact::RunClosing { reason: StopReason::Budget, trouble: None }),
            (_, 4) => self.advance(id, Advance::Skipped),
            _ => self.step(id, track),
        }
    }

    fn step(&mut self, id: &FeatureId, track: &Track) {
        let (tree, fails) = (Oid(self.log.len().to_string()), self.roll(4) == 1);
        let failed = Advance::Failed { tree: tree.clone(), setback: Setback::new("no"), case: None };
        let inquiry = Inquiry { question: "Which?".into(), suggested: None };
        let (role, advance) = match track.next {
            Step::Begin => (None, Advance::Began { base: tree.clone(), tree }),
            Step::Test(_) => (Some(Role::Tester), Advance::Tested { locks: track.work.clone().unwrap().locks, tree }),
            Step::Red if fails => (None, Advance::Empty { setback: Setback::new("it passes") }),
            Step::Red => (None, Advance::SeenRed { red: Red::default() }),
            Step::Build if fails => (Some(Role::Implementer), Advance::Inquired { by: Role::Implementer, inquiry }),
            Step::Build => (Some(Role::Implementer), Advance::Built { tree, account: Account::default(), tips: None }),
            Step::Check => (None, if fails { failed } else { Advance::Checked { tree, passed: Passed::default() } }),
            Step::Review(by) => (Some(by), if fails { failed } else { Advance::Approved { by } }),
            Step::Land => {
                let advance = Advance::Landed { commit: tree.clone(), size: Size::default(), files: Vec::new() };
                let then = vec![Fact::Feature { id: id.clone(), advance }];
                self.record(Fact::Intended { intent: Intent { branch: "work".into(), to: tree, then } });
                return self.record(Fact::Settled { happened: true });
            }
        };
        let (session, owner) = (SessionId(self.log.len() as u32), Owner::Feature(id.clone()));
        self.record(Fact::SessionStarted { session, owner, role, title: String::new(), slot: None });
        if role.is_some() {
            self.record(Fact::Spent { session, cost: Cost { usd: Usd(0.25), ..Cost::default() } });
        }
        self.advance(id, advance);
        self.record(Fact::SessionEnded { session, agent_failed: false });
    }
}
