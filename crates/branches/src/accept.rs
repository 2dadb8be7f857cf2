//! Bringing features to the user's own branch. Nothing else ever changes it.

use std::collections::BTreeSet;

use sereno_domain::{Intent, LogEvent, PlanState};
use sereno_project::ProjectHandle;
use sereno_project::refs::work_tip;
use sereno_protocol::{ErrorCode, Failure, FeatureId, Result, Shown};

use crate::delivery::{as_delivered, require_passing};
use crate::drop_features::follow_base;
use crate::links::{CommitKind, links};
use crate::moves::{self, with_intent};
use crate::plan_edits::require_approved;
use crate::reconcile::require_as_shown;
use crate::replay::{replay, sign};

pub fn accept(project: &ProjectHandle, asked: &[Shown]) -> Result<Vec<FeatureId>> {
    asked.iter().try_for_each(|shown| project.feature(&shown.id).map(drop))?;
    let repo = project.repo()?;
    let _branches = moves::lock(project, &project.app.closing)?;
    require_approved(project, &repo)?;
    require_as_shown(project)?;
    let plan = project.with_plan(PlanState::clone)?;
    let chosen = choose(&plan, asked)?;
    if chosen.is_empty() {
        return Ok(Vec::new());
    }

    let base = &plan.origin.base;
    let onto = repo.tip(base)?;
    if onto.is_none() && plan.merge_base.is_some() {
        return Err(Failure::new(ErrorCode::WrongState, format!("your branch {base} is gone"))
            .hint("create it again, or merge the work branch by hand"));
    }
    let mut links = links(&repo, &plan, &work_tip(&repo, &plan.origin)?)?;
    let waiting: BTreeSet<_> =
        plan.landed().map(|(feature, ..)| feature.id.clone()).filter(|id| !chosen.contains(id)).collect();
    if waiting.iter().any(|id| plan.landing(id).is_some_and(|landing| !landing.accepted)) {
        let is_chosen = |holds: &CommitKind| matches!(holds, CommitKind::Feature(id) if chosen.contains(id));
        links.truncate(links.iter().rposition(|link| is_chosen(&link.holds)).map_or(0, |last| last + 1));
    }
    let replayed = replay(&repo, &plan, onto.as_ref(), &links, &waiting)?;
    if let Some((id, files)) = replayed.conflicts.first() {
        return Err(conflict(&plan, id, files, &waiting));
    }
    require_passing(project, onto.as_ref(), &links, &replayed)?;
    let mut replayed = as_delivered(project, &repo, replayed)?;
    sign(&repo, onto.as_ref(), &mut replayed)?;

    let (Some(to), commits) = (replayed.tip, replayed.commits) else { return Ok(Vec::new()) };
    let accepted = commits.iter().map(|(id, _)| id.clone()).collect();
    let intent = Intent { branch: base.clone(), to: to.clone(), then: vec![LogEvent::Accepted { commits }] };
    with_intent(project, intent, || repo.advance(base, onto.as_ref(), &to, plan.origin.imported.as_slice()))?;
    // The user's branch has moved, so the accept has succeeded even if this fails. The next run replays again.
    if let Err(failure) = follow_base(project, None, &project.app.closing) {
        tracing::warn!(%failure, "the rest of the work branch was not replayed");
    }
    Ok(accepted)
}

/// The features asked for and their prerequisites, less those accepted already.
fn choose(plan: &PlanState, asked: &[Shown]) -> Result<BTreeSet<FeatureId>> {
    for Shown { id, commit } in asked {
        match (plan.landing(id), commit) {
            (None, _)
                if plan.feature(id).is_some_and(|feature| feature.status == sereno_protocol::Status::Completed) => {}
            (None, _) => return Err(Failure::new(ErrorCode::WrongState, format!("feature {id} is not completed"))),
            (Some(landing), Some(shown)) if landing.commit != *shown && !landing.accepted => {
                return Err(Failure::new(ErrorCode::Stale, format!("feature {id} has changed since it was shown"))
                    .hint("look at it again"));
            }
            _ => {}
        }
    }
    let mut chosen = match asked {
        [] => plan.landed().map(|(feature, ..)| feature.id.clone()).collect(),
        _ => plan.with_prerequisites(asked.iter().map(|shown| shown.id.clone())),
    };
    chosen.retain(|id| plan.landing(id).is_some_and(|landing| !landing.accepted));
    if chosen.is_empty() && plan.landed().next().is_none() {
        return Err(
            Failure::new(ErrorCode::WrongState, "no feature is completed yet").hint("build some with `sereno run`")
        );
    }
    Ok(chosen)
}

fn conflict(plan: &PlanState, id: &FeatureId, files: &[String], waiting: &BTreeSet<FeatureId>) -> Failure {
    let since = plan.landing(id).map(|landing| landing.at);
    let needed = plan.landed().filter(|(other, _, landing)| {
        waiting.contains(&other.id)
            && !landing.accepted
            && Some(landing.at) <= since
            && landing.files.iter().any(|file| files.contains(file))
    });
    let (needed, files) =
        (needed.map(|(other, ..)| other.id.0.as_str()).collect::<Vec<_>>().join(" "), files.join(", "));
    if needed.is_empty() {
        Failure::new(ErrorCode::Conflict, format!("feature {id} conflicts with your newer commits in {files}"))
            .hint("nothing was changed; `sereno run` has an agent resolve that, and it comes back for review")
    } else {
        Failure::new(ErrorCode::WrongState, format!("feature {id} builds on other features' lines in {files}"))
            .hint(format!("accept them with it: `sereno accept {needed} {id}`"))
    }
}
