//! A plan that waits for approval, or that has it.

use serde::{Deserialize, Serialize};
use sereno_plan::Plan;
use sereno_protocol::Commands;

/// What the user approves at the plan gate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub list: Plan,
    pub commands: Commands,
    /// What the repository's own `sereno.toml` said when this was drafted.
    pub inherited: Option<Commands>,
}
