//! Keeps `[roles]` right when an agent is added, renamed or removed.

use std::path::Path;

use sereno_protocol::{Result, RoleSetting};
use toml_edit::DocumentMut;

use super::Config;
use super::edit::{change, remove_table, set, set_or_remove, table};
use crate::messages::HostError;

/// Removes an agent, and gives its entries under `[roles]` to `heir`. Only the default agent must have one.
pub fn remove_agent(file: &Path, name: &str, heir: Option<&str>) -> Result<()> {
    let config = Config::load(file)?;
    if let Some(name) = [name].into_iter().chain(heir).find(|name| !config.agents.contains_key(*name)) {
        return Err(HostError::NoSuchEntry { name }.into());
    }
    let is_default = config.assigned(RoleSetting::Default).is_some_and(|(default, _)| default == name);
    if heir == Some(name) || heir.is_none() && is_default && config.agents.len() > 1 {
        return Err(HostError::NeedsHeir { name }.into());
    }
    change(file, |document| {
        hand_over(document, name, heir)?;
        remove_table(document, "agents", name)
    })
}

/// None removes the entries that name `from`.
pub(super) fn hand_over(document: &mut DocumentMut, from: &str, to: Option<&str>) -> Option<()> {
    let roles = table(document, &["roles"])?;
    let held = roles.iter().filter(|(_, agent)| agent.as_str() == Some(from));
    for role in Vec::from_iter(held.map(|(role, _)| role.to_owned())) {
        set_or_remove(roles, &role, to);
    }
    Some(())
}

/// An only agent has every role without being named. Beside a second, or under a new name in a run, it has to be.
pub(super) fn name_implied_default(document: &mut DocumentMut, config: &Config) -> Option<()> {
    if let Some(only) = config.agents.keys().next().filter(|_| config.agents.len() == 1) {
        set(table(document, &["roles"])?, RoleSetting::Default.as_ref(), only.as_str());
    }
    Some(())
}
