//! What a run does next.

use sereno_plan::Feature;
use sereno_protocol::{FeatureId, Scope, Status, StopReason, Time};

use crate::{PlanState, Project, QaDue, Run, WaitReason};

#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    Start(FeatureId),
    RunExample(u32),
    /// Begin the loop's next iteration.
    Iterate,
    /// Have the `qa` agent use the product.
    Qa,
    /// Run every landed feature's check on the branch's tip.
    CheckBranch,
    /// Nothing to do before the state changes.
    Wait,
    Stop(StopReason),
}

/// An event that a run's timer triggers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alarm {
    /// A question has waited too long.
    Expire,
    EndWait,
    Deadline,
}

impl Project {
    /// The alarm that is due first, and when.
    pub fn next_alarm(&self) -> Option<(Time, Alarm)> {
        let run = self.live_run()?;
        let questions = self.permissions.open.iter().map(|question| (question.expires, Alarm::Expire));
        let wait = run.wait.as_ref().map(|wait| (wait.until, Alarm::EndWait));
        let can_build = |plan: &PlanState| plan.open_in(&run.limits.scope).any(|it| plan.status(it) != Status::Blocked);
        let stops =
            if self.plan.as_ref().is_some_and(can_build) { run.limits.build_deadline() } else { run.limits.deadline };
        let deadline = (!run.past_deadline).then_some((stops, Alarm::Deadline));
        questions.chain(deadline).chain(wait).min_by_key(|(at, _)| *at)
    }

    pub fn next_move(&self) -> Move {
        let (Some(plan), Some(run)) = (&self.plan, self.live_run()) else { return Move::Stop(StopReason::Stopped) };
        let active: Vec<_> =
            plan.feature_states.iter().filter(|(_, feature_state)| feature_state.active).map(|(id, _)| id).collect();
        match run.stop_reason {
            Some(reason) if active.is_empty() => return finish(plan, run, reason),
            // The job of a feature that has landed is about to end, and the next can then reuse its worktrees.
            None if active.iter().any(|id| plan.landing(id).is_some()) => return Move::Wait,
            None if !run.paused && run.wait.is_none() => {}
            _ => return Move::Wait,
        }
        if let Some(id) = plan.due_example() {
            return Move::RunExample(id);
        }

        if run.qa_due == QaDue::Now {
            let is_built_alone = |id: &&FeatureId| plan.feature(id).is_some_and(|feature| feature.files.is_empty());
            let must_wait =
                active.len() >= run.jobs() || run.limits.automatic_jobs && active.iter().any(is_built_alone);
            return if must_wait { Move::Wait } else { Move::Qa };
        }

        let is_working = |id: &FeatureId| run.limits.exclusive || !self.permissions.holds_back(id);
        let working = active.iter().filter(|id| is_working(id)).count();
        let full = working >= run.jobs() || cap(run).is_some_and(|cap| run.landed.len() + active.len() >= cap);
        let may_start = !full && !run.keeps_blocking();
        if !may_start && !active.is_empty() {
            return Move::Wait;
        }
        let ready = plan.ready(&run.limits.scope);
        let (awaiting_answer, mut ready): (Vec<_>, Vec<_>) =
            ready.partition(|feature| self.permissions.holds_back(&feature.id));
        // With one feature at a time or a cap, the list's order says what matters most.
        let is_parallel = run.jobs() > 1 && (!run.limits.automatic_jobs || ready.iter().all(|it| !it.files.is_empty()));
        if is_parallel && cap(run).is_none() && ready.len() > 1 {
            plan.sort_longest_chain_first(&mut ready);
        }
        let conflicted = plan.conflicted_folders();
        // A feature that waits for an answer holds up only those whose files overlap its own.
        let collides = |feature: &Feature| {
            let mut others = active.iter().filter_map(|id| plan.feature(id));
            others.any(|other| {
                let is_strict = run.limits.automatic_jobs && is_working(&other.id);
                !conflicted.can_build_together(feature, other, is_strict)
            })
        };
        let idle_loop =
            plan.looping.as_ref().filter(|known| run.limits.scope == Scope::Loop && known.current.is_none());
        // A task that was blocked in an earlier run does not keep this run from ending as done, and neither does a
        // finding of `qa` that no test reproduces.
        let given_up = |feature: &Feature| {
            let is_of_earlier_run = || run.work_intervals.iter().all(|interval| interval.feature != feature.id);
            plan.is_task(&feature.id)
                && plan.status(feature) == Status::Blocked
                && (is_of_earlier_run() || plan.is_unreproduced(&feature.id))
        };
        match ready.iter().find(|feature| !collides(feature)) {
            Some(feature) if may_start => Move::Start(feature.id.clone()),
            _ if !active.is_empty() => Move::Wait,
            _ if let Some(reason) = idle_loop.and_then(|looping| looping.ending()) => finish(plan, run, reason),
            _ if idle_loop.is_some() && may_start && plan.has_foundation() => Move::Iterate,
            _ if idle_loop.is_none() && plan.open_in(&run.limits.scope).all(given_up) => {
                finish(plan, run, StopReason::Done)
            }
            _ if full && run.limits.max_features.is_some_and(|most| run.landed.len() >= most as usize) => {
                finish(plan, run, StopReason::MaxFeatures)
            }
            _ if full => finish(plan, run, StopReason::Guided),
            _ if !awaiting_answer.is_empty() => Move::Wait,
            _ => finish(plan, run, StopReason::Blocked),
        }
    }
}

impl PlanState {
    /// The features that keep `feature` from starting or landing.
    pub fn waits_for(&self, feature: &Feature) -> Vec<FeatureId> {
        self.unmet_needs(feature).cloned().collect()
    }

    fn unmet_needs<'a>(&'a self, feature: &'a Feature) -> impl Iterator<Item = &'a FeatureId> {
        let unmet = |id: &&FeatureId| {
            self.feature(id).is_none_or(|other| self.status(other) != Status::Completed || self.holds_dependants(other))
        };
        let foundation = self.foundation.iter().filter(|id| **id != feature.id && !feature.dependencies.contains(id));
        feature.dependencies.iter().chain(foundation).filter(unmet)
    }

    /// The pending features that may start: tasks first, then the list in its order.
    fn ready<'a>(&'a self, scope: &'a Scope) -> impl Iterator<Item = &'a Feature> {
        // A list with no dependencies has only its order, so it is built one at a time, skipping blocked features.
        let in_order = self.approved.as_ref().is_some_and(|approved| approved.list.ordered);
        let free = |features: &'a [Feature]| {
            let in_scope = features.iter().filter(move |feature| self.is_in_scope(scope, &feature.id));
            in_scope.map(|feature| (feature, self.status(feature))).filter(|(feature, status)| match status {
                Status::Pending => self.unmet_needs(feature).next().is_none(),
                status => *status == Status::InProgress,
            })
        };
        let (listed, tasks) = self.features().split_at(self.features().len() - self.tasks().len());
        (free(tasks).chain(free(listed).take(if in_order { 1 } else { usize::MAX })))
            .filter_map(|(feature, status)| (status == Status::Pending).then_some(feature))
    }

    /// What a run of `scope` has yet to build.
    pub fn open_in(&self, scope: &Scope) -> impl Iterator<Item = &Feature> {
        (self.features().iter())
            .filter(move |feature| self.status(feature) != Status::Completed && self.is_in_scope(scope, &feature.id))
    }

    fn is_in_scope(&self, scope: &Scope, id: &FeatureId) -> bool {
        self.foundation.as_ref() == Some(id)
            || match scope {
                Scope::Plan => true,
                Scope::Only { features } => features.contains(id),
                Scope::Loop => self.looping.as_ref().is_some_and(|looping| looping.current.as_ref() == Some(id)),
            }
    }

    /// Whether `setup` and `verify` apply to the branch already.
    pub fn has_foundation(&self) -> bool {
        self.foundation.iter().filter_map(|id| self.feature(id)).all(|first| self.status(first) == Status::Completed)
    }

    /// Whether every feature of an example's requirement is completed.
    pub fn is_requirement_built(&self, requirement: &str) -> bool {
        let mut features = self.covering(requirement).peekable();
        let was_built = || self.earlier_requirement(requirement).is_some_and(|earlier| earlier.is_built());
        (features.peek().is_some() || was_built()) && features.all(|feature| self.status(feature) == Status::Completed)
    }

    fn due_example(&self) -> Option<u32> {
        let due = self
            .examples
            .iter()
            .find(|attached| attached.due && self.is_requirement_built(&attached.example.requirement));
        due.map(|attached| attached.id)
    }
}

fn cap(run: &Run) -> Option<usize> {
    if run.limits.guided { Some(1) } else { run.limits.max_features.map(|most| most as usize) }
}

fn finish(plan: &PlanState, run: &Run, reason: StopReason) -> Move {
    let at_once = matches!(reason, StopReason::Stopped | StopReason::Interrupted | StopReason::Baseline);
    let is_battery_low = run.wait.as_ref().is_some_and(|wait| wait.reason == WaitReason::LowBattery);
    let can_call_agent = reason != StopReason::AgentFailing && !run.paused && !is_battery_low;
    match run.qa_due {
        _ if at_once => Move::Stop(reason),
        QaDue::AtEnd | QaDue::Now if can_call_agent => Move::Qa,
        _ if plan.branch_checked => Move::Stop(reason),
        _ => Move::CheckBranch,
    }
}
