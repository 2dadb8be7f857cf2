//! What all projects have spent by calendar month, and what the model calls in flight may still cost.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use parking_lot::Mutex;
use sereno_domain::{Fact, Shortage};
use sereno_protocol::{Cost, ProjectId, SessionId, Time, Usd};

#[derive(Default)]
pub struct Ledger {
    spent: Mutex<BTreeMap<(i16, i8), f64>>,
    /// Taken before a project's state, as `spent` is taken after it.
    reserved: Mutex<BTreeMap<SessionId, (ProjectId, Cost)>>,
}

/// A model call that is about to be made.
pub struct Call {
    pub project: ProjectId,
    /// None to ask without setting anything aside.
    pub session: Option<SessionId>,
    pub at_most: Cost,
}

impl Ledger {
    pub fn note(&self, at: Time, fact: &Fact) {
        if let Fact::Spent { cost, .. } = fact {
            *self.spent.lock().entry(month(at)).or_default() += cost.usd.0;
        }
    }

    pub fn this_month(&self) -> Usd {
        Usd(self.spent.lock().get(&month(Time::now())).copied().unwrap_or_default())
    }

    /// Sets a call's cost aside, unless that could pass the monthly cap or one of the project's `own` limits,
    /// which are told what its other calls have set aside.
    pub fn reserve(&self, call: &Call, monthly: Usd, own: impl FnOnce(Cost) -> Option<Shortage>) -> Option<Shortage> {
        let mut reserved = self.reserved.lock();
        let (mut by_all, mut by_project) = (self.this_month().0, Cost::default());
        for (_, (project, cost)) in reserved.iter().filter(|(session, _)| Some(**session) != call.session) {
            by_all += cost.usd.0;
            if *project == call.project {
                by_project += *cost;
            }
        }
        let over = by_all >= monthly.0 || by_all + call.at_most.usd.0 > monthly.0;
        let shortage = over.then_some(Shortage::MonthlyBudget).or_else(|| own(by_project));
        reserved
            .extend(call.session.filter(|_| shortage.is_none()).map(|session| (session, (call.project, call.at_most))));
        shortage
    }

    pub fn release(&self, session: SessionId) {
        self.reserved.lock().remove(&session);
    }
}

fn month(at: Time) -> (i16, i8) {
    let local = Timestamp::from_millisecond(at.0).unwrap_or_default().to_zoned_datetime(TimeZone::system());
    (local.year(), local.month())
}
