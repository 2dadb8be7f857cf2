//! What an accept would bring along, what has left the work branch, and what waits to be built again.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sereno_protocol::{FeatureId, Message, Status};

use super::{PlanState, closure};
use crate::Removal;

/// Which features have left the work branch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Departures {
    /// Each with the feature whose take-over it left for. One that lands again stays here.
    left: BTreeMap<FeatureId, Option<FeatureId>>,
    /// Those that the last change of the branch took off without naming them.
    displaced: Vec<FeatureId>,
    /// Why each last left, unless the user named it. One that lands again stays here.
    pub(crate) reasons: BTreeMap<FeatureId, Message>,
}

impl Departures {
    pub(crate) fn note_removals(&mut self, removals: &[(FeatureId, Removal)]) {
        let taken_over = removals.iter().find(|(_, removal)| matches!(removal, Removal::TakenOver { .. }));
        self.displaced.clear();
        for (id, removal) in removals {
            self.left.insert(id.clone(), taken_over.map(|(id, _)| id.clone()));
            self.displaced.extend((*removal == Removal::Displaced).then(|| id.clone()));
        }
    }

    /// For a feature that had not landed.
    pub(crate) fn note_take_over(&mut self, id: &FeatureId) {
        self.note_removals(&[]);
        self.left.insert(id.clone(), None);
    }
}

impl PlanState {
    pub fn awaits_review(&self, id: &FeatureId) -> bool {
        self.landing(id).is_some_and(|landing| !landing.accepted)
    }

    /// The nearest of the features that accepting `id` brings along, in the plan's order. Each of them brings its own,
    /// which are left out so that a long chain's lists do not grow with the square of its length.
    pub fn nearest_prerequisites(&self, id: &FeatureId) -> Vec<FeatureId> {
        let mut needed = Vec::from_iter(closure(self.awaits_review(id).then(|| id.clone()), |other| {
            if other != id && self.awaits_review(other) { Vec::new() } else { self.direct_prerequisites(other) }
        }));
        needed.retain(|other| other != id && self.awaits_review(other));
        needed.sort_by_cached_key(|other| self.graph.position(other));
        needed
    }

    /// Why a feature is off the work branch, though the user did not name it.
    pub fn left_because(&self, id: &FeatureId) -> Option<&Message> {
        self.departures.reasons.get(id).filter(|_| self.landing(id).is_none())
    }

    pub fn displaced(&self) -> Vec<FeatureId> {
        self.departures.displaced.iter().filter(|id| self.landing(id).is_none()).cloned().collect()
    }

    /// The features that left the work branch or were handed back, and that a run of just these could build.
    pub fn rework(&self) -> Vec<FeatureId> {
        let is_taken_over =
            |id: &FeatureId| self.feature_states.get(id).is_some_and(|state| state.manual_checkout.is_some());
        let mut rework: Vec<_> = (self.departures.left.iter())
            .filter(|(_, left_for)| !left_for.iter().any(is_taken_over))
            .filter_map(|(id, _)| self.feature(id))
            .filter(|feature| matches!(self.status(feature), Status::Pending | Status::InProgress))
            .collect();
        rework.sort_by_cached_key(|feature| self.graph.position(&feature.id));
        let mut ids: BTreeSet<_> = rework.iter().map(|feature| &feature.id).collect();
        loop {
            let before = rework.len();
            rework.retain(|feature| {
                let can_be_built = self.waits_for(feature).iter().all(|id| ids.contains(id));
                if !can_be_built {
                    // At once, so that one pass drops a whole chain.
                    ids.remove(&feature.id);
                }
                can_be_built
            });
            if rework.len() == before {
                return rework.iter().map(|feature| feature.id.clone()).collect();
            }
        }
    }
}
