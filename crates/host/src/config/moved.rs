//! Renames a project's table in `config.toml` when its repository moves.

use std::path::{Path, PathBuf};

use sereno_protocol::Result;
use toml_edit::Item;

use super::edit::{change, table};
use super::source::Source;
use super::value::expand_home;

/// Renames `[projects."FROM"]`. If `to` has a table already, its lists gain those entries.
pub fn move_project_settings(file: &Path, from: &Path, to: &Path) -> Result<()> {
    let document = Source::read(file)?.document()?;
    let projects = document.get("projects").and_then(Item::as_table_like);
    let keys = projects.into_iter().flat_map(|projects| projects.iter().map(|(key, _)| key));
    let from = real_path(from);
    let new_key = to.to_string_lossy();
    let old_keys: Vec<_> = keys.filter(|key| real_path(&expand_home(key)) == from && from != real_path(to)).collect();
    if old_keys.is_empty() {
        return Ok(());
    }
    change(file, |document| {
        let projects = table(document, &["projects"])?;
        for key in old_keys {
            let old = projects.remove(key)?;
            match projects.get_mut(&new_key) {
                Some(existing) => merge(existing, &old)?,
                None => drop(projects.insert(&new_key, old)),
            }
        }
        Some(())
    })
}

fn merge(into: &mut Item, from: &Item) -> Option<()> {
    let into = into.as_table_like_mut()?;
    for (field, value) in from.as_table_like()?.iter() {
        match into.get_mut(field).and_then(Item::as_array_mut).zip(value.as_array()) {
            Some((list, more)) => list.extend(more.iter().cloned()),
            None => _ = into.entry(field).or_insert(value.clone()),
        }
    }
    Some(())
}

/// The path with its links resolved, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let resolved = |above: &Path| Some(dunce::canonicalize(above).ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.to_owned()).components().collect()
}
