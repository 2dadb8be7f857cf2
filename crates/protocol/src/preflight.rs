//! What is known before a run: whether it can work, and its estimated time and cost.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Cost, Message, SessionId, messages};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Probe {
    pub subject: ProbeSubject,
    pub health: Health,
    /// What was seen.
    pub summary: Message,
    /// What to do about a warning or a failure.
    pub fix: Option<Message>,
    pub session: Option<SessionId>,
}

messages! {
    #[catalogue = "label-probe"]
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
    #[serde(rename_all = "snake_case")]
    pub enum ProbeSubject {
        Sandbox,
        Keychain,
        Agent,
        McpServer,
        Setup,
        Verify,
        Proof,
        Disk,
        Git,
        Uncommitted,
        Power,
        Sereno,
        Reboot,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Good,
    Warning,
    /// A run would not get far.
    Failed,
}

/// For building the remaining features one after the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Estimate {
    pub features: u32,
    pub seconds: u32,
    /// None until a feature has been built.
    pub cost: Option<Cost>,
    /// How many built features it is based on. With none, a feature counts as 25 minutes.
    pub basis: u32,
}
