//! A feature's commit that the user has amended on the work branch.

use sereno_domain::{LogEvent, PlanState};
use sereno_project::ProjectHandle;
use sereno_project::plan_files::measure;
use sereno_protocol::Result;
use sereno_repo::Repo;

use crate::links::{BranchCommit, CommitKind, is_same_change};

/// Removes the proof of each feature whose commit no longer makes the proven change. Rewording or a clean rebase keeps
/// the change the same. Call this before anything records the user's commit as the feature's.
pub fn note_amendments(project: &ProjectHandle, repo: &Repo, plan: &PlanState, links: &[BranchCommit]) -> Result<()> {
    let folder = &plan.origin.folder;
    for BranchCommit { commit, holds } in links.iter().filter(|link| link.is_altered(plan)) {
        let CommitKind::Feature(id) = holds else { continue };
        let Some(landing) = plan.landing(id) else { continue };
        if is_same_change(repo, folder, &landing.commit, &commit.id)? {
            continue;
        }
        let (size, files) = measure(repo, folder, &repo.parent_tree(&commit.id)?, &commit.id)?;
        if !plan.delivery.amended_by_hand.contains(id) || (size, &files) != (landing.size, &landing.files) {
            project.record(LogEvent::AmendedByHand { id: id.clone(), size, files })?;
        }
    }
    Ok(())
}
