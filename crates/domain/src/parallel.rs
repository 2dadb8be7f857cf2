//! Which features may be built at the same time, and which of them should start first.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use sereno_plan::Feature;
use sereno_protocol::FeatureId;

use crate::PlanState;

impl PlanState {
    /// If `is_strict`, they must be known to change different files, and not only lack any sign of an overlap.
    pub(crate) fn can_build_together(&self, one: &Feature, other: &Feature, is_strict: bool) -> bool {
        let is_declared = !one.files.is_empty() && !other.files.is_empty();
        !overlap(one, other) && (!is_strict || is_declared && !self.may_repeat_a_conflict(one, other))
    }

    /// A conflict shows that a feature changed a file that it did not declare, such as a router. Features that declare
    /// files in the same folders probably change that file too.
    fn may_repeat_a_conflict(&self, one: &Feature, other: &Feature) -> bool {
        let shared = &folders(one) & &folders(other);
        let conflicted = self.feature_states.iter().filter(|(_, state)| state.used.conflicts > 0);
        let mut conflicted = conflicted.filter_map(|(id, _)| self.feature(id));
        conflicted.any(|feature| !feature.files.is_empty() && folders(feature).is_subset(&shared))
    }

    /// Tasks stay first, and features with equally long chains of dependants keep their order.
    pub(crate) fn sort_longest_chain_first(&self, ready: &mut [&Feature]) {
        let lengths = self.chain_lengths();
        ready.sort_by_key(|feature| match self.is_task(&feature.id) {
            true => None,
            false => Some(Reverse(lengths.get(&feature.id).copied().unwrap_or(0))),
        });
    }

    /// For each feature that others need, how many of those must be built one after another.
    fn chain_lengths(&self) -> HashMap<&FeatureId, usize> {
        let mut dependants = HashMap::<_, usize>::new();
        for needed in self.features().iter().flat_map(|feature| &feature.dependencies) {
            *dependants.entry(needed).or_default() += 1;
        }
        let mut known: Vec<_> = self.features().iter().filter(|it| !dependants.contains_key(&it.id)).collect();
        let mut lengths = HashMap::new();
        while let Some(feature) = known.pop() {
            let through_it = lengths.get(&feature.id).map_or(1, |length| length + 1);
            for needed in &feature.dependencies {
                let length = lengths.entry(needed).or_default();
                *length = through_it.max(*length);
                let left = dependants.entry(needed).and_modify(|left| *left -= 1).or_default();
                known.extend(self.feature(needed).filter(|_| *left == 0));
            }
        }
        lengths
    }
}

/// Whether two features' `files` globs may match the same file.
fn overlap(one: &Feature, other: &Feature) -> bool {
    let meet = |a: &str, b: &str| stem(a).starts_with(stem(b)) || stem(b).starts_with(stem(a));
    one.files.iter().any(|a| other.files.iter().any(|b| meet(a, b)))
}

fn folders(feature: &Feature) -> BTreeSet<&str> {
    feature.files.iter().map(|glob| stem(glob).rsplit_once('/').map_or("", |(folder, _)| folder)).collect()
}

/// The part before any wildcard.
fn stem(glob: &str) -> &str {
    glob.trim_start_matches("./").trim_start_matches('/').split(['*', '?', '[', '{']).next().unwrap_or_default()
}
