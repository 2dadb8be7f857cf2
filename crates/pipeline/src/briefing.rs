//! What every agent of a feature is told. Each part is bounded, so a prompt does not grow with the plan.

use serde_json::{Value, json};
use sereno_domain::{FeatureState, PlanState, Work};
use sereno_project::plan_files::is_managed;
use sereno_protocol::{CommitId, Message, Result, with_english_strings};
use sereno_sessions::{answers, project_notes};
use sereno_workspace::RunContext;

use crate::Job;

const RECENT_COMMITS: usize = 8;
const FILES_A_COMMIT: usize = 12;
const TEST_FILES: usize = 100;
const TIPS: usize = 10;
const TIP_CHARS: usize = 800;

impl Job<'_> {
    /// Holds nothing that this feature's implementer said, so a reviewer may see all of it.
    pub(crate) fn briefing(&self, feature_state: &FeatureState, work: &Work) -> Result<Value> {
        let RunContext { project, origin, commands, .. } = self.context;
        let feature = &self.feature;
        let (requirements, is_foundation) =
            project.with_plan(|plan| (plan.requirements_of(feature), plan.foundation.as_ref() == Some(&feature.id)))?;
        let has_spec = project.with_plan(|plan| plan.approved.is_some() && plan.approved_spec.is_some())?;
        Ok(json!({
            "project": origin.title,
            "feature": {
                "id": feature.id,
                "name": feature.name,
                "description": feature.description,
                "kind": feature.kind,
                "criteria": feature.criteria,
                "files": feature.files,
                "verification": feature.verification,
                "may_simulate": feature.may_simulate,
                "is_foundation": is_foundation,
                "is_errand": self.is_task()?,
            },
            "requirements": requirements,
            "spec_file": has_spec.then(|| format!("{}/spec.md", origin.folder)),
            "setup": commands.setup,
            "verify": commands.verify,
            "test_globs": commands.tests,
            "instructions": project_notes::instructions(self.context, &work.base)?,
            "commits": self.recent_commits(&work.base)?,
            "user_notes": feature_state.notes,
            "user_comments": answers::listed(&feature_state.comments),
            "decisions": project_notes::decisions(self.context),
            "tests": work.locks.files.iter().take(TEST_FILES).collect::<Vec<_>>(),
        }))
    }

    /// The briefing of an agent that changes files.
    pub(crate) fn working_briefing(&self, feature_state: &FeatureState, work: &Work) -> Result<Value> {
        let mut facts = self.briefing(feature_state, work)?;
        facts["tips"] = self.context.project.with_plan(|plan| self.tips(plan))?.into();
        facts["assumptions"] = feature_state.assumptions.iter().map(Message::english).collect();
        facts["handover"] = json!(feature_state.handover);
        facts["setback"] = with_english_strings(json!(feature_state.feedback));
        Ok(facts)
    }

    fn recent_commits(&self, base: &CommitId) -> Result<Vec<Value>> {
        let RunContext { repo, origin, .. } = self.context;
        let mut commits = Vec::new();
        for commit in repo.log(base, None, RECENT_COMMITS)? {
            let changes = repo.changes(&repo.tree_or_empty(commit.parent.as_ref())?, &commit.tree)?;
            let files = changes.into_iter().map(|(path, _)| path).filter(|path| !is_managed(&origin.folder, path));
            commits.push(json!({"subject": commit.subject, "files": files.take(FILES_A_COMMIT).collect::<Vec<_>>()}));
        }
        Ok(commits)
    }

    /// From the skeleton and the feature's own dependencies first, then from the latest features.
    fn tips(&self, plan: &PlanState) -> Vec<Value> {
        let mut earlier: Vec<_> = plan.landed().filter(|(_, feature_state, _)| feature_state.tips.is_some()).collect();
        earlier.sort_by_key(|(other, _, landing)| {
            let needed = self.feature.dependencies.contains(&other.id) || plan.foundation.as_ref() == Some(&other.id);
            std::cmp::Reverse((needed, landing.at))
        });
        let tips = earlier.into_iter().take(TIPS).rev();
        tips.map(|(other, feature_state, _)| {
            let text: String = feature_state.tips.iter().flat_map(|tips| tips.chars()).take(TIP_CHARS).collect();
            json!({"id": other.id, "name": other.name, "text": text})
        })
        .collect()
    }
}
