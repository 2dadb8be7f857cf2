//! Checkouts for the user's own hands: to try a feature out, or to take it over and hand it back.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sereno_domain::{Advance, Fact, Locks, Owner, Removal, Work};
use sereno_execution::{Program, Sandbox};
use sereno_protocol::{ErrorCode, Failure, FeatureId, Oid, OrFail, Result, TerminalId};
use sereno_repo::Worktree;

use crate::bench::{Bench, Side};
use crate::files::{digest, save};
use crate::recovery::unsaved::save_waiting_work;
use crate::site::Site;
use crate::workshop::Workshop;
use crate::{branch, pipeline, pruning, reading, steering, terminals};

const LONGEST_TRY: Duration = Duration::from_hours(24);
/// Beside a taken-over folder until it holds the feature's work, so that one left from an earlier time is not taken for it.
const NOT_LAID: &str = "not-laid";

pub fn try_out(site: &Arc<Site>, id: &FeatureId) -> Result<PathBuf> {
    let shop = Workshop::open(site, &[])?;
    save_waiting_work(site, None, Some(id))?;
    let (_, track) = reading::find(site, id)?;
    let (head, tree) = match (track.landing, track.work) {
        (Some(landing), _) => (landing.commit.clone(), landing.commit),
        (None, Some(work)) => (work.base, work.tree),
        (None, None) => return Err(Failure::new(ErrorCode::WrongState, format!("feature {id} has no work yet"))),
    };
    lay(&shop, "try", id, &head, &tree)
}

pub fn open_terminal(site: &Arc<Site>, id: &FeatureId) -> Result<TerminalId> {
    let (folder, shop) = (try_out(site, id)?, Workshop::open(site, &[])?);
    // Inside the sandbox, the user's browser could not reach the app.
    let sandbox = Sandbox { tree: folder, unconfined: true, ..bench(&shop, "try", id)?.sandbox() };
    let shell = site.common.machine.env.get("SHELL").map_or("bash", String::as_str);
    let program = Program { argv: vec![shell.to_owned()], terminal: true, ..Program::shell("", LONGEST_TRY) };
    Ok(terminals::open(&site.common, sandbox, program))
}

pub fn take_over(site: &Arc<Site>, id: &FeatureId) -> Result<PathBuf> {
    let (shop, (_, track)) = (Workshop::open(site, &[])?, reading::find(site, id)?);
    let place = place(&shop, "hands", id);
    let (path, not_laid) = (Worktree::path_in(&place), place.join(NOT_LAID));
    if track.in_hand.is_some() && !not_laid.exists() && path.read_dir().is_ok_and(|files| files.count() > 1) {
        return Ok(path);
    }
    save(&not_laid, b"")?;
    take_from_agents(site, id, path.display().to_string())?;
    save_waiting_work(site, None, Some(id))?;
    if reading::find(site, id)?.1.work.is_none() {
        let base = shop.tip()?;
        site.advance(id, Advance::Began { tree: shop.repo.tree_of(&base)?, base })?;
    }
    let work = work_in_hand(site, id)?;
    let laid = lay(&shop, "hands", id, &work.base, &work.tree)?;
    fs::remove_file(not_laid).or_fail(ErrorCode::Io, format_args!("prepare {}", laid.display()))?;
    Ok(laid)
}

/// Returns once the feature is in the user's hands, off the work branch, and left by its job.
fn take_from_agents(site: &Arc<Site>, id: &FeatureId, folder: String) -> Result<()> {
    loop {
        if reading::find(site, id)?.1.landing.is_some() {
            match branch::withdraw(site, id, Removal::TakenOver { folder: folder.clone() }) {
                // The run took it off the branch first.
                Err(failure) if failure.code == ErrorCode::WrongState && !has_landed(site, id) => continue,
                withdrawn => withdrawn?,
            };
            break;
        }
        match steering::open_status(site, id) {
            Err(_) if has_landed(site, id) => continue,
            open => open?,
        };
        // A landing is refused once this is recorded, and this is refused once a landing has begun.
        let mut is_taken = false;
        site.decide(|state| {
            let is_landing = state.intent.as_ref().and_then(branch::landing_in) == Some(id);
            is_taken = !is_landing && state.plan.as_ref().is_some_and(|plan| plan.landing(id).is_none());
            let advance = Advance::TakenOver { folder: folder.clone() };
            Ok(is_taken.then(|| Fact::Feature { id: id.clone(), advance }))
        })?;
        if is_taken {
            break;
        }
        drop(branch::lock(site, &site.common.closing)?);
    }
    site.put_down(id);
    site.wait_for(None, |state| state.plan.as_ref()?.tracks.get(id).is_none_or(|track| !track.active).then_some(()));
    Ok(())
}

fn has_landed(site: &Site, id: &FeatureId) -> bool {
    site.with_plan(|plan| plan.landing(id).is_some()).unwrap_or(false)
}

/// The user outranks a lock, so their changes to tests are kept, and seen to fail like a tester's.
pub fn hand_back(site: &Arc<Site>, id: &FeatureId) -> Result<()> {
    let (shop, work) = (Workshop::open(site, &[])?, work_in_hand(site, id)?);
    // A folder that was never laid, or that the user has deleted, holds no version of the work.
    let place = place(&shop, "hands", id);
    let is_laid = !place.join(NOT_LAID).exists() && Worktree::path_in(&place).is_dir();
    let tree = if is_laid { bench(&shop, "hands", id)?.snapshot()? } else { work.tree.clone() };
    if tree != work.tree {
        keep_edits(&shop, "hands", id, &tree)?;
    }
    let changed = shop.test_changes(&work.tree, &tree)?;
    let locked = shop.with_tests(&work.locks.tree, &tree, &changed)?;
    [&locked, &tree].into_iter().try_for_each(|tree| pipeline::keep(site, &shop.repo, id, tree))?;
    let locks = Locks { files: shop.test_changes(&work.base, &locked)?, tree: locked, ..work.locks };
    site.advance(id, Advance::HandedBack { locks: (!changed.is_empty()).then_some(locks), tree })
}

fn work_in_hand(site: &Site, id: &FeatureId) -> Result<Work> {
    let (_, track) = reading::find(site, id)?;
    track
        .in_hand
        .and(track.work)
        .ok_or_else(|| Failure::new(ErrorCode::WrongState, format!("you have not taken feature {id} over")))
}

/// Whatever the user had left in the folder goes under a ref first. A failing `setup` is theirs to see there.
fn lay(shop: &Workshop, purpose: &str, id: &FeatureId, head: &Oid, tree: &Oid) -> Result<PathBuf> {
    let bench = bench(shop, purpose, id)?;
    if !bench.worktree.changed()?.is_empty() {
        keep_edits(shop, purpose, id, &bench.snapshot()?)?;
    }
    pruning::folders::laying(&place(shop, purpose, id), || bench.prepare(head, tree).map(drop))?;
    Ok(bench.worktree.path().to_owned())
}

/// These refs hold the user's own edits, and are never pruned.
fn keep_edits(shop: &Workshop, purpose: &str, id: &FeatureId, tree: &Oid) -> Result<()> {
    shop.repo.keep(&format!("{purpose}/{}/{id}", shop.origin.number), tree)
}

fn bench<'a>(shop: &'a Workshop, purpose: &str, id: &FeatureId) -> Result<Bench<'a>> {
    let place = place(shop, purpose, id);
    Worktree::spare_history(&place)?;
    Bench::at(shop, place, Side::Work, Owner::Project, &shop.site.common.closing)
}

fn place(shop: &Workshop, purpose: &str, id: &FeatureId) -> PathBuf {
    let name = format!("{}-{}-{}", shop.origin.number, sereno_plan::slug(&id.0), &digest(id.0.as_bytes())[..4]);
    shop.site.dir.join(purpose).join(name)
}
