//! A plan: its documents, its gates and the tracks of its features.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sereno_plan::{Feature, Plan};
use sereno_protocol::{
    Commands, Cost, ErrorCode, Example, Failure, FeatureId, Gate, Oid, Requirement, SessionId, Status, Time,
};

use crate::{Landing, Rewrite, Track};

/// Where a plan came from and where it lives in git.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub number: u32,
    pub title: String,
    /// `specs/NNN-name`.
    pub folder: String,
    pub branch: String,
    pub base: String,
    pub prd: Option<String>,
    /// The repository's own file that was imported, with its bytes then. Accepting may replace it.
    pub imported: Option<(String, Vec<u8>)>,
}

/// What stands at the plan gate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub list: Plan,
    pub commands: Commands,
    /// What the repository's own `sereno.toml` said when this was drafted.
    pub inherited: Option<Commands>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    pub text: String,
    pub requirements: Vec<Requirement>,
    /// When this very text was approved, and its hash.
    pub approval: Option<(Time, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AttachedExample {
    pub id: u32,
    pub example: Example,
    pub result: Option<ExampleResult>,
    /// It has not run since its features last landed.
    pub due: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExampleResult {
    pub passed: bool,
    pub session: SessionId,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlanState {
    pub origin: Origin,
    /// The base branch's commit that the work branch starts from.
    pub anchor: Option<Oid>,
    pub spec: Option<Spec>,
    /// The spec as last approved, which agents work from while the user edits.
    pub approved_spec: Option<Spec>,
    /// Waits for approval.
    pub draft: Option<Draft>,
    /// What runs work from.
    pub approved: Option<Draft>,
    pub drafting: bool,
    pub planner_trouble: Option<Failure>,
    pub file_trouble: Option<Failure>,
    pub planner_cost: Cost,
    /// The feature that all others wait for, since `setup` and `verify` first apply to its result.
    pub foundation: Option<FeatureId>,
    pub tracks: BTreeMap<FeatureId, Track>,
    pub examples: Vec<AttachedExample>,
    /// Every landed feature's check has run on the branch as it is.
    pub swept: bool,
    pub(crate) undo: Option<Undo>,
    pub(crate) examples_added: u32,
    positions: BTreeMap<FeatureId, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Undo {
    pub tip: Oid,
    pub tracks: Vec<(FeatureId, Track)>,
}

impl PlanState {
    pub(crate) fn new(origin: Origin) -> Self {
        Self {
            origin,
            anchor: None,
            spec: None,
            approved_spec: None,
            draft: None,
            approved: None,
            drafting: false,
            planner_trouble: None,
            file_trouble: None,
            planner_cost: Cost::default(),
            foundation: None,
            tracks: BTreeMap::new(),
            examples: Vec::new(),
            swept: true,
            undo: None,
            examples_added: 0,
            positions: BTreeMap::new(),
        }
    }

    pub fn gate(&self) -> Option<Gate> {
        if self.origin.prd.is_some() && self.spec.as_ref().is_none_or(|spec| spec.approval.is_none()) {
            Some(Gate::Spec)
        } else {
            (self.draft.is_some() || self.approved.is_none()).then_some(Gate::Plan)
        }
    }

    /// The draft while there is one, else the approved plan.
    pub fn shown(&self) -> Option<&Draft> {
        self.draft.as_ref().or(self.approved.as_ref())
    }

    /// The approved features, in the plan's order.
    pub fn features(&self) -> &[Feature] {
        self.approved.as_ref().map_or(&[], |approved| &approved.list.features)
    }

    pub fn feature(&self, id: &FeatureId) -> Option<&Feature> {
        self.features().get(*self.positions.get(id)?)
    }

    pub fn landing(&self, id: &FeatureId) -> Option<&Landing> {
        self.tracks.get(id)?.landing.as_ref()
    }

    /// The features that Sereno landed, accepted ones included.
    pub fn landed(&self) -> impl Iterator<Item = (&Feature, &Track, &Landing)> {
        self.features().iter().filter_map(|feature| {
            let track = self.tracks.get(&feature.id)?;
            Some((feature, track, track.landing.as_ref()?))
        })
    }

    pub fn status(&self, feature: &Feature) -> Status {
        match self.tracks.get(&feature.id) {
            _ if feature.status == Status::Completed => Status::Completed,
            Some(Track { landing: Some(_), .. }) => Status::Completed,
            Some(Track { blocked: Some(_), .. }) => Status::Blocked,
            Some(Track { active: true, .. }) => Status::InProgress,
            _ => Status::Pending,
        }
    }

    /// The approved spec's requirements that `feature` covers.
    pub fn requirements_of(&self, feature: &Feature) -> Vec<Requirement> {
        let all = self.approved_spec.iter().flat_map(|spec| &spec.requirements);
        all.filter(|requirement| feature.requirements.contains(&requirement.id)).cloned().collect()
    }

    pub fn uncovered(&self, list: &Plan) -> Vec<String> {
        let covered: BTreeSet<_> = list.features.iter().flat_map(|feature| &feature.requirements).collect();
        let all = self.spec.iter().flat_map(|spec| &spec.requirements);
        all.map(|requirement| requirement.id.clone()).filter(|id| !covered.contains(id)).collect()
    }

    /// What keeps `list` from being approved.
    pub fn problems(&self, list: &Plan) -> Vec<Failure> {
        let unchecked = list.without_checks().into_iter().map(|id| {
            Failure::new(ErrorCode::BadPlan, format!("feature {id} has no verification command"))
                .hint("give it one, or have the planner propose the missing ones with `sereno redraft`")
        });
        let dropped = self.landed().filter(|(feature, ..)| list.feature(&feature.id).is_none()).map(|(feature, ..)| {
            Failure::new(ErrorCode::BadPlan, format!("feature {} is built, and the edit removes it", feature.id))
                .hint("keep it in the plan, or reject it first")
        });
        list.problems().into_iter().chain(unchecked).chain(dropped).collect()
    }

    /// `roots` and every feature that depends on one of them, however indirectly.
    pub fn with_dependants(&self, roots: impl IntoIterator<Item = FeatureId>) -> BTreeSet<FeatureId> {
        closure(roots, |id| {
            let on_foundation = self.foundation.as_ref() == Some(id);
            let needing = self.features().iter().filter(|feature| on_foundation || feature.dependencies.contains(id));
            needing.map(|feature| feature.id.clone()).collect()
        })
    }

    /// `roots` and every feature that they depend on.
    pub fn with_prerequisites(&self, roots: impl IntoIterator<Item = FeatureId>) -> BTreeSet<FeatureId> {
        closure(roots, |id| {
            self.feature(id)
                .into_iter()
                .flat_map(|feature| &feature.dependencies)
                .chain(&self.foundation)
                .cloned()
                .collect()
        })
    }

    /// The features that must have landed before an example for `requirement` can pass.
    pub fn covering<'a>(&'a self, requirement: &'a str) -> impl Iterator<Item = &'a Feature> {
        self.features().iter().filter(move |feature| covers(feature, requirement))
    }

    /// The tip to which the work branch goes back on undo.
    pub fn undo_tip(&self) -> Option<&Oid> {
        self.undo.as_ref().map(|undo| &undo.tip)
    }

    pub(crate) fn approve(&mut self, skeleton: Option<FeatureId>) {
        let Some(draft) = self.draft.take() else { return };
        for feature in &draft.list.features {
            let same = self.feature(&feature.id).is_none_or(|old| {
                (&old.description, &old.verification, old.kind)
                    == (&feature.description, &feature.verification, feature.kind)
            });
            let track = self.tracks.entry(feature.id.clone()).or_default();
            if !same && track.landing.is_none() {
                track.redefine(feature.kind);
            }
        }
        self.tracks.retain(|id, _| draft.list.feature(id).is_some());
        self.foundation = self.foundation.take().filter(|id| self.tracks.contains_key(id)).or(skeleton);
        self.approved = Some(draft);
        self.undo = None;
        self.index();
    }

    fn index(&mut self) {
        self.positions = self.features().iter().enumerate().map(|(at, feature)| (feature.id.clone(), at)).collect();
    }

    pub(crate) fn add_mend(&mut self, feature: &Feature) {
        let Some(approved) = &mut self.approved else { return };
        approved.list.features.insert(0, feature.clone());
        self.tracks.insert(feature.id.clone(), Track::default());
        self.foundation = Some(feature.id.clone());
        self.index();
    }

    pub(crate) fn note_landing(&mut self, id: &FeatureId) {
        (self.swept, self.undo) = (false, None);
        let Some(feature) = self.feature(id).cloned() else { return };
        for attached in &mut self.examples {
            attached.due |= covers(&feature, &attached.example.requirement);
        }
    }

    pub(crate) fn rewrite(&mut self, Rewrite { onto, commits, taken_off, undo_to }: &Rewrite) {
        self.anchor = onto.clone();
        self.undo = undo_to.as_ref().map(|tip| {
            let touched = commits.iter().map(|(id, _)| id).chain(taken_off.iter().map(|(id, _)| id));
            let tracks = touched.filter_map(|id| Some((id.clone(), self.tracks.get(id)?.clone()))).collect();
            Undo { tip: tip.clone(), tracks }
        });
        self.move_landings(commits, false);
        for (id, removal) in taken_off {
            if let Some(track) = self.tracks.get_mut(id) {
                track.take_off(removal);
            }
        }
    }

    pub(crate) fn move_landings(&mut self, commits: &[(FeatureId, Oid)], accepted: bool) {
        for (id, commit) in commits {
            if let Some(landing) = self.tracks.get_mut(id).and_then(|track| track.landing.as_mut()) {
                (landing.commit, landing.accepted) = (commit.clone(), accepted);
            }
        }
    }

    /// Puts the tracks back as they were, keeping the record of what was seen and spent since.
    pub(crate) fn undo(&mut self) {
        for (id, before) in self.undo.take().into_iter().flat_map(|undo| undo.tracks) {
            if let Some(track) = self.tracks.get_mut(&id) {
                let Track { evidence, sessions, cost, revision, .. } = std::mem::take(track);
                *track = Track { evidence, sessions, cost, revision: revision + 1, active: false, ..before };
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
