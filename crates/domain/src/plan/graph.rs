//! A plan's features, indexed by id and by what depends on them.

use std::collections::HashMap;

use serde::{Deserialize, Serialize, Serializer};
use sereno_plan::Feature;
use sereno_protocol::FeatureId;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Vec<Feature>")]
pub(crate) struct FeatureGraph {
    features: Vec<Feature>,
    positions: HashMap<FeatureId, usize>,
    /// By position, the positions of the features that name it as a dependency.
    dependants: Vec<Vec<usize>>,
    /// By position, how many of the features that need it must be built one after another.
    chain_lengths: Vec<usize>,
}

impl From<Vec<Feature>> for FeatureGraph {
    fn from(features: Vec<Feature>) -> Self {
        let positions: HashMap<_, _> = features.iter().enumerate().map(|(at, it)| (it.id.clone(), at)).collect();
        let needs = |at: usize| features[at].dependencies.iter().filter_map(|id| positions.get(id).copied());
        let mut dependants = vec![Vec::new(); features.len()];
        (0..features.len()).for_each(|at| needs(at).for_each(|needed| dependants[needed].push(at)));

        let mut unmeasured: Vec<_> = dependants.iter().map(Vec::len).collect();
        let mut measured: Vec<_> = (0..features.len()).filter(|at| unmeasured[*at] == 0).collect();
        let mut chain_lengths = vec![0; features.len()];
        while let Some(at) = measured.pop() {
            for needed in needs(at) {
                chain_lengths[needed] = usize::max(chain_lengths[needed], chain_lengths[at] + 1);
                unmeasured[needed] -= 1;
                measured.extend((unmeasured[needed] == 0).then_some(needed));
            }
        }
        Self { features, positions, dependants, chain_lengths }
    }
}

impl Serialize for FeatureGraph {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.features.serialize(to)
    }
}

impl FeatureGraph {
    pub(crate) fn all(&self) -> &[Feature] {
        &self.features
    }

    pub(crate) fn position(&self, id: &FeatureId) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub(crate) fn dependants(&self, id: &FeatureId) -> impl Iterator<Item = &Feature> {
        self.position(id).into_iter().flat_map(|at| &self.dependants[at]).map(|at| &self.features[*at])
    }

    pub(crate) fn chain_length(&self, id: &FeatureId) -> usize {
        self.position(id).map_or(0, |at| self.chain_lengths[at])
    }

    /// Its id and its dependencies must stay as they are.
    pub(crate) fn get_mut(&mut self, id: &FeatureId) -> Option<&mut Feature> {
        self.features.get_mut(*self.positions.get(id)?)
    }

    pub(crate) fn edit(&mut self, edit: impl FnOnce(&mut Vec<Feature>)) {
        edit(&mut self.features);
        *self = std::mem::take(&mut self.features).into();
    }
}
