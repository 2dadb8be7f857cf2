//! How a loop's iteration differs from a feature: its prompt, and what its agent reports.

use serde::Serialize;
use serde_json::Value;
use sereno_domain::{FeatureEvent, Loop, Work};
use sereno_protocol::Result;
use sereno_sessions::answers;

use crate::job::Job;

const RECENT_NOTES: usize = 15;
const RECENT_SCENARIOS: usize = 150;

impl Job<'_> {
    /// The loop, if this is its current iteration.
    pub fn own_loop(&self) -> Result<Option<Loop>> {
        let is_own = |looping: &&Loop| looping.current.as_ref() == Some(&self.feature.id);
        self.context.project.with_plan(|plan| plan.looping.as_ref().filter(is_own).cloned())
    }

    /// An iteration that changes nothing is never checked, so its promise counts only if the project passes as it is.
    pub fn try_promise(&self, work: &Work, report: FeatureEvent) -> Result<FeatureEvent> {
        let FeatureEvent::IterationReported { promised: true, scenarios, .. } = &report else { return Ok(report) };
        let mut failed = self.check_workspace.prepare(&work.base, &work.base)?;
        for step in &self.context.commands.verify {
            if failed.is_none() {
                failed = Some(self.check_workspace.recheck(step)?.0).filter(|outcome| !outcome.passed());
            }
        }
        let Some(failed) = failed else { return Ok(report) };
        let notes = Some(format!("The promise did not count: {}.", failed.sentence()));
        Ok(FeatureEvent::IterationReported { promised: false, scenarios: scenarios.clone(), notes })
    }
}

/// What the prompt says of the loop.
#[derive(Serialize)]
pub struct Iteration<'a> {
    number: u32,
    of: u32,
    promise: &'a Option<String>,
    notes: &'a [String],
    scenarios: &'a [String],
}

impl<'a> Iteration<'a> {
    pub fn of(Loop { iterations, brief, notes, scenarios, .. }: &'a Loop) -> Self {
        Self {
            number: *iterations,
            of: brief.max_iterations,
            promise: &brief.promise,
            notes: &notes[notes.len().saturating_sub(RECENT_NOTES)..],
            scenarios: &scenarios[scenarios.len().saturating_sub(RECENT_SCENARIOS)..],
        }
    }
}

/// The promise counts only on its own line or in `<promise>` tags, so "I cannot say DONE yet" does not count.
pub fn report(looping: &Loop, result: &Value, last_message: Option<&str>) -> FeatureEvent {
    let said = [answers::document(result, "message"), answers::text(result, "works"), last_message.map(str::to_owned)];
    let bare = |line: &str| {
        let untagged = line.replace("<promise>", "").replace("</promise>", "");
        untagged.trim_matches(|c: char| c.is_whitespace() || "*`.!".contains(c)).to_owned()
    };
    let promised = looping.brief.promise.as_deref().is_some_and(|promise| {
        let tagged = format!("<promise>{}</promise>", bare(promise));
        said.iter()
            .flatten()
            .flat_map(|text| text.lines())
            .any(|line| bare(line) == bare(promise) || line.contains(&tagged))
    });
    FeatureEvent::IterationReported {
        promised,
        scenarios: answers::texts(result.get("scenarios")),
        notes: answers::text(result, "notes"),
    }
}
