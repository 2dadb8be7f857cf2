//! Linux's change notifications, for one root.
//!
//! The kernel queues an event before the call that causes it returns, so once a command has ended, reading the queue
//! to its end gives all of that command's. The `notify` crate reads on a thread of its own, and cannot say when it has
//! caught up.

use std::collections::HashMap;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader, WatchFlags};
use rustix::io::Errno;

/// A write through a memory map has no event, so opening a file counts as changing it.
const ON_FILE: WatchFlags =
    WatchFlags::OPEN.union(WatchFlags::MODIFY).union(WatchFlags::CLOSE_WRITE).union(WatchFlags::ATTRIB);
const ON_FOLDER: WatchFlags = WatchFlags::CREATE
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::MOVE_SELF)
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::ONLYDIR);

/// By `statfs`: ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. On others, files may change unknown to this kernel.
const LOCAL_FILE_SYSTEMS: [u32; 7] =
    [0xEF53, 0x5846_5342, 0x9123_683E, 0x2FC1_2FC1, 0xF2F5_2010, 0x0102_1994, 0x794C_7630];

/// The user's editor and the project's tests share the limit on watches. So many are left to them, or else half.
const WATCHES_LEFT: usize = 1 << 16;
/// Those of the whole process.
static WATCHES: AtomicUsize = AtomicUsize::new(0);

#[derive(Debug)]
pub(crate) struct Inotify {
    queue: OwnedFd,
    /// The folder that each watch is for.
    watches: HashMap<i32, Arc<[u8]>>,
    most_watches: usize,
}

impl Inotify {
    pub(crate) fn open(place: &Path) -> Option<Self> {
        let limit: usize = fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok()?.trim().parse().ok()?;
        let is_local = LOCAL_FILE_SYSTEMS.contains(&(rustix::fs::statfs(place).ok()?.f_type as u32));
        let queue = is_local.then(|| inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK))?.ok()?;
        Some(Self { queue, watches: HashMap::new(), most_watches: limit - WATCHES_LEFT.min(limit / 2) })
    }

    pub(crate) fn has_room(&self, watches: usize) -> bool {
        WATCHES.load(Ordering::Relaxed) + watches <= self.most_watches
    }

    /// Has the events of the inode at `path` reported for `folder`. Returns the folder that they were for until now.
    pub(crate) fn add(&mut self, path: &Path, is_folder: bool, folder: &Arc<[u8]>) -> io::Result<Option<Arc<[u8]>>> {
        let events = if is_folder { ON_FOLDER } else { ON_FILE };
        let watch = inotify::add_watch(&self.queue, path, events | WatchFlags::DONT_FOLLOW)?;
        let before = self.watches.insert(watch, Arc::clone(folder));
        WATCHES.fetch_add(usize::from(before.is_none()), Ordering::Relaxed);
        Ok(before)
    }

    /// Gives the folder of each event since the last call. Returns false if others may have changed too.
    pub(crate) fn read(&mut self, touched: &mut dyn FnMut(&[u8])) -> bool {
        let mut buffer = vec![MaybeUninit::uninit(); 16 << 10];
        let (mut reader, mut is_all) = (Reader::new(&self.queue, &mut buffer), true);
        loop {
            let event = match reader.next() {
                Ok(event) => event,
                Err(error) => return is_all && error == Errno::AGAIN,
            };
            // The folders below one that has moved get no event.
            is_all &= !event.events().intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::MOVE_SELF | ReadFlags::UNMOUNT);
            self.watches.get(&event.wd()).into_iter().for_each(|folder| touched(folder));
            if event.events().contains(ReadFlags::IGNORED) && self.watches.remove(&event.wd()).is_some() {
                WATCHES.fetch_sub(1, Ordering::Relaxed);
            }
        }
    }
}

impl Drop for Inotify {
    fn drop(&mut self) {
        WATCHES.fetch_sub(self.watches.len(), Ordering::Relaxed);
    }
}
