//! The agent CLIs that Sereno knows, and the agent that a CLI's settings make.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sereno_agent::{Brand, CliAgent, DoubtfulWaits, SignIn};
use sereno_host::{CliConfig, CliKind, find_program};
use sereno_project::{AppContext, digest};
use sereno_protocol::Result;
use sereno_workspace::secrets::passed;

use super::key::names_key;
use crate::messages::AgentError;

const IDLE: Duration = Duration::from_mins(10);

pub struct Known {
    brand: Brand,
    pub title: &'static str,
    pub kind: CliKind,
    /// Its first word is also the name of the agent, and of the folder for its login.
    pub command: &'static [&'static str],
}

pub const KNOWN: [Known; 4] = [
    Known { brand: Brand::Claude, title: "Claude Code", kind: CliKind::Claude, command: &["claude"] },
    Known { brand: Brand::Codex, title: "Codex", kind: CliKind::Codex, command: &["codex"] },
    Known { brand: Brand::OpenCode, title: "OpenCode", kind: CliKind::Acp, command: &["opencode", "acp"] },
    Known {
        brand: Brand::Gemini,
        title: "Gemini CLI",
        kind: CliKind::Acp,
        command: &["gemini", "--acp", "--skip-trust"],
    },
];

pub fn usable(app: &AppContext, name: &str, settings: &CliConfig) -> Result<CliAgent> {
    let mut settings = settings.clone();
    settings.command[0] = locate(app, name, &settings.command[0])?;
    let agent = unchecked(app, name, &settings);
    match agent.brand {
        Brand::OpenCode | Brand::Other if agent.base_url.is_some() => Err(AgentError::TakesNoBaseUrl { name }.into()),
        Brand::Other if names_key(&settings) && agent.key_as.is_none() => Err(AgentError::NeedsKeyAs { name }.into()),
        _ => Ok(agent),
    }
}

/// The agent without its key, which the caller adds.
pub fn unchecked(app: &AppContext, name: &str, settings: &CliConfig) -> CliAgent {
    let CliConfig { command, model, base_url, key_as, price, mut env, hosts, ports, login, .. } = settings.clone();
    let known = known(settings);
    let brand = known.map_or(Brand::Other, |known| known.brand);
    if !names_key(settings) {
        env.extend(brand.login_variables());
    }
    let env = passed(&app.machine, &env);
    let own = login.map(|login| SignIn { command: login.command, folder_env: login.folder_env, files: login.files });
    let own_folder = own_login_folder(app, name);
    CliAgent {
        name: name.to_owned(),
        brand,
        sign_in: own.or_else(|| brand.sign_in(&command[0])),
        command,
        model,
        base_url,
        key: None,
        cloud: None,
        key_as,
        price,
        env,
        hosts,
        ports,
        login_folder: known.map(|known| own_folder.with_file_name(known.command[0])).unwrap_or(own_folder),
        idle: IDLE,
        doubtful_waits: DoubtfulWaits::default(),
    }
}

/// For an ACP agent that Sereno does not know. All agents of a known CLI share one login.
pub fn own_login_folder(app: &AppContext, name: &str) -> PathBuf {
    app.machine.data_dir.join("logins").join(format!("acp-{}", digest(name.as_bytes())))
}

pub fn known(settings: &CliConfig) -> Option<&'static Known> {
    let is_named = |known: &Known| Path::new(&settings.command[0]).ends_with(known.command[0]);
    KNOWN.iter().find(|known| known.kind == settings.kind && (known.kind != CliKind::Acp || is_named(known)))
}

pub fn locate(app: &AppContext, name: &str, program: &str) -> Result<String> {
    let path = find_program(&app.machine.env, program).ok_or(AgentError::NotOnPath { program, name })?;
    Ok(path.display().to_string())
}
