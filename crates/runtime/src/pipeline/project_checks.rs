//! The parts of a feature's check that guard the rest of the project.

use std::collections::BTreeSet;
use std::path::Path;

use sereno_domain::Setback;
use sereno_proof::{inline, is_runner_setup, runner_changed};
use sereno_protocol::{Change, EvidenceKind, FlagKind, Oid, Result};

use super::check::{Check, Halt, Holds};
use crate::bench::{Invocation, Outcome, names};
use crate::run::sweep::standing_checks;
use crate::vault::Bundle;
use crate::workshop::Reports;

/// A hook expects staged changes and a git directory that it can write to, so it gets a copy of its own.
const RUN_HOOK: &str = r#"set -e
copy="$(mktemp -d)/git"; cp -R .git "$copy"; chmod -R u+w "$copy"
export GIT_DIR="$copy" GIT_WORK_TREE="$PWD"
git add -A
exec "$SERENO_HOOK""#;

impl Check<'_> {
    /// What `verify` reported before this feature.
    pub fn reports_on_base(&self) -> Result<Reports> {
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

    pub fn project_checks(&mut self, on_base: &Reports) -> Holds {
        let held_out = self.held_out.clone();
        let mut runs = self.verify_with(&held_out, on_base)?;
        if !held_out.is_empty()
            && let Some((hidden, Some(_))) = runs.pop_if(|(_, fault)| fault.is_some())
        {
            // That output may quote held-out tests. Only what fails without them can be shown.
            runs = self.verify_with(&Bundle::new(), on_base)?;
            if runs.iter().all(|(_, fault)| fault.is_none()) {
                let why = format!("`{}` fails only with the held-out tests in place.", hidden.command);
                self.job.saw_run(EvidenceKind::Verify, false, why.clone(), self.tree, &hidden)?;
                return Err(Halt::Refused {
                    case: Some(format!("{why}\n\n{}", hidden.shown())),
                    setback: Setback::new(why),
                });
            }
        }
        for (outcome, fault) in &runs {
            if let Some(why) = fault {
                return Err(self.refuse(EvidenceKind::Verify, outcome, why.clone(), None));
            }
            self.job.saw_run(EvidenceKind::Verify, true, outcome.sentence(), self.tree, outcome)?;
        }
        self.job.reports.replace(Some(runs.into_iter().map(|(outcome, _)| outcome.report).collect()));
        Ok(())
    }

    /// Runs the `verify` steps up to the first that has a fault.
    fn verify_with(&mut self, files: &Bundle, on_base: &Reports) -> Result<Vec<(Outcome, Option<String>)>> {
        let (job, mut runs) = (self.job, Vec::new());
        if job.shop.commands.verify.is_empty() {
            return Ok(runs);
        }
        let with_tests = self.diff.iter().map(|file| &file.path);
        let with_tests = with_tests.filter(|path| job.shop.tests.is_test(path) || inline::may_hold_tests(path));
        // The locks have held, so a test that is gone was removed by a tester or has moved.
        let excused = job.shop.new_tests(self.tree, &self.work.base, &with_tests.cloned().collect::<Vec<_>>())?;
        job.lay_with(self.work, self.tree, files)?;
        for (at, step) in job.shop.commands.verify.iter().enumerate() {
            let outcome = self.steady(step)?;
            let before = on_base.get(at).and_then(Option::as_ref).filter(|before| before.counts.passed > 0);
            let fault = match (before, &outcome.report) {
                _ if !outcome.passed() => Some(format!("The project's checks failed: {}.", outcome.sentence())),
                (Some(_), None) => Some(format!("`{step}` ran tests before this change, and now reports none.")),
                (Some(before), Some(now)) if !outcome.cut => {
                    now.lost_since(before, &excused, &self.added).map(|lost| format!("`{step}`: {}", lost.sentence))
                }
                _ => None,
            };
            let failed = fault.is_some();
            runs.push((outcome, fault));
            if failed {
                break;
            }
        }
        Ok(runs)
    }

    pub fn earlier_features(&mut self) -> Holds {
        let (job, shop) = (self.job, self.job.shop);
        let touched: BTreeSet<_> = self.diff.iter().map(|file| &file.path).collect();
        let mut checks = standing_checks(shop, self.tree)?;
        checks.retain(|check| {
            let covered = check.command == job.feature.verification || shop.commands.verify.contains(&check.command);
            !covered && !check.regressed && check.files.iter().any(|path| touched.contains(path))
        });
        if !checks.is_empty() {
            job.check_bench.lay(&self.work.base, self.tree)?;
        }
        for check in checks {
            let outcome = self.steady(&check.command)?;
            if !outcome.passed() {
                let why = format!("It breaks #{}: {}.", check.feature, outcome.sentence());
                return Err(self.refuse(EvidenceKind::Earlier, &outcome, why, None));
            }
            let summary = format!("#{} still holds: {}", check.feature, outcome.sentence());
            job.saw_run(EvidenceKind::Earlier, true, summary, self.tree, &outcome)?;
        }
        Ok(())
    }

    pub fn hook(&mut self) -> Holds {
        let Some(hook) = self.job.shop.repo.hook("pre-commit")? else { return Ok(()) };
        let outcome = self.run_hook(&hook, self.tree)?;
        if outcome.passed() {
            return Ok(self.job.saw_run(
                EvidenceKind::Hook,
                true,
                "The pre-commit hook passed".to_owned(),
                self.tree,
                &outcome,
            )?);
        }
        if outcome.absent().is_none() && self.run_hook(&hook, &self.work.base)?.passed() {
            return Err(self.refuse(
                EvidenceKind::Hook,
                &outcome,
                "The repository's pre-commit hook failed.".to_owned(),
                None,
            ));
        }
        self.flag(FlagKind::NotShown, "The pre-commit hook cannot pass in the sandbox, even without this change.");
        Ok(())
    }

    fn run_hook(&self, hook: &Path, tree: &Oid) -> Result<Outcome> {
        let (bench, shop) = (&self.job.check_bench, self.job.shop);
        // A hook kept in the checkout calls its neighbours, as .husky/_/pre-commit does.
        let in_checkout = hook.strip_prefix(&shop.site.root).ok().filter(|_| !hook.starts_with(shop.repo.git_dir()));
        let top = in_checkout.and_then(|path| path.components().next()).map(|top| shop.site.root.join(top));
        let mut invocation = Invocation::plain(RUN_HOOK);
        invocation.title = "pre-commit hook";
        invocation.env.insert("SERENO_HOOK".to_owned(), hook.to_string_lossy().into_owned());
        invocation.read.extend(top.or(hook.parent().map(Path::to_owned)));
        bench.lay(&self.work.base, tree)?;
        bench.run(invocation)
    }

    /// Points the reviewers and the user to what could have made the checks easier to pass.
    pub fn flag_changes(&mut self) -> Result<()> {
        let (job, base) = (self.job, &self.work.base);
        let commands: Vec<_> = job.shop.commands.verify.iter().chain([&job.feature.verification]).collect();
        let (mut old_tests, mut runner) = (Vec::new(), Vec::new());
        for file in &self.diff {
            let path = file.path.as_str();
            if job.shop.tests.is_test(path) && file.size.removed > 0 {
                old_tests.push(path);
            } else if is_runner_setup(path)
                && runner_changed(path, &job.shop.source(base, path)?, &job.shop.source(self.tree, path)?)
                || file.change == Change::Modified
                    && !job.shop.tests.is_test(path)
                    && commands.iter().any(|run| names(run, path))
            {
                runner.push(path);
            }
        }
        let (old_tests, runner) = (old_tests.join(", "), runner.join(", "));
        if !old_tests.is_empty() {
            self.flag(FlagKind::OldTestsChanged, &format!("A tester changed or removed lines of {old_tests}."));
        }
        if !runner.is_empty() && !job.shop.is_bare(base)? {
            self.flag(FlagKind::RunnerChanged, &format!("How tests are run may have changed: {runner}."));
        }
        Ok(())
    }
}
