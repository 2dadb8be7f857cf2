//! A plan in the form that Sereno stores, whichever file it came from.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sereno_protocol::{Brief, FeatureId, Kind, Message, Result, Status};

use crate::messages::ReadError;

const MOST_FEATURES: usize = 5000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub project: Option<String>,
    pub features: Vec<Feature>,
    /// Whether features run in their written order, because the source does not state all their dependencies. One that
    /// depends on a later feature is passed over until that is built.
    pub ordered: bool,
    /// The source's other top-level fields.
    pub extra: Map<String, Value>,
    #[serde(skip)]
    pub places: Places,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub id: FeatureId,
    pub name: String,
    pub description: String,
    pub status: Status,
    pub kind: Kind,
    /// A shell command, or empty.
    pub verification: String,
    pub dependencies: Vec<FeatureId>,
    pub requirements: Vec<String>,
    pub files: Vec<String>,
    /// Criteria, steps and subtasks, for prompts.
    pub criteria: Vec<String>,
    /// What the spec allows to be simulated.
    pub may_simulate: Option<String>,
    pub completed_at: Option<String>,
    pub session: Option<u32>,
    /// The folder in which a task was begun. Any other feature has its plan's.
    #[serde(default)]
    pub subfolder: Option<String>,
    /// The source's other fields.
    pub extra: Map<String, Value>,
}

/// The file and lines from which a plan's features were read. Ignored in comparisons.
#[derive(Clone, Debug, Default)]
pub struct Places {
    pub file: Option<String>,
    pub lines: Vec<usize>,
}

impl PartialEq for Places {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Feature {
    /// Whether `qa` uses the product once it has landed.
    pub fn is_milestone(&self) -> bool {
        self.extra.get("milestone") == Some(&Value::Bool(true))
    }

    pub fn brief(&self) -> Brief {
        Brief {
            id: self.id.clone(),
            name: self.name.clone(),
            description: self.description.clone(),
            kind: self.kind,
            verification: self.verification.clone(),
            dependencies: self.dependencies.clone(),
            requirements: self.requirements.clone(),
            milestone: self.is_milestone(),
        }
    }
}

impl Plan {
    pub fn feature(&self, id: &FeatureId) -> Option<&Feature> {
        self.features.iter().find(|feature| feature.id == *id)
    }

    /// What `feature` gives for each id.
    pub fn by_id(&self) -> HashMap<&FeatureId, &Feature> {
        self.features.iter().rev().map(|feature| (&feature.id, feature)).collect()
    }

    /// The features still to be built that need a verification and have none.
    pub fn without_checks(&self) -> Vec<FeatureId> {
        let open = self.features.iter().filter(|feature| feature.status != Status::Completed);
        let unchecked = open.filter(|feature| feature.kind.starts_red() && feature.verification.trim().is_empty());
        unchecked.map(|feature| feature.id.clone()).collect()
    }

    /// The plan with these features, in this order. Fields that a `Brief` lacks come from the feature with its id.
    pub fn edited(&self, briefs: Vec<Brief>) -> Self {
        let before = self.by_id();
        let edit = |brief: Brief| {
            let mut kept = before.get(&brief.id).copied().cloned().unwrap_or_default();
            let Brief { id, name, description, kind, verification, dependencies, requirements, milestone } = brief;
            if milestone != kept.is_milestone() {
                kept.extra.insert("milestone".to_owned(), Value::Bool(milestone));
            }
            let (name, verification) = (name.trim().to_owned(), verification.trim().to_owned());
            Feature { id, name, description, kind, verification, dependencies, requirements, ..kept }
        };
        Self {
            project: self.project.clone(),
            features: briefs.into_iter().map(edit).collect(),
            ordered: self.ordered,
            extra: self.extra.clone(),
            places: Places::default(),
        }
    }
}

/// Whether each feature comes after all that it depends on.
pub(crate) fn can_run_in_order(features: &[Feature]) -> bool {
    let mut earlier = HashSet::new();
    features.iter().all(|feature| {
        let ready = feature.dependencies.iter().all(|id| earlier.contains(id));
        earlier.insert(&feature.id);
        ready
    })
}

/// Gives each feature that has no id its position, or the next free number.
pub(crate) fn number(features: &mut [Feature]) {
    let mut taken: HashSet<_> = features.iter().map(|feature| feature.id.0.clone()).collect();
    let mut next = 0;
    for (index, feature) in features.iter_mut().enumerate().filter(|(_, feature)| feature.id.0.is_empty()) {
        next = next.max(index + 1);
        while !taken.insert(next.to_string()) {
            next += 1;
        }
        feature.id.0 = next.to_string();
    }
}

pub(crate) fn limit_features(name: &Message, count: usize) -> Result<()> {
    if count > MOST_FEATURES {
        return Err(ReadError::TooManyFeatures { name, count }.into());
    }
    Ok(())
}

pub(crate) fn distinct<T: Clone + Eq + std::hash::Hash>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    all.into_iter().filter(|one| seen.insert(one.clone())).collect()
}
