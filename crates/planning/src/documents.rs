//! The PRD, the spec and the changes to them, as a client shows them.

use sereno_domain::Draft;
use sereno_plan::{prd_marks, spec_marks, write_commands};
use sereno_project::ProjectHandle;
use sereno_project::plan_files::spec_hash;
use sereno_protocol::{Documents, Gate, Result};

use crate::{drafts, shown};

pub(crate) fn view(project: &ProjectHandle) -> Result<Documents> {
    project.with_plan(|plan| {
        let prd = plan.origin.prd.as_ref();
        let spec = plan.spec.as_ref().map(|spec| &spec.text);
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
    let before = format!("a/{name}");
    let after = format!("b/{name}");
    (old != new).then(|| similar::TextDiff::from_lines(old, new).unified_diff().header(&before, &after).to_string())
}

/// The documents as the draft files have them now.
pub fn documents(project: &ProjectHandle) -> Result<Documents> {
    let project = &project.lock_gates();
    drafts::load_readable_edits(project);
    view(project)
}
