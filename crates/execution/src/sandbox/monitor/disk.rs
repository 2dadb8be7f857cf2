//! Limits the disk space that a sandbox uses. Only free space is polled, since that costs one system call. Once it
//! has dropped far enough, the sandbox's folders are scanned to see whether the sandbox is the cause.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use super::new_files::{LEAST_BYTES_A_FILE, NewFiles};
use super::processes::Written;
use crate::{Bytes, Exceeded, LEAST_FREE_BYTES, Sandbox};

const DEFAULT_LIMIT: u64 = 20 << 30;
/// No command is killed for using less than this, and no smaller file counts as large.
const NEGLIGIBLE_BYTES: u64 = 1 << 20;
/// About what a fast disk can write between two measurements. A larger margin would kill builds that fit.
const LARGEST_MARGIN: u64 = 256 << 20;

pub(super) struct Disks {
    all: Vec<Disk>,
    limit: u64,
    is_disposable: bool,
    began: SystemTime,
    next_search: Instant,
}

struct Disk {
    folders: Vec<(PathBuf, Kind)>,
    /// The highest free space seen since the command began.
    most_free: Free,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Tree,
    Caches,
    Granted,
}

#[derive(Clone, Copy)]
struct Free {
    bytes: u64,
    files: u64,
}

impl Disks {
    pub fn of(sandbox: &Sandbox) -> Self {
        let own = [(&sandbox.tree, Kind::Tree), (&sandbox.caches, Kind::Caches)];
        let mut by_device = BTreeMap::<_, Vec<_>>::new();
        for (folder, kind) in own.into_iter().chain(sandbox.write.iter().map(|folder| (folder, Kind::Granted))) {
            if let Ok(found) = folder.metadata() {
                by_device.entry(found.dev()).or_default().push((folder.clone(), kind));
            }
        }
        let all = by_device.into_values().filter_map(|folders| Some(Disk { most_free: free(&folders[0].0)?, folders }));
        let limit = sandbox.limits.disk.unwrap_or(DEFAULT_LIMIT);
        let is_disposable = sandbox.disposable;
        Self { all: all.collect(), limit, is_disposable, began: SystemTime::now(), next_search: Instant::now() }
    }

    /// `is_alone` means that no other sandbox is running, so none can have written to the shared folders.
    pub fn check(&mut self, written: Written, is_alone: bool, is_last: bool) -> Option<Exceeded> {
        for disk in &mut self.all {
            let Some((gone, allowed)) = disk.measure(self.limit).filter(|(gone, allowed)| gone > allowed) else {
                continue;
            };
            let began = Instant::now();
            if began < self.next_search && !is_last {
                continue;
            }
            let [tree, caches, granted] = [Kind::Tree, Kind::Caches, Kind::Granted].map(|wanted| -> u64 {
                let folders = disk.folders.iter().filter(|(_, kind)| *kind == wanted);
                folders.map(|(folder, _)| NewFiles::find(folder, self.began).bytes).sum()
            });
            let if_own = |shared: u64| if is_alone || written.anywhere > shared / 2 { shared } else { 0 };
            // The search misses files that are deleted and still open, or in a folder that cannot be read.
            let own = (tree + if_own(caches)).max(written.to_disk.saturating_sub(granted));
            if gone > self.limit && own + if_own(granted) > self.limit {
                return Some(Exceeded::Disk { size: Bytes(self.limit) });
            }
            // Granted folders are never cleaned up, so they do not count here. Filling a disk there stops the run.
            if own > allowed {
                return Some(Exceeded::FreeSpace { size: Bytes(gone) });
            }
            self.next_search = Instant::now() + began.elapsed() * 3;
        }
        None
    }

    /// Undoes what a command that passed its limit has added. Granted folders are the user's, and are left alone.
    pub fn remove_new_files(&self) {
        let folders = self.all.iter().flat_map(|disk| &disk.folders).filter(|(_, kind)| *kind != Kind::Granted);
        let found: Vec<_> = folders.map(|(folder, kind)| (NewFiles::find(folder, self.began), *kind)).collect();
        let total: u64 = found.iter().map(|(new, _)| new.bytes).sum();
        let large = (total / 50).max(NEGLIGIBLE_BYTES);
        for (new, kind) in found {
            match kind {
                Kind::Tree => new.remove(large, self.is_disposable),
                // Other jobs are using the caches.
                Kind::Caches if new.bytes < total / 4 => {}
                _ => new.remove(large, true),
            }
        }
    }
}

impl Disk {
    /// How far free space has dropped, whatever the cause, and how much of that the sandbox is allowed to use.
    fn measure(&mut self, limit: u64) -> Option<(u64, u64)> {
        let now = free(&self.folders[0].0)?;
        let most = &mut self.most_free;
        *most = Free { bytes: most.bytes.max(now.bytes), files: most.files.max(now.files) };
        let gone = (most.bytes - now.bytes).max((most.files - now.files).saturating_mul(LEAST_BYTES_A_FILE));

        // A disk may fill before the limit is reached. Then the allowance falls to a quarter of the drop.
        let is_short = is_nearly_full(now.bytes, most.bytes) || now.files < most.files / 20;
        Some((gone, if is_short { limit.min((gone / 4).max(NEGLIGIBLE_BYTES)) } else { limit }))
    }
}

fn is_nearly_full(free: u64, most_free: u64) -> bool {
    free < LEAST_FREE_BYTES + (most_free.saturating_sub(LEAST_FREE_BYTES) / 4).min(LARGEST_MARGIN)
}

fn free(folder: &Path) -> Option<Free> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    // File systems that allocate inodes on demand report a guessed inode count, or none.
    let files = if disk.f_files > u64::from(u32::MAX) { 0 } else { disk.f_favail };
    Some(Free { bytes: disk.f_bavail.saturating_mul(disk.f_frsize), files })
}

#[cfg(test)]
mod tests {
    use super::is_nearly_full;

    #[test]
    fn a_build_may_take_all_of_a_small_disk_but_a_few_hundred_megabytes() {
        assert!(!is_nearly_full(400 << 20, 4 << 30));
        assert!(is_nearly_full(200 << 20, 4 << 30));
    }
}
