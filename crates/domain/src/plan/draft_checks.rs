//! What the user should see in a draft before they approve it.

use std::collections::BTreeSet;

use sereno_plan::{Feature, Plan, is_numbered_up_to};
use sereno_protocol::{Failure, FeatureId, Kind, Status};

use super::PlanState;
use crate::messages::DraftProblem;

impl PlanState {
    pub fn uncovered(&self, list: &Plan) -> Vec<String> {
        let covered: BTreeSet<_> = list.features.iter().chain(self.tasks()).flat_map(|f| &f.requirements).collect();
        let all = self.spec.iter().flat_map(|spec| &spec.requirements);
        all.map(|requirement| requirement.id.clone()).filter(|id| !covered.contains(id)).collect()
    }

    /// What keeps `list` from being approved.
    pub fn problems(&self, list: &Plan) -> Vec<Failure> {
        let unchecked = list.without_checks();
        let unchecked = unchecked.iter().map(|id| DraftProblem::NoVerification { id }.into());
        let built = self.landed().map(|(feature, ..)| &feature.id).filter(|id| !self.is_task(id));
        let kept: BTreeSet<_> = list.features.iter().map(|feature| &feature.id).collect();
        let dropped = built.filter(|id| !kept.contains(id)).map(|id| DraftProblem::RemovesBuilt { id }.into());
        let listed = list.features.iter().map(|feature| &feature.id);
        let taken = listed.filter(|id| self.is_task(id)).map(|id| DraftProblem::IdOfTask { id }.into());
        list.problems().into_iter().chain(unchecked).chain(dropped).chain(taken).collect()
    }

    /// An agent's proposal, a reused number, checks too weak to prove a feature, and any guess made in an import.
    pub fn warnings(&self, list: &Plan) -> Vec<Failure> {
        let open = list.features.iter().filter(|f| f.kind.starts_red() && self.status(f) != Status::Completed);
        let last = self.last_number("");
        let mut ids = list.features.iter().map(|feature| &feature.id).filter(|_| self.origin.prd.is_some());
        let reused = ids
            .find(|id| is_numbered_up_to(id, last))
            .map(|id| DraftProblem::NumberOfEarlierPlan { id, next: last + 1 });
        let proposed = self.setup_proposal.as_ref().map(|it| DraftProblem::SetupProposed { command: &it.command });
        proposed
            .into_iter()
            .chain(reused)
            .map(Failure::from)
            .chain(open.filter_map(Feature::weak_check))
            .chain(list.import_warnings().into_iter().filter(|_| self.approved.is_none()))
            .collect()
    }

    pub fn oversized(&self, list: &Plan) -> Vec<FeatureId> {
        let open = list.features.iter().filter(|feature| self.status(feature) != Status::Completed);
        open.filter(|feature| feature.is_oversized()).map(|feature| feature.id.clone()).collect()
    }

    /// The features affected by edits since the last approval, through a requirement or in the plan.
    pub fn affected(&self) -> Vec<FeatureId> {
        let added = self.draft.iter().filter(|_| self.approved.is_some()).flat_map(|draft| &draft.list.features);
        let added = added.filter(|feature| self.feature(&feature.id).is_none()).map(|feature| feature.id.clone());
        let all = [self.affected_by_spec(), self.respecified.clone(), self.redefined()].into_iter().flatten();
        all.chain(added).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(crate) fn affected_by_spec(&self) -> Vec<FeatureId> {
        let (Some(old), Some(new)) = (&self.approved_spec, &self.spec) else { return Vec::new() };
        let changed = BTreeSet::from_iter(sereno_plan::changed_requirements(&old.requirements, &new.requirements));
        let features = self.shown().into_iter().flat_map(|draft| &draft.list.features).chain(self.tasks());
        let reached = features.filter(|feature| feature.requirements.iter().any(|id| changed.contains(id)));
        reached.map(|feature| feature.id.clone()).collect()
    }

    /// The approved features whose definition the draft changes.
    pub(crate) fn redefined(&self) -> Vec<FeatureId> {
        fn definition(f: &Feature) -> (&str, &str, Kind, &[String]) {
            let asked = if f.description.is_empty() { &f.name } else { &f.description };
            (asked, &f.verification, f.kind, &f.criteria)
        }
        let drafted = self.draft.iter().flat_map(|draft| &draft.list.features);
        let changed = drafted.filter(|new| self.feature(&new.id).is_some_and(|old| definition(old) != definition(new)));
        changed.map(|feature| feature.id.clone()).collect()
    }
}
