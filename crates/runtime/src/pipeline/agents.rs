//! Calling an agent for a feature, and what follows when its session ends without a result.

use std::time::Duration;

use serde_json::Value;
use sereno_agent::Ending;
use sereno_domain::{Advance, Fact, Shortage, Work};
use sereno_execution::sleep_until;
use sereno_protocol::{Cost, ErrorCode, Failure, Oid, Result, Role, StopReason, Time, Wait};

use super::Job;
use crate::session::{Heard, consult};
use crate::site::cancelled;

const FAILURES_IN_A_ROW: u32 = 3;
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
        if let Some(shortage) = self.shop.reserve(&self.feature.id, Cost::default()) {
            return self.run_short(shortage).and(Err(cancelled()));
        }
        let is_foundation = site.with_plan(|plan| plan.foundation.as_ref() == Some(&self.feature.id))?;
        if role == Role::Implementer && is_foundation && *tree == self.shop.repo.tree_of(&work.base)? {
            return self.work_bench.lay(&work.base, tree);
        }
        // Any other failure of `setup` is the agent's to find and mend.
        self.work_bench.prepare(&work.base, tree)?.map_or(Ok(()), |failed| self.work_bench.wait_if_refused(&failed))
    }

    pub(super) fn call(&self, role: Role, attempt: u32, facts: Value) -> Result<Heard<'a>> {
        consult(&self.work_bench, role, &format!("{}.{attempt}", self.feature.id), facts)
    }

    /// For a session that was cut short by something other than the feature. Its work is already saved.
    pub(super) fn stand_down(&self, Heard { record, ending, shortage, .. }: Heard) -> Result<()> {
        let site = &self.shop.site;
        drop(record);
        match ending {
            Ending::OutOfBudget => self.run_short(shortage.unwrap_or(Shortage::RunBudget))?,
            Ending::Wait { until, reason } => {
                let until = until.max(Time::now().plus(SHORTEST_WAIT));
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
        let limits = &self.shop.config.limits;
        match shortage {
            Shortage::RunBudget => self.close(StopReason::Budget, None),
            Shortage::UnpricedTokens => {
                let message =
                    format!("the model has no known price, and the run's {} tokens are used", limits.unpriced_tokens);
                let hint = "give the agent a `price`, or raise `unpriced_tokens` under [limits] in config.toml";
                self.close(StopReason::Budget, Some(Failure::new(ErrorCode::Settings, message).hint(hint)))
            }
            Shortage::FeatureBudget => self.advance(Advance::Blocked {
                reason: format!(
                    "Going on could pass its budget of {}. Retrying gives it as much again.",
                    limits.feature_budget
                ),
            }),
        }
    }

    fn close(&self, reason: StopReason, trouble: Option<Failure>) -> Result<()> {
        self.shop.site.record(Fact::RunClosing { reason, trouble })
    }
}
