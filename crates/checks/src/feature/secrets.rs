//! No new line holds a secret, in a file of any size or encoding. The same pass over those lines learns whether the
//! change needs a security review, and whether it may tamper with a test runner.

use std::collections::BTreeSet;

use sereno_ecosystems::{is_source, may_tamper};
use sereno_protocol::{Change, FileDiff, Finding};
use sereno_repo::Worktree;
use sereno_workspace::{OVERLAP_BYTES, REMOVED_SECRET, read_in_pieces};

use super::prelude::*;
use crate::evidence::findings_text;
use crate::scan::{Added, added_lines, secrets, touches_security};

const MOST_FINDINGS: usize = 50;

pub fn check(run: &mut CheckRun) -> Checked {
    let own = run.context.secrets.all();
    let known: Vec<_> = own.iter().map(String::as_str).chain([REMOVED_SECRET]).collect();
    let paths = run.diff.iter().map(|file| file.path.clone()).filter(|path| !run.context.tests.is_test(path));
    run.report.sensitive = touches_security(&[], &paths.collect::<Vec<_>>(), run.is_skeleton);

    let mut findings = Vec::new();
    let present = run.diff.iter().filter(|file| file.change != Change::Deleted);
    let (patched, whole): (Vec<_>, Vec<_>) = present.partition(|file| text_patch(file).is_some());
    for file in patched {
        let lines = added_lines(text_patch(file).unwrap_or_default());
        let lines: Vec<_> = lines.into_iter().map(|line| Added { path: &file.path, ..line }).collect();
        findings.extend(secrets(&lines, &known));
        inspect_code(run, &file.path, &lines);
    }
    if !whole.is_empty() {
        run.workspace.check_out(&run.work.base, run.tree)?;
    }
    let mut unread = Vec::new();
    // These are large, are not UTF-8, or are kept by Git LFS.
    for FileDiff { path, .. } in whole {
        // The old version may be large, so it is read only if a line of the new one could matter.
        if !is_source(path) && !may_hold_secret(&run.workspace.worktree, path, &known) {
            continue;
        }
        let before = as_text(&run.context.repo.read(&run.work.base, path)?.unwrap_or_default());
        let old_lines: BTreeSet<_> = before.lines().collect();
        let mut first_line = 1;
        let worktree = &run.workspace.worktree;
        let read = read_in_pieces(worktree, path, &mut |piece| {
            let text = as_text(piece);
            let mut lines = numbered(path, &text, first_line);
            lines.retain(|line| !old_lines.contains(line.text));
            if findings.len() < MOST_FINDINGS {
                findings.extend(secrets(&lines, &known));
            }
            if is_source(path) {
                inspect_code(run, path, &lines);
            }
            let done = &piece[..piece.len().saturating_sub(OVERLAP_BYTES)];
            first_line += memchr::memchr_iter(b'\n', done).count() as u32;
        });
        unread.extend(read.err().map(|_| path.clone()));
    }
    for (path, bytes) in run.held_out {
        findings.extend(secrets(&numbered(path, &as_text(bytes), 1), &known));
    }
    if !findings.is_empty() {
        return refuse(refusal(run, findings));
    }
    if unread.is_empty() {
        run.pass(CheckMessage::NoSecret)
    } else {
        not_shown(NotShown::Unread { files: listed(&unread) })
    }
}

/// Also true for a file that cannot be read.
fn may_hold_secret(worktree: &Worktree, path: &str, known: &[&str]) -> bool {
    let mut may_hold = false;
    let read = read_in_pieces(worktree, path, &mut |piece| {
        let text = as_text(piece);
        // Without the old lines, a key's first line may come nearer to its material.
        may_hold = may_hold || text.contains("PRIVATE KEY") || !secrets(&numbered(path, &text, 1), known).is_empty();
    });
    may_hold || read.is_err()
}

fn inspect_code(run: &mut CheckRun, path: &String, lines: &[Added]) {
    if run.report.sensitive.is_none() && !run.context.tests.is_test(path) {
        run.report.sensitive = touches_security(lines, &[], run.is_skeleton);
    }
    run.may_tamper |= !run.work.locks.files.contains(path) && lines.iter().any(|line| may_tamper(path, line.text));
}

fn refusal(run: &CheckRun, mut findings: Vec<Finding>) -> Refusal {
    findings.dedup();
    findings.truncate(MOST_FINDINGS);
    let is_locked = |path: &String| run.work.locks.files.contains(path) || run.held_out.contains_key(path);
    let is_in_tests = findings.iter().filter_map(|finding| finding.file.as_ref()).any(is_locked);
    let refusal = Refusal::new(CheckMessage::HoldsSecret).for_ruling_if(is_in_tests);
    Refusal { detail: Some(findings_text(&findings)), findings, ..refusal }
}

/// The patch, if it holds all that is new in the file.
fn text_patch(file: &FileDiff) -> Option<&str> {
    let is_pointer = |patch: &str| patch.contains("version https://git-lfs.github.com/spec/");
    file.patch.as_deref().filter(|patch| !file.binary && !is_pointer(patch) && !patch.contains('\0'))
}

/// Without its zero bytes, ASCII text in UTF-16 or UTF-32 reads as it does in UTF-8.
fn as_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace('\0', "")
}

fn numbered<'a>(path: &'a str, text: &'a str, first: u32) -> Vec<Added<'a>> {
    (first..).zip(text.lines()).map(|(line, text)| Added { path, line, text }).collect()
}
