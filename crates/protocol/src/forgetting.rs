//! Forgetting a project.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{FeatureId, ProjectId, Usd};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum WhichProject {
    Id {
        id: ProjectId,
    },
    /// One that was at `path` and is gone, or else the one that is there now.
    Folder {
        path: String,
    },
}

/// What stays of a project that is forgotten.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Forgetting {
    pub project: ProjectId,
    pub root: String,
    /// Its repository is no longer at `root`.
    pub gone: bool,
    /// The work branch.
    pub branch: Option<String>,
    /// The features that are built there, and not accepted.
    pub unaccepted: Vec<FeatureId>,
    /// The folder for its drafts, held-out tests and whatever else is not in git. None if it has nothing of the kind.
    pub kept_in: Option<String>,
    /// Still counts towards the monthly budget.
    pub spent_this_month: Usd,
    /// What stays on each remote that it has used.
    #[serde(default)]
    pub on_remotes: Vec<crate::Message>,
}
