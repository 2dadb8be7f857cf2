//! The MCP servers that agents get, the browser among them.

use std::path::Path;

use sereno_agent::ToolServer;
use sereno_execution::Sandbox;
use sereno_protocol::{ErrorCode, Failure, Result, Role};

use crate::bench::Bench;
use crate::site::{Common, Site};

/// The servers for one session. What they need is granted to `sandbox`.
pub fn equip(_bench: &Bench, _role: Role, _scratch: &Path, _sandbox: &mut Sandbox) -> Result<Vec<ToolServer>> {
    Ok(Vec::new())
}

/// The pictures that the browser has left in a session's scratch folder, each with its name.
pub fn screenshots(_scratch: &Path) -> Vec<(String, Vec<u8>)> {
    Vec::new()
}

/// What of the servers' settings must reach no log, prompt or commit.
pub fn secrets(_common: &Common, _config: &sereno_host::Config) -> Vec<String> {
    Vec::new()
}

pub fn set_browser(_common: &Common, _on: bool) -> Result<()> {
    Err(Failure::new(ErrorCode::Settings, "the browser is not supported yet"))
}

pub fn sign_in_browser(_site: &Site) -> Result<()> {
    Err(Failure::new(ErrorCode::Settings, "the browser is not supported yet"))
}
