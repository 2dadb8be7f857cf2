//! Saving and removing a table of the settings, together with the keys and logins that belong to it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use sereno_host::{Edit, ExposeSecret, FieldProblem, Form, Keys, StoredKey, at_field, usual_key_name};
use sereno_mcp::{cancel_login, login_name};
use sereno_project::AppContext;
use sereno_protocol::{ErrorCode, KeyState, KeyText, NewKey, Result, Role, SettingsForm, SettingsTable};
use sereno_sessions::agents::describe;
use sereno_sessions::agents::setup::own_login_folder;

use super::keys::with_key;

pub fn read(app: &AppContext, table: SettingsTable, project_root: Option<&Path>) -> Result<SettingsForm> {
    Ok(Form::read(&app.machine.config_file(), table, project_root)?.view())
}

/// If anything is refused, the file and the keys stay as they were.
pub fn save(
    app: &AppContext,
    table: SettingsTable,
    project_root: Option<&Path>,
    typed: &BTreeMap<String, String>,
    key: Option<NewKey>,
) -> Result<()> {
    let file = app.machine.config_file();
    if matches!(table, SettingsTable::Agent { .. }) {
        write_implied_agent(app)?;
    }
    let form = Form::read(&file, table.clone(), project_root)?;
    let edit = form.edit(typed)?;
    let old = StoredKey::of(&form.config, &table);
    let new = StoredKey::of(&edit.config, &edit.table);
    let is_shared = |key: &StoredKey| StoredKey::has_other_user(&form.config, &key.name, &table);
    let is_named_after = |key: &StoredKey, table| Some(&key.name) == usual_key_name(table).as_ref();

    // Storing the key would replace that of another agent or server, which would then send this one to its own server.
    let is_joining = |new: &&StoredKey| old.as_ref().is_none_or(|old| old.name != new.name);
    if key.is_some() && new.as_ref().filter(is_joining).is_some_and(|new| new.goes_elsewhere(&form.config, &table)) {
        return Err(at_field("key_name", FieldProblem::KeyNameTaken));
    }

    let mut key = key;
    let mut left_behind = None;
    if let Some((old, new)) = old.zip(new.as_ref()) {
        let follows_name = old.name != new.name && is_named_after(&old, &table) && is_named_after(new, &edit.table);
        if old.recipient != new.recipient && (follows_name || old.name == new.name) {
            if !follows_name && is_shared(&old) {
                return Err(at_field("key_name", FieldProblem::SharedKey));
            }
            if key.is_none() && stored(&app.keys, &old.name)?.is_some() {
                return Err(at_field("key", FieldProblem::KeyOfOtherServer));
            }
        }
        if follows_name {
            key = key.or(stored(&app.keys, &old.name)?);
            left_behind = Some(old).filter(|old| !is_shared(old));
        }
    }
    let save = || save_with_login(app, &table, &edit);
    match new.zip(key) {
        Some((new, key)) => {
            Keys::default().set_in_memory(&new.name, &key.text.0).map_err(|failure| failure.at("key"))?;
            with_key(&app.keys, &new.name, &key, save)
        }
        None => save(),
    }?;
    left_behind.inspect(|old| forget(&app.keys, &old.name));
    Ok(())
}

/// A login is kept under the name of its agent or server, so it moves with a new name.
fn save_with_login(app: &AppContext, table: &SettingsTable, edit: &Edit) -> Result<()> {
    let Some((old, new)) = table.name().zip(edit.table.name()).filter(|(old, new)| old != new) else {
        return edit.save();
    };
    match table {
        SettingsTable::Agent { .. } => {
            edit.save()?;
            // Few agents have such a folder, and one that loses it asks for its login again.
            _ = fs::rename(own_login_folder(app, old), own_login_folder(app, new));
            Ok(())
        }
        SettingsTable::McpServer { .. } if let Some(login) = stored(&app.keys, &login_name(old))? => {
            with_key(&app.keys, &login_name(new), &login, || edit.save())?;
            forget(&app.keys, &login_name(old));
            Ok(())
        }
        _ => edit.save(),
    }
}

pub fn remove_agent(app: &AppContext, name: &str, heir: Option<&str>) -> Result<()> {
    write_implied_agent(app)?;
    let table = SettingsTable::Agent { name: Some(name.to_owned()) };
    remove_with_key(app, &table, || sereno_host::remove_agent(&app.machine.config_file(), name, heir))?;
    _ = fs::remove_dir_all(own_login_folder(app, name));
    Ok(())
}

pub fn remove_mcp_server(app: &AppContext, name: &str) -> Result<()> {
    let table = SettingsTable::McpServer { name: Some(name.to_owned()) };
    remove_with_key(app, &table, || sereno_host::remove_mcp_server(&app.machine.config_file(), name))?;
    cancel_login(name);
    forget(&app.keys, &login_name(name));
    Ok(())
}

/// A key that another agent or server uses stays.
fn remove_with_key(app: &AppContext, table: &SettingsTable, remove: impl FnOnce() -> Result<()>) -> Result<()> {
    let config = app.config()?;
    let own = StoredKey::of(&config, table).filter(|key| !StoredKey::has_other_user(&config, &key.name, table));
    // Reading it first finds a locked keychain while nothing has changed.
    own.as_ref().map(|key| stored(&app.keys, &key.name)).transpose()?;
    remove()?;
    own.inspect(|key| forget(&app.keys, &key.name));
    Ok(())
}

/// With no agent in the file, a stored key named `anthropic` is one. A change to the agents must not lose it.
fn write_implied_agent(app: &AppContext) -> Result<()> {
    let config = app.config()?;
    match config.agent_for(Role::Planner) {
        Ok((name, agent)) if config.agents.is_empty() && describe(app, &name, &agent).key != KeyState::Missing => {
            sereno_host::write_implied_agent(&app.machine.config_file())
        }
        _ => Ok(()),
    }
}

fn stored(keys: &Keys, name: &str) -> Result<Option<NewKey>> {
    match keys.get(name) {
        Err(failure) if failure.code == ErrorCode::KeychainAbsent => Ok(None),
        found => Ok(found?.map(|(key, state)| NewKey {
            text: KeyText(key.expose_secret().to_owned()),
            in_memory: state == KeyState::InMemory,
        })),
    }
}

/// The settings have changed by now, so a failure only leaves an unused entry in the keychain.
fn forget(keys: &Keys, name: &str) {
    if let Some(failure) = keys.remove(name).err().filter(|failure| failure.code != ErrorCode::KeychainAbsent) {
        tracing::warn!(%failure, "a key that is no longer used was not removed");
    }
}
