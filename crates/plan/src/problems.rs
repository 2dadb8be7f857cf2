//! The errors that keep a plan from being approved, and the warnings of its import.

use std::collections::HashMap;

use serde_json::Value;
use sereno_protocol::{Failure, FeatureId, Message, Status};

use crate::feature_json::{id_json, strings};
use crate::messages::Problem;
use crate::name::LONGEST_NAME;
use crate::{Feature, Plan};

const LONGEST_ID: usize = 64;
const MOST_CYCLES: usize = 10;
const MOST_PROBLEMS: usize = 200;
const MOST_LISTED: usize = 20;
/// The fields in which an import notes what it warns of. The first two are the plan's, and the last is a feature's.
const LEFT_OUT: &str = "imported_without";
const NO_BODIES: &str = "imported_only_titles";
pub(crate) const MISSING_BLOCKERS: &str = "imported_blockers";

impl Plan {
    /// What the import guessed or left out.
    pub fn import_warnings(&self) -> Vec<Failure> {
        let ids = |value: &Value| Some(Message::list(strings(value)?.iter().map(String::as_str), MOST_LISTED));
        let left_out = self.extra.get(LEFT_OUT).and_then(ids).map(|ids| Problem::LeftOut { ids }.into());
        let no_bodies = self.extra.contains_key(NO_BODIES).then(|| Problem::NoBodies.into());
        let open = self.features.iter().filter(|feature| feature.status != Status::Completed);
        let waiting: Vec<_> = open.filter(|feature| feature.extra.contains_key(MISSING_BLOCKERS)).collect();
        let waiting =
            (!waiting.is_empty()).then(|| Message::list(waiting.iter().map(|feature| &feature.id), MOST_LISTED));
        let waiting = waiting.map(|ids| Problem::MissingBlockers { ids }.into());
        [self.status_warning(), left_out, no_bodies, waiting].into_iter().flatten().collect()
    }

    pub(crate) fn note_left_out(&mut self, ids: &[FeatureId]) {
        self.extra.extend((!ids.is_empty()).then(|| (LEFT_OUT.to_owned(), ids.iter().map(id_json).collect())));
    }

    pub(crate) fn note_no_bodies(&mut self) {
        self.extra.insert(NO_BODIES.to_owned(), true.into());
    }

    /// A warning if an unknown status was read as pending, since finished work might then be done again.
    fn status_warning(&self) -> Option<Failure> {
        let (feature, word) = self.features.iter().find_map(|feature| Some((feature, feature.unknown_status()?)))?;
        let all = self.features.iter().filter_map(Feature::unknown_status).count();
        let id = &feature.id;
        Some(match all - 1 {
            0 => Problem::UnknownStatus { word, id }.into(),
            more => Problem::UnknownStatuses { word, id, more }.into(),
        })
    }

    /// The plan's errors, up to `MOST_PROBLEMS`.
    pub fn problems(&self) -> Vec<Failure> {
        let mut problems = Vec::new();
        let mut report = |index: usize, message: Problem<'_>| {
            if problems.len() == MOST_PROBLEMS {
                return;
            }
            let line = self.places.lines.get(index).filter(|_| self.places.lines.len() == self.features.len());
            let place =
                self.places.file.as_ref().map(|file| line.map_or(file.clone(), |line| format!("{file}:{line}")));
            problems.push(Failure { place, ..message.into() });
        };
        if self.features.is_empty() {
            report(0, Problem::NoFeatures);
        }
        let positions: HashMap<_, _> =
            self.features.iter().enumerate().rev().map(|(index, feature)| (&feature.id, index)).collect();
        for (index, feature) in self.features.iter().enumerate() {
            let id = &feature.id;
            let unfit = |c: char| c.is_whitespace() || c.is_control() || "()".contains(c);
            if id.0.is_empty() || id.0.chars().count() > LONGEST_ID || id.0.contains(unfit) {
                report(index, Problem::BadId { id: format!("{:?}", id.0), most: LONGEST_ID });
            }
            if positions[id] != index {
                report(index, Problem::DuplicateId { id });
            }
            if feature.name.trim().is_empty() {
                report(index, Problem::NoName { id });
            } else if feature.name.contains(char::is_control) || feature.name.chars().count() > LONGEST_NAME {
                report(index, Problem::BadName { id, most: LONGEST_NAME });
            }
            for missing in feature.dependencies.iter().filter(|needed| !positions.contains_key(needed)) {
                report(index, Problem::UnknownDependency { id, missing });
            }
        }
        let needs = self.features.iter().map(|feature| feature.dependencies.iter());
        let needs: Vec<_> = needs.map(|ids| ids.filter_map(|id| positions.get(id).copied()).collect()).collect();
        for cycle in cycles(&needs) {
            let ids: Vec<_> = cycle.iter().chain(cycle.first()).map(|at| &self.features[*at].id.0[..]).collect();
            report(cycle[0], Problem::Cycle { path: ids.join(" -> ") });
        }
        problems
    }
}

/// A depth-first search with its own stack, since a chain of dependencies may be thousands long.
fn cycles(needs: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut cycles = Vec::new();
    let mut unexplored: Vec<_> = needs.iter().map(|needed| needed.iter()).collect();
    let mut on_path = vec![false; needs.len()];
    for start in 0..needs.len() {
        let mut path = vec![start];
        while let Some(&last) = path.last() {
            on_path[last] = true;
            match unexplored[last].next() {
                Some(&next) if !on_path[next] => path.push(next),
                Some(next) if cycles.len() < MOST_CYCLES => {
                    cycles.push(path.iter().skip_while(|step| *step != next).copied().collect());
                }
                Some(_) => {}
                None => {
                    on_path[last] = false;
                    path.pop();
                }
            }
        }
    }
    cycles
}
