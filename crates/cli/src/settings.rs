//! The user's own set-up: `agent`, `key` and `sandbox`.

use std::io::{self, IsTerminal, Read};

use sereno_client::Client;
use sereno_protocol::{AgentSetup, Command, ErrorCode, Failure, KeyState, KeyText, OrFail, Result, SettingsView};

use crate::args::settings::{AgentVerb, KeyVerb};
use crate::print::{one_line, quoted, say};
use crate::project::ask;

const MOST_KEY_BYTES: u64 = 64 << 10;

pub fn agent(client: &Client, verb: AgentVerb) -> Result<()> {
    let AgentVerb::Add { name, provider, model, base_url } = verb else {
        return say_agents(&ask!(client, Command::Settings => Settings)?);
    };
    let provider = provider.into();
    let model = match model {
        Some(model) => model,
        None => {
            let suggestions = ask!(client, Command::Settings => Settings)?.suggestions;
            let suggested = suggestions.into_iter().find(|setup| setup.provider == provider).map(|setup| setup.model);
            suggested
                .ok_or_else(|| Failure::new(ErrorCode::BadInput, "no model is named").hint("name one with --model"))?
        }
    };
    say_agents(
        &ask!(client, Command::SetUpAgent { agent: AgentSetup { name, provider, base_url, model } } => Settings)?,
    )
}

fn say_agents(settings: &SettingsView) -> Result<()> {
    if settings.agents.is_empty() {
        say("No agent is set up.\nNext: sereno agent add anthropic --provider anthropic")?;
    }
    for agent in &settings.agents {
        let roles: Vec<_> = agent.duties.iter().map(|role| role.as_str()).collect();
        let key = match agent.key {
            KeyState::NotNeeded => "not needed".to_owned(),
            KeyState::Missing => format!("missing; store it with `sereno key set {}`", quoted(&agent.name)),
            KeyState::InKeychain => "in the keychain".to_owned(),
            KeyState::InEnvironment => "from the environment".to_owned(),
            KeyState::InMemory => "in memory, until the executor leaves".to_owned(),
        };
        say(format_args!("{}: {}", one_line(&agent.name), one_line(&agent.description)))?;
        say(format_args!(
            "    roles  {}\n    key    {key}",
            if roles.is_empty() { "none".to_owned() } else { roles.join(", ") }
        ))?;
    }
    say(format_args!("Settings are in {}", settings.file))
}

pub fn key(client: &Client, verb: KeyVerb) -> Result<()> {
    match verb {
        KeyVerb::Remove { name } => {
            client.send(Command::RemoveKey { name: name.clone() })?;
            say(format_args!("No key is stored for {name} now."))
        }
        KeyVerb::Set { name, in_memory } => {
            client.send(Command::SetKey { name: name.clone(), key: read_key(&name)?, in_memory })?;
            let place = if in_memory {
                "memory until the executor leaves, 10 minutes after its last run or client"
            } else {
                "the keychain"
            };
            say(format_args!("The key for {name} is in {place}."))
        }
    }
}

fn read_key(name: &str) -> Result<KeyText> {
    let text = if io::stdin().is_terminal() {
        rpassword::prompt_password(format!("Key for {} (not shown): ", name.escape_debug()))
    } else {
        let mut bytes = Vec::new();
        io::stdin().take(MOST_KEY_BYTES + 1).read_to_end(&mut bytes).and_then(|length| {
            match encoding_rs::UTF_8.decode(&bytes) {
                (text, _, false) if length as u64 <= MOST_KEY_BYTES => Ok(text.into_owned()),
                _ => Err(io::Error::other(format!("stdin is not text of at most {} KiB", MOST_KEY_BYTES >> 10))),
            }
        })
    };
    match text.or_fail(ErrorCode::BadInput, "read the key")?.trim() {
        "" => {
            Err(Failure::new(ErrorCode::BadInput, "the key is empty")
                .hint("type it at the prompt, or pipe it to stdin"))
        }
        key => Ok(KeyText(key.to_owned())),
    }
}

pub fn sandbox(client: &Client, waive: Option<bool>) -> Result<()> {
    let command = waive.map_or(Command::Settings, |waived| Command::WaiveSandbox { waived });
    let sandbox = ask!(client, command => Settings)?.sandbox;
    match &sandbox.unavailable {
        None => say("The sandbox works here.")?,
        Some(why) => say(format_args!("No sandbox can be had here: {why}"))?,
    }
    match (sandbox.waived, sandbox.unavailable) {
        (true, _) => say(
            "You have chosen to go without where none can be had: agents and checks then have all your rights.\n`sereno sandbox --require` takes that back.",
        ),
        (false, Some(_)) => {
            say("No run starts until that is mended, or until you choose `sereno sandbox --go-without`.")
        }
        (false, None) => Ok(()),
    }
}
