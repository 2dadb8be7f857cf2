//! Changes that Sereno makes to `config.toml` for the user. Their comments and layout stay.

use std::path::Path;

use parking_lot::Mutex;
use sereno_protocol::{AgentSetup, ErrorCode, Failure, Provider, Result};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::agent::{BaseUrl, COMMAND_FIELDS};
use super::source::Source;
use super::{Config, DEFAULT_ROLE};

/// What the first screen offers, one for each provider.
pub fn suggestions() -> Vec<AgentSetup> {
    [Provider::Anthropic, Provider::Openai, Provider::OpenaiCompatible].map(suggestion).into()
}

pub(super) fn suggestion(provider: Provider) -> AgentSetup {
    let (name, base_url, model) = match provider {
        Provider::Anthropic => ("anthropic", None, "claude-sonnet-5-5"),
        Provider::Openai => ("openai", None, "gpt-6.1-sol"),
        Provider::OpenaiCompatible => ("local", Some("http://127.0.0.1:11434/v1"), "qwen3-coder"),
    };
    AgentSetup { name: name.to_owned(), provider, base_url: base_url.map(String::from), model: model.to_owned() }
}

/// Adds or changes a built-in agent, and makes it the default.
pub fn set_up_agent(file: &Path, agent: &AgentSetup) -> Result<()> {
    let refuse = |cause: &str| Failure::new(ErrorCode::BadInput, cause);
    let (name, model) = (agent.name.trim(), agent.model.trim());
    if name.is_empty() || model.is_empty() {
        return Err(refuse("an agent needs a name and a model"));
    }
    let base_url = agent.base_url.clone().filter(|url| !url.trim().is_empty());
    let base_url = base_url.map(BaseUrl::try_from).transpose().map_err(refuse)?.map(|url| url.0);
    let provider = match agent.provider {
        Provider::Anthropic => "anthropic",
        Provider::Openai => "openai",
        Provider::OpenaiCompatible if base_url.is_some() => "openai-compatible",
        Provider::OpenaiCompatible => return Err(refuse("an OpenAI-compatible agent needs its server's address")),
    };

    change(file, |document| {
        let table = table(table(document.as_table_mut(), "agents")?, name)?;
        let differs = |field, value: Option<&str>| table.get(field).and_then(Item::as_str) != value;
        let mut stale = COMMAND_FIELDS.to_vec();
        // A key that was meant for one server must not follow the agent to another.
        if differs("provider", Some(provider)) || differs("base_url", base_url.as_deref()) {
            stale.extend(["base_url", "key_name", "key_env", "price"]);
        } else if differs("model", Some(model)) {
            stale.push("price");
        }
        stale.into_iter().for_each(|field| drop(table.remove(field)));
        let fields = [("kind", "builtin"), ("provider", provider), ("model", model)];
        for (field, value) in fields.into_iter().chain(base_url.as_deref().map(|url| ("base_url", url))) {
            set(table, field, value.into());
        }
        set(self::table(document.as_table_mut(), "roles")?, DEFAULT_ROLE, name.into());
        Some(())
    })
}

/// Records whether runs may go without a sandbox where none can be had.
pub fn waive_sandbox(file: &Path, waived: bool) -> Result<()> {
    change(file, |document| {
        table(document.as_table_mut(), "sandbox").map(|table| set(table, "allow_unconfined", waived.into()))
    })
}

/// Saves only what loads. `edit` gives `None` when something that should be a table is not.
fn change(file: &Path, edit: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let old = Source::read(file)?;
    let mut document = old.editable()?;
    if edit(&mut document).is_none() {
        return Config::parse(&old).and(Err(old.fault(0..0, "a setting that should be a table is not one")));
    }
    let mut new = Source { file: file.to_owned(), text: document.to_string() };
    if old.text.contains("\r\n") {
        new.text = new.text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    // A fault is reported at its line in the file as the user has it.
    Config::parse(&new).map_err(|fault| Config::parse(&old).err().unwrap_or(fault))?;
    new.save()
}

fn table<'a>(parent: &'a mut dyn TableLike, name: &str) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(name) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(name, table.into());
    }
    parent.get_mut(name)?.as_table_like_mut()
}

fn set(table: &mut dyn TableLike, field: &str, mut value: Value) {
    match table.get_mut(field).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(field, value.into())),
    }
}
