//! The read-only commands: documents, a feature's evidence and changes, history and reports.

mod changes;

use sereno_domain::{Draft, FeatureState, PlanState};
use sereno_plan::{Feature, prd_marks, spec_marks, write_commands};
use sereno_protocol::{
    Documents, ErrorCode, Failure, FeatureDetail, FeatureId, Flag, Gate, History, Result, RunRecord, Time, Validation,
};

pub use changes::{diff, file, picture_format, screenshot};

use crate::branch::replay::leaving_with;
use crate::planning::drafts::spec_hash;
use crate::planning::shown;
use crate::project::ProjectHandle;
use crate::view;

pub fn documents(project: &ProjectHandle) -> Result<Documents> {
    project.with_plan(|plan| {
        let (prd, spec) = (plan.origin.prd.as_ref(), plan.spec.as_ref().map(|spec| &spec.text));
        let whole = |draft: &Draft| draft.list.to_feature_list() + &write_commands(&draft.commands);
        Documents {
            prd: prd.cloned(),
            spec: spec.cloned(),
            spec_hash: spec.map(|text| spec_hash(text)),
            requirements: plan.spec.iter().flat_map(|spec| &spec.requirements).map(|known| known.id.clone()).collect(),
            discovery: plan.discovery.clone(),
            spec_marks: spec.map(|text| spec_marks(text)).unwrap_or_default(),
            prd_marks: prd.zip(spec).map(|(prd, spec)| prd_marks(prd, spec)).unwrap_or_default(),
            spec_changes: plan.approved_spec.as_ref().zip(spec).and_then(|(old, new)| changes("spec", &old.text, new)),
            plan_changes: (plan.approved.as_ref().zip(plan.draft.as_ref()))
                .and_then(|(old, new)| changes("plan", &whole(old), &whole(new))),
            shown_spec: shown::last(project, plan, Gate::Spec),
            shown_plan: shown::last(project, plan, Gate::Plan),
        }
    })
}

fn changes(name: &str, old: &str, new: &str) -> Option<String> {
    let (before, after) = (format!("a/{name}"), format!("b/{name}"));
    (old != new).then(|| similar::TextDiff::from_lines(old, new).unified_diff().header(&before, &after).to_string())
}

/// A feature of the approved plan, or of the draft, with its state.
pub fn find(project: &ProjectHandle, id: &FeatureId) -> Result<(Feature, FeatureState)> {
    let found = project.with_plan(|plan| {
        let feature = plan.feature(id).or_else(|| plan.shown()?.list.feature(id))?;
        Some((feature.clone(), plan.feature_states.get(id).cloned().unwrap_or_default()))
    })?;
    found.ok_or_else(|| {
        Failure::new(ErrorCode::NotFound, format!("the plan has no feature {id}")).hint("`sereno status` lists them")
    })
}

pub fn feature(project: &ProjectHandle, id: &FeatureId) -> Result<FeatureDetail> {
    let (feature, feature_state) = find(project, id)?;
    let dependants = match &feature_state.landing {
        Some(landing) if !landing.accepted => {
            leaving_with(&project.repo()?, &project.with_plan(PlanState::clone)?, id)?
        }
        _ => Vec::new(),
    };
    Ok(FeatureDetail {
        requirements: project.with_plan(|plan| plan.requirements_of(&feature))?,
        proof: feature_state.landing.iter().flat_map(|_| feature_state.proof()).cloned().collect(),
        dependants,
        evidence: feature_state.evidence,
        sessions: feature_state.sessions,
        account: feature_state.account,
        admissions: feature_state
            .admissions
            .standing
            .into_iter()
            .map(|it| Flag { kind: it.kind, text: it.text.into() })
            .collect(),
        comments: feature_state.comments,
    })
}

pub fn validation(project: &ProjectHandle) -> Result<Validation> {
    project.with_plan(|plan| plan.validation())
}

pub fn history(project: &ProjectHandle) -> Result<History> {
    let (spending, interventions) = project.with_plan(|plan| (plan.spending(), plan.interventions.clone()))?;
    let runs = project.read(|state| {
        let record =
            |run| RunRecord { run: view::run(state, run), shifts: run.intervals_so_far(), lulls: run.lulls.clone() };
        state.runs().map(record).collect()
    });
    Ok(History { runs, spending, interventions })
}

pub fn report(project: &ProjectHandle, whole: bool) -> Result<String> {
    let report = project.read(|state| {
        let (plan, run, now) = (state.plan.as_ref()?, state.run.as_ref()?, Time::now());
        Some(if whole {
            sereno_report::whole(state, plan, now)
        } else {
            sereno_report::overnight(state, plan, run, now)
        })
    });
    report.ok_or_else(|| Failure::new(ErrorCode::WrongState, "nothing has run yet").hint("start with `sereno run`"))
}
