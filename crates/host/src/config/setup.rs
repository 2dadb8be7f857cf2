//! Setting up an agent in `config.toml`.

use std::path::Path;

use sereno_protocol::{AgentSetup, ErrorCode, Failure, Provider, Result, RoleSetting};
use toml_edit::{Array, Item, TableLike};

use super::Config;
use super::agent::CliKind;
use super::edit::{change, set, table};
use super::value::parse_base_url;
use crate::messages::HostError;

/// What the first screen offers, one for each provider. None has a name in `taken`, since it would replace that agent.
pub fn suggestions(taken: &[&str]) -> Vec<AgentSetup> {
    let with_free_name = |usual: AgentSetup| {
        let numbered = (2..).map(|n| format!("{}-{n}", usual.name));
        let name = [usual.name.clone()].into_iter().chain(numbered).find(|name| !taken.contains(&name.as_str()));
        AgentSetup { name: name.unwrap_or_default(), ..usual }
    };
    [Provider::Anthropic, Provider::Openai, Provider::OpenaiCompatible].map(suggestion).map(with_free_name).into()
}

pub(super) fn suggestion(provider: Provider) -> AgentSetup {
    let (name, base_url, model) = match provider {
        Provider::Anthropic => ("anthropic", None, "claude-sonnet-5-5"),
        Provider::Openai => ("openai", None, "gpt-6.1-sol"),
        Provider::OpenaiCompatible => ("local", Some("http://127.0.0.1:11434/v1"), "qwen3-coder"),
    };
    AgentSetup { name: name.to_owned(), provider, base_url: base_url.map(String::from), model: model.to_owned() }
}

/// Adds or changes a built-in agent. It becomes the default, unless `keep_roles`.
pub fn set_up_agent(file: &Path, agent: &AgentSetup, keep_roles: bool) -> Result<()> {
    let name = agent.name.trim();
    let model = agent.model.trim();
    if name.is_empty() || model.is_empty() {
        return Err(HostError::NeedsNameAndModel.into());
    }
    let base_url = agent.base_url.as_deref().filter(|url| !url.trim().is_empty()).map(parse_base_url);
    let base_url = base_url.transpose().map_err(|invalid| Failure::new(ErrorCode::BadInput, invalid))?;
    let provider = match agent.provider {
        Provider::Anthropic => "anthropic",
        Provider::Openai => "openai",
        Provider::OpenaiCompatible if base_url.is_some() => "openai-compatible",
        Provider::OpenaiCompatible => return Err(HostError::NeedsAddress.into()),
    };

    change_agent(file, name, keep_roles, |table| {
        let differs = |field, value: Option<&str>| table.get(field).and_then(Item::as_str) != value;
        let mut stale = vec!["command", "env", "hosts", "ports", "key_as", "login"];
        let clouds = ["bedrock", "vertex"];
        // A key that was meant for one server must not follow the agent to another.
        let leaves_cloud = clouds.iter().any(|cloud| table.contains_key(cloud));
        if leaves_cloud || differs("provider", Some(provider)) || differs("base_url", base_url.as_deref()) {
            stale.extend(["base_url", "key_name", "key_env", "key_command", "price", "small_model"]);
            stale.extend(clouds);
        } else if differs("model", Some(model)) {
            stale.push("price");
        }
        stale.into_iter().for_each(|field| drop(table.remove(field)));
        let fields = [("kind", "builtin"), ("provider", provider), ("model", model)];
        for (field, value) in fields.into_iter().chain(base_url.as_deref().map(|url| ("base_url", url))) {
            set(table, field, value);
        }
    })
}

/// Adds or changes an agent CLI, as `set_up_agent` does. With `with_key`, its key is named after it by default.
pub fn set_up_cli(
    file: &Path,
    name: &str,
    kind: CliKind,
    command: &[&str],
    model: Option<&str>,
    with_key: bool,
    keep_roles: bool,
) -> Result<()> {
    let kind: &str = kind.into();
    change_agent(file, name, keep_roles, |table| {
        if table.get("kind").and_then(Item::as_str) != Some(kind) {
            table.clear();
            set(table, "kind", kind);
            set(table, "command", Array::from_iter(command.iter().copied()));
        }
        if let Some(model) = model.map(str::trim).filter(|model| !model.is_empty()) {
            if table.get("model").and_then(Item::as_str) != Some(model) {
                table.remove("price");
            }
            set(table, "model", model);
        }
        if !with_key {
            // A `base_url` that was set up for an API key must not receive the login's token.
            let had_key = ["key_name", "key_env"].map(|field| table.remove(field).is_some()).contains(&true);
            had_key.then(|| table.remove("base_url"));
        } else if !table.contains_key("key_name") && !table.contains_key("key_env") {
            set(table, "key_name", name);
        }
    })
}

fn change_agent(file: &Path, name: &str, keep_roles: bool, edit: impl FnOnce(&mut dyn TableLike)) -> Result<()> {
    let default = if keep_roles { implied_default(file)? } else { Some(name.to_owned()) };
    change(file, |document| {
        edit(table(document, &["agents", name])?);
        let Some(default) = &default else { return Some(()) };
        table(document, &["roles"]).map(|roles| set(roles, RoleSetting::Default.as_ref(), default.as_str()))
    })
}

/// The agent that has every role only because there is no other. Beside a second, it needs to be named under `[roles]`.
fn implied_default(file: &Path) -> Result<Option<String>> {
    let config = Config::load(file)?;
    if config.agents.is_empty() {
        return write_implied_agent(file).map(|()| None);
    }
    let is_implied = config.agents.len() == 1 && config.assigned(RoleSetting::Default).is_none();
    Ok(config.agents.into_keys().next().filter(|_| is_implied))
}

/// Writes down the agent that has every role while the file names none.
pub fn write_implied_agent(file: &Path) -> Result<()> {
    set_up_agent(file, &suggestion(Provider::Anthropic), false)
}
