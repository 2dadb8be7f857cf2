//! One feature, from its tests to its commit. Each step ends in one recorded fact, and the domain says
//! which step follows, so a job can be put down after any step and taken up by another run.

mod agents;
mod briefing;
mod build;
mod check;
mod contents;
mod held_out;
mod iteration;
mod land;
mod locks;
mod merge;
mod old_setup;
mod own_tests;
mod project_checks;
mod red;
mod review;
mod review_diff;
mod tampering;
mod test;
mod verify;

use std::cell::RefCell;

use sereno_domain::{Advance, Owner, Project, Step, Track, Work};
use sereno_execution::Cancel;
use sereno_plan::Feature;
use sereno_protocol::{Evidence, EvidenceKind, FeatureId, Oid, Result, StopReason, Time};
use sereno_repo::Repo;

use crate::bench::{Bench, Outcome, Side};
use crate::reading;
use crate::site::{Site, cancelled};
use crate::vault::Vault;
use crate::workshop::{Reports, Workshop};

struct Job<'a> {
    shop: &'a Workshop,
    feature: Feature,
    /// How often each thing may go wrong.
    cap: u32,
    work_bench: Bench<'a>,
    check_bench: Bench<'a>,
    vault: Vault,
    /// What `verify` reported on the last tree that passed, which becomes the tip's when it lands.
    reports: RefCell<Option<Reports>>,
}

/// Works on a feature until it lands or is blocked. Fails with `cancelled` when it is put down before.
pub fn work_on(shop: &Workshop, id: &FeatureId, cancel: &Cancel) -> Result<()> {
    let slot = shop.site.slot();
    let bench = |side| Bench::open(shop, &slot, side, Owner::Feature(id.clone()), cancel);
    let mut job = Job {
        shop,
        feature: reading::find(&shop.site, id)?.0,
        cap: shop.site.read(|state| state.run.as_ref().map_or(1, |run| run.limits.attempts)),
        work_bench: bench(Side::Work)?,
        check_bench: bench(Side::Check)?,
        vault: Vault::of(&shop.site),
        reports: RefCell::default(),
    };
    // One that the user has just taken over must not move under them.
    if job.track()?.blocked.is_none() {
        job.catch_up()?;
    }
    loop {
        // An errand can get its verification on the way, and an iteration that changes nothing is dropped.
        let Some(feature) = shop.site.with_plan(|plan| plan.feature(id).cloned())? else { return Ok(()) };
        job.feature = feature;
        let track = job.track()?;
        if track.landing.is_some() || track.blocked.is_some() {
            return Ok(());
        }
        if cancel.is_cancelled() || shop.site.read(|state| job.must_leave(state)) {
            return Err(cancelled());
        }
        match (track.exhausted(job.feature.kind, job.cap), &track.work) {
            (Some(reason), _) => job.advance(Advance::Blocked { reason })?,
            (None, None) => job.begin()?,
            (None, Some(work)) => job.step(&track, work)?,
        }
    }
}

/// Puts a feature's tree under a ref, out of reach of `git gc`.
pub fn keep(site: &Site, repo: &Repo, id: &FeatureId, tree: &Oid) -> Result<()> {
    repo.keep(&site.with_plan(|plan| crate::branch::history::work_of(&plan.origin, id))?, tree)
}

impl Job<'_> {
    fn step(&self, track: &Track, work: &Work) -> Result<()> {
        match &track.next {
            Step::Begin => self.begin(),
            Step::Test(errand) => self.test(track, work, errand),
            Step::Red => self.see_red(work),
            Step::Build => self.build(track, work),
            Step::Check => self.check(track, work),
            Step::Review(role) => self.review(track, work, *role),
            Step::Land => self.wait_for_turn(work).and_then(|()| self.land()),
        }
    }

    fn begin(&self) -> Result<()> {
        let base = self.shop.tip()?;
        self.vault.clear_shelf(&self.feature.id)?;
        self.advance(Advance::Began { tree: self.shop.repo.tree_of(&base)?, base })
    }

    /// When a run closes for its budget or its agent, steps that need no agent still finish.
    fn must_leave(&self, state: &Project) -> bool {
        let (Some(plan), Some(run)) = (&state.plan, state.live_run()) else { return true };
        let halted =
            matches!(run.stop_reason, Some(StopReason::Stopped | StopReason::Interrupted | StopReason::Deadline));
        halted
            || run.paused
            || plan.tracks[&self.feature.id].blocked.is_some()
            || !plan.waits_for(&self.feature).is_empty()
    }

    fn track(&self) -> Result<Track> {
        Ok(reading::find(&self.shop.site, &self.feature.id)?.1)
    }

    fn advance(&self, advance: Advance) -> Result<()> {
        use Advance::{Amended, Built, Checked, Disputed, Failed, Rebased, Saved, Tested};
        let trees = match &advance {
            Tested { locks, tree } | Amended { locks, tree } => vec![&locks.tree, tree],
            Rebased { locked, tree, .. } => vec![locked, tree],
            Saved { tree }
            | Built { tree, .. }
            | Failed { tree, .. }
            | Disputed { tree, .. }
            | Checked { tree, .. } => vec![tree],
            _ => Vec::new(),
        };
        trees.into_iter().try_for_each(|tree| keep(&self.shop.site, &self.shop.repo, &self.feature.id, tree))?;
        self.shop.site.advance(&self.feature.id, advance)
    }

    fn evidence(&self, kind: EvidenceKind, held: bool, summary: String, tree: &Oid) -> Result<Evidence> {
        let attempt = self.shop.site.with_plan(|plan| plan.tracks[&self.feature.id].attempt())?;
        let (at, tree) = (Time::now(), Some(tree.clone()));
        Ok(Evidence {
            at,
            kind,
            attempt,
            held,
            summary,
            tree,
            command: None,
            findings: Vec::new(),
            session: None,
            image: None,
        })
    }

    fn saw(&self, evidence: Evidence) -> Result<()> {
        self.advance(Advance::Saw { evidence: Box::new(evidence) })
    }

    fn saw_run(&self, kind: EvidenceKind, held: bool, summary: String, tree: &Oid, outcome: &Outcome) -> Result<()> {
        let (command, session) = (Some(outcome.as_run()), Some(outcome.session));
        self.saw(Evidence { command, session, ..self.evidence(kind, held, summary, tree)? })
    }
}
