//! The feature's tests notice when its new code is broken on purpose.

mod beside_suite;
mod choice;
mod trials;

use std::time::Duration;

use sereno_domain::{StoredEvidence, Strength};
use sereno_ecosystems::MutantKind;
use sereno_project::digest;
use sereno_protocol::{Access, EvidenceKind};

use super::prelude::*;
use crate::evidence::{evidence, record_evidence};
use crate::messages::StrengthMessage;
pub use beside_suite::beside_suite;
use choice::{Choice, FileMutant};
use trials::{Fate, Trials};

/// A small change gets this many runs of its tests, the unmutated one included.
const USUAL_RUNS: u32 = 8;
/// Functions and boundaries may go on to this many.
const MOST_RUNS: u32 = 40;
/// A larger change gets one finer mutant for this many functions and boundaries.
const COARSE_A_FINER: usize = 3;
/// The runs end at twice their expected time, but not before this.
const LEAST_TIME: Duration = Duration::from_secs(20);

pub fn check(run: &mut CheckRun) -> Checked {
    if !applies(run) {
        return not_applicable(NotApplicable::NoRed);
    }
    let digest = digest_of_change(run);
    let strength = match known_strength(run, &digest) {
        Some(known) => known.clone(),
        None => match measure(run, digest, is_allowed(run))? {
            Ok(measured) => measured.strength,
            Err(Unmeasured { why, needs_permission }) => {
                if needs_permission {
                    run.workspace.ask_to_run_mutants(why.clone())?;
                }
                run.pass(why.clone())?;
                return Ok(CheckResult::NotApplicable(why));
            }
        },
    };
    let Strength { summary, survivors, unpinned, session, .. } = strength.clone();
    let seen = evidence(EvidenceKind::Strength, unpinned.is_empty(), summary, run.tree);
    record_evidence(
        run.context,
        &run.feature.id,
        StoredEvidence { findings: survivors, session: Some(session), ..seen },
    )?;
    run.report.strength = Some(strength);
    Ok(match unpinned.len() {
        0 => CheckResult::Passed,
        n => CheckResult::Failed(StrengthMessage::Unpinned { n, functions: listed(&unpinned) }.into()),
    })
}

fn applies(run: &CheckRun) -> bool {
    run.red.is_some() && !run.feature.verification.is_empty()
}

/// Whether the user lets mutants run with the access that the tests have.
fn is_allowed(run: &CheckRun) -> bool {
    run.context.project.read(|state| state.permissions.accesses().contains(&Access::Mutants))
}

/// What was measured beside the suite, or in an earlier check of the same change.
fn known_strength<'a>(run: &'a CheckRun, digest: &str) -> Option<&'a Strength> {
    run.report.strength.iter().chain(&run.state.check_report.strength).find(|known| known.digest == digest)
}

/// It stays the same through a merge that leaves the feature's files alone.
fn digest_of_change(run: &CheckRun) -> String {
    let files: Vec<_> = run.diff.iter().map(|file| (&file.path, &file.patch, file.size)).collect();
    digest(format!("{files:?}{}{:?}", run.feature.verification, run.work.locks.held_out).as_bytes())
}

struct Measured {
    strength: Strength,
    /// As `Trials::is_doubtful`.
    is_doubtful: bool,
}

struct Unmeasured {
    why: Message,
    needs_permission: bool,
}

fn measure(run: &CheckRun, digest: String, is_allowed: bool) -> Result<Result<Measured, Unmeasured>> {
    let choice = Choice::of(run, &digest)?;
    let unmeasured = (!choice.unmeasured.is_empty())
        .then(|| Message::from(StrengthMessage::Unmeasured { files: listed(&choice.unmeasured) }));
    if choice.is_empty() {
        let why = unmeasured.unwrap_or(StrengthMessage::NothingToBreak.into());
        return Ok(Err(Unmeasured { why, needs_permission: false }));
    }
    let cannot_run = |why: StrengthMessage| Ok(Err(Unmeasured { why: why.into(), needs_permission: !is_allowed }));
    if !run.context.sandboxed && !is_allowed {
        return cannot_run(StrengthMessage::NoSandbox);
    }
    run.workspace.prepare(&run.work.base, run.tree)?;
    let mut trials = Trials::new(run, &choice.sources, !is_allowed)?;
    let Some(usual) = trials.unmutated(&run.feature.verification)? else {
        return cannot_run(if is_allowed { StrengthMessage::FailsUnmutated } else { StrengthMessage::NeedsGrants });
    };
    let mut tally = Tally::default();
    let tried = tally.try_all(run, &choice, &mut trials, usual);
    run.workspace.check_out(&run.work.base, run.tree)?;
    tried?;

    let Tally { caught, void, untried, mut survivors, unpinned, .. } = tally;
    survivors.sort_by_key(|it| (&it.path, it.mutant.line));
    let is_serious = |it: &&FileMutant| matches!(it.mutant.kind, MutantKind::Boundary | MutantKind::Condition);
    let summary = [
        Some(StrengthMessage::Noticed { caught, n: caught + survivors.len() }.into()),
        (void > 0).then(|| StrengthMessage::Void { n: void }.into()),
        (untried > 0).then(|| StrengthMessage::Untried { n: untried }.into()),
        unmeasured,
    ];
    let strength = Strength {
        digest,
        summary: Message::sentences(summary.into_iter().flatten()),
        needs_tester: !unpinned.is_empty() || survivors.iter().any(is_serious),
        survivors: survivors.into_iter().map(FileMutant::as_survivor).collect(),
        unpinned: unpinned.iter().map(|it| format!("`{}` ({})", it.mutant.original, it.path)).collect(),
        session: trials.record.id(),
    };
    Ok(Ok(Measured { strength, is_doubtful: trials.is_doubtful }))
}

/// A function counts once, however many of its own mutants ran.
#[derive(Default)]
struct Tally<'a> {
    caught: usize,
    void: usize,
    untried: usize,
    survivors: Vec<&'a FileMutant>,
    unpinned: Vec<&'a FileMutant>,
}

impl<'a> Tally<'a> {
    fn try_all(&mut self, run: &CheckRun, choice: &'a Choice, trials: &mut Trials, usual: Duration) -> Result<()> {
        let Choice { functions, boundaries, finer, .. } = choice;
        let coarse = functions.len() + boundaries.len();
        let by_size = 1 + coarse + coarse / COARSE_A_FINER;
        let finer_runs = u32::try_from(by_size).unwrap_or(MOST_RUNS).clamp(USUAL_RUNS, MOST_RUNS);
        let has_room = |trials: &Trials, runs: u32| {
            trials.runs < runs && trials.started.elapsed() < (usual * 2 * runs).max(LEAST_TIME)
        };
        let mut suspects = Vec::new();
        for function in functions {
            if has_room(trials, MOST_RUNS) {
                suspects.extend(self.try_function(function, trials)?);
            } else {
                self.untried += 1;
            }
        }
        for boundary in boundaries {
            self.try_one(boundary, has_room(trials, MOST_RUNS).then_some(&mut *trials))?;
        }
        for survivors in &suspects {
            // The whole suite may be slow, and one unpinned function decides the result.
            if self.unpinned.is_empty() || has_room(trials, MOST_RUNS) {
                self.try_with_project_tests(run, survivors, trials)?;
            } else {
                self.survivors.push(survivors[0]);
            }
        }
        for one in finer {
            if !self.unpinned.iter().any(|function| function.is_in_same_function(one)) {
                self.try_one(one, has_room(trials, finer_runs).then_some(&mut *trials))?;
            }
        }
        Ok(())
    }

    /// Gives the function's survivors, if it has any and none of its mutants was caught.
    fn try_function(&mut self, mutants: &'a [FileMutant], trials: &mut Trials) -> Result<Option<Vec<&'a FileMutant>>> {
        let mut survivors = Vec::new();
        for mutant in mutants {
            match trials.try_own_tests(mutant)? {
                Fate::Caught => {
                    self.caught += 1;
                    return Ok(None);
                }
                Fate::Survived => survivors.push(mutant),
                Fate::Void => {}
            }
        }
        self.void += usize::from(survivors.is_empty());
        Ok(Some(survivors).filter(|survivors| !survivors.is_empty()))
    }

    fn try_with_project_tests(
        &mut self,
        run: &CheckRun,
        survivors: &[&'a FileMutant],
        trials: &mut Trials,
    ) -> Result<()> {
        let first = survivors[0];
        let mut is_sure = true;
        for mutant in survivors {
            match trials.try_project_tests(mutant)? {
                Fate::Caught => {
                    self.caught += 1;
                    return Ok(());
                }
                fate => is_sure &= fate == Fate::Survived,
            }
        }
        // Where `verify` could not tell, an older test may still pin an older function.
        let name = first.mutant.original.rsplit(['.', ':']).next().unwrap_or_default();
        if is_sure || !run.context.source(&run.work.base, &first.path)?.contains(name) {
            self.unpinned.push(first);
        }
        self.survivors.push(first);
        Ok(())
    }

    fn try_one(&mut self, mutant: &'a FileMutant, trials: Option<&mut Trials>) -> Result<()> {
        match trials.map(|trials| trials.try_own_tests(mutant)).transpose()? {
            Some(Fate::Caught) => self.caught += 1,
            Some(Fate::Survived) => self.survivors.push(mutant),
            Some(Fate::Void) => self.void += 1,
            None => self.untried += 1,
        }
        Ok(())
    }
}
