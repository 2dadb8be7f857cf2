//! The plan's files on the work branch, as of one commit.

use std::collections::BTreeMap;

use sereno_domain::{PlanState, Spec};
use sereno_plan::{FeatureProgress, Plan, SharedPlan};
use sereno_protocol::{FeatureId, Status, Time};

use crate::ignored_by_prettier;
use crate::markdown::{feature_title, inline, timestamp};

/// Tells Sereno's `PROGRESS.md` from one that the user wrote.
pub const PROGRESS_MARK: &str = "<!-- Written by Sereno with each feature. Edits here are replaced. -->";

/// The features that a commit holds, each with when it was completed and in which run.
pub type Done = BTreeMap<FeatureId, (Time, u32)>;

pub fn feature_list(plan: &PlanState, list: &SharedPlan, done: &Done) -> String {
    let project = list.project.as_ref().unwrap_or(&plan.origin.title);
    list.feature_list_with(Some(project), |feature| match done.get(&feature.id) {
        Some((at, run)) => {
            Some(FeatureProgress { status: Status::Completed, completed_at: Some(timestamp(*at)), session: Some(*run) })
        }
        None => (feature.status == Status::InProgress).then(|| FeatureProgress {
            status: Status::Pending,
            completed_at: feature.completed_at.clone(),
            session: feature.session,
        }),
    })
}

/// Contains nothing that depends on a feature's check or review, since the check must see this exact text.
pub fn progress(plan: &PlanState, list: &Plan, done: &Done) -> String {
    let mut built = Vec::new();
    let mut left = Vec::new();
    for feature in &list.features {
        match done.get(&feature.id) {
            Some((at, run)) => {
                built.push((*at, format!("| {} | {} | {run} |\n", feature_title(feature), timestamp(*at))))
            }
            None if feature.status == Status::Completed => {
                let at = feature.completed_at.as_deref().map(inline).unwrap_or_default();
                let row = format!("| {} | {at} | completed before the import |\n", feature_title(feature));
                built.push((Time::default(), row));
            }
            None => left.push(format!("- {}\n", feature_title(feature))),
        }
    }
    built.sort_by_key(|(at, _)| *at);

    let name = inline(&plan.origin.title);
    let mut text = format!(
        "# Progress: {name}\n\n{PROGRESS_MARK}\n\n{} of {} features are built.\n",
        built.len(),
        list.features.len()
    );
    if !built.is_empty() {
        text += "\n| Feature | Completed | Run |\n|---|---|---|\n";
        text.extend(built.into_iter().map(|(_, row)| row));
    }
    if !left.is_empty() {
        text += "\n## Still to build\n\n";
        text.extend(left);
    }
    ignored_by_prettier(&text)
}

/// The plan as it was approved, for people who read the repository later.
pub fn plan_document(plan: &PlanState, list: &Plan) -> String {
    let mut text = format!("# Plan: {}\n", inline(&plan.origin.title));
    for feature in &list.features {
        text += &format!(
            "\n## {}\n\n{}\n\n- Kind: {}\n",
            feature_title(feature),
            inline(&feature.description),
            feature.kind.commit_type()
        );
        let after: Vec<_> = feature.dependencies.iter().map(|id| format!("#{id}")).collect();
        let fields = [
            ("Covers", feature.requirements.join(", ")),
            ("After", after.join(", ")),
            ("Check", feature.verification.clone()),
        ];
        text.extend(
            fields
                .iter()
                .filter(|(_, value)| !value.is_empty())
                .map(|(name, value)| format!("- {name}: {}\n", inline(value))),
        );
    }
    text
}

pub fn spec_with_approval(spec: &Spec) -> String {
    match &spec.approval {
        Some((at, hash)) => {
            format!("{}\n\n---\n\nApproved {}, as text {hash}.\n", spec.text.trim_end(), timestamp(*at))
        }
        None => spec.text.clone(),
    }
}
