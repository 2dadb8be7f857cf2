//! A project whose plans run on another machine.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Command, Failure, FeatureId, MethodScope, ProjectView, TerminalUse, Time};

/// A remote, and the state of the link to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct MachineView {
    pub name: String,
    /// While it is false, the project's view is the last one known.
    pub online: bool,
    /// Why it is offline. None while the first attempt to connect is under way.
    pub failure: Option<Failure>,
    /// When it was last heard from. None while it is online.
    pub last_seen: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct RemoteUse {
    pub project: ProjectView,
    pub set_aside: Option<SetAside>,
}

/// The plan that stays on the machine that a project has left. Using that machine again brings it back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct SetAside {
    /// None for this machine.
    pub machine: Option<String>,
    pub title: String,
    pub branch: String,
    /// Its feature list, on this machine.
    pub plan_file: String,
    /// The features that are built, and not accepted.
    pub unaccepted: Vec<FeatureId>,
}

/// The bits above these, in the id of a session or a terminal, name its remote. They are 0 for this machine.
pub const ID_BITS: u32 = 26;

impl Command {
    /// Whether it reads or changes the set-up of a machine, and so can be sent to a remote with `OnMachine`.
    pub fn is_about_machine(&self) -> bool {
        match self {
            Self::ReadForm { table } | Self::SaveForm { table, .. } => table.project().is_none(),
            Self::Settings
            | Self::BrokenSettings
            | Self::AwaitMcpLogin { .. }
            | Self::Phone
            | Self::FindAgents
            | Self::Diagnose
            | Self::ExamineMachine
            | Self::ExamineReboot
            | Self::OpenTerminal { purpose: TerminalUse::SignIn { .. } } => true,
            _ => self.scope() == MethodScope::Settings,
        }
    }
}
