//! Finding the agents on this machine, setting one up, and signing in to it.

use sereno_execution::{Program, Sandbox};
use sereno_host::{AgentConfig, find_program, local_servers, set_up_cli};
use sereno_project::AppContext;
use sereno_protocol::{AgentSetup, FoundAgent, Result};
use sereno_workspace::is_sandboxed;

use super::cli::{KNOWN, Known, locate, usable};
use super::key::names_key;
use crate::messages::AgentError;
use crate::tools::bare_sandbox;

pub use super::cli::own_login_folder;

pub fn find(app: &AppContext) -> Result<Vec<FoundAgent>> {
    let clis = KNOWN.iter().filter_map(|Known { title, command, .. }| {
        let program = find_program(&app.machine.env, command[0])?.display().to_string();
        Some(FoundAgent::Cli { name: command[0].to_owned(), title: (*title).to_owned(), program })
    });
    Ok(clis.chain(local_servers(app.config()?.local_servers)).collect())
}

/// A name such as `claude-opus` makes a further agent of the same CLI.
pub fn adopt(app: &AppContext, name: &str, model: Option<&str>, with_key: bool, keep_roles: bool) -> Result<()> {
    let Some(known) = KNOWN.iter().find(|known| name.split('-').next() == Some(known.command[0])) else {
        let names = KNOWN.map(|known| known.command[0]);
        return Err(AgentError::UnknownCli { name, names: &names }.into());
    };
    locate(app, name, known.command[0])?;
    set_up_cli(&app.machine.config_file(), name, known.kind, known.command, model, with_key, keep_roles)
}

/// Refuses to point an agent at another server while it has a key for the first.
pub fn set_up_builtin(app: &AppContext, agent: &AgentSetup, keep_roles: bool) -> Result<()> {
    let name = agent.name.trim();
    let address = agent.base_url.as_deref().map(|url| url.trim().trim_end_matches('/')).filter(|url| !url.is_empty());
    let moves = match app.config().ok().and_then(|mut config| config.agents.remove(name)) {
        Some(AgentConfig::Builtin { provider, base_url, cloud, .. }) => {
            cloud.is_some() || provider != agent.provider || base_url.as_deref() != address
        }
        other => other.is_some(),
    };
    if moves && app.keys.get(name).is_ok_and(|key| key.is_some()) {
        return Err(AgentError::KeyOfOtherServer { name }.into());
    }
    sereno_host::set_up_agent(&app.machine.config_file(), agent, keep_roles)
}

pub fn sign_in(app: &AppContext, name: &str) -> Result<(Sandbox, Program)> {
    let config = app.config()?;
    let settings = match config.agents.get(name) {
        Some(AgentConfig::Cli(settings)) if !names_key(settings) => settings,
        Some(_) => return Err(AgentError::HasNoSignIn { name }.into()),
        None => return Err(AgentError::NotSetUp { name }.into()),
    };
    let sandbox = bare_sandbox(app, is_sandboxed(&config)?);
    let agent = usable(app, name, settings)?;
    let read = config.grants_for(&agent.login_folder).read;
    agent.sign_in(Sandbox { read, caches: app.machine.data_dir.join("sign-in-caches"), ..sandbox })
}
