//! What all projects have spent by calendar month, and what the model calls in flight may still cost.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use parking_lot::{Condvar, Mutex};
use serde::{Deserialize, Serialize};
use sereno_domain::{BudgetLimit, LogEvent};
use sereno_protocol::{Cost, ProjectId, SessionId, Time, Usd};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Ledger {
    spent: Mutex<BTreeMap<ProjectId, Spending>>,
    /// Lock order: `reserved`, then a project's state, then `spent`.
    reserved: Mutex<BTreeMap<SessionId, (ProjectId, Cost)>>,
    released: Condvar,
}

/// A model call that is about to be made.
pub struct Call {
    pub project: ProjectId,
    /// None to check the limits without reserving anything.
    pub session: Option<SessionId>,
    pub at_most: Cost,
}

/// One project's spending, in dollars by month.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Spending(BTreeMap<i32, f64>);

impl Spending {
    pub fn this_month(&self) -> Usd {
        Usd(self.0.get(&month(Time::now())).copied().unwrap_or_default())
    }

    pub fn note(&mut self, at: Time, event: &LogEvent) {
        if let LogEvent::Spent { cost, .. } = event {
            *self.0.entry(month(at)).or_default() += cost.usd.0;
        }
    }
}

impl Ledger {
    pub fn with_spending<T>(&self, project: ProjectId, act: impl FnOnce(&mut Spending) -> T) -> T {
        act(self.spent.lock().entry(project).or_default())
    }

    pub fn this_month(&self) -> Usd {
        Usd(self.spent.lock().values().fold(0.0, |sum, spent| sum + spent.this_month().0))
    }

    /// Reserves a call's cost, or returns the limit that it could exceed: the monthly cap or one of the project's `own`
    /// limits, which is given what the project's other calls have reserved. Calls usually cost far less than they
    /// reserve, so a call blocked only by reservations waits for them while it is `still_wanted`.
    pub fn reserve(
        &self,
        call: &Call,
        monthly: Usd,
        own: impl Fn(Cost) -> Option<BudgetLimit>,
        still_wanted: impl Fn() -> bool,
    ) -> Option<BudgetLimit> {
        let limit = |by_all: f64, by_project: Cost| {
            let spent = self.this_month().0 + by_all;
            let over = spent >= monthly.0 || spent + call.at_most.usd.0 > monthly.0;
            over.then_some(BudgetLimit::MonthlyBudget).or_else(|| own(by_project))
        };
        let mut reserved = self.reserved.lock();
        loop {
            let alone = limit(0.0, Cost::default());
            let (None, Some(session)) = (alone, call.session) else { return alone };
            let (mut by_all, mut by_project) = (0.0, Cost::default());
            for (_, (project, cost)) in reserved.iter().filter(|(other, _)| **other != session) {
                by_all += cost.usd.0;
                if *project == call.project {
                    by_project += *cost;
                }
            }
            match limit(by_all, by_project) {
                None => {
                    reserved.insert(session, (call.project, call.at_most));
                    return None;
                }
                Some(_) if still_wanted() => _ = self.released.wait_for(&mut reserved, POLL_INTERVAL),
                short => return short,
            }
        }
    }

    pub fn release(&self, session: SessionId) {
        self.reserved.lock().remove(&session);
        self.released.notify_all();
    }
}

/// The local year and month as one number, such as 202603.
fn month(at: Time) -> i32 {
    let local = Timestamp::from_millisecond(at.0).unwrap_or_default().to_zoned_datetime(TimeZone::system());
    i32::from(local.year()) * 100 + i32::from(local.month())
}
