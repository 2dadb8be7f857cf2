//! The features that failed for want of something that the user has now granted.

use sereno_domain::{FeatureEvent, Project};
use sereno_project::ProjectHandle;
use sereno_protocol::{Access, FeatureId, Permission, Question, Result};

/// Gives fresh attempts to the blocked features that asked for it. `asked` are the questions that were open before the
/// answer. True if any feature can go on.
pub fn retry_features(project: &ProjectHandle, asked: &[Question]) -> Result<bool> {
    let mut retried = false;
    for id in project.read(|state| served(state, asked)) {
        let Ok((_, state)) = project.feature(&id) else { continue };
        if state.blocked.is_some() && !state.is_skipped() && state.manual_checkout.is_none() && state.question.is_none()
        {
            project.advance(&id, FeatureEvent::Retried { note: None, same_budget: false })?;
            retried = true;
        }
    }
    Ok(retried)
}

fn served(state: &Project, asked: &[Question]) -> Vec<FeatureId> {
    let applies_now = |permission: &Permission| match permission {
        // These are fixed when a run starts.
        Permission::Access { access: Access::Copy { .. } | Access::Port { .. } } => state.live_run().is_none(),
        other => matches!(other, Permission::Access { .. }),
    };
    let is_served = |permission| applies_now(permission) && state.permissions.grant_of(permission).is_some();
    asked
        .iter()
        .filter(|question| question.permissions.iter().any(is_served))
        .filter_map(|it| it.feature.clone())
        .collect()
}
