//! A plan that waits for approval, or that has it.

use serde::{Deserialize, Serialize};
use sereno_plan::{Plan, SharedPlan};
use sereno_protocol::Commands;

/// What the user approves at the plan gate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub list: SharedPlan,
    pub commands: Commands,
    /// What the repository's own `sereno.toml` files said when this was drafted.
    pub inherited: Option<Commands>,
}

impl Draft {
    /// With each verification running in `subfolder`, where the plan was begun.
    pub fn begun_in(mut self, subfolder: &str) -> Self {
        let command = |verification| self.commands.begun_in(subfolder, verification);
        if self.list.features.iter().any(|feature| command(&feature.verification) != feature.verification) {
            let mut list = Plan::clone(&self.list);
            for feature in &mut list.features {
                feature.verification = self.commands.begun_in(subfolder, &feature.verification);
            }
            self.list = list.into();
        }
        self
    }
}
