//! Which of the features that are built in parallel lands first.

use std::cmp::Reverse;

use sereno_protocol::FeatureId;

use crate::Project;

impl Project {
    /// Whether landing `files` now would invalidate a conflict resolution of a feature that has had more conflicts.
    /// That feature lands first, so that none has to resolve conflicts over and over.
    pub fn must_land_later(&self, id: &FeatureId, files: &[String]) -> bool {
        let Some((plan, own)) = self.plan.as_ref().and_then(|plan| Some((plan, plan.feature_states.get(id)?))) else {
            return false;
        };
        plan.feature_states.iter().any(|(other, feature_state)| {
            let is_ahead = (feature_state.used.conflicts, Reverse(other)) > (own.used.conflicts, Reverse(id));
            let is_working =
                feature_state.active && feature_state.landing.is_none() && !self.permissions.holds_back(other);
            let mut conflicted =
                feature_state.work.iter().flat_map(|work| &work.conflicted).flat_map(|merge| &merge.files);
            is_ahead && is_working && conflicted.any(|path| files.contains(path))
        })
    }
}
