//! Storing a worktree's files in git, without the user's secrets.

use sereno_execution::read_left_file;
use sereno_protocol::{Oid, Result};
use sereno_repo::Worktree;

use super::Bench;
use crate::workshop::Workshop;

/// Stands in a file where an agent wrote one of the user's keys. The check refuses a diff that holds it.
pub const REMOVED_SECRET: &str = "<a secret was removed here>";
pub const MOST_SCANNED_BYTES: u64 = 16 << 20;

impl Bench<'_> {
    pub fn snapshot(&self) -> Result<Oid> {
        snapshot(self.shop, &self.worktree)
    }
}

/// The files as they are now, with no granted copy and none of the user's keys in them.
pub fn snapshot(shop: &Workshop, worktree: &Worktree) -> Result<Oid> {
    let (secrets, copies) = (shop.secrets(), &shop.copies);
    let changed = if secrets.is_empty() { Vec::new() } else { worktree.changed()? };
    for path in changed.iter().filter(|path| !copies.contains_key(*path)) {
        // Links, huge files and binary ones hold no text to mend.
        let file = read_left_file(worktree.path(), path, MOST_SCANNED_BYTES).ok().flatten();
        let Some(text) = file.and_then(|bytes| String::from_utf8(bytes).ok()) else { continue };
        let clean = secrets.iter().fold(text.clone(), |text, secret| text.replace(secret, REMOVED_SECRET));
        if clean != text {
            worktree.put_file(path, clean.as_bytes())?;
        }
    }
    worktree.snapshot(&copies.keys().cloned().collect::<Vec<_>>())
}
