//! Finding the agent CLIs on this machine, adopting one, and signing in to it.

use sereno_execution::{Program, Sandbox};
use sereno_host::{AgentConfig, find_program, local_servers, set_up_cli};
use sereno_project::AppContext;
use sereno_protocol::{ErrorCode, Failure, FoundAgent, Result};
use sereno_workspace::is_sandboxed;

use super::external::{KNOWN, Known, locate, usable};
use crate::messages::{AgentError, AgentMessage};

pub fn find(app: &AppContext) -> Result<Vec<FoundAgent>> {
    let clis = KNOWN.iter().filter_map(|Known { title, command, .. }| {
        let program = find_program(&app.machine.env, command[0])?.display().to_string();
        Some(FoundAgent::Cli { name: command[0].to_owned(), title: (*title).to_owned(), program })
    });
    Ok(clis.chain(local_servers(app.config()?.local_servers)).collect())
}

/// A name such as `claude-opus` makes a further agent of the same CLI.
pub fn adopt(app: &AppContext, name: &str, model: Option<&str>, with_key: bool) -> Result<()> {
    let Some(known) = KNOWN.iter().find(|known| name.split('-').next() == Some(known.command[0])) else {
        let names = KNOWN.map(|known| known.command[0]);
        return Err(AgentError::UnknownCli { name, names: &names }.into());
    };
    locate(app, name, known.command[0])?;
    set_up_cli(&app.machine.config_file(), name, known.kind, known.command, model, with_key)
}

pub fn sign_in(app: &AppContext, name: &str) -> Result<(Sandbox, Program)> {
    let config = app.config()?;
    let machine = &app.machine;
    let settings = match config.agents.get(name) {
        Some(AgentConfig::Cli(settings)) if settings.key.is_none() && settings.key_env.is_none() => settings,
        found => {
            let cause =
                if found.is_some() { AgentMessage::HasNoSignIn { name } } else { AgentMessage::NotSetUp { name } };
            return Err(Failure::new(ErrorCode::Settings, cause).hint(AgentMessage::ListAgents));
        }
    };
    let unconfined = !is_sandboxed(&config)?;
    let agent = usable(app, name, settings)?;
    agent.sign_in(Sandbox {
        read: config.grants_for(&agent.login_folder).read,
        hide: vec![machine.data_dir.clone(), machine.config_dir.clone()],
        home: machine.home.clone(),
        caches: machine.data_dir.join("sign-in-caches"),
        user_env: machine.env.clone(),
        bridge: app.binary.clone(),
        unconfined,
        ..Sandbox::default()
    })
}
