//! Making a feature's one commit on the work branch's tip.

use sereno_domain::{Advance, Fact, Intent, Step, Track, Work};
use sereno_protocol::{Result, Time};
use sereno_report::feature_message;

use super::Job;
use crate::branch::{self, files};
use crate::site::cancelled;

impl Job<'_> {
    /// Holds the branch through a second check too, so that no feature loses the race again and again.
    pub(super) fn land(&self) -> Result<()> {
        let _branches = branch::lock(&self.shop.site, &self.check_bench.cancel)?;
        self.catch_up()?;
        loop {
            if self.shop.site.read(|state| self.must_leave(state)) {
                return Err(cancelled());
            }
            let track = self.track()?;
            match (&track.next, &track.work) {
                (Step::Check, Some(work)) => self.check(&track, work)?,
                (Step::Land, Some(work)) => return self.commit(&track, work),
                _ => return Ok(()),
            }
        }
    }

    fn commit(&self, track: &Track, work: &Work) -> Result<()> {
        let (shop, id) = (self.shop, &self.feature.id);
        let held_out = self.vault.held(work.locks.held_out.as_ref())?;
        let code = if held_out.is_empty() {
            work.tree.clone()
        } else {
            // By way of the disk, so that the user's filters see them.
            self.lay_with(work, &work.tree, &held_out)?;
            self.check_bench.worktree.snapshot_of(held_out.keys())?
        };

        let run = shop.site.read(|state| state.run.as_ref().map_or(0, |run| run.number));
        let (message, plan_files) = shop.site.with_plan(|plan| {
            let mut done = files::done(plan, |_| true);
            done.insert(id.clone(), (Time::now(), run));
            (feature_message(plan, &self.feature, track), files::progress(plan, &done))
        })?;
        let commit = shop.repo.commit(&shop.repo.edit(&code, &plan_files)?, Some(&work.base), &message)?;

        let (size, files) = files::measure(&shop.repo, &shop.origin.folder, &work.base, &code)?;
        let advance = Advance::Landed { commit: commit.clone(), size, files };
        if let Some(reports) = self.reports.take() {
            shop.keep_reports(&commit, reports);
        }
        let then = vec![Fact::Feature { id: id.clone(), advance }];
        branch::move_work_branch(
            &shop.site,
            &shop.repo,
            Some(&work.base),
            Intent { branch: shop.origin.branch.clone(), to: commit, then },
        )
    }
}
