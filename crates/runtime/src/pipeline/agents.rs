//! Calling an agent for a feature, and what follows when its session ends without a result.

use std::time::Duration;

use serde_json::Value;
use sereno_agent::Ending;
use sereno_domain::{Advance, Fact, Shortage, Track, Work};
use sereno_execution::sleep_until;
use sereno_protocol::{Evidence, EvidenceKind, Failure, Inquiry, Mode, Oid, Result, Role, StopReason, Time, Wait};

use super::Job;
use crate::answers;
use crate::session::{Heard, Summons, consult};
use crate::site::cancelled;

const FAILURES_IN_A_ROW: u32 = 3;
const MOST_ASSUMPTIONS: usize = 10;
const RETRY_PAUSE: Duration = Duration::from_secs(2);
/// Keeps an agent that names a time already past from being called in a tight loop.
const SHORTEST_WAIT: Duration = Duration::from_secs(2);

impl<'a> Job<'a> {
    /// Lays `tree` for `role`'s agent, unless the run can start no session now.
    pub(super) fn make_ready(&self, role: Role, work: &Work, tree: &Oid) -> Result<()> {
        let site = &self.shop.site;
        if site.read(|state| state.live_run().is_none_or(|run| run.stop_reason.is_some() || run.wait.is_some())) {
            return Err(cancelled());
        }
        if let Some(shortage) = self.shop.used_up(&self.work_bench.owner) {
            return self.run_short(shortage).and(Err(cancelled()));
        }
        self.lay_for(role, work, tree)?;
        if role == Role::Tester { Ok(()) } else { self.hide_traces(work, tree) }
    }

    fn lay_for(&self, role: Role, work: &Work, tree: &Oid) -> Result<()> {
        let site = &self.shop.site;
        let is_foundation = site.with_plan(|plan| plan.foundation.as_ref() == Some(&self.feature.id))?;
        if role == Role::Implementer && is_foundation && *tree == self.shop.repo.tree_of(&work.base)? {
            return self.work_bench.lay(&work.base, tree);
        }
        // Any other failure of `setup` is the agent's to find and mend.
        self.work_bench.prepare(&work.base, tree)?.map_or(Ok(()), |failed| self.work_bench.wait_if_refused(&failed))
    }

    pub(super) fn summons(&self, role: Role, attempt: u32, facts: Value) -> Result<Summons<'static>> {
        let is_retry = role == Role::Implementer && attempt > 1;
        let member = self.shop.team.member(role, is_retry, &format!("{}.{attempt}", self.feature.id))?;
        Ok(Summons {
            must_change: matches!(role, Role::Tester | Role::Implementer),
            ..Summons::new(role, member, facts)
        })
    }

    pub(super) fn call(&self, summons: Summons, work: &Work) -> Result<Heard<'a>> {
        let role = summons.role;
        let heard = consult(&self.work_bench, summons)?;
        for (name, image) in &heard.screenshots {
            let seen = self.evidence(EvidenceKind::Screenshot, true, format!("The {role} took {name}"), &work.tree)?;
            self.saw(Evidence { session: Some(heard.record.id()), image: Some(image.clone()), ..seen })?;
        }
        Ok(heard)
    }

    /// Takes in what an agent assumed, and returns what follows from its question if it has one. With nobody
    /// watching, a question that is easy to reverse takes its suggested answer.
    pub(super) fn questions(&self, by: Role, track: &Track, result: &Value) -> Result<Option<Advance>> {
        for text in answers::texts(result.get("assumptions")).into_iter().take(MOST_ASSUMPTIONS) {
            self.advance(Advance::Assumed { text, asked: false })?;
        }
        let Some(question) = answers::text(result, "blocked") else { return Ok(None) };
        let unattended =
            self.shop.site.read(|state| state.live_run().is_some_and(|run| run.limits.mode == Mode::Unattended));
        let may_assume = unattended && answers::yes(result, "reversible") && track.used.questions < self.cap;
        Ok(Some(match answers::verbatim(result, "suggested") {
            Some(answer) if may_assume => {
                Advance::Assumed { text: format!("{question} Assumed: {answer}"), asked: true }
            }
            suggested => Advance::Inquired { by, inquiry: Inquiry { question, suggested } },
        }))
    }

    /// For a session that was cut short by something other than the feature. Its work is already saved.
    pub(super) fn stand_down(&self, Heard { record, agent, ending, shortage, .. }: Heard) -> Result<()> {
        let site = &self.shop.site;
        drop(record);
        match ending {
            Ending::OutOfBudget => self.run_short(shortage.unwrap_or(Shortage::RunBudget))?,
            Ending::Wait { until, reason } => {
                let Some(until) = self.shop.team.rest(&agent, until.max(Time::now().plus(SHORTEST_WAIT))) else {
                    return Ok(());
                };
                site.record(Fact::RunWaits { wait: Some(Wait { until, reason }) })?;
            }
            Ending::Failed(failure) => {
                let failures = site.read(|state| state.run.as_ref().map_or(0, |run| run.agent_failures_in_a_row));
                if failures < FAILURES_IN_A_ROW {
                    sleep_until(Time::now().plus(RETRY_PAUSE * failures), &self.work_bench.cancel);
                    return Ok(());
                }
                self.close(StopReason::AgentFailing, Some(failure))?;
            }
            Ending::Refused(failure) => self.close(StopReason::AgentFailing, Some(failure))?,
            Ending::Cancelled | Ending::Finished { .. } | Ending::Limit { .. } => {}
        }
        Err(cancelled())
    }

    fn run_short(&self, shortage: Shortage) -> Result<()> {
        if shortage != Shortage::FeatureBudget {
            return self.close(StopReason::Budget, self.shop.explain(shortage));
        }
        let budget = self.shop.config.limits.feature_budget;
        self.advance(Advance::Blocked {
            reason: format!("Going on could pass its budget of {budget}. Retrying gives it as much again."),
        })
    }

    fn close(&self, reason: StopReason, trouble: Option<Failure>) -> Result<()> {
        self.shop.site.record(Fact::RunClosing { reason, trouble })
    }
}
