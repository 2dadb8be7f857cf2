//! Which features may be built at the same time, and which of them should start first.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use sereno_plan::Feature;

use crate::PlanState;

/// The folders of the files that each feature with a merge conflict has declared.
pub(crate) struct ConflictedFolders<'a>(BTreeSet<BTreeSet<&'a str>>);

impl ConflictedFolders<'_> {
    /// If `is_strict`, they must be known to change different files, and not only lack any sign of an overlap.
    pub(crate) fn can_build_together(&self, one: &Feature, other: &Feature, is_strict: bool) -> bool {
        let is_declared = !one.files.is_empty() && !other.files.is_empty();
        !overlap(one, other) && (!is_strict || is_declared && !self.may_repeat_a_conflict(one, other))
    }

    /// A conflict shows that a feature changed a file that it did not declare, such as a router. Features that declare
    /// files in the same folders probably change that file too.
    fn may_repeat_a_conflict(&self, one: &Feature, other: &Feature) -> bool {
        let shared = &folders(one) & &folders(other);
        self.0.iter().any(|folders| folders.is_subset(&shared))
    }
}

impl PlanState {
    pub(crate) fn conflicted_folders(&self) -> ConflictedFolders<'_> {
        let conflicted = self.feature_states.iter().filter(|(_, state)| state.used.conflicts > 0);
        let declared = conflicted.filter_map(|(id, _)| self.feature(id)).filter(|feature| !feature.files.is_empty());
        ConflictedFolders(declared.map(folders).collect())
    }

    /// Tasks stay first, and features with equally long chains of dependants keep their order.
    pub(crate) fn sort_longest_chain_first(&self, ready: &mut [&Feature]) {
        ready.sort_by_cached_key(|it| (!self.is_task(&it.id)).then(|| Reverse(self.graph.chain_length(&it.id))));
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
