//! `inspect`: how a file is read, with no executor.

use std::path::Path;

use serde_json::json;
use sereno_plan::{Document, Feature, Plan};
use sereno_protocol::Result;

use crate::messages::{Label, PlanText, localized};
use crate::print::{self, one_line, say, tag, tags};

pub fn inspect(file: &Path, json: bool, trial: bool) -> Result<()> {
    // The PDF library panics on some files. The reader then reports an error of its own.
    std::panic::set_hook(Box::new(|panic| {
        print::note(PlanText::ReaderStopped { at: panic.payload_as_str().unwrap_or("?") });
    }));
    match if trial { sereno_plan::read_file(file) } else { sereno_executor::read_file(file) }? {
        Document::Prd { title, text } if json => print::json(&json!({"kind": "prd", "title": title, "text": text})),
        Document::Prd { title, text } => {
            say(PlanText::IsPrd { words: text.split_whitespace().count(), title: &one_line(&title) })
        }
        Document::Plan(plan) if json => {
            let features: Vec<_> = plan.features.iter().map(Feature::to_json).collect();
            print::json(
                &json!({"kind": "plan", "features": features, "problems": plan.problems(), "warnings": plan.status_warning().as_slice()}),
            )
        }
        Document::Plan(plan) => list(&plan),
    }
}

fn list(plan: &Plan) -> Result<()> {
    say(PlanText::IsPlan { n: plan.features.len() })?;
    for Feature { id, name, status, dependencies, .. } in &plan.features {
        let needs =
            if dependencies.is_empty() { String::new() } else { format!(" ({} {})", Label::Needs, tags(dependencies)) };
        say(format_args!("  {:<5} {:<11} {}{needs}", tag(id), localized(&status.message()), one_line(name)))?;
    }
    for problem in plan.problems().into_iter().chain(plan.status_warning()) {
        print::warning(&problem);
    }
    Ok(())
}
