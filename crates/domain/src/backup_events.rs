//! The part of a project that git does not hold: what the user wrote and approved.

use crate::{FeatureEvent, LogEvent, Project, Rewrite};

impl Project {
    /// The shortest list of events that recreates the current plan, with nothing built.
    pub fn backup_events(&self) -> Vec<LogEvent> {
        let mut facts = Vec::from_iter(self.demo.then_some(LogEvent::MarkedAsDemo));
        let Some(plan) = &self.plan else { return facts };
        facts.push(LogEvent::PlanStarted { origin: plan.origin.clone() });
        facts.push(LogEvent::Rewritten { rewrite: Rewrite { onto: plan.merge_base.clone(), ..Rewrite::default() } });
        facts.extend(plan.discovery.clone().map(|discovery| LogEvent::Discovered {
            discovery,
            clarifications: plan.clarifications.clone(),
            heading: plan.clarifications_heading.clone(),
        }));
        if let Some(spec) = &plan.approved_spec {
            facts.push(LogEvent::SpecWritten { text: spec.text.clone() });
            facts.extend(spec.approval.clone().map(|(_, hash)| LogEvent::SpecApproved { hash }));
        }
        facts.extend(plan.confirmed.clone().map(|commands| LogEvent::CommandsConfirmed { commands }));
        facts.push(LogEvent::ErrandsAdded { features: plan.tasks().to_vec() });
        if let Some(approved) = &plan.approved {
            facts.push(LogEvent::PlanDrafted { draft: Box::new(approved.clone()) });
            facts.push(LogEvent::PlanApproved { skeleton: plan.foundation.clone() });
        }
        facts.extend(plan.spec.iter().map(|spec| LogEvent::SpecWritten { text: spec.text.clone() }));
        facts.extend(plan.draft.clone().map(|draft| LogEvent::PlanDrafted { draft: Box::new(draft) }));
        facts.extend(plan.examples.iter().map(|attached| LogEvent::ExampleAdded { example: attached.example.clone() }));
        let left_out = plan.delivery.left_out.clone().into_iter();
        facts.extend(left_out.map(|(files, refused_by)| LogEvent::FilesLeftOut { files, refused_by }));
        facts
    }

    /// Whether `event`, which is not applied yet, can change the result of `backup_events`.
    pub fn changes_backup(&self, event: &LogEvent) -> bool {
        match event {
            LogEvent::Settled { .. } => {
                self.intent.iter().flat_map(|intent| &intent.then).any(|then| self.changes_backup(then))
            }
            LogEvent::Feature { advance, .. } => {
                matches!(advance, FeatureEvent::Verifies { .. } | FeatureEvent::Untestable | FeatureEvent::Unchanged)
            }
            LogEvent::SessionStarted { .. }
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
