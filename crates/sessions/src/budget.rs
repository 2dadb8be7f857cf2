//! Whether a model call can be paid for.

use sereno_domain::{BudgetLimit, Owner};
use sereno_project::Call;
use sereno_protocol::{Cost, ErrorCode, Failure, SessionId, Usd};
use sereno_workspace::RunContext;

use crate::messages::SessionMessage;

/// The limit that is already used up, if any. No call can then be made.
pub fn used_up(context: &RunContext, owner: &Owner) -> Option<BudgetLimit> {
    reserve(context, owner, None, Cost::default(), Cost::default(), || false)
}

/// Reserves `at_most` for a session's next call, or returns the limit that it could exceed. A session outside any
/// run gets one feature's budget, of which it has used `spent`.
pub(crate) fn reserve(
    context: &RunContext,
    owner: &Owner,
    session: Option<SessionId>,
    at_most: Cost,
    mut spent: Cost,
    still_wanted: impl Fn() -> bool,
) -> Option<BudgetLimit> {
    let limits = &context.config.limits;
    let call = Call { project: context.project.id, session, at_most };
    spent += at_most;
    let own = |by_others| match owner {
        Owner::Feature(id) => context.project.read(|state| {
            let feature_state = state.plan.as_ref()?.feature_states.get(id)?;
            state.run.as_ref()?.limit_reached(Some(feature_state), at_most, by_others, limits.unpriced_tokens)
        }),
        Owner::Qa if spent.usd > limits.feature_budget => Some(BudgetLimit::FeatureBudget),
        Owner::Qa => context
            .project
            .read(|state| state.run.as_ref()?.limit_reached(None, at_most, by_others, limits.unpriced_tokens)),
        Owner::Planner | Owner::Project => {
            let over_tokens = (spent.unpriced_tokens > limits.unpriced_tokens).then_some(BudgetLimit::UnpricedTokens);
            over_tokens.or((spent.usd > limits.feature_budget).then_some(BudgetLimit::FeatureBudget))
        }
    };
    context.project.app.ledger.reserve(&call, limits.monthly_budget, own, still_wanted)
}

/// What the tightest limit leaves for a new session.
pub(crate) fn allowance(context: &RunContext, owner: &Owner) -> Usd {
    let limits = &context.config.limits;
    let in_run = context.project.read(|state| {
        let run = state.run.as_ref()?;
        let (budget, used) = match owner {
            Owner::Feature(id) => (run.limits.build_budget(), state.plan.as_ref()?.feature_states.get(id)?.used.usd),
            Owner::Qa => (run.limits.budget, Usd(0.0)),
            Owner::Planner | Owner::Project => return None,
        };
        Some((budget.0 - run.cost.usd.0).min(run.limits.feature_budget.0 - used.0))
    });
    let this_month = limits.monthly_budget.0 - context.project.app.ledger.this_month().0;
    Usd(in_run.unwrap_or(limits.feature_budget.0).min(this_month).max(0.0))
}

/// Names a limit that is not the run's own budget, and how to raise it.
pub fn explain(context: &RunContext, limit: BudgetLimit) -> Option<Failure> {
    let limits = &context.config.limits;
    let raise = |setting| SessionMessage::RaiseLimit { setting };
    let (message, hint) = match limit {
        BudgetLimit::RunBudget => return None,
        BudgetLimit::MonthlyBudget => {
            (SessionMessage::OverMonthlyBudget { budget: limits.monthly_budget }, raise("monthly_budget"))
        }
        BudgetLimit::UnpricedTokens => {
            (SessionMessage::OverTokens { tokens: limits.unpriced_tokens }, SessionMessage::RaiseTokenCap)
        }
        BudgetLimit::FeatureBudget => {
            (SessionMessage::OverBudget { budget: limits.feature_budget }, raise("feature_budget"))
        }
    };
    Some(Failure::new(ErrorCode::Settings, message).hint(hint))
}
