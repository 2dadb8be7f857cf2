//! Which of the features that are built side by side lands first.

use std::cmp::Reverse;

use sereno_protocol::FeatureId;

use crate::Project;

impl Project {
    /// Whether landing `files` now would undo a conflict's resolution for a feature that has had more of them. That
    /// one goes first, so that none pays for a new resolution again and again.
    pub fn must_land_later(&self, id: &FeatureId, files: &[String]) -> bool {
        let Some((plan, own)) = self.plan.as_ref().and_then(|plan| Some((plan, plan.feature_states.get(id)?))) else {
            return false;
        };
        plan.feature_states.iter().any(|(other, feature_state)| {
            let is_ahead = (feature_state.used.conflicts, Reverse(other)) > (own.used.conflicts, Reverse(id));
            let is_working = feature_state.active && feature_state.landing.is_none() && !self.permissions.parks(other);
            let mut conflicted =
                feature_state.work.iter().flat_map(|work| &work.conflicted).flat_map(|merge| &merge.files);
            is_ahead && is_working && conflicted.any(|path| files.contains(path))
        })
    }
}
