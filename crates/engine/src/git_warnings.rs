//! What the user should know of their repository before a night is spent on it.

use sereno_protocol::{Message, Result};
use sereno_repo::{Repo, listed};
use sereno_workspace::RunContext;

use crate::messages::DoctorMessage;

/// Each has its fix as its hint. Fails if a submodule cannot be checked out.
pub fn git_warnings(context: &RunContext) -> Result<Vec<Message>> {
    let RunContext { repo, origin, project, .. } = context;
    let mut warnings = Vec::new();
    if repo.author()?.is_none() && !project.read(|state| state.demo) {
        warnings.push(DoctorMessage::NoIdentity.into());
    }
    let base = &origin.base;
    warnings.extend(behind_upstream(repo, base)?);
    // A run first moves the work to the user's tip.
    let tip = repo.tip(base)?.map_or_else(|| context.tip(), Ok)?;
    let empty = repo.uninitialised_submodules(&tip)?;
    if !empty.is_empty() {
        warnings.push(DoctorMessage::EmptySubmodules { paths: listed(&empty) }.into());
    }
    Ok(warnings)
}

pub fn behind_upstream(repo: &Repo, base: &str) -> Result<Option<Message>> {
    let behind = repo.behind_upstream(base)?;
    Ok(behind.map(|(upstream, n)| DoctorMessage::BehindUpstream { base, upstream: &upstream, n }.into()))
}
