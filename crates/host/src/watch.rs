//! Tells when the contents of a few small files change.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::messages::Doing;

const DEBOUNCE: Duration = Duration::from_millis(150);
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

/// Calls `changed` once the contents have changed and writes have paused. Files and folders need not exist yet.
pub fn watch(files: Vec<PathBuf>, changed: impl Fn() + Send + 'static) -> Result<Watch> {
    let (send, signals) = mpsc::channel();
    let stop = Watch(send.clone());
    let renew = move |files: &[PathBuf]| {
        subscribe(files, send.clone()).inspect_err(|cause| tracing::debug!(%cause, "polling files")).ok()
    };
    let mut watcher = renew(&files);
    let mut seen = fingerprint(&files);
    let mut settling = false;
    let follow = move || loop {
        let signal = match (settling, &watcher) {
            (true, _) => signals.recv_timeout(DEBOUNCE),
            // Polls only while the system refuses a watcher.
            (false, None) => signals.recv_timeout(POLLING),
            (false, Some(_)) => signals.recv().map_err(RecvTimeoutError::from),
        };
        settling = signal.is_ok();
        match signal {
            Ok(Signal::Touched) => {}
            Ok(Signal::Broken) => watcher = None,
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                watcher = watcher.or_else(|| renew(&files));
                if std::mem::replace(&mut seen, fingerprint(&files)) != seen {
                    changed();
                }
            }
        }
    };
    std::thread::Builder::new().spawn(follow).or_fail(ErrorCode::Io, Doing::WatchFiles)?;
    Ok(stop)
}

/// Watches folders, because an editor saves by putting a new file in the old one's place.
fn subscribe(files: &[PathBuf], send: Sender<Signal>) -> notify::Result<RecommendedWatcher> {
    let watched = places(files);
    let awaited = watched.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let signal = match event {
            Ok(event) if event.kind.is_access() => return,
            Ok(event) => match event.paths.iter().find(|path| awaited.iter().any(|(_, file)| file.starts_with(path))) {
                // One of a file's ancestor folders was created or removed.
                Some(path) if awaited.iter().all(|(_, file)| file != path) => Signal::Broken,
                None if !event.need_rescan() => return,
                _ => Signal::Touched,
            },
            Err(_) => Signal::Broken,
        };
        send.send(signal).unwrap_or_else(|_| tracing::debug!("a file changed after its watch ended"));
    })?;
    let folders: BTreeSet<_> = watched.iter().map(|(folder, _)| folder).collect();
    folders.into_iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
    if places(files) == watched { Ok(watcher) } else { Err(notify::Error::generic("the folders have just changed")) }
}

/// For each file and each link's target: its nearest existing ancestor, canonicalized, and its path under that.
fn places(files: &[PathBuf]) -> Vec<(PathBuf, PathBuf)> {
    let place = |file: PathBuf| {
        file.ancestors().skip(1).find_map(|above| {
            let folder = above.canonicalize().ok()?;
            Some((folder.clone(), folder.join(file.strip_prefix(above).ok()?)))
        })
    };
    let linked = files.iter().filter(|file| file.is_symlink()).filter_map(|file| file.canonicalize().ok());
    files.iter().cloned().chain(linked).filter_map(place).collect()
}

fn fingerprint(files: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for file in files {
        file.is_file().then(|| std::fs::read(file).ok()).hash(&mut hasher);
    }
    hasher.finish()
}
