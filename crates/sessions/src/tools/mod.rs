//! The MCP servers that agents get, the browser among them.

mod browser;
mod playwright;
mod profile;
mod self_test;

use std::path::{Path, PathBuf};

use sereno_agent::ToolServer;
use sereno_execution::Sandbox;
use sereno_mcp::{HttpServer, Relay};
use sereno_project::AppContext;
use sereno_protocol::{Result, Role};
use sereno_workspace::Workspace;
use sereno_workspace::secrets::passed;

use crate::messages::SessionError;

pub use browser::{screenshots, set_browser};
pub use profile::sign_in_browser;
pub use self_test::{test_browser, test_sandbox};

/// The servers for one session. What they need is granted to `sandbox`. Those over HTTP work until their relays are
/// dropped.
pub fn open_servers(
    workspace: &Workspace,
    role: Role,
    takes_tools: bool,
    scratch: &Path,
    sandbox: &mut Sandbox,
) -> Result<(Vec<ToolServer>, Vec<Relay>)> {
    let project = &workspace.context.project;
    let config = &workspace.context.config;
    let mut servers = Vec::new();
    let mut relays = Vec::new();
    if project.read(|state| state.demo) {
        return Ok((servers, relays));
    }
    for (name, server) in &config.mcp {
        check_name(name)?;
        if server.roles.as_ref().is_some_and(|roles| !roles.contains(&role)) {
            continue;
        }
        if let Some(server) = HttpServer::new(name, server, &project.app.machine, &project.app.keys) {
            if takes_tools {
                let relay = Relay::open(server)?;
                let (command, env) = sandbox.open_pipe(relay.port, &relay.ticket);
                servers.push(ToolServer { name: name.clone(), command, env });
                relays.push(relay);
            }
            continue;
        }
        let program = server.command.first().map(PathBuf::from).filter(|program| program.is_absolute());
        sandbox.read.extend(server.read.iter().cloned().chain(program));
        sandbox.network.trusted_hosts.extend_from_slice(&server.hosts);
        sandbox.network.ports.extend(&server.ports);
        servers.push(ToolServer {
            name: name.clone(),
            command: server.command.clone(),
            env: passed(&project.app.machine, &server.env),
        });
    }
    let may_have_page = workspace.context.commands.start.is_some();
    match (role, config.browser.enabled) {
        (Role::Implementer | Role::Reviewer | Role::Security, Some(true)) => {
            servers.push(browser::server(workspace, scratch, sandbox)?);
        }
        // Without a browser it can still use a terminal or an API, and its prompt says so.
        (Role::Qa, enabled) if enabled.unwrap_or(may_have_page && takes_tools) => {
            match browser::server(workspace, scratch, sandbox) {
                Ok(browser) => servers.push(browser),
                Err(failure) => tracing::info!(code = ?failure.code, "qa goes on without a browser"),
            }
        }
        _ => {}
    }
    Ok((servers, relays))
}

/// For a program that works on no project. It has no network, and as yet no tree or caches.
pub(crate) fn bare_sandbox(app: &AppContext, sandboxed: bool) -> Sandbox {
    Sandbox {
        hide: vec![app.machine.data_dir.clone(), app.machine.config_dir.clone()],
        home: app.machine.home.clone(),
        user_env: app.machine.env.clone(),
        toolchains: sereno_ecosystems::toolchains(),
        bridge: app.binary.clone(),
        unconfined: !sandboxed,
        ..Sandbox::default()
    }
}

/// Agents use a server's name in tool names and in their own settings, so it must be plain.
fn check_name(name: &str) -> Result<()> {
    if sereno_host::is_server_name(name) { Ok(()) } else { Err(SessionError::BadServerName { name }.into()) }
}
