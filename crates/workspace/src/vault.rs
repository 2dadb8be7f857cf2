//! Files that must stay out of git: held-out tests, a tester's unfinished work, which may hold some, and
//! the browser's screenshots.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, io};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sereno_domain::HeldOut;
use sereno_execution::read_untrusted_file;
use sereno_project::{ProjectHandle, digest, save};
use sereno_protocol::{ErrorCode, FeatureId, OrFail, Result};
use sereno_repo::Worktree;

use crate::context::FileContents;
use crate::messages::Doing;
use crate::workspace::MOST_FILE_BYTES;

pub struct Vault(PathBuf);

impl Vault {
    pub fn of(project: &ProjectHandle) -> Self {
        Self(project.dir.join("vault"))
    }

    pub fn hold(&self, files: &FileContents, check: String) -> Result<HeldOut> {
        let bytes = encode(files)?;
        let held = HeldOut { files: files.keys().cloned().collect(), check, digest: digest(&bytes) };
        save(&self.0.join(&held.digest), &bytes).map(|()| held)
    }

    pub fn held(&self, held: Option<&HeldOut>) -> Result<FileContents> {
        held.map_or(Ok(FileContents::new()), |held| decode(fs::read(self.0.join(&held.digest))))
    }

    /// Moves what a tester has written out of `worktree`. True if that differs from what it had last time.
    pub fn save_unfinished(&self, feature: &FeatureId, worktree: &Worktree) -> Result<bool> {
        let before = self.unfinished(feature)?;
        let mut files = FileContents::new();
        for path in worktree.changed()? {
            // Skip anything but regular files. The tester can recreate it.
            files.extend(
                read_untrusted_file(worktree.path(), &path, MOST_FILE_BYTES).ok().flatten().map(|bytes| (path, bytes)),
            );
        }
        // Files are removed only once stored. After a kill in between, the tree holds a subset of the stored ones.
        let progressed = files.iter().any(|(path, bytes)| before.get(path) != Some(bytes));
        if progressed {
            save(&self.unfinished_file(feature), &encode(&files)?)?;
        }
        files.keys().for_each(|path| _ = worktree.take_file(path));
        Ok(progressed)
    }

    pub fn unfinished(&self, feature: &FeatureId) -> Result<FileContents> {
        let unfinished_file = self.unfinished_file(feature);
        if unfinished_file.exists() { decode(fs::read(unfinished_file)) } else { Ok(FileContents::new()) }
    }

    pub fn clear_unfinished(&self, feature: &FeatureId) -> Result<()> {
        let unfinished_file = self.unfinished_file(feature);
        if unfinished_file.exists() {
            fs::remove_file(unfinished_file).or_fail(ErrorCode::Io, Doing::ClearUnfinished)
        } else {
            Ok(())
        }
    }

    /// Stores an image, and returns the name to pass to `image`.
    pub fn keep_image(&self, bytes: &[u8]) -> Result<String> {
        let name = digest(bytes);
        save(&self.image_file(&name), bytes).map(|()| name)
    }

    pub fn image(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.image_file(name)).ok()
    }

    fn image_file(&self, name: &str) -> PathBuf {
        self.0.join(format!("image-{}", digest(name.as_bytes())))
    }

    fn unfinished_file(&self, feature: &FeatureId) -> PathBuf {
        self.0.join(format!("unfinished-{}", digest(feature.0.as_bytes())))
    }
}

fn encode(files: &FileContents) -> Result<Vec<u8>> {
    let encoded: BTreeMap<_, _> = files.iter().map(|(path, bytes)| (path, STANDARD.encode(bytes))).collect();
    serde_json::to_vec(&encoded).or_fail(ErrorCode::Io, Doing::EncodeTests)
}

fn decode(read: io::Result<Vec<u8>>) -> Result<FileContents> {
    let stored: BTreeMap<String, String> =
        serde_json::from_slice(&read.or_fail(ErrorCode::NotFound, Doing::ReadTests)?)
            .or_fail(ErrorCode::NotFound, Doing::ReadTests)?;
    let file = |(path, base64)| Ok((path, STANDARD.decode(base64).or_fail(ErrorCode::NotFound, Doing::ReadTests)?));
    stored.into_iter().map(file).collect()
}

pub fn picture_format(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("png"),
        [0xff, 0xd8, 0xff, ..] => Some("jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("webp"),
        _ => None,
    }
}
