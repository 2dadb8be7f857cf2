//! The state that decides whether a tree may reach the user's branch, and in which form.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sereno_protocol::{FeatureId, Time, TreeId};

use crate::PlanState;

/// How many passes are kept beyond one for each feature. A tree whose pass is forgotten is checked again.
const SPARE_PASSES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    /// Oldest first.
    passes: Vec<Pass>,
    /// The latest for each feature.
    pub verified: BTreeMap<FeatureId, Verified>,
    /// Sereno's files that the project's checks or ignore rules refuse. Checks and the user's branch omit them.
    pub left_out: BTreeMap<OwnFiles, RefusedBy>,
    /// The features whose change the user has amended since Sereno last landed them.
    pub amended_by_hand: BTreeSet<FeatureId>,
}

/// Commands that passed on a tree, after `setup` had succeeded for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    pub tree: TreeId,
    pub setup: Option<String>,
    pub commands: BTreeSet<String>,
}

/// A pass of `verify` on a feature's tree to land. That tree lacks the held-out tests, which are not in git yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verified {
    pub pass: Pass,
    /// The completion time and run number, as `feature_list.json` and `PROGRESS.md` give them in that tree.
    pub completed: (Time, u32),
}

/// Files that Sereno writes to the work branch, in the groups that are left out together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OwnFiles {
    /// `feature_list.json`, `PROGRESS.md` and what it writes under `specs/`.
    Plan,
    /// `AGENTS.md`, and with it the `CLAUDE.md` that points there.
    AgentsFile,
    ClaudeFile,
    CommandsFile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum RefusedBy {
    Check { command: String },
    IgnoreRule,
}

impl Delivery {
    pub fn pass_of(&self, tree: &TreeId, setup: Option<&String>) -> Option<&Pass> {
        self.passes.iter().find(|pass| pass.tree == *tree && pass.setup.as_ref() == setup)
    }
}

impl PlanState {
    pub(crate) fn note_pass(&mut self, pass: &Pass) {
        let (mut pass, most) = (pass.clone(), self.features().len() + SPARE_PASSES);
        let passes = &mut self.delivery.passes;
        let earlier = passes.extract_if(.., |old| old.tree == pass.tree && old.setup == pass.setup);
        pass.commands.extend(earlier.flat_map(|old| old.commands).collect::<Vec<_>>());
        passes.push(pass);
        passes.drain(..passes.len().saturating_sub(most));
    }
}
