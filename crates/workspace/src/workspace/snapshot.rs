//! Storing a worktree's files in git, without the user's secrets.

use std::fs::File;
use std::io::{self, Read};

use memchr::memmem;
use sereno_execution::read_untrusted_file;
use sereno_protocol::{Result, TreeId};
use sereno_repo::Worktree;

use super::Workspace;
use crate::context::RunContext;

/// Replaces one of the user's keys that an agent wrote into a file. The check refuses a diff that holds it.
pub const REMOVED_SECRET: &str = "<a secret was removed here>";
/// No larger file may land: hosts such as GitHub refuse it.
pub const MOST_FILE_BYTES: u64 = 100 << 20;

impl Workspace<'_> {
    pub fn snapshot(&self) -> Result<TreeId> {
        snapshot(self.context, &self.worktree)
    }
}

/// The files as they are now, with no granted copy and none of the user's keys in them.
pub fn snapshot(context: &RunContext, worktree: &Worktree) -> Result<TreeId> {
    snapshot_without(context, worktree, &context.copies.keys().cloned().collect::<Vec<_>>())
}

/// `copies` are the paths of the granted copies, from the root of `worktree`.
pub(super) fn snapshot_without(context: &RunContext, worktree: &Worktree, copies: &[String]) -> Result<TreeId> {
    let secrets = context.secrets.all();
    let changed = if secrets.is_empty() { Vec::new() } else { worktree.changed()? };
    let forms = encoded_forms(&secrets);
    for path in changed.iter().filter(|path| !copies.contains(path)) {
        let mut holds_secret = false;
        // A link is not followed, and a deleted file has no content.
        let _ = read_in_pieces(worktree, path, &mut |piece| {
            holds_secret |= forms.iter().any(|(secret, _)| memmem::find(piece, secret).is_some());
        });
        if holds_secret {
            let bytes = read_untrusted_file(worktree.path(), path, MOST_FILE_BYTES).ok().flatten();
            let clean = bytes.map(|bytes| without_secrets(bytes, &forms));
            worktree.put_file(path, &clean.unwrap_or(REMOVED_SECRET.into()))?;
        }
    }
    worktree.snapshot(copies)
}

/// Each secret and what replaces it, in UTF-8 and in UTF-16.
pub fn encoded_forms(secrets: &[String]) -> Vec<(Vec<u8>, Vec<u8>)> {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let secrets = secrets.iter().filter(|secret| !secret.is_empty());
    secrets.flat_map(|secret| encodings.map(|encode| (encode(secret), encode(REMOVED_SECRET)))).collect()
}

pub(super) fn without_secrets(bytes: Vec<u8>, forms: &[(Vec<u8>, Vec<u8>)]) -> Vec<u8> {
    forms.iter().fold(bytes, |bytes, (secret, mark)| replace(&bytes, secret, mark))
}

fn replace(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut result = Vec::new();
    let mut copied = 0;
    for at in memmem::find_iter(bytes, old) {
        result.extend([&bytes[copied..at], new].concat());
        copied = at + old.len();
    }
    [&result, &bytes[copied..]].concat()
}

/// How much of the end of a piece is given again at the start of the next, so that no secret falls between two.
pub const OVERLAP_BYTES: usize = 16 << 10;

/// Reads a file of any size in pieces of a megabyte. Fails for anything but a regular file inside the tree.
pub fn read_in_pieces(worktree: &Worktree, path: &str, look: &mut dyn FnMut(&[u8])) -> io::Result<()> {
    let file = worktree.path().join(path);
    if dunce::canonicalize(&file)? != file || !file.is_file() {
        return Err(io::Error::other("it is no regular file"));
    }
    let mut file = File::open(file)?;
    let mut piece = Vec::new();
    while file.by_ref().take(1 << 20).read_to_end(&mut piece)? > 0 {
        look(&piece);
        piece.drain(..piece.len().saturating_sub(OVERLAP_BYTES));
    }
    Ok(())
}
