//! The implementer's changes to locked tests are undone.

use super::prelude::*;
use crate::candidate::Candidate;

pub fn check(run: &mut CheckRun) -> Checked {
    let Candidate { put_back, put_back_inline, .. } = run.candidate;
    if !put_back_inline.is_empty() {
        return refuse(Refusal::new(CheckMessage::InlineTestsChanged { files: put_back_inline }).for_ruling_if(true));
    }
    // Files are restored by name, which works only for UTF-8 names.
    if let Some(path) = put_back.iter().find(|path| path.contains(char::REPLACEMENT_CHARACTER)) {
        return refuse(Refusal::new(CheckMessage::LockedNameNotUtf8 { path }));
    }
    run.pass(match put_back.as_slice() {
        [] => CheckMessage::LocksUnchanged,
        files => CheckMessage::LocksUndone { files: listed(files) },
    })
}
