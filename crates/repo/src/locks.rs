//! Takes git's `.lock` files and records them, so that locks left by a killed Sereno can be told from anyone else's.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use git2::{Repository, Transaction};
use sereno_protocol::{ErrorCode, Failure, Message, OrFail, Result};

use crate::Repo;
use crate::error::{OrGit, present};
use crate::messages::{Doing, Lockable, RepoError};
use crate::paths::{inside, native, text};

/// The list for short changes to refs. A list is a file in the git directory that Sereno's processes lock in turn. It
/// has a line for each file that is locked: the path from the git directory and, once the lock is taken, a tab and the
/// lock's `identity`.
const REF_LIST: &str = "sereno-ref-update";
/// The list for an update of the user's checkout. Their filters may run for minutes under its locks, and a run must be
/// able to save its work meanwhile.
const CHECKOUT_LIST: &str = "sereno-checkout-update";
const TRIES: u32 = 20;
const PAUSE: Duration = Duration::from_millis(50);
/// The longest delay between listing a file and taking its lock, allowing for a coarse clock.
const DELAY: Duration = Duration::from_secs(2);

/// The sole use of one list, among Sereno's threads and processes, and the locks that are taken through it.
pub(crate) struct Locks {
    list: File,
    git_dir: PathBuf,
    /// The index locks. No git2 transaction owns them, so they are removed on drop.
    indexes: Vec<PathBuf>,
}

impl Repo {
    pub(crate) fn locks(&self) -> Result<Locks> {
        self.lock_list(REF_LIST)
    }

    pub(crate) fn checkout_locks(&self) -> Result<Locks> {
        self.lock_list(CHECKOUT_LIST)
    }

    /// Writes nothing if no locks are listed.
    pub(crate) fn remove_abandoned_locks(&self) -> Result<()> {
        let has_lines = |name: &&str| self.git_dir().join(name).metadata().is_ok_and(|list| list.len() > 0);
        [REF_LIST, CHECKOUT_LIST].into_iter().filter(has_lines).try_for_each(|name| self.lock_list(name).map(drop))
    }

    /// Waits for exclusive access, and removes the locks that a killed Sereno left.
    fn lock_list(&self, name: &str) -> Result<Locks> {
        let path = &self.git_dir().join(name);
        let open = || {
            let mut list = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            list.lock()?;
            remove_abandoned(&mut list, self.git_dir())?;
            let mut locks = Locks { list, git_dir: self.git_dir().to_owned(), indexes: Vec::new() };
            locks.shorten_list(0).map(|()| locks)
        };
        open().or_fail(ErrorCode::Io, Doing::Lock { what: &Message::text(path.to_string_lossy()) })
    }
}

impl Locks {
    pub(crate) fn lock_ref<'a>(&mut self, git: &'a Repository, name: &str) -> Result<Transaction<'a>> {
        let what = Message::text(name);
        let doing = Doing::Lock { what: &what };
        self.take(&what, name, || {
            let mut transaction = git.transaction().or_git(doing)?;
            match transaction.lock_ref(name) {
                Err(error) if error.code() == git2::ErrorCode::Locked => Ok(None),
                taken => taken.map(|()| Some(transaction)).or_git(doing),
            }
        })
    }

    /// Locks a checkout's index until `self` is dropped.
    pub(crate) fn lock_index(&mut self, checkout_git_dir: &Path) -> Result<()> {
        let name = checkout_git_dir.strip_prefix(&self.git_dir).unwrap_or(checkout_git_dir).join("index");
        let lock = checkout_git_dir.join("index.lock");
        self.take(&Lockable::Index.into(), &name.to_string_lossy(), || match File::create_new(&lock) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(None),
            made => made.map(Some).or_fail(ErrorCode::Io, Doing::Lock { what: &Lockable::Index.into() }),
        })?;
        self.indexes.push(lock);
        Ok(())
    }

    /// Runs `delete`, in which libgit2 takes and releases the lock on `packed-refs`.
    pub(crate) fn with_packed_refs(&mut self, delete: impl FnOnce() -> Result<()>) -> Result<()> {
        self.take(&Lockable::PackedRefs.into(), "packed-refs", {
            let mut delete = Some(delete);
            move || delete.take().map(|delete| delete()).transpose()
        })
    }

    /// Takes a lock, with retries. `attempt` returns None if another process took it first.
    fn take<T>(&mut self, what: &Message, name: &str, mut attempt: impl FnMut() -> Result<Option<T>>) -> Result<T> {
        let lock = self.git_dir.join(format!("{name}.lock"));
        let doing = Doing::Lock { what };
        let listed = self.list.metadata().or_fail(ErrorCode::Io, doing)?.len();
        for _ in 0..TRIES {
            if !lock.exists() {
                self.list.write_all(name.as_bytes()).or_fail(ErrorCode::Io, doing)?;
                if let Some(taken) = attempt()? {
                    let own = lock.metadata().map(|lock| identity(&lock)).unwrap_or_default();
                    // The lock is held, so failing here would leave it behind.
                    _ = self.list.write_all(format!("\t{own}\n").as_bytes());
                    return Ok(taken);
                }
                self.shorten_list(listed).or_fail(ErrorCode::Io, doing)?;
            }
            thread::sleep(PAUSE);
        }
        Err(Failure::from(RepoError::LockedByOther { what }).at(lock.display().to_string()))
    }

    fn shorten_list(&mut self, length: u64) -> io::Result<()> {
        self.list.set_len(length)?;
        io::Seek::seek(&mut self.list, io::SeekFrom::End(0)).map(drop)
    }
}

impl Drop for Locks {
    fn drop(&mut self) {
        // A lock that cannot be removed stays listed, so that the next holder tries again.
        let left = self.indexes.iter().filter(|lock| present(fs::remove_file(lock)).is_err()).count();
        if left == 0 {
            _ = self.shorten_list(0);
        }
    }
}

/// Removes the locks that are still listed, since the process that listed them must have been killed.
fn remove_abandoned(list: &mut File, git_dir: &Path) -> io::Result<()> {
    let written = list.metadata()?.modified()?;
    let mut lines = Vec::new();
    list.read_to_end(&mut lines)?;
    for line in text(&lines).lines() {
        let (name, own) = line.split_once('\t').map_or((line, None), |(name, own)| (name, Some(own)));
        let Some(lock) = inside(&format!("{name}.lock")).map(|path| git_dir.join(native(&path))) else { continue };
        let Ok(found) = lock.metadata() else { continue };
        // With no identity, the kill came just before or just after the lock was taken.
        let made_right_after = found.modified()?.duration_since(written).is_ok_and(|delay| delay <= DELAY);
        if own.map_or(made_right_after, |own| own == identity(&found)) {
            present(fs::remove_file(lock))?;
        }
    }
    Ok(())
}

/// Tells a file from a later one of the same name, which may well get the same inode.
fn identity(file: &Metadata) -> String {
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(file);
    #[cfg(not(unix))]
    let inode = 0;
    let made = file.created().or_else(|_| file.modified()).ok();
    let made = made.and_then(|made| made.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default();
    format!("{inode} {}", made.as_nanos())
}
