//! `agent`: finding, adding and choosing agents.

use serde_json::json;
use sereno_client::Client;
use sereno_protocol::{
    AgentSetup, Command, ErrorCode, Failure, FoundAgent, KeyState, Result, SettingsView, TerminalUse,
};

use crate::args::settings::{Addition, AgentVerb};
use crate::attach::attach;
use crate::print::{self, one_line, quoted, say};
use crate::project::ask;

pub fn execute(client: &Client, verb: AgentVerb) -> Result<()> {
    let command = match verb {
        AgentVerb::Find { json } => return find(client, json),
        AgentVerb::List { json: true } => {
            return print::json(&json!({"agents": ask!(client, Command::Settings => Settings)?.agents}));
        }
        AgentVerb::List { json: false } => Command::Settings,
        AgentVerb::Add(addition) => add(client, addition)?,
        AgentVerb::Use { name, duty, .. } => Command::Assign { duty: duty.into(), agent: name },
        AgentVerb::Login { name } => return sign_in(client, name),
    };
    say_agents(&ask!(client, command => Settings)?)
}

fn find(client: &Client, as_json: bool) -> Result<()> {
    let found = ask!(client, Command::FindAgents => Found)?;
    if as_json {
        return print::json(&json!({"found": found}));
    }
    for agent in &found {
        say(match agent {
            FoundAgent::Cli { name, title, program } => format!("{name}: {title}, at {}", one_line(program)),
            FoundAgent::Server { title, setup, models } => {
                format!("{}: {title}, with {}", setup.name, one_line(&models.join(", ")))
            }
        })?;
    }
    say(if found.is_empty() {
        "No agent CLI or local model server was found.\nNext: sereno agent add anthropic --provider anthropic"
    } else {
        "Next: sereno agent add NAME"
    })
}

fn add(client: &Client, Addition { name, provider, model, base_url, with_key }: Addition) -> Result<Command> {
    let usual = if let Some(provider) = provider.map(Into::into) {
        let suggestions = ask!(client, Command::Settings => Settings)?.suggestions;
        suggestions.into_iter().find(|setup| setup.provider == provider).map(|setup| AgentSetup { base_url, ..setup })
    } else {
        ask!(client, Command::FindAgents => Found)?.into_iter().find_map(|found| match found {
            FoundAgent::Server { setup, .. } if setup.name == name => Some(setup),
            _ => None,
        })
    };
    Ok(match usual {
        Some(usual) => {
            Command::SetUpAgent { agent: AgentSetup { name, model: model.unwrap_or(usual.model), ..usual }, key: None }
        }
        None => Command::AdoptAgent { name, model, with_key },
    })
}

fn sign_in(client: &Client, name: String) -> Result<()> {
    let status = attach(client, TerminalUse::SignIn { agent: name.clone() })?;
    let agents = ask!(client, Command::Settings => Settings)?.agents;
    if status != 0 || agents.iter().any(|agent| agent.name == name && agent.key == KeyState::Missing) {
        return Err(Failure::new(ErrorCode::Key, format!("the login of {name} did not finish"))
            .hint("try again; if it could not reach a host, add that to the agent's `hosts` in config.toml"));
    }
    say(format_args!("{} is signed in.", one_line(&name)))
}

fn say_agents(settings: &SettingsView) -> Result<()> {
    for agent in &settings.agents {
        let roles: Vec<_> = agent.duties.iter().map(|role| role.as_str()).collect();
        let roles = if roles.is_empty() { "none".to_owned() } else { roles.join(", ") };
        let name = quoted(&agent.name);
        let access = match agent.key {
            KeyState::Missing if agent.signs_in => format!("login  missing; sign in with `sereno agent login {name}`"),
            KeyState::NotNeeded if agent.signs_in => "login  its own".to_owned(),
            KeyState::NotNeeded => "key    not needed".to_owned(),
            KeyState::Missing => format!("key    missing; store it with `sereno key set {}`", quoted(&agent.key_name)),
            KeyState::InKeychain => "key    in the keychain".to_owned(),
            KeyState::InEnvironment => "key    from the environment".to_owned(),
            KeyState::InMemory => "key    in memory, until the executor leaves".to_owned(),
        };
        say(format_args!("{}: {}", one_line(&agent.name), one_line(agent.description.english())))?;
        say(format_args!("    roles  {roles}\n    {access}\n    bills  {}\n    cap    {}", agent.billing, agent.cap))?;
    }
    say(format_args!("Settings are in {}", settings.file))
}
