//! Deletes the held-out tests, unfinished tests and screenshots that are no longer needed.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use sereno_domain::{FeatureState, PlanState};
use sereno_project::ProjectHandle;
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use super::{SESSION_LIFE, is_accepted, is_all_accepted, is_older, list, name};

const FOLDER: &str = "vault";
const IMAGE_PREFIX: &str = "image-";

/// `plan` is as of `read_at`. An accepted feature's held-out tests stay while its plan does, since it comes back
/// if the user reverts it.
pub(super) fn prune(project: &ProjectHandle, plan: &PlanState, read_at: SystemTime, is_replaced: bool) -> Result<()> {
    let digest_of =
        |feature_state: &FeatureState| Some(feature_state.work.as_ref()?.locks.held_out.as_ref()?.digest.clone());
    let digests = |accepted| {
        plan.feature_states
            .values()
            .filter(move |feature_state| is_accepted(feature_state) == accepted)
            .filter_map(digest_of)
    };
    let (accepted, open): (Vec<_>, Vec<_>) = (digests(true).collect(), digests(false).collect());
    let first_session = plan
        .feature_states
        .values()
        .filter_map(|feature_state| feature_state.sessions.first())
        .map(|it| it.started)
        .min();
    let began = first_session.map(|at| SystemTime::UNIX_EPOCH + Duration::from_millis(at.0.cast_unsigned()));
    let is_all_accepted = is_all_accepted(plan);
    remove(&project.dir, |name, written| {
        // An older file may be the only copy of an earlier plan's unaccepted tests.
        let is_of_plan = began.is_some_and(|began| (began..read_at).contains(&written));
        match name {
            _ if open.iter().any(|known| known == name) => false,
            _ if name.starts_with(IMAGE_PREFIX) || accepted.iter().any(|known| known == name) => is_replaced,
            _ => is_of_plan && is_all_accepted,
        }
    })
}

/// Screenshots last as long as their sessions' logs.
pub(super) fn prune_screenshots(project_dir: &Path) -> Result<()> {
    remove(project_dir, |name, written| name.starts_with(IMAGE_PREFIX) && is_older(written, SESSION_LIFE))
}

fn remove(project_dir: &Path, is_prunable: impl Fn(&str, SystemTime) -> bool) -> Result<()> {
    for file in list(&project_dir.join(FOLDER)) {
        if file.metadata().and_then(|found| found.modified()).is_ok_and(|written| is_prunable(&name(&file), written)) {
            fs::remove_file(&file).or_fail(ErrorCode::Io, FileAction::Remove { path: &file })?;
        }
    }
    Ok(())
}
