//! Tells when the contents of a few small files change.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use sereno_protocol::{ErrorCode, OrFail, Result};

const SETTLING: Duration = Duration::from_millis(150);
const POLLING: Duration = Duration::from_secs(1);

enum Signal {
    Touched,
    Broken,
    Stop,
}

/// Watching ends when this is dropped.
pub struct Watch(Sender<Signal>);

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.send(Signal::Stop).unwrap_or_else(|_| tracing::debug!("the watch had already ended"));
    }
}

/// Calls `changed` once a save has settled. Files and their folders need not exist yet.
pub fn watch(files: Vec<PathBuf>, changed: impl Fn() + Send + 'static) -> Result<Watch> {
    let (send, signals) = mpsc::channel();
    let watcher = subscribe(&files, send.clone()).inspect_err(|cause| tracing::debug!(%cause, "polling files")).ok();
    let seen = fingerprint(&files);
    let following = std::thread::Builder::new().spawn(move || follow(&files, seen, watcher, &signals, changed));
    following.or_fail(ErrorCode::Io, "watch files")?;
    Ok(Watch(send))
}

/// Watches folders, because an editor saves by putting a new file in the old one's place.
fn subscribe(files: &[PathBuf], send: Sender<Signal>) -> notify::Result<RecommendedWatcher> {
    let linked = files.iter().filter_map(|file| file.canonicalize().ok());
    let files: BTreeSet<_> = files.iter().cloned().chain(linked).collect();
    let folders = files.iter().filter_map(|file| file.parent()).map(Path::canonicalize);
    let folders = folders.collect::<Result<BTreeSet<_>, _>>()?;
    let watched = folders.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let ours = |path: &PathBuf| files.iter().any(|file| file.file_name() == path.file_name());
        let signal = match event {
            Ok(event) if event.kind.is_access() => return,
            // The folder itself was moved or removed, and its watch with it.
            Ok(event) if event.paths.iter().any(|path| watched.contains(path)) => Signal::Broken,
            Ok(event) if event.need_rescan() || event.paths.iter().any(ours) => Signal::Touched,
            Ok(_) => return,
            Err(_) => Signal::Broken,
        };
        send.send(signal).unwrap_or_else(|_| tracing::debug!("a file changed after its watch ended"));
    })?;
    folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
    Ok(watcher)
}

fn follow(
    files: &[PathBuf],
    mut seen: u64,
    mut watcher: Option<RecommendedWatcher>,
    signals: &Receiver<Signal>,
    changed: impl Fn(),
) {
    let mut settling = false;
    loop {
        let signal = match (settling, &watcher) {
            (true, _) => signals.recv_timeout(SETTLING),
            (false, None) => signals.recv_timeout(POLLING),
            (false, Some(_)) => signals.recv().map_err(RecvTimeoutError::from),
        };
        settling = signal.is_ok();
        match signal {
            Ok(Signal::Touched) => {}
            Ok(Signal::Broken) => watcher = None,
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                if std::mem::replace(&mut seen, fingerprint(files)) != seen {
                    changed();
                }
            }
        }
    }
}

fn fingerprint(files: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for file in files {
        file.is_file().then(|| std::fs::read(file).ok()).hash(&mut hasher);
    }
    hasher.finish()
}
