//! `[agents.NAME]`.

use serde::Deserialize;
use sereno_protocol::Provider;

use super::value::{self, parse_command};
use crate::messages::AgentProblem;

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
    Cli(CliConfig),
}

/// A coding agent with a loop and tools of its own. With no key, it uses its own login.
#[derive(Clone, Debug, PartialEq)]
pub struct CliConfig {
    pub kind: CliKind,
    pub command: Vec<String>,
    pub model: Option<String>,
    pub base_url: Option<String>,
    /// `key_name` in `config.toml`.
    pub key: Option<String>,
    pub key_env: Option<String>,
    /// The variable in which an ACP agent takes its key.
    pub key_as: Option<String>,
    pub price: Option<Price>,
    pub env: Vec<String>,
    pub hosts: Vec<String>,
    pub ports: Vec<u16>,
    pub login: Option<Login>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum CliKind {
    Claude,
    Codex,
    Acp,
}

/// How an ACP agent signs in.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Login {
    pub command: Vec<String>,
    /// The variable that names its config folder.
    #[serde(deserialize_with = "value::variable")]
    pub folder_env: String,
    /// Where in that folder it keeps its login.
    pub files: Vec<String>,
}

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Builtin,
    Command,
    Claude,
    Codex,
    Acp,
}

/// The fields of all kinds together, since serde loses an error's line inside a tagged enum.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AgentTable {
    kind: Kind,
    command: Option<Vec<String>>,
    #[serde(default, deserialize_with = "value::variables")]
    env: Vec<String>,
    #[serde(default, deserialize_with = "value::hosts")]
    hosts: Vec<String>,
    #[serde(default, deserialize_with = "value::ports")]
    ports: Vec<u16>,
    provider: Option<Provider>,
    #[serde(default, deserialize_with = "value::base_url")]
    base_url: Option<String>,
    model: Option<String>,
    small_model: Option<String>,
    key_name: Option<String>,
    #[serde(default, deserialize_with = "value::variable")]
    key_env: Option<String>,
    #[serde(default, deserialize_with = "value::variable")]
    key_as: Option<String>,
    price: Option<Price>,
    login: Option<Login>,
}

impl Kind {
    fn takes(self, field: &str) -> bool {
        match field {
            "kind" => true,
            "command" | "env" | "hosts" | "ports" => !matches!(self, Self::Builtin),
            "provider" | "small_model" => matches!(self, Self::Builtin),
            "price" => matches!(self, Self::Builtin | Self::Codex),
            "key_as" | "login" => matches!(self, Self::Acp),
            _ => !matches!(self, Self::Command),
        }
    }
}

impl AgentTable {
    /// `given` are the names of the fields that the table has in the file.
    pub fn read<'a>(self, mut given: impl Iterator<Item = &'a str>) -> Result<AgentConfig, AgentProblem> {
        if let Some(field) = given.find(|field| !self.kind.takes(field)) {
            return Err(AgentProblem::UnexpectedField { field: field.to_owned() });
        }
        let is_amount = |usd: &f64| (0.0..f64::INFINITY).contains(usd);
        if self.price.is_some_and(|price| ![price.input, price.output].iter().all(is_amount)) {
            return Err(AgentProblem::InvalidPrice);
        }
        match self.kind {
            Kind::Builtin => self.builtin(),
            Kind::Claude => self.cli(CliKind::Claude, Some("claude")),
            Kind::Codex => self.cli(CliKind::Codex, Some("codex")),
            Kind::Acp => self.cli(CliKind::Acp, None),
            Kind::Command => {
                let command = self.command.as_deref().and_then(parse_command).ok_or(AgentProblem::NeedsCommand)?;
                Ok(AgentConfig::Command { command, env: self.env, hosts: self.hosts, ports: self.ports })
            }
        }
    }

    fn cli(self, kind: CliKind, usual_program: Option<&str>) -> Result<AgentConfig, AgentProblem> {
        let Self { command, model, base_url, key_name: key, key_env, key_as, price, env, hosts, ports, .. } = self;
        let command = command.or(usual_program.map(|program| vec![program.to_owned()]));
        let command = command.as_deref().and_then(parse_command).ok_or(AgentProblem::NeedsCommand)?;
        let model = model.filter(|model| !model.trim().is_empty());
        let login = self.login.map(Login::checked).transpose()?;
        let cli = CliConfig { kind, command, model, base_url, key, key_env, key_as, price, env, hosts, ports, login };
        Ok(AgentConfig::Cli(cli))
    }

    fn builtin(self) -> Result<AgentConfig, AgentProblem> {
        let Self { base_url, small_model, key_name: key, key_env, price, .. } = self;
        let provider = self.provider.ok_or(AgentProblem::NeedsProvider)?;
        let model = self.model.filter(|model| !model.trim().is_empty()).ok_or(AgentProblem::NeedsModel)?;
        if provider == Provider::OpenaiCompatible && base_url.is_none() {
            return Err(AgentProblem::NeedsBaseUrl);
        }
        Ok(AgentConfig::Builtin { provider, base_url, model, small_model, key, key_env, price })
    }
}

impl Login {
    fn checked(self) -> Result<Self, AgentProblem> {
        let inside = |file: &String| file.split('/').all(|part| !["", ".", ".."].contains(&part));
        if self.files.is_empty() || !self.files.iter().all(inside) {
            return Err(AgentProblem::NeedsLoginFiles);
        }
        Ok(Self { command: parse_command(&self.command).ok_or(AgentProblem::NeedsLoginCommand)?, ..self })
    }
}
