//! Static checks of a feature's new lines, in files of any size and encoding.

use std::collections::BTreeSet;

use sereno_domain::Feedback;
use sereno_ecosystems::{Added, added_lines, is_source, may_tamper, secrets, touches_security};
use sereno_protocol::{Change, Evidence, EvidenceKind, FileDiff, Finding, FlagKind, Result};
use sereno_repo::{is_set_aside, listed};
use sereno_sessions::answers;
use sereno_workspace::{MOST_FILE_BYTES, OVERLAP_BYTES, REMOVED_SECRET, read_in_pieces};

use crate::check::{Check, CheckFailure, CheckResult};
use crate::review_diff::{ReviewDiff, by_folder};

const MOST_FINDINGS: usize = 50;
/// A change is flagged if it grows a file by more bytes, or adds more files, than these limits.
const LARGE_BYTES: u64 = 5 << 20;
const MANY_FILES: usize = 100;

#[derive(Default)]
struct Scan {
    secrets: Vec<Finding>,
    /// The first file in which conflict markers remain.
    marked: Option<String>,
    sensitive: Option<String>,
    reaches_for_runner: bool,
    unread: Vec<String>,
}

impl Check<'_> {
    /// Refuses a change that is empty or too large, has an unresolved conflict, or holds a secret. Returns whether its
    /// code may tamper with a test runner.
    pub fn contents(&mut self) -> CheckResult<bool> {
        let delivered = self.work.red.as_ref().is_some_and(|red| red.delivered_by.is_some());
        if self.diff.is_empty() && !delivered {
            self.note(EvidenceKind::Verification, false, "Nothing was changed".to_owned())?;
            return Err(CheckFailure::Refused { feedback: Feedback::new("Nothing was changed."), case: None });
        }
        if let Some((path, size)) = self.large_files()?.into_iter().find(|(_, size)| *size > MOST_FILE_BYTES) {
            let (size, most) = (megabytes(size), megabytes(MOST_FILE_BYTES));
            let summary = format!("{path} has {size}, and no file over {most} is committed. Delete or ignore it.");
            return Err(self.refuse_file(EvidenceKind::Verification, path, summary));
        }

        let Scan { secrets, marked, sensitive, reaches_for_runner, unread } = self.scan()?;
        let marked = marked.as_deref().map(|path| (path, "Conflict markers remain in"));
        let aside = self.diff.iter().find(|file| is_set_aside(&file.path) && self.work.conflicts.contains(&file.path));
        if let Some((path, fault)) = marked.or(aside.map(|file| (&*file.path, "One side of a conflict still lies in")))
        {
            return Err(self.refuse_file(EvidenceKind::Merge, path, format!("{fault} {path}.")));
        }
        self.refuse_secrets(secrets)?;
        if unread.is_empty() {
            self.note(EvidenceKind::Secrets, true, "No secret is in the diff".to_owned())?;
        } else {
            self.not_shown(&format!("Sereno could not read {}, and did not look for secrets there.", listed(&unread)));
        }
        let tests = &self.job.context.tests;
        let paths: Vec<_> =
            self.diff.iter().map(|file| file.path.clone()).filter(|path| !tests.is_test(path)).collect();
        self.passed.sensitive = touches_security(&[], &paths).or(sensitive);
        Ok(reaches_for_runner)
    }

    fn refuse_file(&self, kind: EvidenceKind, path: &str, summary: String) -> CheckFailure {
        let case = self.job.context.is_locked(path).then(|| summary.clone());
        let noted = self.note(kind, false, summary.clone());
        noted.map_or_else(CheckFailure::Trouble, |()| CheckFailure::Refused { case, feedback: Feedback::new(summary) })
    }

    fn refuse_secrets(&self, findings: Vec<Finding>) -> CheckResult {
        if findings.is_empty() {
            return Ok(());
        }
        let summary = "The change holds a secret.".to_owned();
        let locked = |path: &String| self.work.locks.files.contains(path) || self.held_out.contains_key(path);
        let case = findings.iter().filter_map(|finding| finding.file.as_ref()).any(locked).then(|| summary.clone());
        let feedback = Feedback::new(&summary).with(answers::listed(&findings));
        self.job.record_evidence(Evidence {
            findings,
            ..self.job.evidence(EvidenceKind::Secrets, false, summary, self.tree)?
        })?;
        Err(CheckFailure::Refused { feedback, case })
    }

    fn scan(&self) -> Result<Scan> {
        let (mut scan, own) = (Scan::default(), self.job.context.secrets.all());
        let known: Vec<_> = own.iter().map(String::as_str).chain([REMOVED_SECRET]).collect();
        let present = self.diff.iter().filter(|file| file.change != Change::Deleted);
        let (patched, whole): (Vec<_>, Vec<_>) = present.partition(|file| text_patch(file).is_some());
        for file in patched {
            let lines = added_lines(text_patch(file).unwrap_or_default());
            let lines: Vec<_> = lines.into_iter().map(|line| Added { path: &file.path, ..line }).collect();
            self.look_at(&lines, &known, true, &mut scan);
        }
        if !whole.is_empty() {
            self.job.check_workspace.check_out(&self.work.base, self.tree)?;
        }
        for file in whole {
            self.scan_on_disk(file, &known, &mut scan)?;
        }
        for (path, bytes) in &self.held_out {
            scan.secrets.extend(secrets(&numbered(path, &as_text(bytes), 1), &known));
        }
        scan.secrets.dedup();
        scan.secrets.truncate(MOST_FINDINGS);
        Ok(scan)
    }

    /// For a file that is large, is not UTF-8, or is kept by Git LFS. Lines that it had before are left out.
    fn scan_on_disk(&self, file: &FileDiff, known: &[&str], scan: &mut Scan) -> Result<()> {
        let before = as_text(&self.job.context.repo.read(&self.work.base, &file.path)?.unwrap_or_default());
        let (old, mut first_line) = (before.lines().collect::<BTreeSet<_>>(), 1);
        let read = read_in_pieces(&self.job.check_workspace.worktree, &file.path, &mut |piece| {
            let text = as_text(piece);
            let mut lines = numbered(&file.path, &text, first_line);
            lines.retain(|line| !old.contains(line.text));
            self.look_at(&lines, known, is_source(&file.path), scan);
            let done = &piece[..piece.len().saturating_sub(OVERLAP_BYTES)];
            first_line += memchr::memchr_iter(b'\n', done).count() as u32;
        });
        scan.unread.extend(read.err().map(|_| file.path.clone()));
        Ok(())
    }

    /// All `lines` must come from one file.
    fn look_at(&self, lines: &[Added], known: &[&str], may_be_code: bool, scan: &mut Scan) {
        let Some(path) = lines.first().map(|line| line.path) else { return };
        if scan.secrets.len() < MOST_FINDINGS {
            scan.secrets.extend(secrets(lines, known));
        }
        let is_marker = |line: &Added| line.text.starts_with("<<<<<<< ") || line.text.starts_with(">>>>>>> ");
        if self.work.conflicts.iter().any(|conflict| conflict == path) && lines.iter().any(is_marker) {
            scan.marked.get_or_insert(path.to_owned());
        }
        if may_be_code && scan.sensitive.is_none() && !self.job.context.tests.is_test(path) {
            scan.sensitive = touches_security(lines, &[]);
        }
        let is_built = || !self.work.locks.files.iter().any(|locked| locked == path);
        scan.reaches_for_runner |= may_be_code && is_built() && lines.iter().any(may_tamper);
    }

    /// The files that the change makes much larger, each with its size.
    fn large_files(&self) -> Result<Vec<(&str, u64)>> {
        let (repo, mut large) = (&self.job.context.repo, Vec::new());
        for FileDiff { path, .. } in self.diff.iter().filter(|file| file.binary || file.patch.is_none()) {
            let size = repo.file_size(self.tree, path)?;
            if size > repo.file_size(&self.work.base, path)? + LARGE_BYTES {
                large.push((path.as_str(), size));
            }
        }
        Ok(large)
    }

    /// Flags large files, many new files, and code that does not fit in the reviewers' prompt.
    pub fn flag_size(&mut self) -> Result<()> {
        let large: Vec<_> =
            self.large_files()?.into_iter().map(|(path, size)| format!("{path} ({})", megabytes(size))).collect();
        if !large.is_empty() {
            self.flag(FlagKind::LargeChange, &format!("It commits {}.", listed(&large)));
        }
        let added: Vec<_> =
            self.diff.iter().filter(|file| file.change == Change::Added).map(|file| &*file.path).collect();
        if added.len() > MANY_FILES {
            let text = format!("It adds {} files: {}.", added.len(), listed(&by_folder(&added)));
            self.flag(FlagKind::LargeChange, &text);
        }
        let unseen = ReviewDiff::of(&self.diff, &self.job.context.tests).unseen_code;
        if !unseen.is_empty() {
            self.flag(FlagKind::LargeChange, &format!("The reviewer's diff leaves out code: {}.", listed(&unseen)));
        }
        Ok(())
    }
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

fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes >> 20)
}
