//! Git LFS's local store, read and written directly, so that no LFS server is asked for anything.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};
use sha2::{Digest, Sha256};

use crate::Repo;
use crate::messages::RepoError;

/// A pointer file is shorter than this.
pub(crate) const LONGEST_POINTER: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LfsObject {
    pub sha256: String,
    pub size: u64,
}

impl LfsObject {
    pub(crate) fn of_pointer(file: &[u8]) -> Option<Self> {
        let text = str::from_utf8(file).ok().filter(|text| text.trim_start().starts_with("version http"))?;
        let value = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim_end);
        let object = Self { sha256: value("oid sha256:")?.to_owned(), size: value("size ")?.parse().ok()? };
        object.is_valid().then_some(object)
    }

    fn is_valid(&self) -> bool {
        self.sha256.len() == 64 && self.sha256.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    }
}

pub struct LfsStore(PathBuf);

impl Repo {
    pub fn lfs_store(&self) -> Result<LfsStore> {
        let setting = self.git().config(&["--type=path", "--get", "lfs.storage"])?;
        Ok(LfsStore(self.git_dir().join(setting.first().map_or("lfs", String::as_str)).join("objects")))
    }
}

impl LfsStore {
    pub fn exists(&self) -> bool {
        self.0.is_dir()
    }

    pub fn has(&self, object: &LfsObject) -> bool {
        self.file(object).is_ok_and(|file| file.metadata().is_ok_and(|found| found.len() == object.size))
    }

    pub fn send(&self, object: &LfsObject, to: &mut dyn Write) -> Result<()> {
        let path = &self.file(object)?;
        let sent = File::open(path).and_then(|file| io::copy(&mut file.take(object.size), to));
        sent.map(drop).or_fail(ErrorCode::Io, FileAction::Read { path })
    }

    /// Reads the object's bytes, and stores them only if they have its hash.
    pub fn receive(&self, object: &LfsObject, from: &mut dyn Read) -> Result<()> {
        let path = &self.file(object)?;
        let mut write = || {
            let folder = path.parent().unwrap_or(&self.0);
            fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            let size = io::copy(&mut from.take(object.size), &mut file)?;
            let mut hash = Sha256::new();
            io::copy(&mut file.reopen()?, &mut hash)?;
            if size != object.size || format!("{:x}", hash.finalize()) != object.sha256 {
                return Ok(false);
            }
            file.as_file().sync_data()?;
            io::Result::Ok(file.persist(path).map(|_| true)?)
        };
        match write().or_fail(ErrorCode::Io, FileAction::Write { path })? {
            true => Ok(()),
            false => Err(RepoError::WrongLfsObject { id: &object.sha256 }.into()),
        }
    }

    fn file(&self, object: &LfsObject) -> Result<PathBuf> {
        let id = &object.sha256;
        if !object.is_valid() {
            return Err(RepoError::WrongLfsObject { id }.into());
        }
        Ok(self.0.join(&id[..2]).join(&id[2..4]).join(id))
    }
}
