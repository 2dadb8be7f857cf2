//! Identifies a repository, wherever it is moved.
//!
//! A token in its git directory distinguishes it from a clone or a new repository. A copy has the same token, so the
//! inode and creation time of `.git` distinguish it from a copy.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};
use sereno_repo::Repo;

const TOKEN_FILE: &str = "sereno-id";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// None where the git directory cannot be written to.
    token: Option<Token>,
    dot_git: FileId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Token {
    text: String,
    /// A move or a restored backup preserves this time. `cp -r` does not.
    modified: Duration,
}

/// A rename preserves all fields. The device number may change when the machine restarts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct FileId {
    device: u64,
    inode: u64,
    created: Option<Duration>,
}

/// How a repository matches a known one, from most to least certain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    SameFolder,
    /// Its files were written anew at the same path, as from a backup.
    Restored,
    /// It has left one file system, and is now on another.
    MovedAcrossDisks,
}

impl Identity {
    /// Gives the repository its token if it has none.
    pub fn assign(repo: &Repo) -> Result<Self> {
        let file = repo.git_dir().join(TOKEN_FILE);
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(repo.git_dir())?;
            writeln!(draft, "{}", uuid::Uuid::new_v4())?;
            draft.as_file().set_permissions(repo.git_dir().join("HEAD").metadata()?.permissions())?;
            draft.as_file().sync_all()?;
            draft.persist_noclobber(&file).map_err(std::io::Error::from)
        };
        if !file.exists()
            && let Err(cause) = write()
        {
            tracing::warn!(%cause, "a repository could not be given its token");
        }
        Self::read(repo)
    }

    pub fn read(repo: &Repo) -> Result<Self> {
        let file = repo.git_dir().join(TOKEN_FILE);
        let token = fs::read_to_string(&file).ok().zip(file.metadata().and_then(|file| file.modified()).ok());
        let dot_git = FileId::of(&repo.root().join(".git")).or_else(|_| FileId::of(repo.git_dir()));
        Ok(Self {
            token: token.map(|(text, modified)| Token { text, modified: since_epoch(modified) }),
            dot_git: dot_git.or_fail(ErrorCode::Io, FileAction::Read { path: repo.git_dir() })?,
        })
    }

    pub fn decode(stored: Option<&str>) -> Option<Self> {
        serde_json::from_str(stored?).ok()
    }

    pub fn encode(&self) -> Option<String> {
        serde_json::to_string(self).ok()
    }

    /// Whether `found`, at `root`, is this repository, which was last seen at `last_root`.
    pub fn matches(&self, last_root: &Path, found: &Self, root: &Path) -> Option<Match> {
        let same_token = match (&self.token, &found.token) {
            (Some(own), Some(other)) if own.text == other.text => true,
            (Some(_), _) => return None,
            (None, _) => false,
        };
        if root != last_root && self.is_folder(last_root) {
            return None;
        }
        if self.dot_git.is(found.dot_git) && (same_token || root == last_root || self.dot_git.created.is_some()) {
            return Some(Match::SameFolder);
        }
        let kept_its_times = match (&self.token, &found.token) {
            (Some(own), Some(other)) => is_same_time(own.modified, other.modified),
            (own, other) => own == other && root == last_root,
        };
        if !kept_its_times || self.renamed_from(last_root).is_some() {
            return None;
        }
        if root == last_root {
            return Some(Match::Restored);
        }
        // If its old disk is not mounted, there is no evidence that it has moved.
        let old_place = last_root.ancestors().find_map(|folder| FileId::of(folder).ok());
        let has_left = old_place.is_some_and(|place| place.device == self.dot_git.device);
        (has_left && found.dot_git.device != self.dot_git.device).then_some(Match::MovedAcrossDisks)
    }

    /// Its new path, if it was only renamed within the same parent folder.
    fn renamed_from(&self, last_root: &Path) -> Option<PathBuf> {
        let beside = fs::read_dir(last_root.parent()?).ok()?.flatten().map(|entry| entry.path());
        beside.into_iter().find(|folder| self.is_folder(folder))
    }

    fn is_folder(&self, root: &Path) -> bool {
        FileId::of(&root.join(".git")).is_ok_and(|found| found.is(self.dot_git))
            && dunce::canonicalize(root).is_ok_and(|real| real == root)
    }
}

impl FileId {
    fn of(path: &Path) -> std::io::Result<Self> {
        let about = path.metadata()?;
        #[cfg(unix)]
        let (device, inode) =
            (std::os::unix::fs::MetadataExt::dev(&about), std::os::unix::fs::MetadataExt::ino(&about));
        #[cfg(not(unix))]
        let (device, inode) = (0, 0);
        Ok(Self { device, inode, created: about.created().ok().map(since_epoch) })
    }

    fn is(self, other: Self) -> bool {
        self.inode == other.inode && self.created == other.created
    }
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

/// Archives and some file systems round a time, FAT to two seconds.
fn is_same_time(one: Duration, other: Duration) -> bool {
    let step = if other.subsec_nanos() == 0 { Duration::from_secs(2) } else { Duration::from_micros(1) };
    one.abs_diff(other) <= step
}
