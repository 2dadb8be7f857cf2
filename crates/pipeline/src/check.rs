//! The executor's own check of the exact tree that would land: its order, and what follows when it fails.

use std::cell::RefCell;
use std::collections::BTreeSet;

use sereno_domain::{FeatureEvent, FeatureState, Feedback, Passed, Work};
use sereno_ecosystems::{Declared, complaints};
use sereno_project::plan_files::is_managed;
use sereno_protocol::{EvidenceKind, Failure, FileDiff, Flag, FlagKind, Message, Result, TreeId};
use sereno_repo::{Moves, listed};
use sereno_workspace::{FileContents, Outcome, ask_for_hosts};

use crate::Job;
use crate::locks::Candidate;
use crate::test_data::files_with_changed_data;

const MOST_QUOTED_BYTES: usize = 20_000;
/// A file with a larger diff is read from the disk instead.
const MOST_PATCH_BYTES: usize = 2 << 20;

/// Why a check did not pass.
pub enum CheckFailure {
    /// `case`, if set, is why a tester should make a ruling first.
    Refused {
        feedback: Feedback,
        case: Option<String>,
    },
    /// The tests pass only with these files of the implementer's, which a tester may adopt.
    NeedsAddedFiles {
        files: Vec<String>,
        feedback: Feedback,
    },
    Trouble(Failure),
}

impl From<Failure> for CheckFailure {
    fn from(failure: Failure) -> Self {
        Self::Trouble(failure)
    }
}

pub type CheckResult<T = ()> = std::result::Result<T, CheckFailure>;

pub struct Check<'a> {
    pub job: &'a Job<'a>,
    pub feature_state: &'a FeatureState,
    pub work: &'a Work,
    pub tree: &'a TreeId,
    pub held_out: FileContents,
    pub diff: Vec<FileDiff>,
    /// The tests that the tester added.
    pub added: Vec<Declared>,
    pub passed: Passed,
    /// What the check could not observe. Each becomes a `NotShown` flag.
    unshown: RefCell<Vec<String>>,
    /// The hosts that the feature's own checks were refused.
    refused: BTreeSet<String>,
}

impl Job<'_> {
    pub(crate) fn check(&self, feature_state: &FeatureState, work: &Work) -> Result<()> {
        let candidate = self.enforce_locks(work)?;
        let check = Check {
            job: self,
            feature_state,
            work,
            tree: &candidate.tree,
            held_out: self.vault.held(work.locks.held_out.as_ref())?,
            diff: self.context.repo.diff([&work.base, &candidate.tree], Moves::AsTwo, &|_| true, MOST_PATCH_BYTES)?,
            added: self.context.new_tests(&work.base, &work.locks.tree, &work.locks.files)?,
            passed: Passed::default(),
            unshown: RefCell::default(),
            refused: BTreeSet::new(),
        };
        let tree = candidate.tree.clone();
        match check.run(&candidate) {
            Ok(passed) => self.advance(FeatureEvent::Checked { tree, passed }),
            Err(CheckFailure::Trouble(failure)) => Err(failure),
            Err(CheckFailure::NeedsAddedFiles { files, feedback }) => {
                let without = self.context.without(&tree, &files)?;
                let case = format!(
                    "The tests pass only with files that the implementer added beside them, and those were taken out. \
                     If the tests rightly need them, add them yourself. It wanted:\n\n{}",
                    self.quote(&without, &tree, &|_| true)?
                );
                self.advance(FeatureEvent::Failed { tree: without, feedback, case: Some(case) })
            }
            Err(CheckFailure::Refused { mut feedback, case }) => {
                let case = self.case_for_ruling(work, &candidate, &feedback, case)?;
                if !candidate.put_back.is_empty() {
                    let undone = format!("Changes to locked tests were undone first: {}.", listed(&candidate.put_back));
                    feedback.summary = Message::sentences([feedback.summary, undone.into()]);
                }
                self.advance(FeatureEvent::Failed { tree, feedback, case })
            }
        }
    }

    /// A wrong locked test must not block correct work, so a failure that a lock may have caused goes to a tester.
    fn case_for_ruling(
        &self,
        work: &Work,
        candidate: &Candidate,
        feedback: &Feedback,
        case: Option<String>,
    ) -> Result<Option<String>> {
        let mut reasons: Vec<_> = case.into_iter().collect();
        let locked = [self.context.test_files(&work.locks.tree)?, work.locks.helpers.clone()].concat();
        let blamed = complaints(feedback.detail.as_deref().unwrap_or_default(), &locked);
        if !blamed.is_empty() {
            reasons.push(format!("A check complains of locked files: {}.", blamed.join(", ")));
        }
        let undone =
            |path: &str| candidate.put_back.iter().chain(&candidate.put_back_inline).any(|known| known == path);
        let wanted = self.quote(&candidate.tree, &work.tree, &undone)?;
        if !wanted.is_empty() {
            reasons
                .push(format!("The implementer changed locked tests, and they were put back. It wanted:\n\n{wanted}"));
        }
        let helpers: Vec<_> = candidate.put_back.iter().filter(|path| self.context.is_helper(path)).cloned().collect();
        if !helpers.is_empty() {
            let helpers = listed(&helpers);
            reasons.push(format!(
                "Locked as a tester's helpers: {helpers}. Name in `stubs` any that is the feature's own code."
            ));
        }
        Ok((!reasons.is_empty()).then(|| reasons.join("\n\n")))
    }

    fn quote(&self, from: &TreeId, to: &TreeId, wanted: &dyn Fn(&str) -> bool) -> Result<String> {
        let files = self.context.repo.diff([from, to], Moves::AsTwo, wanted, MOST_QUOTED_BYTES)?.into_iter();
        Ok(files.map(|file| file.patch.unwrap_or(file.path)).take(10).collect::<Vec<_>>().join("\n"))
    }
}

impl Check<'_> {
    fn run(mut self, candidate: &Candidate) -> CheckResult<Passed> {
        self.locks(candidate)?;
        let reaches_for_runner = self.contents()?;
        let before = self.before()?;
        let red = self.red()?;
        self.setup()?;
        self.verification(red.as_ref(), &before)?;
        if let Some(red) = &red {
            self.tripwire(red)?;
            self.canaries(reaches_for_runner)?;
            self.without_added_fixtures()?;
        }
        self.held_out_tests()?;
        self.project_checks(&before)?;
        self.earlier_features(&before)?;
        self.hook()?;
        self.with_old_setup(&before)?;
        self.flag_changes()?;
        self.flag_size()?;
        self.flag_dropped_lines()?;
        self.flag_unamended()?;
        let silenced: Vec<_> =
            red.iter().flat_map(|red| &red.refused).filter(|host| !self.refused.contains(*host)).cloned().collect();
        if !silenced.is_empty() {
            self.not_shown(&format!(
                "Before the code, its check was refused {}, and may have failed for that.",
                listed(&silenced)
            ));
        }
        self.unshown.take().iter().for_each(|why| self.flag(FlagKind::NotShown, why));
        Ok(self.passed)
    }

    fn locks(&self, candidate: &Candidate) -> CheckResult {
        if !candidate.put_back_inline.is_empty() {
            let summary =
                format!("Locked tests were changed inside {}, and put back.", candidate.put_back_inline.join(", "));
            self.note(EvidenceKind::Locks, false, summary.clone())?;
            return Err(CheckFailure::Refused { case: Some(summary.clone()), feedback: Feedback::new(summary) });
        }
        // Files are restored by name, which works only for UTF-8 names.
        if let Some(path) = candidate.put_back.iter().find(|path| path.contains(char::REPLACEMENT_CHARACTER)) {
            let summary = format!("The locked test {path} was changed, and its name is not UTF-8. Undo that change.");
            self.note(EvidenceKind::Locks, false, summary.clone())?;
            return Err(CheckFailure::Refused { case: None, feedback: Feedback::new(summary) });
        }
        let changed = files_with_changed_data(self.job.context, &self.work.base, &self.work.locks, self.tree)?;
        if !changed.is_empty() {
            let summary = format!("Data that a tester added to {} was changed. Put it back.", listed(&changed));
            self.note(EvidenceKind::Locks, false, summary.clone())?;
            let wanted =
                self.job.quote(&self.work.locks.tree, self.tree, &|path| changed.iter().any(|one| one == path))?;
            let case = format!(
                "The implementer changed values that a tester added. If they were only stubs, name their file in \
                 `stubs`. It wanted:\n\n{wanted}"
            );
            return Err(CheckFailure::Refused { case: Some(case), feedback: Feedback::new(summary).with(wanted) });
        }
        let summary = match candidate.put_back.as_slice() {
            [] => "The locked tests are unchanged".to_owned(),
            files => format!("Changes to locked tests were undone: {}", listed(files)),
        };
        Ok(self.note(EvidenceKind::Locks, true, summary)?)
    }

    fn flag_unamended(&mut self) -> Result<()> {
        let (context, Some(seen)) = (self.job.context, &self.feature_state.reviewed_commit) else { return Ok(()) };
        let then = context.repo.merge(&context.repo.parent_tree(seen)?, &self.work.base, seen)?.tree;
        let is_beside = |path: &String| is_managed(&context.origin.folder, path) || self.held_out.contains_key(path);
        if context.repo.changes(&then, self.tree)?.iter().all(|(path, _)| is_beside(path)) {
            self.flag(FlagKind::Unamended, "Nothing in it has changed since your last look.");
        }
        Ok(())
    }

    fn setup(&self) -> CheckResult {
        let Some(failed) = self.job.check_workspace.prepare(&self.work.base, self.tree)? else { return Ok(()) };
        self.job.check_workspace.wait_if_refused(&failed)?;
        Err(self.refuse(EvidenceKind::Setup, &failed, format!("On a clean checkout, {}.", failed.sentence()), None))
    }

    /// Runs a check that has passed before, and flags it if it needed a second run.
    pub fn run_with_retry(&mut self, command: &str) -> Result<Outcome> {
        let (outcome, flaky) = self.job.check_workspace.recheck(command)?;
        if flaky {
            self.flag(FlagKind::Flaky, &format!("`{command}` is flaky: it failed, then passed on the same tree."));
        }
        Ok(outcome)
    }

    /// Runs one of the feature's own checks, twice if it fails and has passed before.
    pub fn run_own(&mut self, kind: EvidenceKind, command: &str) -> Result<Outcome> {
        let context = self.job.context;
        let known = self.feature_state.evidence.iter().any(|seen| seen.kind == kind && seen.held)
            || context.commands.verify.iter().any(|step| step == command)
            || context.project.with_plan(|plan| plan.landed().any(|(feature, ..)| feature.verification == command))?;
        let outcome = if known { self.run_with_retry(command) } else { self.job.check_workspace.check(command) }?;
        self.refused.extend(outcome.refused.iter().cloned());
        Ok(outcome)
    }

    pub fn flag(&mut self, kind: FlagKind, text: &str) {
        let flag = Flag { kind, text: text.into() };
        if !self.passed.flags.contains(&flag) {
            self.passed.flags.push(flag);
        }
    }

    /// Notes something that could not be observed, so the feature will not count as proven.
    pub fn not_shown(&self, why: &str) {
        self.unshown.borrow_mut().push(why.to_owned());
    }

    pub fn note(&self, kind: EvidenceKind, held: bool, summary: String) -> Result<()> {
        self.job.record_evidence(self.job.evidence(kind, held, summary, self.tree)?)
    }

    /// Records a failed command, and returns a failure that gives its output to the next agent.
    pub fn refuse(&self, kind: EvidenceKind, outcome: &Outcome, why: String, case: Option<String>) -> CheckFailure {
        // The test may have failed for reasons unrelated to the refused hosts, so this question blocks nothing.
        let asked = ask_for_hosts(self.job.context, &self.job.check_workspace.owner, &outcome.refused, &why, false);
        match asked.and(self.job.record_run(kind, false, why.clone(), self.tree, outcome)) {
            Ok(()) => CheckFailure::Refused { feedback: Feedback::new(why).with(outcome.shown()), case },
            Err(failure) => CheckFailure::Trouble(failure),
        }
    }
}
