//! `[webhooks.NAME]`. A webhook's address is a secret, so it is never stored in `config.toml`.

use std::path::Path;

use serde::Deserialize;
use sereno_protocol::{Result, Webhook, WebhookKind};

use super::agent::Variable;
use super::edit::{change, set, table};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WebhookConfig {
    pub kind: WebhookKind,
    address_env: Option<Variable>,
}

impl WebhookConfig {
    /// A variable that holds the address, for a machine with no keychain.
    pub fn address_env(&self) -> Option<&str> {
        self.address_env.as_ref().map(|name| name.0.as_str())
    }
}

pub fn set_webhook(file: &Path, Webhook { name, kind }: &Webhook) -> Result<()> {
    change(file, |document| {
        let table = table(table(document.as_table_mut(), "webhooks")?, name)?;
        table.remove("address_env");
        set(table, "kind", serde_json::json!(kind).as_str()?.into());
        Some(())
    })
}

pub fn remove_webhook(file: &Path, name: &str) -> Result<()> {
    change(file, |document| table(document.as_table_mut(), "webhooks").map(|all| drop(all.remove(name))))
}
