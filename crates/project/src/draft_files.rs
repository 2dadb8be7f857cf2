//! Where the spec and the plan are kept for the user to edit.

use std::path::{Path, PathBuf};

use sereno_domain::PlanState;

use crate::plan_files::{COMMANDS_FILE, LIST_FILE};

pub struct DraftFiles {
    pub spec: PathBuf,
    pub list: PathBuf,
    pub commands: PathBuf,
    pub dir: PathBuf,
}

impl DraftFiles {
    pub fn of(project_dir: &Path, plan: &PlanState) -> Self {
        let dir = project_dir.join("drafts").join(format!("{:03}", plan.origin.number));
        Self { spec: dir.join("spec.md"), list: dir.join(LIST_FILE), commands: dir.join(COMMANDS_FILE), dir }
    }
}
