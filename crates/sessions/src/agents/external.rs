//! Creates the agents that are external programs, from their settings.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use sereno_agent::{Brand, CliAgent, CommandAgent, Payer, SignIn};
use sereno_host::{AgentConfig, CliConfig, CliKind, find_program};
use sereno_project::{AppContext, digest};
use sereno_protocol::{AgentView, ErrorCode, Failure, KeyState, Message, Result};
use sereno_workspace::secrets::{passed, secrets_among};

use super::ReadyAgent;
use super::key::find_key;
use crate::messages::{AgentError, AgentMessage};

const IDLE: Duration = Duration::from_mins(10);

pub(super) struct Known {
    brand: Brand,
    pub title: &'static str,
    pub kind: CliKind,
    /// Its first word is also the name of the agent, and of the folder for its login.
    pub command: &'static [&'static str],
}

pub(super) const KNOWN: [Known; 4] = [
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

pub(super) fn create_agent(app: &AppContext, name: &str, settings: &AgentConfig) -> Result<ReadyAgent> {
    match settings.clone() {
        AgentConfig::Command { command, env, hosts, ports } => {
            let env = passed(&app.machine, &env);
            Ok(ReadyAgent {
                secrets: secrets_among(&env),
                agent: Arc::new(CommandAgent { command, env, hosts, ports }),
            })
        }
        AgentConfig::Cli(settings) => {
            let key = key_of(app, name, &settings).transpose()?.map(|(key, _)| key);
            let agent = CliAgent { key, ..usable(app, name, &settings)? };
            let mut secrets = secrets_among(&agent.env);
            secrets.extend(agent.key.as_ref().map(|key| key.expose_secret().to_owned()));
            Ok(ReadyAgent { agent: Arc::new(agent), secrets })
        }
        AgentConfig::Builtin { .. } => Err(AgentError::BuiltIn { name }.into()),
    }
}

pub(super) fn describe(app: &AppContext, name: &str, agent: &AgentConfig) -> AgentView {
    let view = AgentView {
        name: name.to_owned(),
        description: Message::text(if let AgentConfig::Command { command, .. } = agent {
            command.join(" ")
        } else {
            String::new()
        }),
        roles: Vec::new(),
        key: KeyState::NotNeeded,
        key_name: super::key_name(name, agent),
        billing: AgentMessage::BillsByCommand.into(),
        cap: AgentMessage::CapBySession.into(),
        signs_in: false,
    };
    let AgentConfig::Cli(settings) = agent else { return view };
    let agent = cli(app, name, settings);
    let key = key_of(app, name, settings);
    let payer = if key.is_some() { Payer::Key } else { agent.payer() };
    let title = known(settings).map_or_else(|| settings.command.join(" "), |known| known.title.to_owned());
    let mut description = Message::text(title);
    if let Some(model) = &settings.model {
        description = AgentMessage::WithModel { agent: &description, model }.into();
    }
    if let Some(url) = &settings.base_url {
        description = AgentMessage::AtServer { agent: &description, url }.into();
    }
    let billing = match (payer, agent.brand) {
        (Payer::Key, _) => AgentMessage::BillsKey,
        (Payer::Login, Brand::Claude) => AgentMessage::BillsClaude,
        (Payer::Login, Brand::Codex) => AgentMessage::BillsChatgpt,
        (Payer::Login, _) => AgentMessage::BillsLogin,
        (Payer::Unknown, _) => AgentMessage::BillsUnknown,
    };
    let cap = match (payer, agent.brand) {
        (Payer::Login, Brand::Claude | Brand::Codex) => AgentMessage::CapByPlan,
        (_, Brand::Claude) => AgentMessage::CapByJob,
        (_, Brand::Codex) => AgentMessage::CapByRequest,
        _ => AgentMessage::CapBySession,
    };
    AgentView {
        description,
        key: match key {
            Some(key) => key.map_or(KeyState::Missing, |(_, state)| state),
            None if payer == Payer::Login && !agent.is_signed_in() => KeyState::Missing,
            None => KeyState::NotNeeded,
        },
        billing: billing.into(),
        cap: cap.into(),
        signs_in: payer != Payer::Key && agent.can_sign_in(),
        ..view
    }
}

/// None unless its settings name a key, so that an unrelated key cannot change who is billed.
fn key_of(app: &AppContext, name: &str, settings: &CliConfig) -> Option<Result<(SecretString, KeyState)>> {
    let has_key = settings.key.is_some() || settings.key_env.is_some();
    has_key.then(|| find_key(&app.machine, &app.keys, name, settings.key.as_deref(), settings.key_env.as_deref()))
}

pub(super) fn usable(app: &AppContext, name: &str, settings: &CliConfig) -> Result<CliAgent> {
    let mut settings = settings.clone();
    settings.command[0] = locate(app, name, &settings.command[0])?;
    let agent = cli(app, name, &settings);
    let has_key = settings.key.is_some() || settings.key_env.is_some();
    let fault = match agent.brand {
        Brand::OpenCode | Brand::Other if agent.base_url.is_some() => AgentMessage::TakesNoBaseUrl { name },
        Brand::Other if has_key && agent.key_as.is_none() => AgentMessage::NeedsKeyAs { name },
        _ => return Ok(agent),
    };
    Err(Failure::new(ErrorCode::Settings, fault).hint(AgentMessage::ChangeConfig))
}

/// The agent without its key, which the caller adds.
fn cli(app: &AppContext, name: &str, settings: &CliConfig) -> CliAgent {
    let CliConfig { command, model, base_url, key_as, price, env, hosts, ports, login, .. } = settings.clone();
    let known = known(settings);
    let env = passed(&app.machine, &env);
    let brand = known.map_or(Brand::Other, |known| known.brand);
    let own = login.map(|login| SignIn { command: login.command, folder_env: login.folder_env, files: login.files });
    let folder = known.map_or_else(|| format!("acp-{}", digest(name.as_bytes())), |it| it.command[0].into());
    CliAgent {
        name: name.to_owned(),
        brand,
        sign_in: own.or_else(|| brand.sign_in(&command[0])),
        command,
        model,
        base_url,
        key: None,
        key_as,
        price: price.map(|price| (price.input, price.output)),
        env,
        hosts,
        ports,
        login_folder: app.machine.data_dir.join("logins").join(folder),
        idle: IDLE,
    }
}

fn known(settings: &CliConfig) -> Option<&'static Known> {
    let is_named = |known: &Known| Path::new(&settings.command[0]).ends_with(known.command[0]);
    KNOWN.iter().find(|known| known.kind == settings.kind && (known.kind != CliKind::Acp || is_named(known)))
}

pub(super) fn locate(app: &AppContext, name: &str, program: &str) -> Result<String> {
    find_program(&app.machine.env, program)
        .map(|path| path.display().to_string())
        .ok_or_else(|| Failure::from(AgentError::NotOnPath { program, name }))
}
