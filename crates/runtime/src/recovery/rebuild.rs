//! Making a project's state again after its log was lost or damaged. Git knows what landed, and a spare copy beside
//! the worktrees holds what the user wrote and approved.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sereno_domain::{Advance, Fact, Origin, Project};
use sereno_protocol::{ErrorCode, FeatureId, Oid, OrFail, ProjectId, Result, Status, Time};
use sereno_repo::{Commit, Repo};
use sereno_report::{FEATURE_TRAILER, PLAN_TRAILER, RESULT_TRAILER};
use sereno_store::ProjectRecord;

use super::opening::{Folded, fold, replace_log};
use crate::branch::files::{SEARCHED_COMMITS, measure};
use crate::common::Common;
use crate::files::save;
use crate::identity::Identity;
use crate::site::Site;

pub const SPARE_COPY: &str = "plan.json";

#[derive(Serialize, Deserialize)]
struct Essentials {
    root: PathBuf,
    #[serde(default)]
    identity: Option<Identity>,
    facts: Vec<Fact>,
}

pub fn keep_essentials(site: &Site, state: &Project) -> Result<()> {
    let file = site.dir.join(SPARE_COPY);
    let essentials = Essentials { root: site.root.clone(), identity: site.identity.clone(), facts: state.essentials() };
    let bytes = serde_json::to_vec(&essentials).or_fail(ErrorCode::Io, "encode the plan")?;
    if fs::read(&file).is_ok_and(|kept| kept == bytes) { Ok(()) } else { save(&file, &bytes) }
}

fn read_essentials(common: &Common, id: ProjectId) -> Result<Essentials> {
    let file = common.project_dir(id).join(SPARE_COPY);
    let doing = format!("read {}", file.display());
    serde_json::from_slice(&fs::read(file).or_fail(ErrorCode::Io, &doing)?).or_fail(ErrorCode::Io, &doing)
}

/// Adds to the store each project that has a spare copy and that it does not know. Loading one rebuilds its log.
pub fn restore_projects(common: &Common) -> Result<()> {
    let known = common.store.projects()?;
    for entry in fs::read_dir(common.machine.data_dir.join("projects")).into_iter().flatten().flatten() {
        let id = entry.file_name().to_str().and_then(|name| name.parse().ok()).map(ProjectId);
        let Some(id) = id.filter(|id| known.iter().all(|other| other.id != *id)) else { continue };
        let restored = read_essentials(common, id).and_then(|Essentials { root, identity, .. }| {
            let identity = identity.as_ref().and_then(Identity::encode);
            common.store.add_project(Some(id), &root.to_string_lossy(), identity.as_deref())
        });
        if let Err(failure) = restored {
            tracing::error!(%failure, project = %id, "a project could not be rebuilt");
            // Its id will go to another repository, which must not find these worktrees.
            let aside = entry.path().with_extension(format!("lost-{}", Time::now().0));
            fs::rename(entry.path(), aside).or_fail(ErrorCode::Io, "set a project's folder aside")?;
        }
    }
    Ok(())
}

/// The work branch that the spare copy names.
pub fn spare_branch(common: &Common, id: ProjectId) -> Option<String> {
    origin_in(&read_essentials(common, id).ok()?.facts).map(|origin| origin.branch)
}

/// Folds a project's log, first rebuilding one that is lost or has a fact that cannot be read. That needs its
/// repository, so until that is there the log stays as it is, and this fails.
pub fn fold_or_rebuild(common: &Common, project: &mut ProjectRecord) -> Result<Folded> {
    let spare = || read_essentials(common, project.id).map(|spare| spare.facts).unwrap_or_default();
    let damage = match fold(&common.store, project) {
        Ok(folded) if folded.state != Project::default() || spare().is_empty() => return Ok(folded),
        Ok(_) => None,
        Err(failure) if failure.code == ErrorCode::Damaged => Some(failure),
        Err(failure) => return Err(failure),
    };
    let facts = with_landings(common, project, spare())?;
    if let Some(failure) = damage {
        let aside = common.store.copy_log_aside(project.id, Time::now())?;
        tracing::error!(%failure, aside = %aside.display(), "a project's log is damaged, and is rebuilt from git");
    }
    replace_log(&common.store, project, &facts)?;
    fold(&common.store, project)
}

fn origin_in(facts: &[Fact]) -> Option<Origin> {
    facts.iter().find_map(|fact| match fact {
        Fact::PlanStarted { origin } => Some(origin.clone()),
        _ => None,
    })
}

fn with_landings(common: &Common, project: &ProjectRecord, mut facts: Vec<Fact>) -> Result<Vec<Fact>> {
    if let Some(origin) = origin_in(&facts) {
        let repo = common.repo_at(project.root.as_ref(), Identity::decode(project.identity.as_deref()).as_ref())?;
        let mut seen = Vec::new();
        for branch in [&origin.base, &origin.branch] {
            for (id, commit) in feature_commits(&repo, &origin, branch, None)? {
                if seen.contains(&id) {
                    continue;
                }
                facts.push(Fact::Feature { id: id.clone(), advance: landing(&repo, &origin.folder, &commit)? });
                facts.extend(
                    (*branch == origin.base).then(|| Fact::Accepted { commits: vec![(id.clone(), commit.id.clone())] }),
                );
                seen.push(id);
            }
        }
    }
    Ok(facts)
}

/// A log that has lost its end still reads whole, and would have the last features built a second time.
pub fn adopt_commits(site: &Site) -> Result<()> {
    let Ok((origin, anchor)) = site.with_plan(|plan| (plan.origin.clone(), plan.anchor.clone())) else { return Ok(()) };
    let repo = site.repo()?;
    for (id, commit) in feature_commits(&repo, &origin, &origin.branch, anchor.as_ref())? {
        if site.with_plan(|plan| plan.feature(&id).is_some_and(|it| plan.status(it) != Status::Completed))? {
            site.advance(&id, landing(&repo, &origin.folder, &commit)?)?;
        }
    }
    Ok(())
}

/// The commits of the plan's features on `branch` that `hide` does not reach, oldest first.
fn feature_commits(repo: &Repo, origin: &Origin, branch: &str, hide: Option<&Oid>) -> Result<Vec<(FeatureId, Commit)>> {
    let log = repo.tip(branch)?.map(|tip| repo.log(&tip, hide, SEARCHED_COMMITS)).transpose()?.unwrap_or_default();
    let own = log.into_iter().rev().filter(|commit| commit.trailer(PLAN_TRAILER) == Some(&origin.folder));
    Ok(own.filter_map(|commit| Some((commit.trailer(FEATURE_TRAILER)?.into(), commit))).collect())
}

fn landing(repo: &Repo, plan_folder: &str, commit: &Commit) -> Result<Advance> {
    let (size, files) = measure(repo, plan_folder, &repo.parent_or_empty(&commit.id)?, &commit.tree)?;
    let result = commit.trailer(RESULT_TRAILER).unwrap_or("nothing").to_owned();
    Ok(Advance::Recovered { commit: commit.id.clone(), size, files, result })
}
