//! Checking a whole chain of feature commits, and finding the one at which a check begins to fail.

use std::collections::BTreeSet;

use sereno_domain::{Advance, Fact, Owner, PlanState, Removal, Setback};
use sereno_execution::Cancel;
use sereno_protocol::{ErrorCode, Evidence, EvidenceKind, Failure, FeatureId, Measurement, Oid, Result, Scope, Time};
use sereno_repo::Repo;

use super::examples;
use crate::bench::{Bench, Invocation, Outcome, Side};
use crate::branch::links::links;
use crate::branch::replay::{Chain, replay};
use crate::branch::take_off;
use crate::site::Slot;
use crate::workshop::Workshop;

/// A landed feature's verification.
#[derive(Clone)]
pub struct StandingCheck {
    pub feature: FeatureId,
    pub command: String,
    /// What its commit changed.
    pub files: Vec<String>,
    pub regressed: bool,
    accepted: bool,
    commit: Oid,
    /// The files of its tests, if a runner reported on them when it landed.
    reported: Option<Vec<String>>,
}

impl StandingCheck {
    /// Exit status 0 is not enough of a check that ran tests, unless a tester has since changed those.
    pub fn holds(&self, shop: &Workshop, tree: &Oid, outcome: &Outcome) -> Result<bool> {
        let ran = outcome.report.as_ref().is_some_and(|report| report.counts.passed > 0 && report.counts.failed == 0);
        match &self.reported {
            Some(files) if outcome.passed() && !ran => Ok(!shop.new_tests(tree, &self.commit, files)?.is_empty()),
            _ => Ok(outcome.passed()),
        }
    }
}

/// Says what a change did to a landed feature's check.
pub fn breaks(victim: &FeatureId, outcome: &Outcome) -> String {
    let but = if outcome.passed() { ", but its tests did not" } else { "" };
    format!("It breaks #{victim}: {}{but}.", outcome.sentence())
}

/// The checks of landed features, less those whose tests a later tester has removed from `tree`.
pub fn standing_checks(shop: &Workshop, tree: &Oid) -> Result<Vec<StandingCheck>> {
    let present = BTreeSet::from_iter(shop.repo.paths(tree)?);
    shop.site.with_plan(|plan| {
        let standing = plan.landed().filter(|(feature, track, _)| {
            let tests = track.work.iter().flat_map(|work| &work.locks.files).collect::<Vec<_>>();
            !feature.verification.is_empty() && (tests.is_empty() || tests.iter().any(|path| present.contains(*path)))
        });
        standing
            .map(|(feature, track, landing)| StandingCheck {
                feature: feature.id.clone(),
                command: feature.verification.clone(),
                files: landing.files.clone(),
                regressed: track.regressed,
                accepted: landing.accepted,
                commit: landing.commit.clone(),
                reported: (track.work.as_ref())
                    .filter(|_| track.passed.tests.is_some_and(|passed| passed > 0))
                    .map(|work| work.locks.files.clone()),
            })
            .collect()
    })
}

/// Runs every landed feature's check on the tip. The feature that broke one is taken off and blocked.
pub fn sweep(shop: &Workshop, cancel: &Cancel) -> Result<()> {
    let (site, _branches) = (&shop.site, crate::branch::lock(&shop.site, cancel)?);
    let (plan, tip) = (site.with_plan(PlanState::clone)?, shop.tip()?);
    let chain = replay(&shop.repo, &plan, plan.anchor.as_ref(), &links(&shop.repo, &plan, &tip)?, &BTreeSet::new())?;
    let examiner = Examiner::open(shop, cancel)?;
    // The last feature was checked on this very tree.
    let mut settled = shop.commands.verify.clone();
    settled.extend(
        chain
            .commits
            .last()
            .filter(|(_, commit)| *commit == tip)
            .and_then(|(id, _)| Some(plan.feature(id)?.verification.clone())),
    );
    let mut regressed = Vec::new();
    while let Some(fault) = examiner.first_fault(&chain, &settled)? {
        if fault.check.is_none() {
            let failure = fault.outcome.failure("the last check of all features could not be set up");
            return Err(Failure { code: ErrorCode::Io, ..failure.hint("`sereno run` tries it again") });
        }
        let culprit = examiner.culprit(&chain, &fault)?.filter(|culprit| Some(culprit) != fault.feature());
        if let (Some(culprit), Some(victim)) = (culprit, fault.feature()) {
            drop(examiner);
            return blame(shop, culprit, victim, &fault.outcome, cancel);
        }
        regressed.extend(fault.feature().cloned());
        settled.push(fault.outcome.command);
    }
    examples::run_again(&examiner.bench)?;
    if plan.open_in(&Scope::Plan).all(|open| plan.is_errand(&open.id)) {
        measure_targets(&examiner.bench, &tip)?;
    }
    site.record(Fact::Swept { regressed })
}

/// A missed target is reported, and takes nothing off the branch.
fn measure_targets(bench: &Bench, tip: &Oid) -> Result<()> {
    for target in &bench.shop.commands.targets {
        let outcome = bench.prepare(tip, tip)?.map_or_else(|| bench.run(Invocation::plain(&target.command)), Ok)?;
        let last = outcome.text.lines().rfind(|line| !line.trim().is_empty());
        let figure = last.map_or_else(|| outcome.sentence(), |line| line.trim().chars().take(300).collect());
        let measurement = Measurement { met: outcome.passed(), figure, session: outcome.session };
        bench.shop.site.record(Fact::Measured { target: target.name.clone(), measurement })?;
    }
    Ok(())
}

fn blame(shop: &Workshop, culprit: FeatureId, victim: &FeatureId, outcome: &Outcome, cancel: &Cancel) -> Result<()> {
    let summary = breaks(victim, outcome);
    shop.saw_after_landing(&culprit, EvidenceKind::Earlier, false, summary.clone(), outcome)?;
    let removal = Removal::Culprit { setback: Setback::new(summary).with(outcome.shown()) };
    take_off(&shop.site, Some(shop), vec![(culprit, removal)], cancel).map(drop)
}

impl Workshop {
    pub fn saw_after_landing(
        &self,
        id: &FeatureId,
        kind: EvidenceKind,
        held: bool,
        summary: String,
        outcome: &Outcome,
    ) -> Result<()> {
        let attempt = self.site.with_plan(|plan| plan.tracks[id].attempt())?;
        let (tree, command, session) =
            (Some(self.repo.tree_of(&self.tip()?)?), Some(outcome.as_run()), Some(outcome.session));
        let evidence = Evidence {
            at: Time::now(),
            kind,
            attempt,
            held,
            summary,
            tree,
            command,
            findings: Vec::new(),
            session,
            image: None,
        };
        self.site.advance(id, Advance::Saw { evidence: Box::new(evidence) })
    }
}

pub struct Examiner<'a> {
    pub bench: Bench<'a>,
    _slot: Slot<'a>,
}

/// A check that failed twice.
pub struct Fault {
    /// None for `setup` and `verify`.
    check: Option<StandingCheck>,
    pub outcome: Outcome,
}

impl Fault {
    fn feature(&self) -> Option<&FeatureId> {
        self.check.as_ref().map(|check| &check.feature)
    }
}

impl<'a> Examiner<'a> {
    pub fn open(shop: &'a Workshop, cancel: &Cancel) -> Result<Self> {
        let slot = shop.site.slot();
        Ok(Self { bench: Bench::open(shop, &slot, Side::Check, Owner::Project, cancel)?, _slot: slot })
    }

    pub fn repo(&self) -> &Repo {
        &self.bench.shop.repo
    }

    /// Runs `setup`, `verify` and the checks of the features that the chain holds, all but `settled`.
    pub fn first_fault(&self, chain: &Chain, settled: &[String]) -> Result<Option<Fault>> {
        let (shop, Some(tip)) = (self.bench.shop, &chain.tip) else { return Ok(None) };
        let mut checks: Vec<_> = shop.commands.verify.iter().map(|step| (None, step.clone())).collect();
        let held = standing_checks(shop, tip)?.into_iter();
        let held = held.filter(|check| check.accepted || chain.commits.iter().any(|(id, _)| *id == check.feature));
        checks.extend(held.map(|check| (Some(check.clone()), check.command)));
        let mut seen: BTreeSet<_> = settled.iter().cloned().collect();
        checks.retain(|(_, command)| seen.insert(command.clone()));
        if checks.is_empty() || shop.commands.setup.as_ref().is_some_and(|setup| settled.contains(setup)) {
            return Ok(None);
        }
        if let Some(outcome) = self.bench.prepare(tip, tip)? {
            return Ok(Some(Fault { check: None, outcome }));
        }
        for (check, command) in checks {
            if let Some(outcome) = self.failure(tip, check.as_ref(), &command)? {
                return Ok(Some(Fault { check, outcome }));
            }
        }
        Ok(None)
    }

    fn failure(&self, commit: &Oid, check: Option<&StandingCheck>, command: &str) -> Result<Option<Outcome>> {
        let (outcome, _) = self.bench.recheck(command)?;
        let holds = check.map_or(Ok(outcome.passed()), |check| check.holds(self.bench.shop, commit, &outcome))?;
        Ok((!holds).then_some(outcome))
    }

    /// The first feature of the chain with which `fault`'s command fails. None if it fails before them all.
    pub fn culprit(&self, chain: &Chain, fault: &Fault) -> Result<Option<FeatureId>> {
        let fails = |commit: &Oid| -> Result<bool> {
            Ok(self.bench.prepare(commit, commit)?.is_some()
                || self.failure(commit, fault.check.as_ref(), &fault.outcome.command)?.is_some())
        };
        let own = chain.commits.iter().position(|(id, _)| Some(id) == fault.feature());
        let suspects = &chain.commits[own.unwrap_or(0)..];
        let (mut low, mut high) = (0, suspects.len());
        while low < high {
            let middle = low.midpoint(high);
            if fails(&suspects[middle].1)? { high = middle } else { low = middle + 1 }
        }
        let Some((id, commit)) = suspects.get(low) else { return Ok(None) };
        // A check cannot pass before its own feature, nor `verify` before the skeleton.
        let before = self.repo().show(commit)?.parent.filter(|_| Some(id) != fault.feature());
        let failed_before = match before {
            Some(before) if !self.bench.shop.is_bare(&before)? => fails(&before)?,
            _ => false,
        };
        Ok((!failed_before).then(|| id.clone()))
    }
}
