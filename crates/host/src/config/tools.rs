//! `[mcp.NAME]` and `[browser]`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sereno_protocol::{Result, Role};

use super::agent::{Variable, program};
use super::edit::{change, set, table};
use super::grants::{Host, Port, absolute, expand_home};
use crate::find_program;
use crate::messages::InvalidValue;

/// An MCP server that speaks on its stdin and stdout.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "McpTable")]
pub struct McpConfig {
    pub command: Vec<String>,
    /// The names of variables to pass through.
    pub env: Vec<String>,
    pub hosts: Vec<String>,
    pub ports: Vec<u16>,
    pub read: Vec<PathBuf>,
    /// The roles that get this server. None means all.
    pub roles: Option<Vec<Role>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct McpTable {
    command: Vec<String>,
    env: Vec<Variable>,
    hosts: Vec<Host>,
    ports: Vec<Port>,
    read: Vec<String>,
    roles: Option<Vec<Role>>,
}

impl TryFrom<McpTable> for McpConfig {
    type Error = InvalidValue;

    fn try_from(McpTable { command, env, hosts, ports, read, roles }: McpTable) -> Result<Self, Self::Error> {
        Ok(Self {
            command: program(command).ok_or(InvalidValue::ExpectedServerCommand)?,
            env: env.into_iter().map(|Variable(name)| name).collect(),
            hosts: hosts.into_iter().map(|Host(host)| host).collect(),
            ports: ports.into_iter().map(|Port(port)| port).collect(),
            read: read.iter().map(|path| absolute(path)).collect::<Result<_, _>>()?,
            roles,
        })
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BrowserConfig {
    pub enabled: bool,
    chromium: Option<String>,
}

impl BrowserConfig {
    /// The program that the settings name, else the first Chromium on the PATH in `env` or among the applications.
    pub fn chromium(&self, env: &BTreeMap<String, String>) -> Option<PathBuf> {
        const USUAL: [&str; 7] = [
            "chromium",
            "chromium-browser",
            "google-chrome",
            "google-chrome-stable",
            "/Applications/Chromium.app/Contents/MacOS/Chromium",
            "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
            r"C:\Program Files\Google\Chrome\Application\chrome.exe",
        ];
        let names = self.chromium.as_deref().map_or(USUAL.to_vec(), |name| vec![name]);
        names.into_iter().find_map(|name| find_program(env, expand_home(name).to_str()?))
    }
}

pub fn set_browser(file: &Path, on: bool) -> Result<()> {
    change(file, |document| table(document.as_table_mut(), "browser").map(|table| set(table, "enabled", on.into())))
}
