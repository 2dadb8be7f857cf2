//! Walking folders that tests and agents have written to.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use sereno_ecosystems::{cache_markers, is_reusable_cache};
use sereno_execution::remove_all;

/// A deeper folder, or a longer path, comes from a runaway program, and would soon exceed the system's path limit.
const DEEPEST: usize = 200;
const LONGEST_PATH: usize = if cfg!(target_os = "macos") { 760 } else { 3_800 };

pub(crate) struct Found {
    /// The path relative to the root of the walk.
    pub name: String,
    pub path: PathBuf,
    pub metadata: Metadata,
}

/// The paths in a tree that a walk is meant for.
pub(crate) struct Places<'a> {
    places: BTreeSet<&'a str>,
    on_the_way: BTreeSet<&'a str>,
}

impl<'a> Places<'a> {
    pub(crate) fn new(places: BTreeSet<&'a str>) -> Self {
        Self { on_the_way: places.iter().flat_map(|place| parents(place)).collect(), places }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Whether `path` is one of them, or is in one.
    pub(crate) fn has(&self, path: &str) -> bool {
        parents(path).chain([path]).any(|step| self.places.contains(step))
    }

    /// Whether any is below `folder`.
    pub(crate) fn is_below(&self, folder: &str) -> bool {
        self.on_the_way.contains(folder)
    }
}

fn parents(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

pub(crate) fn is_cache(folder: &Path) -> bool {
    let is_named = folder.file_name().is_some_and(|name| is_reusable_cache(&name.to_string_lossy()));
    is_named || cache_markers().any(|mark| folder.join(mark).exists())
}

/// `name` is the folder's path from the root of the walk.
pub(crate) fn is_too_deep(folder: &Path, name: &str) -> bool {
    folder.as_os_str().len() > LONGEST_PATH || name.matches('/').count() > DEEPEST
}

type Visit<'a> = &'a mut dyn FnMut(&Found) -> io::Result<()>;

/// Visits all that is in `top`, each folder before its content. It follows no link, leaves `closed` folders out, and
/// removes those that are too deep to search.
pub(crate) fn walk(top: &Path, closed: &dyn Fn(&Found) -> bool, visit: Visit) -> io::Result<()> {
    if top.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) { enter(top, "", closed, visit) } else { Ok(()) }
}

fn enter(folder: &Path, prefix: &str, closed: &dyn Fn(&Found) -> bool, visit: Visit) -> io::Result<()> {
    unlock(folder)?;
    for entry in fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()? {
        let Some(metadata) = unless_gone(entry.metadata())? else { continue };
        let found =
            Found { name: format!("{prefix}{}", entry.file_name().to_string_lossy()), path: entry.path(), metadata };
        let inner = found.metadata.is_dir().then(|| format!("{}/", found.name));
        if inner.is_some() && is_too_deep(&found.path, &found.name) {
            remove_all(&found.path)?;
        } else if found.name != ".git" && !(inner.is_some() && closed(&found)) {
            visit(&found)?;
            inner.map_or(Ok(()), |inner| enter(&found.path, &inner, closed, visit))?;
        }
    }
    Ok(())
}

/// Tests leave folders behind that their owner can neither read nor write.
#[cfg(unix)]
pub(crate) fn unlock(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = folder.metadata()?.permissions().mode();
    if mode & 0o700 == 0o700 { Ok(()) } else { fs::set_permissions(folder, fs::Permissions::from_mode(mode | 0o700)) }
}

/// Windows folders have no such mode.
#[cfg(windows)]
pub(crate) fn unlock(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Other jobs write to the same caches, so a file can vanish at any time.
pub(crate) fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(None) } else { Err(error) })
}
