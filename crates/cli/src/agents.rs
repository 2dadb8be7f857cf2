//! `agent`: finding, adding and choosing agents.

use serde_json::json;
use sereno_client::Client;
use sereno_protocol::{AgentSetup, FoundAgent, KeyState, Result, SettingsView, TerminalUse, method};

use crate::args::settings::{Addition, AgentVerb};
use crate::attach::attach;
use crate::messages::{CliError, SetupText, localized};
use crate::print::{self, one_line, quoted, say, say_next};

pub fn execute(client: &Client, verb: AgentVerb) -> Result<()> {
    let settings = match verb {
        AgentVerb::Find(output) => return find(client, output.json),
        AgentVerb::List(output) if output.json => {
            return print::json(&json!({"agents": client.call(method::Settings {})?.agents}));
        }
        AgentVerb::List(_) => client.call(method::Settings {})?,
        AgentVerb::Add(addition) => add(client, addition)?,
        AgentVerb::Use { name, duty, .. } => client.call(method::Assign { duty: duty.into(), agent: name })?,
        AgentVerb::Effort { level: None, none: false, .. } => return say_effort(&client.call(method::Settings {})?),
        AgentVerb::Effort { level, duty, .. } => {
            return say_effort(&client.call(method::SetEffort { duty: duty.into(), effort: level.map(Into::into) })?);
        }
        AgentVerb::Login { name } => return sign_in(client, name),
    };
    say_agents(&settings)
}

fn find(client: &Client, as_json: bool) -> Result<()> {
    let found = client.call(method::FindAgents {})?;
    if as_json {
        return print::json(&json!({"found": found}));
    }
    for agent in &found {
        match agent {
            FoundAgent::Cli { name, title, program } => {
                say(SetupText::FoundCli { name, title, program: &one_line(program) })
            }
            FoundAgent::Server { title, setup, models } => {
                say(SetupText::FoundServer { name: &setup.name, title, models: &one_line(&models.join(", ")) })
            }
        }?;
    }
    if found.is_empty() {
        say(SetupText::NoneFound)?;
    }
    say_next(if found.is_empty() { "sereno agent add anthropic --provider anthropic" } else { "sereno agent add NAME" })
}

fn add(client: &Client, Addition { name, provider, model, base_url, with_key }: Addition) -> Result<SettingsView> {
    let usual = if let Some(provider) = provider.map(Into::into) {
        let suggestions = client.call(method::Settings {})?.suggestions;
        suggestions.into_iter().find(|setup| setup.provider == provider).map(|setup| AgentSetup { base_url, ..setup })
    } else {
        client.call(method::FindAgents {})?.into_iter().find_map(|found| match found {
            FoundAgent::Server { setup, .. } if setup.name == name => Some(setup),
            _ => None,
        })
    };
    match usual {
        Some(usual) => {
            let agent = AgentSetup { name, model: model.unwrap_or(usual.model), ..usual };
            client.call(method::SetUpAgent { agent, key: None, keep_roles: false })
        }
        None => client.call(method::AdoptAgent { name, model, with_key, keep_roles: false }),
    }
}

fn sign_in(client: &Client, name: String) -> Result<()> {
    let status = attach(client, TerminalUse::SignIn { agent: name.clone() })?;
    let agents = client.call(method::Settings {})?.agents;
    if status != 0 || agents.iter().any(|agent| agent.name == name && agent.key == KeyState::Missing) {
        return Err(CliError::LoginUnfinished { name: &name }.into());
    }
    say(SetupText::SignedIn { name: &one_line(&name) })
}

fn say_effort(settings: &SettingsView) -> Result<()> {
    if settings.effort.is_empty() {
        return say(SetupText::DefaultEffort);
    }
    settings.effort.iter().try_for_each(|(duty, level)| say(format_args!("{:<12} {}", duty.as_ref(), level.as_ref())))
}

fn say_agents(settings: &SettingsView) -> Result<()> {
    if settings.agents.is_empty() {
        return say(SetupText::NoAgents).and_then(|()| say_next("sereno agent find"));
    }
    for agent in &settings.agents {
        let roles: Vec<_> = agent.roles.iter().map(|role| role.as_ref()).collect();
        let roles = if roles.is_empty() { SetupText::NoRoles.to_string() } else { roles.join(", ") };
        let access = match agent.key {
            KeyState::Missing if agent.signs_in => SetupText::LoginMissing { name: &quoted(&agent.name) }.message(),
            KeyState::NotNeeded if agent.signs_in => SetupText::OwnLogin.message(),
            KeyState::NotNeeded => SetupText::KeyNotNeeded.message(),
            KeyState::Missing => SetupText::KeyMissing { name: &quoted(&agent.key_name) }.message(),
            KeyState::InKeychain => SetupText::KeyInKeychain.message(),
            KeyState::Encrypted => crate::remotes::key_encrypted(),
            KeyState::InEnvironment => SetupText::KeyInEnvironment.message(),
            KeyState::FromCommand => SetupText::KeyFromCommand.message(),
            KeyState::InMemory => SetupText::KeyInMemory.message(),
        };
        say(format_args!("{}: {}", one_line(&agent.name), one_line(&localized(&agent.description))))?;
        say(SetupText::Agent { roles: &roles, access, billing: &agent.billing, cap: &agent.cap })?;
    }
    say(SetupText::SettingsFile { file: &settings.file })
}
