//! What sets a loop's iteration apart from a feature: its prompt, and what its agent reports.

use serde_json::{Value, json};
use sereno_domain::{Advance, Loop, Work};
use sereno_protocol::Result;

use super::Job;
use crate::answers;
use crate::session::Summons;

const RECENT_NOTES: usize = 15;
const RECENT_SCENARIOS: usize = 150;

impl Job<'_> {
    /// The loop, if this is its current iteration.
    pub(super) fn own_loop(&self) -> Result<Option<Loop>> {
        let is_own = |looping: &&Loop| looping.current.as_ref() == Some(&self.feature.id);
        self.shop.site.with_plan(|plan| plan.looping.as_ref().filter(is_own).cloned())
    }

    /// An iteration that changes nothing is never checked, so its promise counts only if the project passes as it is.
    pub(super) fn try_promise(&self, work: &Work, report: Advance) -> Result<Advance> {
        let Advance::Reported { promised: true, scenarios, .. } = &report else { return Ok(report) };
        let mut failed = self.check_bench.prepare(&work.base, &work.base)?;
        for step in &self.shop.commands.verify {
            if failed.is_none() {
                failed = Some(self.check_bench.recheck(step)?.0).filter(|outcome| !outcome.passed());
            }
        }
        let Some(failed) = failed else { return Ok(report) };
        let notes = Some(format!("The promise did not count: {}.", failed.sentence()));
        Ok(Advance::Reported { promised: false, scenarios: scenarios.clone(), notes })
    }
}

/// Trying an app out changes no file for a long time, so the stall limit does not apply.
pub(super) fn brief(mut summons: Summons<'static>, looping: &Loop) -> Summons<'static> {
    let recent = |all: &[String], most: usize| all[all.len().saturating_sub(most)..].to_vec();
    summons.facts["iteration"] = json!({
        "number": looping.iterations,
        "of": looping.brief.max_iterations,
        "promise": looping.brief.promise,
        "notes": recent(&looping.notes, RECENT_NOTES),
        "scenarios": recent(&looping.scenarios, RECENT_SCENARIOS),
    });
    Summons { template: "loop", must_change: false, ..summons }
}

/// The promise counts on a line of its own, so that "I cannot say DONE yet" is none.
pub(super) fn report(looping: &Loop, result: &Value, last_words: Option<&str>) -> Advance {
    let said = [answers::document(result, "message"), answers::text(result, "works"), last_words.map(str::to_owned)];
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
    Advance::Reported {
        promised,
        scenarios: answers::texts(result.get("scenarios")),
        notes: answers::text(result, "notes"),
    }
}
