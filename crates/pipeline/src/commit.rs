//! Making a feature's one commit.

use sereno_checks::FeatureChecker;
use sereno_domain::{FeatureEvent, LogEvent};
use sereno_project::plan_files;
use sereno_protocol::{CommitId, Result, Time, TreeId};
use sereno_report::feature_messages;

pub struct FeatureCommit {
    pub id: CommitId,
    pub tree: TreeId,
    /// To record once the work branch holds it.
    pub landed: LogEvent,
}

/// The checker's work on its base, with its held-out tests and the plan's files.
pub fn make_commit(checker: FeatureChecker, completed: (Time, u32)) -> Result<FeatureCommit> {
    let FeatureChecker { context, feature, work, workspace, .. } = checker;
    let held_out = checker.held_out_files()?;
    let code = if held_out.is_empty() {
        work.tree.clone()
    } else {
        // Write the held-out tests to disk first, so that the user's git filters apply to them.
        checker.check_out_with(&work.tree, &held_out)?;
        // Take only those files from the check tree, since it may lack Sereno's own files.
        let stored = workspace.worktree.snapshot_of(held_out.keys())?;
        context.with_files(&work.tree, &stored, &held_out.into_keys().collect::<Vec<_>>())?
    };

    let tree = checker.with_plan_files(&code, completed)?;
    let (_, state) = context.project.feature(&feature.id)?;
    let wordings = context.project.with_plan(|plan| feature_messages(plan, feature, &state))?;
    let message = checker.choose_message(&wordings)?;
    let id = context.repo.commit(&tree, Some(&work.base), &message)?;

    let (size, files) = plan_files::measure(&context.repo, &context.origin.folder, &work.base, &code)?;
    let event = FeatureEvent::Landed { commit: id.clone(), size, files };
    Ok(FeatureCommit { id, tree, landed: LogEvent::Feature { id: feature.id.clone(), event } })
}
