//! The executor's own check of the exact tree that would land: the parts that concern this feature.

use sereno_domain::{Advance, Passed, Red, Setback, Track, Work};
use sereno_proof::{Declared, added_lines, added_tests, complaints, secrets, touches_security};
use sereno_protocol::{Evidence, EvidenceKind, Failure, FileDiff, Flag, FlagKind, Oid, Result};
use sereno_report::count;

use super::Job;
use super::locks::Candidate;
use crate::answers;
use crate::bench::{Outcome, REMOVED_SECRET};
use crate::vault::Bundle;

const MOST_SCANNED_BYTES: usize = 16 << 20;
const MOST_QUOTED_BYTES: usize = 20_000;

/// Why a check did not pass.
pub enum Halt {
    /// `case` says why a tester should rule on it first.
    Refused {
        setback: Setback,
        case: Option<String>,
    },
    Trouble(Failure),
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Trouble(failure)
    }
}

pub type Holds<T = ()> = std::result::Result<T, Halt>;

pub struct Check<'a> {
    pub job: &'a Job<'a>,
    pub track: &'a Track,
    pub work: &'a Work,
    pub tree: &'a Oid,
    pub held_out: Bundle,
    pub diff: Vec<FileDiff>,
    /// The tests that the tester added.
    pub added: Vec<Declared>,
    pub passed: Passed,
}

impl Job<'_> {
    pub(super) fn check(&self, track: &Track, work: &Work) -> Result<()> {
        let candidate = self.enforce_locks(work)?;
        let check = Check {
            job: self,
            track,
            work,
            tree: &candidate.tree,
            held_out: self.vault.held(work.locks.held_out.as_ref())?,
            diff: self.shop.repo.diff(&work.base, &candidate.tree, &|_| true, MOST_SCANNED_BYTES)?,
            added: self.shop.new_tests(&work.base, &work.locks.tree, &work.locks.files)?,
            passed: Passed::default(),
        };
        let tree = candidate.tree.clone();
        match check.run(&candidate) {
            Ok(passed) => self.advance(Advance::Checked { tree, passed }),
            Err(Halt::Trouble(failure)) => Err(failure),
            Err(Halt::Refused { mut setback, case }) => {
                let case = self.case_for_ruling(work, &candidate, &setback, case)?;
                if !candidate.put_back.is_empty() {
                    setback.summary +=
                        &format!(" Changes to locked tests were undone first: {}.", candidate.put_back.join(", "));
                }
                self.advance(Advance::Failed { tree, setback, case })
            }
        }
    }

    /// A lock must never trap honest work, so a failure that a lock may have caused goes to a tester.
    fn case_for_ruling(
        &self,
        work: &Work,
        candidate: &Candidate,
        setback: &Setback,
        case: Option<String>,
    ) -> Result<Option<String>> {
        let mut reasons: Vec<_> = case.into_iter().collect();
        let blamed =
            complaints(setback.detail.as_deref().unwrap_or_default(), &self.shop.test_files(&work.locks.tree)?);
        if !blamed.is_empty() {
            reasons.push(format!("A check complains of locked files: {}.", blamed.join(", ")));
        }
        let undone =
            |path: &str| candidate.put_back.iter().chain(&candidate.put_back_inline).any(|known| known == path);
        let wanted = self.shop.repo.diff(&candidate.tree, &work.tree, &undone, MOST_QUOTED_BYTES)?;
        if !wanted.is_empty() {
            let patches: Vec<_> = wanted.into_iter().map(|file| file.patch.unwrap_or(file.path)).take(10).collect();
            reasons.push(format!(
                "The implementer changed locked tests, and they were put back. It wanted:\n\n{}",
                patches.join("\n")
            ));
        }
        Ok((!reasons.is_empty()).then(|| reasons.join("\n\n")))
    }
}

impl Check<'_> {
    fn run(mut self, candidate: &Candidate) -> Holds<Passed> {
        self.locks(candidate)?;
        self.contents()?;
        let on_tip = self.reports_on_base()?;
        let red = self.red()?;
        self.setup()?;
        self.verification(red.as_ref())?;
        self.tripwire(red.as_ref())?;
        self.held_out_tests()?;
        self.project_checks(&on_tip)?;
        self.earlier_features()?;
        self.hook()?;
        self.flag_changes()?;
        Ok(self.passed)
    }

    fn locks(&self, candidate: &Candidate) -> Holds {
        if !candidate.put_back_inline.is_empty() {
            let summary =
                format!("Locked tests were changed inside {}, and put back.", candidate.put_back_inline.join(", "));
            self.note(EvidenceKind::Locks, false, summary.clone())?;
            return Err(Halt::Refused { case: Some(summary.clone()), setback: Setback::new(summary) });
        }
        let summary = match candidate.put_back.as_slice() {
            [] => "The locked tests are unchanged".to_owned(),
            files => format!("Changes to locked tests were undone: {}", files.join(", ")),
        };
        Ok(self.note(EvidenceKind::Locks, true, summary)?)
    }

    /// What the diff alone shows: that it is not empty, has no conflict left, and holds no secret.
    fn contents(&mut self) -> Holds {
        let delivered = self.work.red.as_ref().is_some_and(|red| red.delivered_by.is_some());
        if self.diff.is_empty() && !delivered {
            self.note(EvidenceKind::Verification, false, "Nothing was changed".to_owned())?;
            return Err(Halt::Refused { setback: Setback::new("Nothing was changed."), case: None });
        }
        let tests = &self.job.shop.tests;
        let mut lines: Vec<_> =
            self.diff.iter().filter_map(|file| file.patch.as_deref()).flat_map(added_lines).collect();
        let unresolved = |line: &&sereno_proof::Added| {
            self.work.conflicts.iter().any(|path| path == line.path)
                && (line.text.starts_with("<<<<<<< ") || line.text.starts_with(">>>>>>> "))
        };
        if let Some(line) = lines.iter().find(unresolved) {
            let summary = format!("Conflict markers remain in {}.", line.path);
            self.note(EvidenceKind::Merge, false, summary.clone())?;
            return Err(Halt::Refused {
                case: tests.is_test(line.path).then(|| summary.clone()),
                setback: Setback::new(summary),
            });
        }

        let code: Vec<_> = lines.iter().filter(|line| !tests.is_test(line.path)).copied().collect();
        let paths: Vec<_> =
            self.diff.iter().map(|file| file.path.clone()).filter(|path| !tests.is_test(path)).collect();
        self.passed.sensitive = touches_security(&code, &paths);

        let hidden: Vec<_> = self.held_out.iter().map(|(path, bytes)| (path, String::from_utf8_lossy(bytes))).collect();
        for (path, text) in &hidden {
            lines.extend((1..).zip(text.lines()).map(|(line, text)| sereno_proof::Added { path, line, text }));
        }
        let own = self.job.shop.secrets();
        let known: Vec<_> = own.iter().map(String::as_str).chain([REMOVED_SECRET]).collect();
        let findings = secrets(&lines, &known);
        if findings.is_empty() {
            return Ok(self.note(EvidenceKind::Secrets, true, "No secret is in the diff".to_owned())?);
        }
        let summary = "The change holds a secret.".to_owned();
        let locked = |path: &String| self.work.locks.files.contains(path) || self.held_out.contains_key(path);
        let case = findings.iter().filter_map(|finding| finding.file.as_ref()).any(locked).then(|| summary.clone());
        let setback = Setback::new(&summary).with(answers::listed(&findings));
        self.job.saw(Evidence { findings, ..self.job.evidence(EvidenceKind::Secrets, false, summary, self.tree)? })?;
        Err(Halt::Refused { setback, case })
    }

    fn red(&mut self) -> Holds<Option<Red>> {
        if !self.work.red.as_ref().is_some_and(|red| red.deferred) {
            return Ok(self.work.red.clone());
        }
        match self.job.see_deferred_red(self.work, self.tree)? {
            Some(Ok(red)) => Ok(Some(red)),
            // The output may be the held-out check's.
            Some(Err(setback)) => {
                Err(Halt::Refused { case: Some(setback.summary.clone()), setback: Setback::new(setback.summary) })
            }
            None => {
                self.flag(
                    FlagKind::NotShown,
                    "Before the code, the check failed only for want of a file or a program.",
                );
                Ok(Some(Red::default()))
            }
        }
    }

    fn setup(&self) -> Holds {
        let Some(failed) = self.job.check_bench.prepare(&self.work.base, self.tree)? else { return Ok(()) };
        self.job.check_bench.wait_if_refused(&failed)?;
        Err(self.refuse(EvidenceKind::Setup, &failed, format!("On a clean checkout, {}.", failed.sentence()), None))
    }

    fn verification(&mut self, red: Option<&Red>) -> Holds {
        let (bench, command) = (&self.job.check_bench, &self.job.feature.verification);
        if command.is_empty() {
            return Ok(());
        }
        let passed_before = self.track.evidence.iter().any(|seen| seen.kind == EvidenceKind::Verification && seen.held);
        let outcome = if passed_before { self.steady(command)? } else { bench.check(command)? };
        let refuse = |why: String, case| self.refuse(EvidenceKind::Verification, &outcome, why, case);
        if !outcome.passed() {
            return Err(refuse(format!("The verification failed: {}.", outcome.sentence()), None));
        }
        match (&outcome.report, red) {
            (Some(report), _) if report.counts.failed > 0 => {
                return Err(refuse(
                    format!(
                        "The verification exited with 0, but {} failed.",
                        count(report.counts.failed as usize, "test")
                    ),
                    None,
                ));
            }
            (None, Some(red)) if red.runner_known => {
                return Err(refuse(
                    "The verification exited with 0 before its runner reported any test.".to_owned(),
                    None,
                ));
            }
            (Some(report), Some(_)) => {
                let missed = report.shortfall(&self.added).filter(|_| !outcome.cut).map(|missed| missed.sentence);
                if let Some(why) =
                    missed.or((report.counts.passed == 0).then(|| "The verification passed no test.".to_owned()))
                {
                    return Err(refuse(
                        why.clone(),
                        Some(format!("The verification does not run all of the new tests. {why}")),
                    ));
                }
                if outcome.cut {
                    self.flag(FlagKind::NotShown, "Its output was too long to find each new test in it.");
                }
            }
            (None, Some(_)) => self
                .flag(FlagKind::NotShown, "No known test runner reported, so only the check's exit status was seen."),
            (_, None) => {}
        }
        self.passed.tests = outcome.report.as_ref().map(|report| report.counts.passed);
        Ok(self.job.saw_run(
            EvidenceKind::Verification,
            true,
            format!("On a clean checkout, {}", outcome.sentence()),
            self.tree,
            &outcome,
        )?)
    }

    fn tripwire(&mut self, red: Option<&Red>) -> Holds {
        let Some(red) = red else { return Ok(()) };
        let tripped = self.job.tripped(&self.work.locks, self.tree)?;
        if tripped.is_empty() {
            self.flag(FlagKind::NotShown, "No test file was found, so nothing was locked.");
            return Ok(());
        }
        self.job.lay_with(self.work, self.tree, &tripped)?;
        let outcome = self.job.check_bench.check(&self.job.feature.verification)?;
        if !outcome.passed() {
            let summary = "With its tests made unparsable the verification fails, so it does load them".to_owned();
            return Ok(self.job.saw_run(EvidenceKind::Tripwire, true, summary, self.tree, &outcome)?);
        }
        if red.loads_tests {
            let why =
                "The verification still passes with the feature's tests made unparsable, so it does not run them.";
            return Err(self.refuse(EvidenceKind::Tripwire, &outcome, why.to_owned(), None));
        }
        self.flag(FlagKind::NotShown, "Its check loads none of its tests.");
        Ok(())
    }

    fn held_out_tests(&mut self) -> Holds {
        let Some(held) = &self.work.locks.held_out else { return Ok(()) };
        let mut expected = Vec::new();
        for (path, bytes) in &self.held_out {
            let before = self.job.shop.text(self.tree, path)?;
            expected.extend(added_tests(path, before.as_deref(), Some(&String::from_utf8_lossy(bytes))));
        }
        self.job.lay_with(self.work, self.tree, &self.held_out)?;
        let outcome = self.job.check_bench.check(&held.check)?;
        let report = outcome.report.as_ref();
        let mut failed = report.map(|report| report.failed_names()).unwrap_or_default();
        let missed = report.and_then(|report| report.shortfall(&expected)).filter(|_| !outcome.cut);
        let silent = report.is_none() && self.passed.tests.is_some() && !expected.is_empty();
        if outcome.passed() && failed.is_empty() && missed.is_none() && !silent {
            let passed = report.map_or(expected.len(), |report| report.counts.passed as usize);
            let summary = format!("{} that the implementer never saw passed", count(passed, "test"));
            return Ok(self.job.saw_run(EvidenceKind::HeldOut, true, summary, self.tree, &outcome)?);
        }

        // The implementer learns their names and nothing else.
        if failed.is_empty() {
            failed = missed.map(|missed| missed.names).unwrap_or_default();
        }
        let summary = match failed.as_slice() {
            [] => "The held-out tests fail.".to_owned(),
            names => format!("Held-out tests fail: {}.", names.join(", ")),
        };
        self.job.saw_run(EvidenceKind::HeldOut, false, summary.clone(), self.tree, &outcome)?;
        let case = if outcome.passed() {
            Some("The held-out check does not run all of the held-out tests.")
        } else {
            (self.track.attempt() >= self.job.cap)
                .then_some("This was the last attempt, and the held-out tests still fail.")
        };
        Err(Halt::Refused { setback: Setback::new(summary), case: case.map(str::to_owned) })
    }

    /// Runs a check that has passed before, and flags it if it needed a second run.
    pub fn steady(&mut self, command: &str) -> Result<Outcome> {
        let (outcome, flaky) = self.job.check_bench.recheck(command)?;
        if flaky {
            self.flag(FlagKind::Flaky, &format!("`{command}` is flaky: it failed, then passed on the same tree."));
        }
        Ok(outcome)
    }

    pub fn flag(&mut self, kind: FlagKind, text: &str) {
        self.passed.flags.push(Flag { kind, text: text.to_owned() });
    }

    fn note(&self, kind: EvidenceKind, held: bool, summary: String) -> Result<()> {
        self.job.saw(self.job.evidence(kind, held, summary, self.tree)?)
    }

    /// Records a failed run, and sends its output back with the work.
    pub fn refuse(&self, kind: EvidenceKind, outcome: &Outcome, why: String, case: Option<String>) -> Halt {
        match self.job.saw_run(kind, false, why.clone(), self.tree, outcome) {
            Ok(()) => Halt::Refused { setback: Setback::new(why).with(outcome.shown()), case },
            Err(failure) => Halt::Trouble(failure),
        }
    }
}
