//! Where a plan's time and money went, and what the rest of it will take.

use std::collections::BTreeMap;
use std::time::Duration;

use sereno_protocol::{Cost, Estimate, FeatureId, Role, Spending, Status, Usd};

use crate::{FeatureEvent, LogEvent, PlanState, Project, Removal, Run};

impl Project {
    /// The middle of the 20 to 30 minutes that a feature is planned to take.
    pub const PLANNED_TIME: Duration = Duration::from_mins(25);

    /// The plan's runs, oldest first.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.earlier_runs.iter().chain(&self.run)
    }

    /// The total time that jobs have spent on each feature.
    pub fn time_worked(&self) -> BTreeMap<&FeatureId, Duration> {
        let mut worked = BTreeMap::new();
        for shift in self.runs().flat_map(|run| &run.shifts) {
            *worked.entry(&shift.feature).or_default() += shift.to.unwrap_or(shift.from).since(shift.from);
        }
        worked
    }

    /// The mean time and cost of the features built here, times the number of features left.
    pub fn estimate(&self) -> Option<Estimate> {
        let plan = self.plan.as_ref()?;
        let listed = plan.shown().into_iter().flat_map(|draft| &draft.list.features).chain(plan.tasks());
        let left = listed.filter(|feature| plan.status(feature) != Status::Completed).count() as u32;
        let (worked, mut time, mut spent, mut basis) = (self.time_worked(), Duration::ZERO, Cost::default(), 0);
        for (feature, feature_state, _) in plan.landed().filter(|(feature, ..)| worked.contains_key(&feature.id)) {
            time += worked[&feature.id];
            spent += feature_state.cost;
            basis += 1;
        }
        let share = |tokens: u64| tokens * u64::from(left) / u64::from(basis);
        (left > 0).then(|| Estimate {
            features: left,
            seconds: (time.checked_div(basis).unwrap_or(Self::PLANNED_TIME) * left).as_secs() as u32,
            cost: (basis > 0).then(|| Cost {
                usd: Usd(spent.usd.0 * f64::from(left) / f64::from(basis)),
                partly_unknown: spent.partly_unknown,
                unpriced_tokens: share(spent.unpriced_tokens),
                subscription_tokens: share(spent.subscription_tokens),
            }),
            basis,
        })
    }
}

impl PlanState {
    pub fn spending(&self) -> Vec<Spending> {
        let planner =
            Spending { feature: None, role: Role::Planner, sessions: self.planner_sessions, cost: self.planner_cost };
        let mut all = vec![planner];
        for (id, feature_state) in &self.feature_states {
            for role in Role::ALL {
                let mut spent = Spending { feature: Some(id.clone()), role, sessions: 0, cost: Cost::default() };
                for session in feature_state.sessions.iter().filter(|session| session.role == Some(role)) {
                    spent.sessions += 1;
                    spent.cost += session.cost;
                }
                all.push(spent);
            }
        }
        all.retain(|spent| spent.sessions > 0);
        all
    }
}

/// Describes `event` if it is an intervention by the user. Approving at a gate does not count.
pub(crate) fn intervention(event: &LogEvent) -> Option<String> {
    Some(match event {
        LogEvent::RunPaused => "Paused the run".to_owned(),
        LogEvent::RunClosing { reason: sereno_protocol::StopReason::Stopped, .. } => "Stopped the run".to_owned(),
        LogEvent::Answered { question, expired: false, .. } => format!("Answered question {question}"),
        LogEvent::Undone => "Undid a reject or a rewind".to_owned(),
        LogEvent::Rewritten { rewrite } => rewrite.taken_off.iter().find_map(|(id, removal)| match removal {
            Removal::Rejected { .. } => Some(format!("Sent #{id} back")),
            Removal::Rewound => Some(format!("Rewound to before #{id}")),
            Removal::TakenOver { .. } => Some(format!("Took #{id} over")),
            _ => None,
        })?,
        LogEvent::Feature { id, advance } => match advance {
            FeatureEvent::Retried { .. } => format!("Retried #{id}"),
            FeatureEvent::Decided { .. } => format!("Answered the question of #{id}"),
            FeatureEvent::Skipped => format!("Skipped #{id}"),
            FeatureEvent::Told { .. } => format!("Sent a message to #{id}"),
            FeatureEvent::Released => format!("Released #{id}"),
            FeatureEvent::Cleared => format!("Withdrew the admissions of #{id}"),
            FeatureEvent::TakenOver { .. } => format!("Took #{id} over"),
            _ => return None,
        },
        _ => return None,
    })
}
