//! Judges each requirement by the evidence of the features that cover it.

use std::collections::{BTreeSet, HashMap};

use sereno_plan::Feature;
use sereno_protocol::{
    Criterion, FeatureId, Flag, FlagKind, Fulfilment, Message, Requirement, RequirementResult, Status, TargetResult,
    Validation,
};

use crate::criteria::untested_criterion;
use crate::messages::Gap;
use crate::{NamedFeature, PlanState};

/// What one feature does for a requirement.
struct Cover {
    id: FeatureId,
    closes_gap: bool,
    is_proven: bool,
    /// Another feature's proof does not make up for that.
    has_weak_tests: bool,
    gaps: Vec<(Fulfilment, Message)>,
    /// None if they were not mapped to tests.
    criteria: Option<Vec<Criterion>>,
}

impl Cover {
    fn of_earlier(NamedFeature { id, feature, .. }: &NamedFeature) -> Self {
        let gaps = match &feature.flags {
            _ if !feature.is_built => vec![(Fulfilment::Missing, Gap::LeftBehind { id }.into())],
            _ if feature.regressed => vec![(Fulfilment::Missing, Gap::CheckFails { id }.into())],
            Some(flags) => flags.iter().map(|flag| flagged(id, flag)).collect(),
            None => vec![(Fulfilment::Unproven, Gap::NoEvidence { id }.into())],
        };
        let criteria = feature.criteria.clone();
        let has_weak_tests = has_weak_tests(feature.flags.as_deref().unwrap_or_default());
        let is_proven = gaps.is_empty();
        Self { id: id.clone(), closes_gap: feature.closes_gap, is_proven, has_weak_tests, gaps, criteria }
    }
}

impl PlanState {
    /// In a plan with no spec, each feature counts as a requirement.
    pub(crate) fn own_requirements(&self) -> Vec<Requirement> {
        match self.approved_spec.as_ref().filter(|spec| !spec.requirements.is_empty()) {
            Some(spec) => spec.requirements.clone(),
            None => (self.features().iter().filter(|it| !self.closes_gap(it) && !self.is_qa_fix(&it.id)))
                .map(|feature| Requirement { id: feature.id.0.clone(), text: feature.name.clone() })
                .collect(),
        }
    }

    /// The requirements of earlier plans come first.
    pub fn validation(&self) -> Validation {
        let earlier = self.earlier_requirements().into_iter().filter(|earlier| !earlier.is_repeated);
        let earlier = earlier.map(|earlier| {
            let covering = self.features().iter().filter(|it| it.requirements.iter().any(|id| earlier.is_named(id)));
            self.judge(earlier.requirement.clone(), &earlier.features, covering.collect())
        });
        let mut covering = HashMap::<_, Vec<_>>::new();
        for feature in self.features() {
            for id in BTreeSet::from_iter(feature.requirements.iter().chain([&feature.id.0])) {
                covering.entry(id).or_default().push(feature);
            }
        }
        let own = self.own_requirements().into_iter().map(|own| {
            let features = covering.get(&own.id).cloned().unwrap_or_default();
            self.judge(own, &[], features)
        });
        let targets = self
            .commands()
            .into_iter()
            .flat_map(|commands| commands.flattened().targets)
            .map(|target| TargetResult { measurement: self.measurements.get(&target.name).cloned(), target });
        Validation { requirements: earlier.chain(own).collect(), targets: targets.collect() }
    }

    pub(crate) fn closes_gap(&self, feature: &Feature) -> bool {
        self.is_task(&feature.id) && !feature.requirements.is_empty()
    }

    fn judge(&self, requirement: Requirement, earlier: &[NamedFeature], own: Vec<&Feature>) -> RequirementResult {
        let own = own.into_iter().map(|feature| Cover {
            id: feature.id.clone(),
            closes_gap: self.closes_gap(feature),
            is_proven: self.is_proven(feature),
            has_weak_tests: has_weak_tests(&self.flags(feature, &self.feature_states[&feature.id])),
            gaps: self.gaps(feature),
            criteria: self.checked_criteria(feature),
        });
        let mut covering: Vec<_> = earlier.iter().map(Cover::of_earlier).chain(own).collect();
        // An earlier plan's unbuilt feature will never be built, so a later feature stands in for it.
        let is_taken_over = |at: &usize| {
            covering.len() > earlier.len() || earlier[*at..].iter().any(|later| later.plan != earlier[*at].plan)
        };
        let dropped: Vec<_> =
            (0..earlier.len()).filter(|at| !earlier[*at].feature.is_built).filter(is_taken_over).collect();
        dropped.into_iter().rev().for_each(|at| drop(covering.remove(at)));
        // A feature that closes a gap had to supply all that earlier ones lacked, so those no longer count.
        let relevant = &covering[covering.iter().rposition(|cover| cover.closes_gap).unwrap_or(0)..];
        let mut gaps: Vec<_> = relevant.iter().flat_map(|cover| cover.gaps.clone()).collect();
        if relevant.iter().any(|cover| cover.is_proven) && !relevant.iter().any(|cover| cover.has_weak_tests) {
            gaps.retain(|(fulfilment, _)| *fulfilment != Fulfilment::Unproven);
        }
        if covering.is_empty() {
            gaps.push((Fulfilment::Missing, Gap::Uncovered.into()));
        }
        if !gaps.iter().any(|(fulfilment, _)| matches!(fulfilment, Fulfilment::Missing | Fulfilment::Pending)) {
            gaps.extend(self.failures_of_earlier_examples(&requirement.id).map(|why| (Fulfilment::Missing, why)));
        }
        if gaps.is_empty() {
            gaps = untested(&requirement, &covering);
        }
        RequirementResult {
            fulfilment: gaps.iter().map(|(fulfilment, _)| *fulfilment).min().unwrap_or(Fulfilment::Met),
            features: covering.into_iter().map(|cover| cover.id).collect(),
            gaps: gaps.into_iter().map(|(_, text)| text).collect(),
            requirement,
        }
    }

    /// An example from an earlier plan may have no feature in this one to carry its flag.
    fn failures_of_earlier_examples(&self, requirement: &str) -> impl Iterator<Item = Message> {
        self.examples.iter().filter_map(move |attached| {
            attached.failure().filter(|_| attached.example.requirement == self.lasting_id(requirement))
        })
    }

    fn gaps(&self, feature: &Feature) -> Vec<(Fulfilment, Message)> {
        let id = &feature.id;
        let feature_state = &self.feature_states[id];
        let (fulfilment, gap) = match (self.status(feature), &feature_state.blocked) {
            (Status::Completed, _) if feature_state.landing.is_some() => {
                let flags = self.flags(feature, feature_state).into_iter().filter(|flag| flag.kind.denies_proof());
                return flags.map(|flag| flagged(id, &flag)).collect();
            }
            (Status::Completed, _) => (Fulfilment::Unproven, Gap::Imported { id }),
            (_, Some(reason)) => (Fulfilment::Missing, Gap::Blocked { id, reason }),
            (_, None) => (Fulfilment::Pending, Gap::NotBuilt { id }),
        };
        vec![(fulfilment, gap.into())]
    }
}

/// Criteria are compared by their text, since a later plan has another id for the same requirement.
fn untested(requirement: &Requirement, covering: &[Cover]) -> Vec<(Fulfilment, Message)> {
    let texts = sereno_plan::criteria(&requirement.text);
    let mut criteria = Vec::new();
    for cover in covering {
        let is_own = |it: &&Criterion| match it.requirement {
            Some(_) => texts.contains(&it.text),
            None => cover.id.0 == requirement.id,
        };
        criteria.extend(cover.criteria.iter().flatten().filter(is_own));
    }
    let (tested, mut untested): (Vec<&Criterion>, Vec<_>) = criteria.iter().partition(|it| !it.tests.is_empty());
    let mut seen: Vec<_> = tested.iter().map(|it| &it.text).collect();
    untested.retain(|it| {
        let is_new = !seen.contains(&&it.text);
        seen.push(&it.text);
        is_new
    });
    let unmapped = covering.iter().find(|cover| cover.is_proven && cover.criteria.is_none());
    if let Some(Cover { id, .. }) = unmapped.filter(|_| criteria.is_empty() || !untested.is_empty()) {
        return vec![(Fulfilment::Unmapped, Gap::Unmapped { id }.into())];
    }
    untested.into_iter().map(|criterion| (Fulfilment::Untested, untested_criterion(criterion))).collect()
}

fn has_weak_tests(flags: &[Flag]) -> bool {
    flags.iter().any(|flag| flag.kind == FlagKind::WeakTests)
}

fn flagged(id: &FeatureId, Flag { kind, text }: &Flag) -> (Fulfilment, Message) {
    let fulfilment = match kind {
        FlagKind::Simulated => Fulfilment::Simulated,
        FlagKind::NotShown | FlagKind::WeakTests => Fulfilment::Unproven,
        _ => Fulfilment::Missing,
    };
    (fulfilment, Gap::Flagged { id, flag: &kind.message().map_text(&str::to_lowercase), text }.into())
}
