//! The commands that only look: documents, a feature's evidence and diff, the report.

use sereno_domain::Track;
use sereno_plan::Feature;
use sereno_protocol::{Diff, Documents, ErrorCode, Failure, FeatureDetail, FeatureId, Result, Time};

use crate::branch::files::is_managed;
use crate::planning::drafts::spec_hash;
use crate::site::Site;

const MOST_PATCH_BYTES: usize = 4 << 20;

pub fn documents(site: &Site) -> Result<Documents> {
    site.with_plan(|plan| Documents {
        prd: plan.origin.prd.clone(),
        spec: plan.spec.as_ref().map(|spec| spec.text.clone()),
        spec_hash: plan.spec.as_ref().map(|spec| spec_hash(&spec.text)),
        requirements: plan.spec.iter().flat_map(|spec| &spec.requirements).map(|known| known.id.clone()).collect(),
    })
}

/// A feature of the approved plan, or of the draft, with its track.
pub fn find(site: &Site, id: &FeatureId) -> Result<(Feature, Track)> {
    let found = site.with_plan(|plan| {
        let feature = plan.feature(id).or_else(|| plan.shown()?.list.feature(id))?;
        Some((feature.clone(), plan.tracks.get(id).cloned().unwrap_or_default()))
    })?;
    found.ok_or_else(|| {
        Failure::new(ErrorCode::NotFound, format!("the plan has no feature {id}")).hint("`sereno status` lists them")
    })
}

pub fn feature(site: &Site, id: &FeatureId) -> Result<FeatureDetail> {
    let (feature, track) = find(site, id)?;
    site.with_plan(|plan| {
        let landed = |other: &FeatureId| other != id && plan.landing(other).is_some_and(|landing| !landing.accepted);
        FeatureDetail {
            requirements: plan.requirements_of(&feature),
            proof: track.landing.iter().flat_map(|_| track.proof()).cloned().collect(),
            dependants: plan.with_dependants([id.clone()]).into_iter().filter(landed).collect(),
            evidence: track.evidence,
            sessions: track.sessions,
            account: track.account,
        }
    })
}

pub fn diff(site: &Site, id: &FeatureId) -> Result<Diff> {
    let (repo, (_, track)) = (site.repo()?, find(site, id)?);
    let commit = track.landing.map(|landing| landing.commit);
    let (from, to) = match (&commit, track.work) {
        (Some(commit), _) => (repo.show(commit)?.parent.map_or_else(|| repo.empty_tree(), Ok)?, commit.clone()),
        (None, Some(work)) => (work.base, work.tree),
        (None, None) => return Ok(Diff { commit, files: Vec::new() }),
    };
    let folder = site.with_plan(|plan| plan.origin.folder.clone())?;
    Ok(Diff { commit, files: repo.diff(&from, &to, &|path| !is_managed(&folder, path), MOST_PATCH_BYTES)? })
}

pub fn report(site: &Site) -> Result<String> {
    let report = site
        .read(|state| Some(sereno_report::overnight(state, state.plan.as_ref()?, state.run.as_ref()?, Time::now())));
    report.ok_or_else(|| Failure::new(ErrorCode::WrongState, "nothing has run yet").hint("start with `sereno run`"))
}
