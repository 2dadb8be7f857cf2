//! Removing what a command has left, however deep it is nested and whatever its permissions are.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

/// Each level takes a file descriptor and a stack frame. Deeper folders are moved to the top, and removed from there.
const DEEPEST: usize = 32;

/// Removes whatever is at `path`, if anything. A link is removed without being followed.
pub fn remove_all(path: &Path) -> io::Result<()> {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Ok(()) };
    let parent = Dir::open_ambient_dir(parent, cap_std::ambient_authority());
    unless_gone(parent.and_then(|parent| remove_in(&parent, name.as_ref())))
}

/// As [`remove_all`], for a path that cannot lead out of `dir`.
pub fn remove_in(dir: &Dir, path: &Path) -> io::Result<()> {
    unless_gone(dir.symlink_metadata(path).and_then(|metadata| {
        if !metadata.is_dir() {
            return remove_file(dir, path);
        }
        let top = enter(dir, path)?;
        let mut moved = 0;
        loop {
            let moved_before = moved;
            empty(&top, &top, 0, &mut moved)?;
            if moved == moved_before {
                drop(top);
                return dir.remove_dir(path);
            }
        }
    }))
}

/// Restores the owner's permissions on a folder, in case a command removed them.
pub(crate) fn unlock_folder(path: &Path) {
    if let (Some(parent), Some(name)) = (path.parent(), path.file_name())
        && let Ok(parent) = Dir::open_ambient_dir(parent, cap_std::ambient_authority())
    {
        unlock(&parent, name.as_ref());
    }
}

fn empty(dir: &Dir, top: &Dir, depth: usize, moved: &mut u64) -> io::Result<()> {
    let mut folders = Vec::new();
    for entry in dir.entries()? {
        let entry = entry?;
        let name = PathBuf::from(entry.file_name());
        // Some file systems report no entry types, so an entry that cannot be removed as a file may be a folder.
        if entry.file_type()?.is_dir() || remove_file(dir, &name).is_err() {
            folders.push(name);
        }
    }
    for name in folders {
        if !dir.symlink_metadata(&name).is_ok_and(|metadata| metadata.is_dir()) {
            unless_gone(remove_file(dir, &name))?;
        } else if depth < DEEPEST {
            empty(&enter(dir, &name)?, top, depth + 1, moved)?;
            dir.remove_dir(&name)?;
        } else {
            unlock(dir, &name);
            let mut free_names = (*moved..).map(|number| (number, format!("deep-{number}")));
            let (number, free) = free_names.find(|(_, name)| top.symlink_metadata(name).is_err()).unwrap_or_default();
            dir.rename(&name, top, free)?;
            *moved = number + 1;
        }
    }
    Ok(())
}

fn enter(dir: &Dir, path: &Path) -> io::Result<Dir> {
    unlock(dir, path);
    dir.open_dir(path)
}

fn remove_file(dir: &Dir, path: &Path) -> io::Result<()> {
    let removed = dir.remove_file(path);
    if removed.is_ok() || !cfg!(windows) {
        return removed;
    }
    // On Windows a file can be read-only, and a link to a folder is removed as a folder.
    unlock(dir, path);
    dir.remove_file(path).or_else(|_| dir.remove_dir(path))
}

/// Errors are ignored: the operation that needs the permission then fails, with a better message.
fn unlock(dir: &Dir, path: &Path) {
    let Ok(metadata) = dir.symlink_metadata(path) else { return };
    let mut permissions = metadata.permissions();
    #[cfg(unix)]
    {
        use cap_std::fs::PermissionsExt;
        permissions.set_mode(permissions.mode() | 0o700);
    }
    #[cfg(not(unix))]
    permissions.set_readonly(false);
    if permissions != metadata.permissions() && !metadata.is_symlink() {
        _ = dir.set_permissions(path, permissions);
    }
}

fn unless_gone(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}
