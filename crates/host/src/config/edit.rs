//! Changes that Sereno makes to `config.toml` for the user. Their comments and layout stay.

use std::path::Path;

use parking_lot::Mutex;
use sereno_protocol::{Effort, Result, RoleSetting};
use toml_edit::{DocumentMut, Item, Key, RawString, Table, TableLike, Value};

use super::Config;
use super::source::Source;
use crate::messages::ConfigError;

/// Sets a role's agent under `[roles]`. None removes the entry.
pub fn set_role_agent(file: &Path, role: RoleSetting, agent: Option<&str>) -> Result<()> {
    change_table(file, &["roles"], |roles| set_or_remove(roles, role.as_ref(), agent))
}

/// None removes the entry under `[effort]`.
pub fn set_effort(file: &Path, role: RoleSetting, effort: Option<Effort>) -> Result<()> {
    change_table(file, &["effort"], |table| set_or_remove(table, role.as_ref(), effort.as_ref().map(Effort::as_ref)))
}

/// Records whether runs may proceed without a sandbox when none is available.
pub fn waive_sandbox(file: &Path, waived: bool) -> Result<()> {
    change_table(file, &["sandbox"], |table| set(table, "allow_unconfined", waived))
}

pub(super) fn change_table(file: &Path, path: &[&str], edit: impl FnOnce(&mut dyn TableLike)) -> Result<()> {
    change(file, |document| table(document, path).map(edit))
}

/// Saves the edit only if the result is valid. `edit` returns `None` when something that should be a table is not.
pub(super) fn change(file: &Path, edit: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Result<()> {
    static EDITING: Mutex<()> = Mutex::new(());
    let _guard = EDITING.lock();
    edited(file, edit)?.0.save()
}

/// The settings that `change` would save.
pub(super) fn preview(file: &Path, edit: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Result<Config> {
    Ok(edited(file, edit)?.1)
}

fn edited(file: &Path, edit: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Result<(Source, Config)> {
    let old = Source::read(file)?;
    let mut document = old.document()?.into_mut();
    if edit(&mut document).is_none() {
        return Config::parse(&old).and(Err(old.error_at(0..0, ConfigError::NotTable)));
    }
    let mut new = Source { file: file.to_owned(), text: document.to_string() };
    if old.text.contains("\r\n") {
        new.text = new.text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    // Prefer the original file's error, so that its line number matches what the user sees.
    let config = Config::parse(&new).map_err(|failure| Config::parse(&old).err().unwrap_or(failure))?;
    Ok((new, config))
}

/// Adds the tables on `path` that are missing.
pub(super) fn table<'a>(document: &'a mut DocumentMut, path: &[&str]) -> Option<&'a mut dyn TableLike> {
    path.iter().try_fold(document.as_table_mut() as &mut dyn TableLike, |parent, name| {
        if !parent.contains_key(name) {
            let mut table = Table::new();
            table.set_implicit(true);
            parent.insert(name, table.into());
        }
        parent.get_mut(name)?.as_table_like_mut()
    })
}

pub(super) fn set_or_remove(table: &mut dyn TableLike, field: &str, value: Option<impl Into<Value>>) {
    match value {
        Some(value) => set(table, field, value),
        None => drop(table.remove(field)),
    }
}

pub(super) fn set(table: &mut dyn TableLike, field: &str, value: impl Into<Value>) {
    let mut value = value.into();
    match table.get_mut(field).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(field, value.into())),
    }
}

/// Keeps the entry's comments, and a table's place in the file.
pub(super) fn rename(table: &mut dyn TableLike, old: &str, new: &str) {
    let decor = table.key(old).map(|key| key.leaf_decor().clone());
    if let Some((decor, item)) = decor.zip(table.remove(old)) {
        table.entry_format(&Key::new(new).with_leaf_decor(decor)).or_insert(item);
    }
}

/// The comment directly above the table goes with it. Those before a blank line, such as the file's heading, stay.
pub(super) fn remove_table(document: &mut DocumentMut, parent: &str, name: &str) -> Option<()> {
    fn text(raw: Option<&RawString>) -> String {
        raw.and_then(RawString::as_str).unwrap_or_default().replace("\r\n", "\n")
    }
    /// The path of each table that has a header, with its place in the file.
    fn headers(table: &Table, path: &[String]) -> Vec<(Option<isize>, Vec<String>)> {
        let inner = table.iter().filter_map(|(key, item)| Some(([path, &[key.to_owned()]].concat(), item.as_table()?)));
        let own = (!table.is_implicit()).then(|| (table.position(), path.to_vec()));
        inner.flat_map(|(path, table)| headers(table, &path)).chain(own).collect()
    }
    let Some(Item::Table(removed)) = table(document, &[parent])?.remove(name) else { return Some(()) };
    let above = text(removed.decor().prefix());
    let Some((kept, _)) = above.rsplit_once("\n\n").filter(|(kept, _)| kept.contains('#')) else { return Some(()) };
    match headers(document.as_table(), &[]).into_iter().filter(|(at, _)| *at > removed.position()).min() {
        Some((_, path)) => {
            let next =
                path.iter().try_fold(document.as_table_mut(), |table, key| table.get_mut(key)?.as_table_mut())?;
            let own = text(next.decor().prefix());
            next.decor_mut().set_prefix(format!("{kept}\n\n{}", own.trim_start_matches('\n')));
        }
        None => document.set_trailing(format!("{kept}\n{}", text(Some(document.trailing())))),
    }
    Some(())
}
