//! What every agent of a feature is told. Each part is bounded, so a prompt does not grow with the plan.
//!
//! Users' own templates refer to these fields by name.

use serde::Serialize;
use sereno_checks::findings_text;
use sereno_domain::{FeatureState, Feedback, PlanState, Work};
use sereno_plan::Feature;
use sereno_project::plan_files::is_managed;
use sereno_protocol::{CommitId, Requirement, Result, split_folder};
use sereno_sessions::earlier_plans::{self, EarlierPlans, MOST_TIPS, Tip};
use sereno_sessions::project_notes;
use sereno_workspace::RunContext;

use crate::job::Job;

const RECENT_COMMITS: usize = 8;
const FILES_A_COMMIT: usize = 12;
const TEST_FILES: usize = 100;
const EARLIER_REQUIREMENTS: usize = 30;

/// Holds nothing that this feature's implementer said, so a reviewer may see all of it.
#[derive(Serialize)]
pub struct Briefing<'a> {
    project: &'a str,
    pub feature: FeatureBriefing<'a>,
    pub requirements: Vec<Requirement>,
    spec_file: Option<String>,
    earlier: EarlierPlans,
    setup: &'a Option<String>,
    /// An implementer has proposed `setup`, and the user has yet to approve it.
    is_setup_proposed: bool,
    verify: &'a [String],
    start: &'a Option<String>,
    test_globs: &'a [String],
    submodules: Vec<String>,
    instructions: Option<project_notes::Instructions>,
    subfolder: String,
    folder_instructions: Vec<project_notes::Instructions>,
    commits: Vec<RecentCommit>,
    pub user_notes: Vec<String>,
    user_comments: String,
    pub decisions: Vec<(String, String)>,
    tests: &'a [String],
}

#[derive(Serialize)]
pub struct FeatureBriefing<'a> {
    #[serde(flatten)]
    definition: &'a Feature,
    is_foundation: bool,
    #[serde(rename = "is_errand")]
    is_task: bool,
    /// It is to fix a journey that the `qa` agent saw fail.
    is_qa_fix: bool,
    /// Of the journey that it is to fix.
    transcript: Option<String>,
}

#[derive(Serialize)]
struct RecentCommit {
    subject: String,
    files: Vec<String>,
}

/// For an agent that changes files.
#[derive(Serialize)]
pub struct WorkingBriefing<'a> {
    #[serde(flatten)]
    pub common: Briefing<'a>,
    tips: Vec<Tip>,
    pub assumptions: Vec<String>,
    handover: &'a Option<String>,
    #[serde(rename = "setback")]
    feedback: Option<FeedbackBriefing<'a>>,
}

#[derive(Serialize)]
pub struct FeedbackBriefing<'a> {
    summary: &'a str,
    detail: &'a Option<String>,
}

impl<'a> From<&'a Feedback> for FeedbackBriefing<'a> {
    fn from(Feedback { summary, detail }: &'a Feedback) -> Self {
        Self { summary: summary.english(), detail }
    }
}

impl Job<'_> {
    pub fn briefing<'a>(&'a self, state: &FeatureState, work: &'a Work) -> Result<Briefing<'a>> {
        let RunContext { project, origin, commands, .. } = self.context;
        let feature = &self.feature;
        let has_spec = project.with_plan(|plan| plan.approved.is_some() && plan.approved_spec.is_some())?;
        let subfolder = self.context.subfolder_of(feature)?;
        let (checked_in, _) = split_folder(&feature.verification);
        let folder = if checked_in.is_empty() { &subfolder } else { checked_in };
        let folder_instructions = project_notes::folder_instructions(self.context, &work.base, folder)?;
        let package = self.context.approved.package(folder).filter(|package| !package.commands.tests.is_empty());
        Ok(Briefing {
            project: &origin.title,
            feature: FeatureBriefing {
                definition: feature,
                is_foundation: self.is_foundation()?,
                is_task: self.is_task()?,
                is_qa_fix: project.with_plan(|plan| plan.is_qa_fix(&feature.id))?,
                transcript: project.with_plan(|plan| {
                    let mut journeys = plan.journeys().journeys.into_iter().map(|view| view.journey);
                    journeys.find(|journey| journey.fix.as_ref() == Some(&feature.id))?.transcript
                })?,
            },
            requirements: project.with_plan(|plan| plan.requirements_of(feature))?,
            spec_file: has_spec.then(|| format!("{}/spec.md", origin.folder)),
            earlier: earlier_plans::requirements(self.context, EARLIER_REQUIREMENTS),
            setup: &commands.setup,
            is_setup_proposed: project
                .with_plan(|plan| plan.agreed_commands().is_some_and(|it| *it != self.context.approved))?,
            verify: &commands.verify,
            start: &commands.start,
            test_globs: package.map_or(&commands.tests, |package| &package.commands.tests),
            submodules: self.context.repo.submodule_paths(&work.base)?,
            instructions: project_notes::instructions(self.context, &work.base)?,
            subfolder,
            folder_instructions,
            commits: self.recent_commits(&work.base)?,
            user_notes: state.notes.clone(),
            user_comments: findings_text(&state.comments),
            decisions: project_notes::decisions(self.context),
            tests: &work.locks.files[..work.locks.files.len().min(TEST_FILES)],
        })
    }

    pub fn working_briefing<'a>(&'a self, state: &'a FeatureState, work: &'a Work) -> Result<WorkingBriefing<'a>> {
        Ok(WorkingBriefing {
            common: self.briefing(state, work)?,
            tips: self.context.project.with_plan(|plan| self.tips(plan))?,
            assumptions: state.assumptions.iter().map(|text| text.english().to_owned()).collect(),
            handover: &state.handover,
            feedback: state.feedback.as_ref().map(Into::into),
        })
    }

    fn recent_commits(&self, base: &CommitId) -> Result<Vec<RecentCommit>> {
        let RunContext { repo, origin, .. } = self.context;
        let mut commits = Vec::new();
        for commit in repo.log(base, None, RECENT_COMMITS)? {
            let before = repo.tree_or_empty(commit.parent.as_ref())?;
            let is_shown = |path: &str| !is_managed(&origin.folder, path);
            let files = repo.first_changed_paths([&before, &commit.tree], &is_shown, FILES_A_COMMIT)?;
            commits.push(RecentCommit { subject: commit.subject, files });
        }
        Ok(commits)
    }

    /// From the foundation and the feature's own dependencies first, then from the latest features, then from earlier plans.
    fn tips(&self, plan: &PlanState) -> Vec<Tip> {
        let with_tips =
            plan.landed().filter_map(|(other, state, landing)| Some((other, state.tips.as_ref()?, landing)));
        let mut earlier: Vec<_> = with_tips.collect();
        earlier.sort_by_key(|(other, _, landing)| {
            let needed = self.feature.dependencies.contains(&other.id) || plan.foundation.as_ref() == Some(&other.id);
            std::cmp::Reverse((needed, landing.at))
        });
        earlier.truncate(MOST_TIPS);
        let mut tips = earlier_plans::tips(plan);
        tips.truncate(MOST_TIPS - earlier.len());
        tips.extend(earlier.into_iter().rev().map(|(other, text, _)| Tip::new(&other.id, &other.name, text)));
        tips
    }
}
