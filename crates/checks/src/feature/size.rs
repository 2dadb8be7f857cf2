//! The change is not empty, and holds no file that is too large. One that is merely large is flagged.

use sereno_protocol::{Change, FileDiff};
use sereno_workspace::MOST_FILE_BYTES;

use super::prelude::*;
use crate::review_diff::{ReviewDiff, by_folder};

/// A change is flagged if it grows a file by more bytes, or adds more files, than these limits.
const LARGE_BYTES: u64 = 5 << 20;
const MANY_FILES: usize = 100;

pub fn check(run: &mut CheckRun) -> Checked {
    if run.diff.is_empty() && run.red.as_ref().is_none_or(|red| red.delivered_by.is_none()) {
        return refuse(Refusal::new(CheckMessage::NothingChanged));
    }
    let mut large = Vec::new();
    for FileDiff { path, .. } in run.diff.iter().filter(|file| file.binary || file.patch.is_none()) {
        let size = run.context.repo.file_size(run.tree, path)?;
        if size <= run.context.repo.file_size(&run.work.base, path)? + LARGE_BYTES {
            continue;
        }
        if size > MOST_FILE_BYTES {
            let why = CheckMessage::FileTooLarge { path, megabytes: size >> 20, most: MOST_FILE_BYTES >> 20 };
            return refuse(Refusal::new(why).for_ruling_if(run.context.is_locked(path)));
        }
        large.push(format!("{path} ({} MB)", size >> 20));
    }
    if !large.is_empty() {
        run.flag(FlagKind::LargeChange, FlagMessage::LargeFiles { files: listed(&large) });
    }
    let added: Vec<_> = run.diff.iter().filter(|file| file.change == Change::Added).map(|file| &*file.path).collect();
    if added.len() > MANY_FILES {
        run.flag(FlagKind::LargeChange, FlagMessage::ManyFiles { n: added.len(), files: listed(by_folder(&added)) });
    }
    let unseen = ReviewDiff::of(run.diff, &run.context.tests).unseen_code;
    if !unseen.is_empty() {
        run.flag(FlagKind::LargeChange, FlagMessage::CodeLeftOut { files: listed(&unseen) });
    }
    Ok(CheckResult::Passed)
}
