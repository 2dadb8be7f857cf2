//! The options of a run that one click starts.

use sereno_protocol::{FeatureId, Mode, RerunPurpose, RunOptions, Scope, Time};

use crate::Project;

impl Project {
    /// The user is shown no options, so these keep to what they chose for the last run. None if there is no rework.
    pub fn rerun_options(&self, purpose: RerunPurpose, now: Time) -> Option<RunOptions> {
        let last = self.run.as_ref().map(|run| &run.limits);
        let kept = RunOptions {
            jobs: last.filter(|last| !last.automatic_jobs).map(|last| last.jobs),
            budget: last.map(|last| last.budget),
            supervised: last.is_some_and(|last| last.mode == Mode::Supervised),
            mend: purpose == RerunPurpose::FixChecks,
            ..RunOptions::default()
        };
        match (purpose, last) {
            (RerunPurpose::Build { only }, _) => Some(RunOptions { only, unattended: true, ..kept }),
            (RerunPurpose::Retry { feature }, _) => {
                let plan = self.plan.as_ref()?;
                let needed = plan.with_prerequisites([feature]);
                let only = plan.unbuilt().map(|feature| feature.id.clone()).filter(|id| needed.contains(id));
                let only: Vec<_> = only.collect();
                (!only.is_empty()).then_some(RunOptions { only, unattended: true, ..kept })
            }
            (RerunPurpose::Rework, _) => {
                let only = self.plan.as_ref()?.rework();
                (!only.is_empty()).then_some(RunOptions { only, unattended: true, ..kept })
            }
            (_, None) => Some(kept),
            (purpose, Some(last)) => {
                let deadline = Some(last.deadline).filter(|deadline| *deadline > now);
                let only = self.features_to_repeat(&purpose, now).cloned().unwrap_or_default();
                let mend = kept.mend || last.mend;
                Some(RunOptions {
                    max_features: last.max_features,
                    deadline,
                    unattended: !last.guided,
                    mend,
                    only,
                    ..kept
                })
            }
        }
    }

    /// Whether the run to repeat only had `qa` use the product. Options that name no feature would build the whole plan.
    pub fn reruns_qa(&self, purpose: &RerunPurpose, now: Time) -> bool {
        matches!(purpose, RerunPurpose::Resume | RerunPurpose::FixChecks)
            && self.features_to_repeat(purpose, now).is_some_and(Vec::is_empty)
    }

    /// Naming features starts a new run, and an interrupted one can be resumed until its stop time.
    fn features_to_repeat(&self, purpose: &RerunPurpose, now: Time) -> Option<&Vec<FeatureId>> {
        let run = self.run.as_ref()?;
        let resumes = *purpose == RerunPurpose::Resume && (run.ended.is_none() || run.can_resume(now));
        match &run.limits.scope {
            Scope::Only { features } if !resumes => Some(features),
            _ => None,
        }
    }
}
