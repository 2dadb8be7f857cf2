//! A plan that no longer changes. It is cheap to clone, and lays out its `feature_list.json` once.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sereno_protocol::Status;

use crate::feature_list::entry_text;
use crate::{Feature, Plan};

#[derive(Clone, Debug, Default)]
pub struct SharedPlan(Arc<Contents>);

#[derive(Debug, Default)]
struct Contents {
    plan: Plan,
    /// Each feature's text.
    entries: OnceLock<Vec<String>>,
    /// By position, the text of each feature as `feature_list_with` last changed it.
    changed_entries: Mutex<HashMap<usize, (FeatureProgress, String)>>,
}

/// The fields of a feature that building it changes.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureProgress {
    pub status: Status,
    pub completed_at: Option<String>,
    pub session: Option<u32>,
}

impl SharedPlan {
    /// The text of `feature_list.json`.
    pub fn to_feature_list(&self) -> String {
        self.feature_list_with(self.project.as_deref(), |_| None)
    }

    /// The same under the name `project`, and with whatever progress `progress_of` gives for a feature.
    pub fn feature_list_with(
        &self,
        project: Option<&str>,
        progress_of: impl Fn(&Feature) -> Option<FeatureProgress>,
    ) -> String {
        let unchanged = self.0.entries.get_or_init(|| self.features.iter().map(entry_text).collect());
        let mut changed = self.0.changed_entries.lock().unwrap_or_else(PoisonError::into_inner);
        let progress: Vec<_> = self.features.iter().map(progress_of).collect();
        for (at, progress) in progress.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?))) {
            if changed.get(&at).is_none_or(|(known, _)| known != progress) {
                let FeatureProgress { status, completed_at, session } = progress.clone();
                let text = entry_text(&Feature { status, completed_at, session, ..self.features[at].clone() });
                changed.insert(at, (progress.clone(), text));
            }
        }
        let entry = |at: usize| match &progress[at] {
            Some(progress) => (progress.status, &changed[&at].1[..]),
            None => (self.features[at].status, &unchanged[at][..]),
        };
        self.feature_list_of(project, &Vec::from_iter((0..progress.len()).map(entry)))
    }
}

impl From<Plan> for SharedPlan {
    fn from(plan: Plan) -> Self {
        Self(Arc::new(Contents { plan, ..Contents::default() }))
    }
}

impl Deref for SharedPlan {
    type Target = Plan;

    fn deref(&self) -> &Plan {
        &self.0.plan
    }
}

impl PartialEq for SharedPlan {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.plan == other.0.plan
    }
}

impl Serialize for SharedPlan {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.plan.serialize(to)
    }
}

impl<'de> Deserialize<'de> for SharedPlan {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Plan::deserialize(from).map(Self::from)
    }
}
