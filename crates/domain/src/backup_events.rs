//! The part of a project that git does not hold: what the user wrote and approved.

use crate::{FeatureEvent, LogEvent, Project, Rewrite, Storable};

impl Project {
    /// The shortest list of events that recreates the current plan, with nothing built.
    pub fn backup_events(&self) -> Vec<LogEvent> {
        let mut events = Vec::from_iter(self.demo.then_some(LogEvent::MarkedAsDemo));
        let Some(plan) = &self.plan else { return events };
        events.push(LogEvent::PlanStarted { origin: plan.origin.clone() });
        events.push(LogEvent::Continued { earlier: Box::new(plan.earlier.clone()), tasks: Vec::new() });
        events.push(LogEvent::Rewritten { rewrite: Rewrite { onto: plan.merge_base.clone(), ..Rewrite::default() } });
        events.extend(plan.discovery.clone().map(|discovery| LogEvent::Discovered {
            discovery,
            clarifications: plan.clarifications.clone(),
            heading: plan.clarifications_heading.clone(),
        }));
        if let Some(spec) = &plan.approved_spec {
            events.push(LogEvent::SpecWritten { text: spec.text.clone() });
            events.extend(spec.approval.clone().map(|(_, hash)| LogEvent::SpecApproved { hash }));
        }
        events.extend(plan.confirmed.clone().map(|commands| LogEvent::CommandsConfirmed { commands }));
        events.push(LogEvent::TasksAdded { features: plan.tasks().iter().map(Storable::to_stored).collect() });
        if let Some(approved) = &plan.approved {
            events.push(LogEvent::PlanDrafted { draft: approved.to_stored() });
            events.push(LogEvent::PlanApproved { foundation: plan.foundation.clone() });
        }
        events.extend(plan.spec.iter().map(|spec| LogEvent::SpecWritten { text: spec.text.clone() }));
        events.extend(plan.draft.to_stored().map(|draft| LogEvent::PlanDrafted { draft }));
        events
            .extend(plan.examples.iter().map(|attached| LogEvent::ExampleAdded { example: attached.example.clone() }));
        let left_out = plan.delivery.left_out.clone().into_iter();
        events.extend(left_out.map(|(files, refused_by)| LogEvent::FilesLeftOut { files, refused_by }));
        events
    }

    /// Whether `event`, which is not applied yet, can change the result of `backup_events`.
    pub fn changes_backup(&self, event: &LogEvent) -> bool {
        match event {
            LogEvent::Settled { .. } => {
                self.intent.iter().flat_map(|intent| &intent.then).any(|then| self.changes_backup(then))
            }
            LogEvent::Feature { event, .. } => {
                matches!(
                    event,
                    FeatureEvent::VerificationNamed { .. } | FeatureEvent::Untestable | FeatureEvent::Unchanged
                )
            }
            LogEvent::Rewritten { rewrite } => self.plan.as_ref().is_some_and(|plan| plan.merge_base != rewrite.onto),
            LogEvent::BranchChecked { .. } => self.plan.as_ref().is_some_and(|plan| !plan.earlier.plans.is_empty()),
            LogEvent::QaEnded { fixes, .. } => !fixes.is_empty(),
            LogEvent::SessionStarted { .. }
            | LogEvent::RunStarted { .. }
            | LogEvent::RunResumed { .. }
            | LogEvent::RunPaused
            | LogEvent::RunNoted { .. }
            | LogEvent::RunClosing { .. }
            | LogEvent::RunEnded { .. }
            | LogEvent::Slept { .. }
            | LogEvent::Outage { .. }
            | LogEvent::Scheduled { .. }
            | LogEvent::QaRequested
            | LogEvent::Asked { .. }
            | LogEvent::Answered { .. }
            | LogEvent::DraftingStarted
            | LogEvent::DraftingEnded { .. }
            | LogEvent::BranchCheckDue
            | LogEvent::Measured { .. }
            | LogEvent::ExampleRan { .. }
            | LogEvent::Reworded { .. }
            | LogEvent::Accepted { .. }
            | LogEvent::Unaccepted { .. }
            | LogEvent::Undone
            | LogEvent::Spent { .. }
            | LogEvent::SessionEnded { .. }
            | LogEvent::Intended { .. }
            | LogEvent::TreePassed { .. }
            | LogEvent::Verified { .. }
            | LogEvent::RunWaits { .. } => false,
            _ => true,
        }
    }
}
