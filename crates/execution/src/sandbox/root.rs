//! Files that a sandbox must hide when Sereno runs as root. Root owns them, so dropping capabilities is not enough.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// How long a scan of `/etc` is reused. One scan costs a tenth of the time to start a command.
const MAX_AGE: Duration = Duration::from_secs(2);

/// The paths in `/etc` that an ordinary user could not read. Empty unless running as root.
pub(super) fn secrets() -> Vec<PathBuf> {
    static LAST: Mutex<Option<(Instant, Vec<PathBuf>)>> = Mutex::new(None);
    if !rustix::process::geteuid().is_root() {
        return Vec::new();
    }
    let mut last = LAST.lock();
    last.take_if(|(searched, _)| searched.elapsed() > MAX_AGE);
    let search = || Path::new("/etc").canonicalize().map(|etc| not_world_readable(&etc)).unwrap_or_default();
    let (_, found) = last.get_or_insert_with(|| (Instant::now(), search()));
    found.iter().filter(|path| path.exists()).cloned().collect()
}

fn not_world_readable(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
    entries
        .flat_map(|entry| match entry.metadata() {
            Ok(found) if found.mode() & 0o004 == 0 && found.len() > 0 => vec![entry.path()],
            Ok(found) if found.is_dir() => not_world_readable(&entry.path()),
            _ => Vec::new(),
        })
        .collect()
}
