//! The repository's pre-commit hook passes on the tree that `verify` has just passed on.

use std::path::Path;

use sereno_protocol::{CommitId, TreeId, TreeIsh};
use sereno_workspace::{Invocation, RunContext};

use super::prelude::*;

/// A hook expects staged changes and a git directory that it can write to, so it gets a copy of its own.
const RUN_HOOK: &str = r#"set -e
copy="$(mktemp -d)/git"; cp -R .git "$copy"; chmod -R u+w "$copy"
export GIT_DIR="$copy" GIT_WORK_TREE="$PWD"
git add -A
exec "$SERENO_HOOK""#;

pub fn check(run: &mut CheckRun) -> Checked {
    let Some(hook) = run.hook else { return not_applicable(NotApplicable::NoHook) };
    let base = &run.work.base;
    let completed =
        run.context.project.with_plan(|plan| Some(plan.delivery.verified.get(&run.feature.id)?.completed))?;
    let tree = run.with_plan_files(run.tree, completed.unwrap_or_else(|| run.completed_now()))?;
    let mut outcome = run_hook(run, hook, base, &tree)?;
    let passes = |head: &CommitId, tree: &TreeId| Ok(run_hook(run, hook, head, tree)?.passed());
    if !outcome.passed() && run.workspace.leave_out_refused((base, &tree), &outcome, &passes)? {
        outcome = run_hook(run, hook, base, &tree)?;
    }
    if outcome.passed() {
        run.pass_after(&outcome, CheckMessage::HookPassed)
    } else if outcome.absent().is_none() && run_hook(run, hook, base, base)?.passed() {
        refuse(Refusal::new(CheckMessage::HookFailed).showing(&outcome))
    } else {
        not_shown(NotShown::HookCannotPass)
    }
}

pub fn run_hook(run: &CheckRun, hook: &Path, head: &CommitId, tree: &dyn TreeIsh) -> Result<Outcome> {
    let RunContext { project, repo, .. } = run.context;
    // A hook in the checkout may call files near it, as .husky/_/pre-commit does.
    let in_checkout = hook.strip_prefix(&project.root).ok().filter(|_| !hook.starts_with(repo.git_dir()));
    let top = in_checkout.and_then(|path| path.components().next()).map(|top| project.root.join(top));
    let mut invocation = Invocation::plain(RUN_HOOK);
    invocation.title = "pre-commit hook";
    invocation.env.insert("SERENO_HOOK".to_owned(), hook.to_string_lossy().into_owned());
    invocation.read.extend(top.or(hook.parent().map(Path::to_owned)));
    run.workspace.check_out(head, tree)?;
    run.workspace.run(invocation)
}
