//! The part of a project that git does not hold: what the user wrote and approved.

use crate::{Advance, Fact, Project, Rewrite};

impl Project {
    /// The fewest facts from which the plan stands as it does now, with nothing built.
    pub fn essentials(&self) -> Vec<Fact> {
        let mut facts = Vec::from_iter(self.demo.then_some(Fact::MarkedAsDemo));
        let Some(plan) = &self.plan else { return facts };
        facts.push(Fact::PlanStarted { origin: plan.origin.clone() });
        facts.push(Fact::Rewritten { rewrite: Rewrite { onto: plan.anchor.clone(), ..Rewrite::default() } });
        facts.extend(plan.discovery.clone().map(|discovery| Fact::Discovered {
            discovery,
            clarifications: plan.clarifications.clone(),
            heading: plan.clarifications_heading.clone(),
        }));
        if let Some(spec) = &plan.approved_spec {
            facts.push(Fact::SpecWritten { text: spec.text.clone() });
            facts.extend(spec.approval.clone().map(|(_, hash)| Fact::SpecApproved { hash }));
        }
        facts.extend(plan.confirmed.clone().map(|commands| Fact::CommandsConfirmed { commands }));
        facts.push(Fact::ErrandsAdded { features: plan.errands().to_vec() });
        if let Some(approved) = &plan.approved {
            facts.push(Fact::PlanDrafted { draft: Box::new(approved.clone()) });
            facts.push(Fact::PlanApproved { skeleton: plan.foundation.clone() });
        }
        facts.extend(plan.spec.iter().map(|spec| Fact::SpecWritten { text: spec.text.clone() }));
        facts.extend(plan.draft.clone().map(|draft| Fact::PlanDrafted { draft: Box::new(draft) }));
        facts.extend(plan.examples.iter().map(|attached| Fact::ExampleAdded { example: attached.example.clone() }));
        let left_out = plan.delivery.left_out.clone().into_iter();
        facts.extend(left_out.map(|(files, refused_by)| Fact::FilesLeftOut { files, refused_by }));
        facts
    }

    /// Whether `fact`, which is yet to be applied, can change the essentials.
    pub fn touches_essentials(&self, fact: &Fact) -> bool {
        match fact {
            Fact::Settled { .. } => {
                self.intent.iter().flat_map(|intent| &intent.then).any(|then| self.touches_essentials(then))
            }
            Fact::Feature { advance, .. } => {
                matches!(advance, Advance::Verifies { .. } | Advance::Untestable | Advance::Unchanged)
            }
            Fact::SessionStarted { .. }
            | Fact::Spent { .. }
            | Fact::SessionEnded { .. }
            | Fact::Intended { .. }
            | Fact::TreePassed { .. }
            | Fact::Verified { .. }
            | Fact::RunWaits { .. } => false,
            _ => true,
        }
    }
}
