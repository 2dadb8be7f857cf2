//! `inspect`: how a file is read, with no executor.

use std::path::Path;

use serde_json::json;
use sereno_executor::{Input, Prd};
use sereno_plan::{Feature, Plan};
use sereno_protocol::{Message, Result};

use crate::messages::{Label, PlanText, localized};
use crate::print::{self, one_line, say, tag, tags};

pub fn inspect(file: &Path, json: bool, trial: bool) -> Result<()> {
    // The PDF library panics on some files. The reader then reports an error of its own.
    std::panic::set_hook(Box::new(|panic| {
        print::note(PlanText::ReaderStopped { at: panic.payload_as_str().unwrap_or("?") });
    }));
    if trial {
        return sereno_plan::read_file(file).map(drop);
    }
    match sereno_executor::read_path(file)? {
        Input::Prd(Prd { title, text, included, left_out, .. }) if json => print::json(
            &json!({"kind": "prd", "title": title, "text": text, "included": included, "left_out": left_out}),
        ),
        Input::Prd(prd) => {
            say(PlanText::IsPrd { words: prd.text.split_whitespace().count(), title: &one_line(&prd.title) })?;
            note_files(&prd.included, &prd.left_out);
            Ok(())
        }
        Input::Plan(plan) if json => {
            let features: Vec<_> = plan.features.iter().map(Feature::to_json).collect();
            print::json(
                &json!({"kind": "plan", "title": plan.project, "features": features, "problems": plan.problems(), "warnings": plan.import_warnings()}),
            )
        }
        Input::Plan(plan) => list(&plan),
    }
}

/// Says which other files come with a PRD, and which do not.
pub fn note_files(included: &[String], left_out: &[Message]) {
    if !included.is_empty() {
        print::note(PlanText::Included { files: included });
    }
    left_out.iter().for_each(|file| print::note(PlanText::NotIncluded { file }));
}

fn list(plan: &Plan) -> Result<()> {
    say(PlanText::IsPlan { n: plan.features.len() })?;
    for Feature { id, name, status, dependencies, .. } in &plan.features {
        let needs =
            if dependencies.is_empty() { String::new() } else { format!(" ({} {})", Label::Needs, tags(dependencies)) };
        say(format_args!("  {:<5} {:<11} {}{needs}", tag(id), localized(&status.message()), one_line(name)))?;
    }
    for problem in plan.problems().into_iter().chain(plan.import_warnings()) {
        print::warning(&problem);
    }
    Ok(())
}
