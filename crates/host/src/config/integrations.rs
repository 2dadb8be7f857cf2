//! `[mcp.NAME]`, `[browser]`, `[qa]` and `[webhooks.NAME]`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use sereno_protocol::{Result, Role, Webhook, WebhookKind};
use url::{Host, Url};

use super::edit::{change, change_table, remove_table, set};
use super::value::{self, expand_home};
use crate::find_program;
use crate::messages::InvalidValue;

/// An MCP server: a `command` that speaks on its stdin and stdout, or a `url` that speaks streamable HTTP.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct McpConfig {
    pub command: Vec<String>,
    /// The names of variables to pass through.
    #[serde(deserialize_with = "value::variables")]
    pub env: Vec<String>,
    #[serde(deserialize_with = "value::hosts")]
    pub hosts: Vec<String>,
    #[serde(deserialize_with = "value::ports")]
    pub ports: Vec<u16>,
    #[serde(deserialize_with = "value::full_paths")]
    pub read: Vec<PathBuf>,
    /// The roles that get this server. None means all.
    pub roles: Option<Vec<Role>>,
    #[serde(deserialize_with = "server_url")]
    pub url: Option<Url>,
    /// The name of its key in the keychain.
    pub key_name: Option<String>,
    /// A variable that holds its key.
    #[serde(deserialize_with = "value::variable")]
    pub key_env: Option<String>,
    /// The header in which it takes its key, if not as a bearer token.
    pub key_header: Option<String>,
    /// What an OAuth login asks for, in place of what the server suggests.
    pub scopes: Vec<String>,
}

impl McpConfig {
    pub fn has_key(&self) -> bool {
        self.key_name.is_some() || self.key_env.is_some()
    }

    /// Checks that its fields go together, and expands `~` in its command.
    pub(super) fn check(&mut self) -> Result<(), InvalidValue> {
        let Some(url) = &self.url else {
            self.command = value::parse_command(&self.command).ok_or(InvalidValue::ExpectedServerCommand)?;
            let has_credential = self.has_key() || self.key_header.is_some() || !self.scopes.is_empty();
            return if has_credential { Err(InvalidValue::ExpectedOneKindOfServer) } else { Ok(()) };
        };
        let lengths = [self.command.len(), self.env.len(), self.hosts.len(), self.ports.len(), self.read.len()];
        match () {
            () if lengths != [0; 5] => Err(InvalidValue::ExpectedOneKindOfServer),
            () if self.has_key() && !is_confidential(url) => Err(InvalidValue::ExpectedHttps),
            () => Ok(()),
        }
    }
}

/// A server's name is part of its tools' names, and `browser` is Sereno's own server.
pub fn is_server_name(name: &str) -> bool {
    !["", "browser"].contains(&name) && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

pub fn remove_mcp_server(file: &Path, name: &str) -> Result<()> {
    change(file, |document| remove_table(document, "mcp", name))
}

/// A query may hold options, but nothing that is named like a key.
pub(super) fn server_url<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Url>, D::Error> {
    let url = value::web_url(String::deserialize(from)?.trim());
    let url = url.ok_or_else(|| D::Error::custom(InvalidValue::ExpectedUrl))?;
    let is_key = |name: &str| ["key", "token", "secret", "password"].iter().any(|mark| name.ends_with(mark));
    let has_login = !url.username().is_empty() || url.password().is_some();
    if has_login || url.query_pairs().any(|(name, _)| is_key(&name.to_lowercase())) {
        return Err(D::Error::custom(InvalidValue::ExpectedUrlWithoutKey));
    }
    Ok(Some(url))
}

/// Whether what is sent to `url` cannot be read on the way.
pub fn is_confidential(url: &Url) -> bool {
    url.scheme() == "https" || url.scheme() == "http" && is_loopback(url)
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BrowserConfig {
    /// Unless it is set, only `qa` gets the browser, and without the user's logins.
    pub enabled: Option<bool>,
    chromium: Option<String>,
}

impl BrowserConfig {
    pub fn is_on(&self) -> bool {
        self.enabled == Some(true)
    }

    /// The program that the settings name, else the first Chromium on the PATH in `env` or among the applications.
    pub fn chromium(&self, env: &BTreeMap<String, String>) -> Option<PathBuf> {
        const USUAL: [&str; 7] = [
            "chromium",
            "chromium-browser",
            "google-chrome",
            "google-chrome-stable",
            "/Applications/Chromium.app/Contents/MacOS/Chromium",
            "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
            r"C:\Program Files\Google\Chrome\Application\chrome.exe",
        ];
        let names = self.chromium.as_deref().map_or(USUAL.to_vec(), |name| vec![name]);
        names.into_iter().find_map(|name| find_program(env, expand_home(name).to_str()?))
    }
}

pub fn set_browser(file: &Path, on: bool) -> Result<()> {
    change_table(file, &["browser"], |table| set(table, "enabled", on))
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct QaConfig {
    pub enabled: bool,
}

impl Default for QaConfig {
    fn default() -> Self {
        Self { enabled: true }
    }
}

pub fn set_qa(file: &Path, on: bool) -> Result<()> {
    change_table(file, &["qa"], |table| set(table, "enabled", on))
}

/// A webhook's address is a secret, so it is never stored in `config.toml`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WebhookConfig {
    pub kind: WebhookKind,
    /// A variable that holds the address, for a machine with no keychain.
    #[serde(default, deserialize_with = "value::variable")]
    pub address_env: Option<String>,
}

pub fn set_webhook(file: &Path, Webhook { name, kind }: &Webhook) -> Result<()> {
    change_table(file, &["webhooks", name], |table| {
        table.remove("address_env");
        set(table, "kind", serde_json::json!(kind).as_str().unwrap_or_default());
    })
}

pub fn remove_webhook(file: &Path, name: &str) -> Result<()> {
    change_table(file, &["webhooks"], |all| drop(all.remove(name)))
}
