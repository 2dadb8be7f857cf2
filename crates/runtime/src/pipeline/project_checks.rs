//! The parts of a feature's check that guard the rest of the project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sereno_proof::{Declared, Report, inline};
use sereno_protocol::{EvidenceKind, Oid, Result};

use super::check::{Check, Holds};
use crate::bench::{Invocation, Outcome};
use crate::run::sweep::{StandingCheck, breaks, standing_checks};
use crate::workshop::Reports;

/// A hook expects staged changes and a git directory that it can write to, so it gets a copy of its own.
const RUN_HOOK: &str = r#"set -e
copy="$(mktemp -d)/git"; cp -R .git "$copy"; chmod -R u+w "$copy"
export GIT_DIR="$copy" GIT_WORK_TREE="$PWD"
git add -A
exec "$SERENO_HOOK""#;

/// What the checks reported before this feature.
pub struct Before {
    pub verify: Reports,
    /// By command. Where `verify` reports no test, only the features' own checks can show that one is gone.
    pub features: BTreeMap<String, Outcome>,
    /// The landed features whose checks this change may have broken.
    pub earlier: Vec<StandingCheck>,
}

impl Check<'_> {
    pub fn before(&self) -> Result<Before> {
        let (shop, bench, base) = (self.job.shop, &self.job.check_bench, &self.work.base);
        let (verify, own) = (self.reports_on_base()?, &self.job.feature.verification);
        let guarded = verify.iter().flatten().any(|report| report.counts.passed > 0);
        let may_narrow = !guarded && !self.runner_changes(base)?.is_empty();
        let touched: BTreeSet<_> = self.diff.iter().map(|file| &file.path).collect();
        let (mut earlier, mut covered) = (standing_checks(shop, self.tree)?, shop.commands.verify.clone());
        covered.push(own.clone());
        earlier.retain(|check| {
            let concerned = may_narrow || check.files.iter().any(|path| touched.contains(path));
            let due = concerned && !check.regressed && !covered.contains(&check.command);
            covered.extend(due.then(|| check.command.clone()));
            due
        });

        let mut features = BTreeMap::new();
        let has_old_tests = self.work.red.is_some() && self.added.is_empty();
        if (!guarded || has_old_tests)
            && !own.is_empty()
            && !shop.is_bare(base)?
            && bench.prepare(base, base)?.is_none()
        {
            for command in earlier.iter().map(|check| &check.command).filter(|_| may_narrow).chain([own]) {
                features.insert(command.clone(), bench.check(command)?);
            }
        }
        Ok(Before { verify, features, earlier })
    }

    /// Which of the tests that a feature's check ran before this change it has stopped running.
    pub fn narrowed(&self, before: &Before, outcome: &Outcome) -> Result<Option<String>> {
        self.lost(before.features.get(&outcome.command).and_then(|old| old.report.as_ref()), outcome, &[])
    }

    pub fn lost(&self, before: Option<&Report>, outcome: &Outcome, added: &[Declared]) -> Result<Option<String>> {
        let (shop, command) = (self.job.shop, &outcome.command);
        let Some(before) = before.map(Report::mended).filter(|before| before.counts.passed > 0) else {
            return Ok(None);
        };
        let Some(now) = &outcome.report else {
            return Ok(Some(format!("`{command}` ran tests before this change, and now reports none.")));
        };
        let changed = self.diff.iter().map(|file| file.path.clone());
        let changed: Vec<_> = changed.filter(|path| shop.tests.is_test(path) || inline::may_hold_tests(path)).collect();
        // The locks have held, so a test that is gone was removed by a tester or has moved.
        let excused = shop.new_tests(self.tree, &self.work.base, &changed)?;
        let lost = now.lost_since(&before, &excused, added).filter(|_| !now.partial);
        if before.partial || now.partial {
            self.not_shown(&format!("`{command}` printed too much to tell whether it still runs every earlier test."));
        }
        Ok(lost.map(|lost| format!("`{command}`: {}.", lost.sentence)))
    }

    fn reports_on_base(&self) -> Result<Reports> {
        let (shop, bench, base) = (self.job.shop, &self.job.check_bench, &self.work.base);
        if let Some(reports) = shop.reports_on(base) {
            return Ok(reports);
        }
        let mut reports = Reports::new();
        if !shop.commands.verify.is_empty() && !shop.is_bare(base)? && bench.prepare(base, base)?.is_none() {
            for step in &shop.commands.verify {
                reports.push(bench.check(step)?.report);
            }
        }
        shop.keep_reports(base, reports.clone());
        Ok(reports)
    }

    pub fn earlier_features(&mut self, before: &Before) -> Holds {
        let job = self.job;
        if !before.earlier.is_empty() {
            job.check_bench.lay(&self.work.base, self.tree)?;
        }
        for check in &before.earlier {
            let outcome = self.steady(&check.command)?;
            let why = if check.holds(job.shop, self.tree, &outcome)? {
                self.narrowed(before, &outcome)?.map(|lost| format!("It breaks #{}. {lost}", check.feature))
            } else {
                Some(breaks(&check.feature, &outcome))
            };
            if let Some(why) = why {
                return Err(self.refuse(EvidenceKind::Earlier, &outcome, why, None));
            }
            let summary = format!("#{} still holds: {}", check.feature, outcome.sentence());
            job.saw_run(EvidenceKind::Earlier, true, summary, self.tree, &outcome)?;
        }
        Ok(())
    }

    pub fn hook(&self) -> Holds {
        let Some(hook) = self.job.shop.repo.hook("pre-commit")? else { return Ok(()) };
        let outcome = self.run_as_it_lands(&|head, tree| self.run_hook(&hook, head, tree))?;
        if outcome.passed() {
            return Ok(self.job.saw_run(
                EvidenceKind::Hook,
                true,
                "The pre-commit hook passed".to_owned(),
                self.tree,
                &outcome,
            )?);
        }
        if outcome.absent().is_none() && self.run_hook(&hook, &self.work.base, &self.work.base)?.passed() {
            return Err(self.refuse(
                EvidenceKind::Hook,
                &outcome,
                "The repository's pre-commit hook failed.".to_owned(),
                None,
            ));
        }
        self.not_shown("The pre-commit hook cannot pass in the sandbox, even without this change.");
        Ok(())
    }

    pub fn run_hook(&self, hook: &Path, head: &Oid, tree: &Oid) -> Result<Outcome> {
        let (bench, shop) = (&self.job.check_bench, self.job.shop);
        // A hook kept in the checkout calls its neighbours, as .husky/_/pre-commit does.
        let in_checkout = hook.strip_prefix(&shop.site.root).ok().filter(|_| !hook.starts_with(shop.repo.git_dir()));
        let top = in_checkout.and_then(|path| path.components().next()).map(|top| shop.site.root.join(top));
        let mut invocation = Invocation::plain(RUN_HOOK);
        invocation.title = "pre-commit hook";
        invocation.env.insert("SERENO_HOOK".to_owned(), hook.to_string_lossy().into_owned());
        invocation.read.extend(top.or(hook.parent().map(Path::to_owned)));
        bench.lay(head, tree)?;
        bench.run(invocation)
    }
}
