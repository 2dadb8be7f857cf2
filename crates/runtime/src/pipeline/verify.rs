//! Running the project's `verify` steps on the tree that would land.

use sereno_domain::Setback;
use sereno_protocol::{EvidenceKind, Result};

use super::check::{Check, Halt, Holds};
use super::project_checks::Before;
use crate::bench::Outcome;
use crate::vault::Bundle;
use crate::workshop::Reports;

impl Check<'_> {
    pub fn project_checks(&mut self, before: &Before) -> Holds {
        let (held_out, on_base) = (self.held_out.clone(), &before.verify);
        let mut runs = self.verify_with(&held_out, on_base)?;
        if !held_out.is_empty()
            && let Some((hidden, Some(_))) = runs.pop_if(|(_, fault)| fault.is_some())
        {
            // That output may quote held-out tests. Only what fails without them can be shown.
            runs = self.verify_with(&Bundle::new(), on_base)?;
            if runs.iter().all(|(_, fault)| fault.is_none()) {
                let why = format!("`{}` fails only with the held-out tests in place.", hidden.command);
                self.job.saw_run(EvidenceKind::Verify, false, why.clone(), self.tree, &hidden)?;
                return Err(Halt::Refused {
                    case: Some(format!("{why}\n\n{}", hidden.shown())),
                    setback: Setback::new(why),
                });
            }
        }
        for (outcome, fault) in &runs {
            if let Some(why) = fault {
                return Err(self.refuse(EvidenceKind::Verify, outcome, why.clone(), None));
            }
            self.job.saw_run(EvidenceKind::Verify, true, outcome.sentence(), self.tree, outcome)?;
        }
        self.job.reports.replace(Some(runs.into_iter().map(|(outcome, _)| outcome.report).collect()));
        Ok(())
    }

    /// Runs the `verify` steps up to the first that has a fault.
    fn verify_with(&mut self, files: &Bundle, on_base: &Reports) -> Result<Vec<(Outcome, Option<String>)>> {
        let (job, mut runs) = (self.job, Vec::new());
        if job.shop.commands.verify.is_empty() {
            return Ok(runs);
        }
        job.lay_with(self.work, self.tree, files)?;
        for (at, step) in job.shop.commands.verify.iter().enumerate() {
            let outcome = self.steady(step)?;
            let fault = if outcome.passed() {
                self.lost(on_base.get(at).and_then(Option::as_ref), &outcome, &self.added)?
            } else {
                Some(format!("The project's checks failed: {}.", outcome.sentence()))
            };
            let failed = fault.is_some();
            runs.push((outcome, fault));
            if failed {
                break;
            }
        }
        Ok(runs)
    }
}
