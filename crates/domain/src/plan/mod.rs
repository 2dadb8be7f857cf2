//! A plan: its documents, its gates and the states of its features.

mod draft_checks;
mod earlier;
mod graph;
mod iterations;
mod qa;
mod review;
mod setup_proposal;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sereno_plan::Feature;
use sereno_protocol::{
    Clarification, Commands, CommitId, Cost, Discovery, Example, Failure, FeatureId, Gate, Intervention, Measurement,
    Requirement, SessionId, Status, Time,
};

use self::graph::FeatureGraph;
use crate::{CopyOnWrite, Delivery, Draft, Earlier, FeatureState, Landing, Loop, Origin, Rewrite};
pub(crate) use earlier::full_id;
pub use earlier::{EarlierRequirement, NamedFeature};
pub use qa::{Qa, QaDue};
pub use setup_proposal::SetupProposal;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub text: String,
    pub requirements: Vec<Requirement>,
    /// When this exact text was approved, and its hash.
    pub approval: Option<(Time, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttachedExample {
    pub id: u32,
    pub example: Example,
    pub result: Option<ExampleResult>,
    /// It has not run since its features last landed.
    pub due: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExampleResult {
    pub passed: bool,
    pub session: SessionId,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlanState {
    pub origin: Origin,
    pub earlier: Earlier,
    /// The base branch's commit that the work branch starts from.
    pub merge_base: Option<CommitId>,
    pub discovery: Option<Discovery>,
    /// Those not yet answered, and the spec's heading for their answers.
    pub clarifications: Vec<Clarification>,
    pub clarifications_heading: Option<String>,
    pub spec: Option<Spec>,
    /// The spec as last approved, which agents work from while the user edits.
    pub approved_spec: Option<Spec>,
    /// Waits for approval.
    pub draft: Option<Draft>,
    /// What runs work from.
    pub approved: Option<Draft>,
    pub approved_at: Option<Time>,
    /// The commands that tasks use while no plan is approved.
    pub confirmed: Option<Commands>,
    pub setup_proposal: Option<SetupProposal>,
    /// What the plan's first commit has in `sereno.toml`, once the user has decided on a proposal.
    pub commands_before_proposal: Option<Commands>,
    pub looping: Option<Loop>,
    /// The features that the last change of the spec affects, until the plan is approved again.
    pub respecified: Vec<FeatureId>,
    pub drafting: bool,
    pub planner_failure: Option<Failure>,
    pub file_failure: Option<Failure>,
    pub seen_edits: Vec<String>,
    pub planner_cost: Cost,
    pub planner_sessions: u32,
    /// The feature that all others wait for, since `setup` and `verify` first apply to its result.
    pub foundation: Option<FeatureId>,
    pub feature_states: CopyOnWrite<BTreeMap<FeatureId, FeatureState>>,
    pub examples: Vec<AttachedExample>,
    /// Every landed feature's check has run on the branch as it is.
    pub branch_checked: bool,
    /// By target, for the branch as it is.
    pub measurements: BTreeMap<String, Measurement>,
    pub interventions: Vec<Intervention>,
    pub delivery: Delivery,
    pub qa: Qa,
    /// One for each reject or rewind in a row, oldest first.
    pub(crate) undo: Vec<Undo>,
    pub(crate) examples_added: u32,
    pub(crate) departures: review::Departures,
    /// The approved list, then the tasks.
    pub(crate) graph: CopyOnWrite<FeatureGraph>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Undo {
    pub tip: CommitId,
    pub feature_states: Vec<(FeatureId, FeatureState)>,
}

impl PlanState {
    pub(crate) fn new(origin: Origin) -> Self {
        Self { origin, branch_checked: true, ..Self::default() }
    }

    pub fn gate(&self) -> Option<Gate> {
        if self.spec.as_ref().map_or(self.origin.prd.is_some(), |spec| spec.approval.is_none()) {
            Some(Gate::Spec)
        } else {
            (self.draft.is_some() || self.approved.is_none() && !self.origin.only_tasks).then_some(Gate::Plan)
        }
    }

    /// The draft while there is one, else the approved plan.
    pub fn shown(&self) -> Option<&Draft> {
        self.draft.as_ref().or(self.approved.as_ref())
    }

    /// The approved features in the plan's order, then the tasks.
    pub fn features(&self) -> &[Feature] {
        self.graph.all()
    }

    /// Tasks, fixes, gap features and loop iterations. They are in no list, and pass only the last gate.
    pub fn tasks(&self) -> &[Feature] {
        &self.features()[self.listed()..]
    }

    pub fn is_task(&self, id: &FeatureId) -> bool {
        self.graph.position(id).is_some_and(|at| at >= self.listed())
    }

    /// Whether it is the foundation of a plan, and no repair of the project's checks.
    pub fn is_skeleton(&self, id: &FeatureId) -> bool {
        self.foundation.as_ref() == Some(id) && !self.is_task(id)
    }

    fn listed(&self) -> usize {
        self.approved.as_ref().map_or(0, |approved| approved.list.features.len())
    }

    /// The commands that runs use.
    pub fn commands(&self) -> Option<&Commands> {
        self.commands_on_trial().or(self.agreed_commands())
    }

    /// The commands that the user has agreed to.
    pub fn agreed_commands(&self) -> Option<&Commands> {
        self.approved.as_ref().map(|approved| &approved.commands).or(self.confirmed.as_ref())
    }

    /// The folder in which the feature's task, or else its plan, was begun.
    pub fn subfolder_of(&self, feature: &Feature) -> String {
        feature.subfolder.as_ref().unwrap_or(&self.origin.subfolder).clone()
    }

    /// The ids of the form `stem-N` that no feature has, in this plan or an earlier one.
    pub fn free_ids(&self, stem: &str) -> impl Iterator<Item = FeatureId> {
        let drafted = |id: &FeatureId| self.draft.as_ref().is_some_and(|draft| draft.list.feature(id).is_some());
        (self.last_number(&format!("{stem}-")) + 1..)
            .map(move |n| FeatureId(format!("{stem}-{n}")))
            .filter(move |id| !self.feature_states.contains_key(id) && !drafted(id))
    }

    pub fn feature(&self, id: &FeatureId) -> Option<&Feature> {
        self.features().get(self.graph.position(id)?)
    }

    pub fn landing(&self, id: &FeatureId) -> Option<&Landing> {
        self.feature_states.get(id)?.landing.as_ref()
    }

    /// The features that Sereno landed, accepted ones included.
    pub fn landed(&self) -> impl Iterator<Item = (&Feature, &FeatureState, &Landing)> {
        self.features().iter().filter_map(|feature| {
            let feature_state = self.feature_states.get(&feature.id)?;
            Some((feature, feature_state, feature_state.landing.as_ref()?))
        })
    }

    pub fn status(&self, feature: &Feature) -> Status {
        match self.feature_states.get(&feature.id) {
            _ if feature.status == Status::Completed => Status::Completed,
            Some(FeatureState { landing: Some(_), .. }) => Status::Completed,
            Some(FeatureState { blocked: Some(_), .. }) => Status::Blocked,
            Some(FeatureState { active: true, .. }) => Status::InProgress,
            None if feature.status == Status::Blocked => Status::Blocked,
            _ => Status::Pending,
        }
    }

    /// The requirements that `feature` covers, of the approved spec and of earlier plans.
    pub fn requirements_of(&self, feature: &Feature) -> Vec<Requirement> {
        let all = self.approved_spec.iter().flat_map(|spec| &spec.requirements);
        let own = all.filter(|requirement| feature.requirements.contains(&requirement.id)).cloned();
        let earlier = self.earlier_requirements().into_iter();
        let earlier = earlier.filter(|earlier| feature.requirements.iter().any(|id| earlier.is_named(id)));
        own.chain(earlier.map(|earlier| earlier.requirement)).collect()
    }

    /// `roots` and every feature that depends on one of them, however indirectly.
    pub fn with_dependants(&self, roots: impl IntoIterator<Item = FeatureId>) -> BTreeSet<FeatureId> {
        closure(roots, |id| match self.foundation.as_ref() == Some(id) {
            true => self.features().iter().map(|feature| feature.id.clone()).collect(),
            false => self.graph.dependants(id).map(|feature| feature.id.clone()).collect(),
        })
    }

    /// `roots` and every feature that they depend on.
    pub fn with_prerequisites(&self, roots: impl IntoIterator<Item = FeatureId>) -> BTreeSet<FeatureId> {
        closure(roots, |id| self.direct_prerequisites(id))
    }

    fn direct_prerequisites(&self, id: &FeatureId) -> Vec<FeatureId> {
        let named = self.feature(id).into_iter().flat_map(|feature| &feature.dependencies);
        named.chain(&self.foundation).cloned().collect()
    }

    /// The features that must have landed before an example for `requirement` can pass.
    pub fn covering<'a>(&'a self, requirement: &'a str) -> impl Iterator<Item = &'a Feature> {
        self.features().iter().filter(move |feature| covers(feature, requirement))
    }

    /// The user's examples for `feature` that have not run since it landed; all of them if it has not landed.
    pub fn examples_not_run<'a>(&'a self, feature: &'a Feature) -> impl Iterator<Item = &'a AttachedExample> {
        let has_landed = self.landing(&feature.id).is_some();
        (self.examples.iter())
            .filter(move |attached| covers(feature, &attached.example.requirement) && (attached.due || !has_landed))
    }

    /// The tip to which the work branch goes back on undo.
    pub fn undo_tip(&self) -> Option<&CommitId> {
        self.undo.last().map(|undo| &undo.tip)
    }

    pub(crate) fn approve_spec(&mut self, at: Time, hash: &str) {
        self.respecified = self.affected_by_spec();
        for id in self.respecified.clone() {
            let (Some(kind), Some(feature_state)) =
                (self.feature(&id).map(|known| known.kind), self.feature_states.get_mut(&id))
            else {
                continue;
            };
            if feature_state.landing.is_some() { feature_state.outdated = true } else { feature_state.redefine(kind) }
        }
        self.spec.iter_mut().for_each(|spec| spec.approval = Some((at, hash.to_owned())));
        self.approved_spec = self.spec.clone();
        // The plan was approved for another spec, so it needs approval again.
        self.draft = self.shown().cloned();
    }

    pub(crate) fn approve(&mut self, foundation: Option<FeatureId>) {
        let redefined = BTreeSet::from_iter(self.redefined());
        let Some(draft) = self.draft.take() else { return };
        self.decide_on_setup();
        self.approve_earlier_checks();
        for feature in &draft.list.features {
            let feature_state =
                self.feature_states.entry(feature.id.clone()).or_insert_with(|| FeatureState::unstarted(feature));
            if redefined.contains(&feature.id) {
                if feature_state.landing.is_some() {
                    feature_state.outdated = true
                } else {
                    feature_state.redefine(feature.kind)
                }
            }
        }
        if self.landed().next().is_some()
            && self.commands().is_none_or(|old| old.flattened().targets != draft.commands.flattened().targets)
        {
            self.branch_checked = false;
            self.measurements.clear();
        }
        let tasks = self.tasks().to_vec();
        self.graph = FeatureGraph::from(Vec::from_iter(draft.list.features.iter().cloned().chain(tasks))).into();
        self.feature_states.retain(|id, _| self.graph.position(id).is_some());
        self.foundation = self.foundation.take().filter(|id| self.feature_states.contains_key(id)).or(foundation);
        (self.approved, self.undo) = (Some(draft), Vec::new());
        self.respecified.clear();
    }

    pub(crate) fn add_tasks(&mut self, features: &[Feature]) {
        self.feature_states.extend(features.iter().map(|feature| (feature.id.clone(), FeatureState::default())));
        if !features.is_empty() {
            self.graph.edit(|all| all.extend_from_slice(features));
        }
    }

    pub(crate) fn drop_task(&mut self, id: &FeatureId) {
        self.graph.edit(|all| all.retain(|feature| feature.id != *id));
        self.foundation.take_if(|first| first == id);
    }

    pub(crate) fn task_mut(&mut self, id: &FeatureId) -> Option<&mut Feature> {
        if self.is_task(id) { self.graph.get_mut(id) } else { None }
    }

    pub(crate) fn note_landing(&mut self, id: &FeatureId) {
        (self.branch_checked, self.undo, self.qa.is_outdated) = (false, Vec::new(), true);
        self.measurements.clear();
        self.delivery.amended_by_hand.remove(id);
        let Some(feature) = self.feature(id).cloned() else { return };
        for attached in &mut self.examples {
            attached.due |= covers(&feature, &attached.example.requirement);
        }
    }

    pub(crate) fn rewrite(&mut self, Rewrite { onto, commits, removed, undo_to, reasons }: &Rewrite) {
        self.merge_base = onto.clone();
        let undo = undo_to.as_ref().map(|tip| {
            let touched = commits.iter().map(|(id, _)| id).chain(removed.iter().map(|(id, _)| id));
            let feature_states =
                touched.filter_map(|id| Some((id.clone(), self.feature_states.get(id)?.clone()))).collect();
            Undo { tip: tip.clone(), feature_states }
        });
        match undo {
            Some(undo) => self.undo.push(undo),
            None => self.undo.clear(),
        }
        self.move_landings(commits, false);
        self.departures.note_removals(removed);
        self.departures.reasons.retain(|id, _| !removed.iter().any(|(left, _)| left == id));
        self.departures.reasons.extend(reasons.iter().cloned());
        for (id, removal) in removed {
            if let (Some(kind), Some(feature_state)) =
                (self.feature(id).map(|known| known.kind), self.feature_states.get_mut(id))
            {
                feature_state.remove_from_branch(kind, removal);
                if self.delivery.amended_by_hand.contains(id) {
                    feature_state.prove_again(kind);
                }
                self.measurements.clear();
                self.qa.is_outdated = true;
            }
        }
    }

    pub(crate) fn move_landings(&mut self, commits: &[(FeatureId, CommitId)], accepted: bool) {
        for (id, commit) in commits {
            if let Some(landing) =
                self.feature_states.get_mut(id).and_then(|feature_state| feature_state.landing.as_mut())
            {
                (landing.commit, landing.accepted) = (commit.clone(), accepted);
            }
        }
    }

    /// Restores the features' states, keeping the evidence, sessions and cost recorded since.
    pub(crate) fn undo(&mut self) {
        for (id, before) in self.undo.pop().into_iter().flat_map(|undo| undo.feature_states) {
            if let Some(feature_state) = self.feature_states.get_mut(&id) {
                let FeatureState { evidence, sessions, cost, revision, .. } = std::mem::take(feature_state);
                *feature_state =
                    FeatureState { evidence, sessions, cost, revision: revision + 1, active: false, ..before };
            }
        }
    }
}

pub(crate) fn covers(feature: &Feature, requirement: &str) -> bool {
    feature.id.0 == requirement || feature.requirements.iter().any(|covered| covered == requirement)
}

fn closure(
    roots: impl IntoIterator<Item = FeatureId>,
    neighbours: impl Fn(&FeatureId) -> Vec<FeatureId>,
) -> BTreeSet<FeatureId> {
    let mut found = BTreeSet::new();
    let mut open: Vec<_> = roots.into_iter().collect();
    while let Some(id) = open.pop() {
        if !found.contains(&id) {
            open.extend(neighbours(&id));
            found.insert(id);
        }
    }
    found
}
