//! `[agents.NAME]`.

use serde::Deserialize;
use sereno_protocol::Provider;
use url::Url;

use super::grants::{Host, Port, expand_home};
use crate::messages::{AgentProblem, InvalidValue};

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
#[derive(Clone, Debug, PartialEq)]
pub struct Login {
    pub command: Vec<String>,
    /// The variable that names its config folder.
    pub folder_env: String,
    /// Where in that folder it keeps its login.
    pub files: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LoginTable {
    command: Vec<String>,
    folder_env: Variable,
    files: Vec<String>,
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
enum Kind {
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
    kind: Kind,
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
    key_as: Option<Variable>,
    price: Option<Price>,
    login: Option<LoginTable>,
}

impl Kind {
    fn takes(self, field: &str) -> bool {
        match field {
            "command" | "env" | "hosts" | "ports" => !matches!(self, Self::Builtin),
            "provider" | "small_model" => matches!(self, Self::Builtin),
            "price" => matches!(self, Self::Builtin | Self::Codex),
            "key_as" | "login" => matches!(self, Self::Acp),
            _ => !matches!(self, Self::Command),
        }
    }
}

impl AgentTable {
    pub fn read(self) -> Result<AgentConfig, AgentProblem> {
        if let Some(field) = self.given().find(|field| !self.kind.takes(field)) {
            return Err(AgentProblem::UnexpectedField { field });
        }
        let is_amount = |usd: &f64| (0.0..f64::INFINITY).contains(usd);
        if self.price.is_some_and(|price| ![price.input, price.output].iter().all(is_amount)) {
            return Err(AgentProblem::InvalidPrice);
        }
        match self.kind {
            Kind::Builtin => self.builtin(),
            Kind::Claude => self.cli(CliKind::Claude, Some("claude")).map(AgentConfig::Cli),
            Kind::Codex => self.cli(CliKind::Codex, Some("codex")).map(AgentConfig::Cli),
            Kind::Acp => self.cli(CliKind::Acp, None).map(AgentConfig::Cli),
            Kind::Command => {
                let CliConfig { command, env, hosts, ports, .. } = self.cli(CliKind::Acp, None)?;
                Ok(AgentConfig::Command { command, env, hosts, ports })
            }
        }
    }

    fn given(&self) -> impl Iterator<Item = &'static str> {
        let fields = [
            ("command", self.command.is_some()),
            ("env", self.env.is_some()),
            ("hosts", self.hosts.is_some()),
            ("ports", self.ports.is_some()),
            ("provider", self.provider.is_some()),
            ("base_url", self.base_url.is_some()),
            ("model", self.model.is_some()),
            ("small_model", self.small_model.is_some()),
            ("key_name", self.key_name.is_some()),
            ("key_env", self.key_env.is_some()),
            ("key_as", self.key_as.is_some()),
            ("price", self.price.is_some()),
            ("login", self.login.is_some()),
        ];
        fields.into_iter().filter_map(|(field, given)| given.then_some(field))
    }

    fn cli(self, kind: CliKind, usual_program: Option<&str>) -> Result<CliConfig, AgentProblem> {
        let command = self.command.or(usual_program.map(|program| vec![program.to_owned()]));
        Ok(CliConfig {
            kind,
            command: command.and_then(program).ok_or(AgentProblem::NeedsCommand)?,
            model: self.model.filter(|model| !model.trim().is_empty()),
            base_url: self.base_url.map(|url| url.0),
            key: self.key_name,
            key_env: self.key_env.map(|name| name.0),
            key_as: self.key_as.map(|name| name.0),
            price: self.price,
            env: self.env.into_iter().flatten().map(|name| name.0).collect(),
            hosts: self.hosts.into_iter().flatten().map(|host| host.0).collect(),
            ports: self.ports.into_iter().flatten().map(|port| port.0).collect(),
            login: self.login.map(LoginTable::read).transpose()?,
        })
    }

    fn builtin(self) -> Result<AgentConfig, AgentProblem> {
        let provider = self.provider.ok_or(AgentProblem::NeedsProvider)?;
        let model = self.model.filter(|model| !model.trim().is_empty()).ok_or(AgentProblem::NeedsModel)?;
        if provider == Provider::OpenaiCompatible && self.base_url.is_none() {
            return Err(AgentProblem::NeedsBaseUrl);
        }
        Ok(AgentConfig::Builtin {
            provider,
            base_url: self.base_url.map(|url| url.0),
            model,
            small_model: self.small_model,
            key: self.key_name,
            key_env: self.key_env.map(|name| name.0),
            price: self.price,
        })
    }
}

impl LoginTable {
    fn read(self) -> Result<Login, AgentProblem> {
        let inside = |file: &String| file.split('/').all(|part| !["", ".", ".."].contains(&part));
        if self.files.is_empty() || !self.files.iter().all(inside) {
            return Err(AgentProblem::NeedsLoginFiles);
        }
        let command = program(self.command).ok_or(AgentProblem::NeedsLoginCommand)?;
        Ok(Login { command, folder_env: self.folder_env.0, files: self.files })
    }
}

pub(super) fn program(words: Vec<String>) -> Option<Vec<String>> {
    words.first().filter(|program| !program.is_empty())?;
    Some(words.iter().map(|word| expand_home(word).to_string_lossy().into_owned()).collect())
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Variable(pub String);

impl TryFrom<String> for Variable {
    type Error = InvalidValue;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        plain.then_some(Self(name)).ok_or(InvalidValue::ExpectedVariable)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct BaseUrl(pub String);

impl TryFrom<String> for BaseUrl {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.trim().trim_end_matches('/');
        let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or(InvalidValue::ExpectedUrl)?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
            return Err(InvalidValue::ExpectedPlainUrl);
        }
        Ok(Self(text.to_owned()))
    }
}
