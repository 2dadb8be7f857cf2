//! One run, and what it may still spend.

use serde::{Deserialize, Serialize};
use sereno_protocol::{
    Cost, Failure, FeatureId, IdlePeriod, Message, Role, RunLimits, RunNote, RunState, Scope, SessionId, Status,
    StopReason, Time, WorkInterval,
};

use crate::messages::IdleReason;
use crate::{FeatureEvent, FeatureState, QaDue, RunWait, WaitReason};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub number: u32,
    pub started: Time,
    pub limits: RunLimits,
    pub cost: Cost,
    /// Its agents' sessions, oldest first.
    pub sessions: Vec<RunSession>,
    pub landed: Vec<FeatureId>,
    pub notes: Vec<RunNote>,
    pub paused: bool,
    pub wait: Option<RunWait>,
    /// Set as soon as the run begins to close.
    pub stop_reason: Option<StopReason>,
    pub failure: Option<Failure>,
    pub ended: Option<Time>,
    pub agent_failures_in_a_row: u32,
    pub qa_due: QaDue,
    /// How often `qa` has led to fixes since any other feature landed.
    pub fix_rounds: u32,
    /// An open interval ends at its feature's latest event, so that a crash does not stretch it.
    pub work_intervals: Vec<WorkInterval>,
    pub idle_periods: Vec<IdlePeriod>,
    /// Set while it has ended.
    pub(crate) result: Option<RunResult>,
    /// The indices of the open intervals in `work_intervals`.
    pub(crate) open_intervals: Vec<usize>,
    pub(crate) blocked_in_a_row: u32,
    pub(crate) past_deadline: bool,
    /// How many of its automatic jobs it leaves unused, since a provider or the network has made it wait.
    pub(crate) unused_jobs: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunSession {
    pub id: SessionId,
    /// None for `qa`.
    pub feature: Option<FeatureId>,
    pub role: Role,
    pub agent: String,
    /// It repeats a role's work, because of a failure.
    pub is_retry: bool,
    pub cost: Cost,
}

/// The state of the plan at a run's end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunResult {
    /// How many of the features that it landed were proven.
    pub proven: u32,
    pub blocked: Vec<FeatureId>,
    /// The blocked features that neither waited for an answer nor were taken over.
    pub failed: Vec<FeatureId>,
    pub(crate) has_work_left: bool,
}

/// The limit that a model call would exceed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BudgetLimit {
    MonthlyBudget,
    RunBudget,
    UnpricedTokens,
    FeatureBudget,
}

impl Run {
    /// This many blocked features with no landing between them suggest a common cause.
    pub const MOST_BLOCKED_IN_A_ROW: u32 = 5;

    pub(crate) fn new(number: u32, started: Time, limits: RunLimits) -> Self {
        let is_for_qa = limits.scope == Scope::Only { features: Vec::new() };
        Self { number, started, limits, qa_due: if is_for_qa { QaDue::Now } else { QaDue::No }, ..Self::default() }
    }

    pub(crate) fn spend(&mut self, session: SessionId, cost: Cost) {
        self.cost += cost;
        if let Some(own) = self.sessions.iter_mut().rfind(|own| own.id == session) {
            own.cost += cost;
        }
    }

    pub fn state(&self) -> RunState {
        match self {
            Self { ended: Some(_), .. } => RunState::Idle,
            Self { paused: true, .. } => RunState::Paused,
            Self { wait: Some(_), .. } => RunState::Waiting,
            _ => RunState::Running,
        }
    }

    /// An interrupted run resumes with its original limits, so that a restart does not reset them.
    pub fn can_resume(&self, now: Time) -> bool {
        self.resume_by().is_some_and(|deadline| now < deadline)
    }

    /// Until when starting a run resumes this one.
    pub fn resume_by(&self) -> Option<Time> {
        (self.stop_reason == Some(StopReason::Interrupted)).then_some(self.limits.deadline)
    }

    /// Until when this run is resumed to build a feature that the user has retried.
    pub fn retry_by(&self) -> Option<Time> {
        let is_unfinished = matches!(self.stop_reason, Some(StopReason::Blocked | StopReason::Interrupted));
        (is_unfinished && self.ended.is_some() && self.limits.scope == Scope::Plan).then_some(self.limits.deadline)
    }

    /// How many features it may build at once.
    pub(crate) fn jobs(&self) -> usize {
        let unused = if self.limits.automatic_jobs { self.unused_jobs } else { 0 };
        self.limits.jobs.saturating_sub(unused).max(1) as usize
    }

    /// A wait halves the automatic jobs, and each feature that lands gives one back.
    pub(crate) fn set_wait(&mut self, wait: Option<RunWait>) {
        if self.wait.is_none() && wait.as_ref().is_some_and(|wait| matches!(wait.reason, WaitReason::Other { .. })) {
            self.unused_jobs += self.limits.jobs.saturating_sub(self.unused_jobs) / 2;
        }
        self.wait = wait;
    }

    pub fn keeps_blocking(&self) -> bool {
        self.blocked_in_a_row >= Self::MOST_BLOCKED_IN_A_ROW
    }

    /// A run that stopped because it needs the user resumes, with the same limits, once they have answered.
    pub fn awaits_answer(&self, now: Time) -> bool {
        let for_user = matches!(self.stop_reason, Some(StopReason::Blocked | StopReason::Baseline));
        for_user && now < self.limits.deadline
    }

    /// The work intervals, with `to` unset in those that are still open.
    pub fn intervals_so_far(&self) -> Vec<WorkInterval> {
        let mut work_intervals = self.work_intervals.clone();
        self.open_intervals.iter().for_each(|at| work_intervals[*at].to = None);
        work_intervals
    }

    pub(crate) fn follow(&mut self, at: Time, id: &FeatureId, event: &FeatureEvent) {
        if *event == FeatureEvent::JobStarted {
            let lane = (0..)
                .find(|lane| self.open_intervals.iter().all(|at| self.work_intervals[*at].lane != *lane))
                .unwrap_or(0);
            self.open_intervals.push(self.work_intervals.len());
            self.work_intervals.push(WorkInterval { feature: id.clone(), lane, from: at, to: None, outcome: None });
        }
        if let Some(open) = self.open_intervals.iter().position(|at| self.work_intervals[*at].feature == *id) {
            self.work_intervals[self.open_intervals[open]].to = Some(at);
            if *event == FeatureEvent::JobEnded {
                self.open_intervals.remove(open);
            }
        }
        match event {
            FeatureEvent::Landed { .. } => {
                self.landed.push(id.clone());
                self.set_outcome(id, Status::Completed);
                self.unused_jobs = self.unused_jobs.saturating_sub(1);
                self.blocked_in_a_row = 0;
            }
            FeatureEvent::Blocked { .. } | FeatureEvent::QuestionAsked { .. } => {
                self.set_outcome(id, Status::Blocked);
                self.blocked_in_a_row += 1;
            }
            FeatureEvent::Retried { .. } | FeatureEvent::QuestionAnswered { .. } => {
                self.blocked_in_a_row = 0;
                // Otherwise a run of other features would leave it waiting, with nothing to show for the user's answer.
                if let Scope::Only { features } = &mut self.limits.scope
                    && !features.is_empty()
                    && !features.contains(id)
                {
                    features.push(id.clone());
                }
            }
            FeatureEvent::HostAllowed { .. } => self.blocked_in_a_row = 0,
            _ => {}
        }
    }

    fn set_outcome(&mut self, id: &FeatureId, outcome: Status) {
        if let Some(latest) = self.work_intervals.iter_mut().rfind(|interval| interval.feature == *id) {
            latest.outcome.get_or_insert(outcome);
        }
    }

    /// The executor was dead from `from` on, so its jobs worked until then and no longer.
    pub(crate) fn note_outage(&mut self, from: Time) {
        for open in std::mem::take(&mut self.open_intervals) {
            let interval = &mut self.work_intervals[open];
            interval.to = interval.to.max(Some(from));
        }
        self.set_idle_reason(from, Some(IdleReason::Outage.into()));
    }

    /// The time since it ended becomes an idle period, which continues an outage that led to that end.
    pub(crate) fn resume(&mut self, at: Time, limits: RunLimits) {
        if let Some((from, reason)) = self.ended.zip(self.stop_reason) {
            let outage = Message::from(IdleReason::Outage);
            let is_interrupted = reason == StopReason::Interrupted;
            let reason = match &self.failure {
                _ if !is_interrupted => reason.into(),
                Some(failure) => IdleReason::Interrupted { cause: &failure.message }.into(),
                None => outage.clone(),
            };
            let last = self.idle_periods.last_mut().filter(|last| last.to == Some(from));
            match last.filter(|last| last.reason == reason || is_interrupted && last.reason == outage) {
                Some(outage) => outage.to = Some(at),
                None => self.idle_periods.push(IdlePeriod { reason, from, to: Some(at) }),
            }
        }
        (self.paused, self.stop_reason, self.failure, self.ended, self.result) = (false, None, None, None, None);
        (self.limits, self.past_deadline) = (limits, false);
    }

    /// Ends the current idle period and begins one for `reason`, unless the reason is unchanged.
    pub(crate) fn set_idle_reason(&mut self, at: Time, reason: Option<Message>) {
        match self.idle_periods.iter_mut().rfind(|period| period.to.is_none()) {
            Some(open) if Some(&open.reason) == reason.as_ref() => return,
            Some(open) => open.to = Some(at),
            None => {}
        }
        self.idle_periods.extend(reason.map(|reason| IdlePeriod { reason, from: at, to: None }));
    }

    /// The limit that forbids a call costing up to `at_most`, if any, while other jobs' calls may cost `reserved`. With
    /// no feature, the call is `qa`'s, which may also use the share that is kept back for it.
    pub fn limit_reached(
        &self,
        feature_state: Option<&FeatureState>,
        at_most: Cost,
        reserved: Cost,
        token_cap: u64,
    ) -> Option<BudgetLimit> {
        // A budget that is used up also refuses a call of unknown cost, whose `at_most` is zero.
        let exceeds = |spent: f64, more: f64, limit: f64| spent >= limit || spent + more > limit;
        let budget = if feature_state.is_some() { self.limits.build_budget() } else { self.limits.budget };
        let tokens = self.cost.unpriced_tokens + at_most.unpriced_tokens + reserved.unpriced_tokens;
        if exceeds(self.cost.usd.0, at_most.usd.0 + reserved.usd.0, budget.0) {
            Some(BudgetLimit::RunBudget)
        } else if tokens as f64 > token_cap as f64 * budget.0 / self.limits.budget.0 {
            Some(BudgetLimit::UnpricedTokens)
        } else {
            exceeds(feature_state?.used.usd.0, at_most.usd.0, self.limits.feature_budget.0)
                .then_some(BudgetLimit::FeatureBudget)
        }
    }
}
