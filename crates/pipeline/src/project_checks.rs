//! The parts of a feature's check that guard the rest of the project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sereno_checks::{LandedCheck, breaks, landed_checks};
use sereno_ecosystems::{Declared, Report, inline};
use sereno_protocol::{CommitId, EvidenceKind, Result, TreeIsh};
use sereno_workspace::{Invocation, Outcome, Reports};

use crate::check::{Check, CheckResult};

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
    pub earlier: Vec<LandedCheck>,
}

impl Check<'_> {
    pub fn before(&self) -> Result<Before> {
        let (context, workspace, base) = (self.job.context, &self.job.check_workspace, &self.work.base);
        let (verify, own) = (self.reports_on_base()?, &self.job.feature.verification);
        let guarded = verify.iter().flatten().any(|report| report.counts.passed > 0);
        let may_narrow = !guarded && !self.runner_changes(base)?.is_empty();
        let touched: BTreeSet<_> = self.diff.iter().map(|file| &file.path).collect();
        let (mut earlier, mut covered) = (landed_checks(context, self.tree)?, context.commands.verify.clone());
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
            && !context.is_bare(base)?
            && workspace.prepare(base, base)?.is_none()
        {
            for command in earlier.iter().map(|check| &check.command).filter(|_| may_narrow).chain([own]) {
                features.insert(command.clone(), workspace.check(command)?);
            }
        }
        Ok(Before { verify, features, earlier })
    }

    /// Describes the tests that a feature's check ran before this change and no longer runs.
    pub fn narrowed(&self, before: &Before, outcome: &Outcome) -> Result<Option<String>> {
        self.lost(before.features.get(&outcome.command).and_then(|old| old.report.as_ref()), outcome, &[])
    }

    pub fn lost(&self, before: Option<&Report>, outcome: &Outcome, added: &[Declared]) -> Result<Option<String>> {
        let (context, command) = (self.job.context, &outcome.command);
        let Some(before) = before.map(Report::with_failures_passed).filter(|before| before.counts.passed > 0) else {
            return Ok(None);
        };
        let Some(now) = &outcome.report else {
            return Ok(Some(format!("`{command}` ran tests before this change, and now reports none.")));
        };
        let changed = self.diff.iter().map(|file| file.path.clone());
        let changed: Vec<_> =
            changed.filter(|path| context.tests.is_test(path) || inline::may_hold_tests(path)).collect();
        // The locks were enforced, so a test that is gone was removed by a tester or has moved.
        let excused = context.new_tests(self.tree, &self.work.base, &changed)?;
        let lost = now.lost_since(&before, &excused, added).filter(|_| !now.partial);
        if before.partial || now.partial {
            self.not_shown(&format!("`{command}` printed too much to tell whether it still runs every earlier test."));
        }
        Ok(lost.map(|lost| format!("`{command}`: {}.", lost.sentence)))
    }

    fn reports_on_base(&self) -> Result<Reports> {
        let (context, workspace, base) = (self.job.context, &self.job.check_workspace, &self.work.base);
        if let Some(reports) = context.reports_on(base) {
            return Ok(reports);
        }
        let mut reports = Reports::new();
        if !context.commands.verify.is_empty() && !context.is_bare(base)? && workspace.prepare(base, base)?.is_none() {
            for step in &context.commands.verify {
                reports.push(workspace.check(step)?.report);
            }
        }
        context.keep_reports(base, reports.clone());
        Ok(reports)
    }

    pub fn earlier_features(&mut self, before: &Before) -> CheckResult {
        let job = self.job;
        if !before.earlier.is_empty() {
            job.check_workspace.check_out(&self.work.base, self.tree)?;
        }
        for check in &before.earlier {
            let outcome = self.run_with_retry(&check.command)?;
            let why = if check.holds(job.context, self.tree, &outcome)? {
                self.narrowed(before, &outcome)?.map(|lost| format!("It breaks #{}. {lost}", check.feature))
            } else {
                Some(breaks(&check.feature, &outcome))
            };
            if let Some(why) = why {
                return Err(self.refuse(EvidenceKind::Earlier, &outcome, why, None));
            }
            let summary = format!("#{} still holds: {}", check.feature, outcome.sentence());
            job.record_run(EvidenceKind::Earlier, true, summary, self.tree, &outcome)?;
        }
        Ok(())
    }

    pub fn hook(&self) -> CheckResult {
        let Some(hook) = self.job.context.repo.hook("pre-commit")? else { return Ok(()) };
        let outcome = self.run_as_it_lands(&|head, tree| self.run_hook(&hook, head, tree))?;
        if outcome.passed() {
            return Ok(self.job.record_run(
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

    pub fn run_hook(&self, hook: &Path, head: &CommitId, tree: &dyn TreeIsh) -> Result<Outcome> {
        let (workspace, context) = (&self.job.check_workspace, self.job.context);
        // A hook in the checkout may call files near it, as .husky/_/pre-commit does.
        let in_checkout =
            hook.strip_prefix(&context.project.root).ok().filter(|_| !hook.starts_with(context.repo.git_dir()));
        let top = in_checkout.and_then(|path| path.components().next()).map(|top| context.project.root.join(top));
        let mut invocation = Invocation::plain(RUN_HOOK);
        invocation.title = "pre-commit hook";
        invocation.env.insert("SERENO_HOOK".to_owned(), hook.to_string_lossy().into_owned());
        invocation.read.extend(top.or(hook.parent().map(Path::to_owned)));
        workspace.check_out(head, tree)?;
        workspace.run(invocation)
    }
}
