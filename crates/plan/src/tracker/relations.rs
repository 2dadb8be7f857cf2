//! Turns the blockers, parents and epics of issues into dependencies.

use std::collections::HashMap;

use sereno_protocol::{Message, Result, Status};

use super::issue::Issue;
use crate::Feature;
use crate::limits::MOST_CITED_IDS;
use crate::messages::ReadError;
use crate::plan::distinct;
use crate::problems::MISSING_BLOCKERS;

const MOST_ANCESTORS: usize = 10;
/// Each child gets a copy of its parent's text, so that is cut.
const LONGEST_CONTEXT: usize = 4000;

/// Issues by their position in the export.
struct Relations {
    /// Nearest first.
    ancestors: Vec<Vec<usize>>,
    descendants: Vec<Vec<usize>>,
    blockers: Vec<Vec<usize>>,
    /// An epic, whose work is all in its descendants.
    is_folded: Vec<bool>,
}

/// Gives the features their dependencies and their parents' text. Returns which are epics that the others stand for.
pub(super) fn apply(name: &Message, features: &mut [Feature], issues: &[Issue]) -> Result<Vec<bool>> {
    let index = Index::of(features, issues);
    let relations = Relations::of(issues, &index);
    let is_open = |at: usize| features[at].status != Status::Completed && !issues[at].is_dropped;
    let is_kept = |at: &usize| !issues[*at].is_dropped && !relations.is_folded[*at];
    let stated = |at: usize| relations.blockers[at].iter().copied().filter(move |other| is_kept(other) && *other != at);
    let mut needs: Vec<Vec<usize>> = (0..issues.len()).map(|at| stated(at).collect()).collect();
    let mut dependants = vec![Vec::new(); issues.len()];
    for at in (0..issues.len()).filter(is_kept) {
        needs[at].iter().for_each(|other| dependants[*other].push(at));
    }

    let mut count = 0;
    for at in (0..issues.len()).filter(|at| is_kept(at) && is_open(*at)) {
        let mentioned = mentioned_blockers(&features[at].description).filter_map(|id| index.find(id));
        let mut implied = relations.implied(at, mentioned);
        implied.retain(|other| is_kept(other) && is_open(*other));
        count += implied.len();
        if count > MOST_CITED_IDS {
            return Err(ReadError::TooManyCitations { name }.into());
        }
        if !implied.is_empty() {
            // A dependency that the user did not state must not close a cycle.
            let waits = waiting_for(at, &dependants);
            for other in implied.into_iter().filter(|other| !waits[*other]) {
                needs[at].push(other);
                dependants[other].push(at);
            }
        }
    }

    let contexts: Vec<_> = (0..issues.len()).map(|at| is_open(at).then(|| relations.context(at, features))).collect();
    for (at, (needed, context)) in needs.into_iter().zip(contexts).enumerate() {
        features[at].dependencies = distinct(needed).into_iter().map(|other| features[other].id.clone()).collect();
        let Some(context) = context else { continue };
        let feature = &mut features[at];
        feature.description = format!("{}{context}", feature.description).trim().to_owned();
        let missing: Vec<_> = issues[at].blockers.iter().filter(|id| index.find(id).is_none()).cloned().collect();
        feature.extra.extend((!missing.is_empty()).then(|| (MISSING_BLOCKERS.to_owned(), missing.into())));
    }
    Ok(relations.is_folded)
}

impl Relations {
    fn of(issues: &[Issue], index: &Index) -> Self {
        let parent = |at: &usize| index.find(issues[*at].parent.as_ref()?);
        let ancestors_of = |at| {
            let chain = std::iter::successors(parent(&at), parent).take(MOST_ANCESTORS);
            distinct(chain.take_while(|other| *other != at))
        };
        let ancestors: Vec<_> = (0..issues.len()).map(ancestors_of).collect();
        let mut descendants = vec![Vec::new(); issues.len()];
        for at in (0..issues.len()).filter(|at| !issues[*at].is_dropped) {
            ancestors[at].iter().for_each(|ancestor| descendants[*ancestor].push(at));
        }
        let blockers = issues.iter().map(|issue| distinct(issue.blockers.iter().filter_map(|id| index.find(id))));
        let is_folded = issues.iter().zip(&descendants).map(|(issue, below)| issue.is_epic && !below.is_empty());
        Self { blockers: blockers.collect(), is_folded: is_folded.collect(), ancestors, descendants }
    }

    /// An issue waits for its own children, for what blocks its ancestors, and for the children of an epic that blocks it.
    fn implied(&self, at: usize, mentioned: impl Iterator<Item = usize>) -> Vec<usize> {
        // An epic is often marked as blocked by its own children, which says nothing of their order.
        let inherited = self.ancestors[at].iter().flat_map(|ancestor| {
            self.blockers[*ancestor].iter().filter(move |other| !self.ancestors[**other].contains(ancestor))
        });
        let epics = self.blockers[at].iter().filter(|other| self.is_folded[**other]);
        let mut implied = self.descendants[at].clone();
        for other in distinct(inherited.chain(epics).copied().chain(mentioned)) {
            match self.is_folded[other] {
                _ if self.ancestors[at].contains(&other) => {}
                true => implied.extend(&self.descendants[other]),
                false => implied.push(other),
            }
        }
        distinct(implied)
    }

    /// What an issue's agents are told of its parent and its children.
    fn context(&self, at: usize, features: &[Feature]) -> String {
        let mut context = String::new();
        if let Some(Feature { id, name, description, .. }) = self.ancestors[at].first().map(|parent| &features[*parent])
        {
            let start = &description[..description.floor_char_boundary(LONGEST_CONTEXT)];
            context += format!("\n\nThis is one part of {id}, “{name}”. Build only this part.\n\n{start}").trim_end();
        }
        if !self.descendants[at].is_empty() {
            context += "\n\nIts sub-issues are features of their own. Build only what they leave out.";
        }
        context
    }
}

/// The position of each issue, by the ids that refer to it.
struct Index(HashMap<String, usize>);

impl Index {
    fn of(features: &[Feature], issues: &[Issue]) -> Self {
        let ids = || features.iter().map(|feature| feature.id.0.to_lowercase()).zip(0..);
        // Backlog.md still accepts `task-7` after a project has changed its prefix.
        let earlier = ids().filter_map(|(id, at)| Some((format!("task-{}", id.rsplit_once('-')?.1), at)));
        let database = issues.iter().zip(0..).filter_map(|(issue, at)| Some((issue.database_id.clone()?, at)));
        Self(earlier.chain(database.map(|(id, at)| (id.to_lowercase(), at))).chain(ids()).collect())
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.0.get(&id.to_lowercase()).copied()
    }
}

/// The numbers in a line such as `Blocked by #12 and #14`.
fn mentioned_blockers(body: &str) -> impl Iterator<Item = &str> {
    let lines = pattern!(r"(?im)^[ *>_-]*(blocked by|depends on)[ :*_]*(#[0-9]+[ ,]*(and )?)+").find_iter(body);
    lines.flat_map(|line| pattern!("[0-9]+").find_iter(line.as_str())).map(|number| number.as_str())
}

/// For each issue, whether it is `at` or waits for it through any others.
fn waiting_for(at: usize, dependants: &[Vec<usize>]) -> Vec<bool> {
    let mut waits = vec![false; dependants.len()];
    let mut unvisited = vec![at];
    while let Some(next) = unvisited.pop() {
        if !std::mem::replace(&mut waits[next], true) {
            unvisited.extend(&dependants[next]);
        }
    }
    waits
}
