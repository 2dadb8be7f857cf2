//! `[agents.NAME]`.

use serde::Deserialize;
use sereno_protocol::Provider;
use url::Url;

use super::grants::{Host, Port, expand_home};

#[derive(Clone, Debug, PartialEq)]
pub enum AgentConfig {
    Command {
        command: Vec<String>,
        /// The names of variables to pass through.
        env: Vec<String>,
        hosts: Vec<String>,
        ports: Vec<u16>,
    },
    Builtin {
        provider: Provider,
        base_url: Option<String>,
        model: String,
        /// A cheaper model of the same provider, for sub-agents.
        small_model: Option<String>,
        /// `key_name`: the name of its key in the keychain, if that is not the agent's name.
        key: Option<String>,
        /// A variable that holds the key, for a machine with no keychain.
        key_env: Option<String>,
        price: Option<Price>,
    },
}

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Builtin,
    Command,
    Claude,
    Codex,
    Acp,
}

/// The fields of all kinds together, since serde loses an error's line inside a tagged enum.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AgentTable {
    pub kind: Kind,
    command: Option<Vec<String>>,
    env: Option<Vec<Variable>>,
    hosts: Option<Vec<Host>>,
    ports: Option<Vec<Port>>,
    provider: Option<Provider>,
    base_url: Option<BaseUrl>,
    model: Option<String>,
    small_model: Option<String>,
    key_name: Option<String>,
    key_env: Option<Variable>,
    price: Option<Price>,
}

pub(super) const COMMAND_FIELDS: [&str; 4] = ["command", "env", "hosts", "ports"];

impl AgentTable {
    pub fn command(self) -> Result<AgentConfig, String> {
        refuse_any([
            ("provider", self.provider.is_some()),
            ("base_url", self.base_url.is_some()),
            ("model", self.model.is_some()),
            ("small_model", self.small_model.is_some()),
            ("key_name", self.key_name.is_some()),
            ("key_env", self.key_env.is_some()),
            ("price", self.price.is_some()),
        ])?;
        let command = self.command.filter(|words| words.first().is_some_and(|program| !program.is_empty()));
        let command = command.ok_or(r#"needs a `command`, such as ["my-agent", "--yes"]"#)?;
        Ok(AgentConfig::Command {
            command: command.iter().map(|word| expand_home(word).to_string_lossy().into_owned()).collect(),
            env: self.env.into_iter().flatten().map(|name| name.0).collect(),
            hosts: self.hosts.into_iter().flatten().map(|host| host.0).collect(),
            ports: self.ports.into_iter().flatten().map(|port| port.0).collect(),
        })
    }

    pub fn builtin(self) -> Result<AgentConfig, String> {
        let given = [self.command.is_some(), self.env.is_some(), self.hosts.is_some(), self.ports.is_some()];
        refuse_any(COMMAND_FIELDS.into_iter().zip(given))?;
        let provider = self.provider.ok_or("needs a `provider`: anthropic, openai or openai-compatible")?;
        let model = self.model.filter(|model| !model.trim().is_empty()).ok_or("needs a `model`")?;
        if provider == Provider::OpenaiCompatible && self.base_url.is_none() {
            return Err("needs the `base_url` of its server".to_owned());
        }
        if self
            .price
            .is_some_and(|price| ![price.input, price.output].iter().all(|usd| (0.0..f64::INFINITY).contains(usd)))
        {
            return Err("has a `price` that is not an amount of dollars".to_owned());
        }
        let (base_url, key_env) = (self.base_url.map(|url| url.0), self.key_env.map(|name| name.0));
        Ok(AgentConfig::Builtin {
            provider,
            base_url,
            model,
            small_model: self.small_model,
            key: self.key_name,
            key_env,
            price: self.price,
        })
    }
}

fn refuse_any(fields: impl IntoIterator<Item = (&'static str, bool)>) -> Result<(), String> {
    let stray = fields.into_iter().find(|(_, given)| *given);
    stray.map_or(Ok(()), |(field, _)| Err(format!("is of a kind that takes no `{field}`")))
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Variable(pub String);

impl TryFrom<String> for Variable {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        plain.then_some(Self(name)).ok_or("expected the name of an environment variable, without its value")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct BaseUrl(pub String);

impl TryFrom<String> for BaseUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.trim().trim_end_matches('/');
        let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or("the server's address must be a URL that starts with http:// or https://")?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
            return Err("the server's address cannot hold a login or a query; store its key with `sereno key set`");
        }
        Ok(Self(text.to_owned()))
    }
}
