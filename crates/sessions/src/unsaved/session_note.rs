//! The session details needed to save an agent's files, kept beside its worktree. After a crash, the settings and keys
//! may differ from those that the agent had.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sereno_execution::read_untrusted_file;
use sereno_project::{digest, save};
use sereno_protocol::{ErrorCode, OrFail, Result, SessionId, TreeId};
use sereno_repo::Worktree;
use sereno_workspace::{RunContext, encoded_forms};

use crate::messages::SessionMessage;

const FILE: &str = "session.json";
const LARGEST_FILE: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
pub struct SessionNote {
    session: SessionId,
    /// The feature's work when the session began.
    pub tree: TreeId,
    /// The paths of the user's ignored files that were copied in.
    copies: Vec<String>,
    secrets: Vec<SecretHash>,
}

/// Enough to find a secret in a file, and not enough to learn it.
#[derive(PartialEq, Serialize, Deserialize)]
struct SecretHash {
    length: usize,
    /// Rules out most places in a file without hashing them.
    byte_sum: u8,
    digest: String,
    /// What takes its place, in the same encoding.
    replacement: Vec<u8>,
}

impl SessionNote {
    pub fn write(context: &RunContext, dir: &Path, session: SessionId, tree: TreeId) -> Result<()> {
        let secrets = SecretHash::all(context, session);
        let note = Self { session, tree, copies: context.copies.keys().cloned().collect(), secrets };
        save(&dir.join(FILE), &serde_json::to_vec(&note).or_fail(ErrorCode::Io, SessionMessage::EncodeNote)?)
    }

    /// None for a session of release 0.1.0, which wrote none.
    pub fn read(dir: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(dir.join(FILE)).ok()?).ok()
    }

    pub fn is_of(&self, session: SessionId) -> bool {
        self.session == session
    }

    /// Removes the session's copied files and secrets that `context` no longer knows. A snapshot removes the rest.
    pub fn remove_former_secrets(&self, context: &RunContext, worktree: &Worktree) -> Result<()> {
        for path in self.copies.iter().filter(|path| !context.copies.contains_key(*path)) {
            worktree.take_file(path)?;
        }
        let known = SecretHash::all(context, self.session);
        let former: Vec<_> = self.secrets.iter().filter(|hash| hash.length > 0 && !known.contains(hash)).collect();
        if former.is_empty() {
            return Ok(());
        }
        for path in worktree.changed()? {
            if !worktree.path().join(&path).symlink_metadata().is_ok_and(|found| found.is_file()) {
                continue;
            }
            let Some(bytes) = read_untrusted_file(worktree.path(), &path, LARGEST_FILE)? else { continue };
            let clean = former.iter().fold(bytes.clone(), |bytes, hash| hash.remove_from(self.session, &bytes));
            if clean != bytes {
                worktree.put_file(&path, &clean)?;
            }
        }
        Ok(())
    }
}

impl SecretHash {
    fn all(context: &RunContext, salt: SessionId) -> Vec<Self> {
        let hash = |(secret, replacement): (Vec<u8>, _)| Self {
            length: secret.len(),
            byte_sum: byte_sum(&secret),
            digest: salted_digest(salt, &secret),
            replacement,
        };
        encoded_forms(&context.secrets.all()).into_iter().map(hash).collect()
    }

    fn remove_from(&self, salt: SessionId, bytes: &[u8]) -> Vec<u8> {
        let mut clean = Vec::new();
        let mut copied = 0;
        let mut sum = byte_sum(bytes.get(..self.length - 1).unwrap_or_default());
        for (at, window) in bytes.windows(self.length).enumerate() {
            sum = sum.wrapping_add(window[self.length - 1]);
            if at >= copied && sum == self.byte_sum && salted_digest(salt, window) == self.digest {
                clean.extend([&bytes[copied..at], &self.replacement].concat());
                copied = at + self.length;
            }
            sum = sum.wrapping_sub(window[0]);
        }
        clean.extend(&bytes[copied..]);
        clean
    }
}

fn salted_digest(salt: SessionId, secret: &[u8]) -> String {
    digest(&[salt.to_string().as_bytes(), secret].concat())
}

fn byte_sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum.wrapping_add(*byte))
}
