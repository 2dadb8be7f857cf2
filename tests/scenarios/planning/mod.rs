//! From a PRD or a list to an approved plan, and the work that needs none.

mod bad_input;
mod bugs;
mod edits;
mod joining;
mod later_plans;
mod loops;
mod repairing;
mod repository;
mod retrying;
mod shown;
mod skeleton;
mod sources;
mod spec_review;
mod steps;
mod tasks;

use serde_json::{Value, json};
use sereno_protocol::{Command, ProjectView, Reply};

use crate::world::{Outcome, World, builds, feature, hands_in, test_source, write, writes};

const PRD: &str = "# Fees\n\nThe first fee adds 1.\nThe second fee adds 2.\n";
const SPEC: &str = "# Fees\n\n### RF-1 First\n\nThe system shall add 1. (PRD 3)\n\n- 100 gives 101\n\n\
                    ### RF-2 Second\n\nThe system shall add 2. (PRD 4)\n\n- 100 gives 102\n";

/// `feature(n)`, which covers `RF-n`.
fn planned(n: u32, needs: &[u32]) -> Value {
    let mut planned = feature(n, needs);
    planned["requirements"] = json!([format!("RF-{n}")]);
    planned
}

impl World {
    /// The planner's results, one a call.
    fn planner_gives(&self, results: &[Value]) {
        let steps: Vec<_> = results.iter().map(hands_in).collect();
        self.script("planner", "", &steps.iter().map(String::as_str).collect::<Vec<_>>());
    }

    fn planner_prompts(&self) -> Vec<String> {
        self.prompts("planner", "")
    }

    /// Saves `text` outside the repository, and returns its path.
    fn document(&self, name: &str, text: &str) -> String {
        write(&self.root.join(name), text);
        self.root.join(name).display().to_string()
    }

    fn start_from(&self, prd: &str) -> Outcome {
        self.sereno(&["new", &self.document("prd.md", prd)])
    }

    fn shown(&self, document: &str) -> Value {
        self.sereno(&["show", document, "--json"]).exits(0).json()
    }

    fn planned_view(&self) -> ProjectView {
        match self.client().send(Command::Open { path: self.repo.display().to_string(), create: false }).unwrap() {
            Reply::Project(view) => view,
            other => panic!("{other:?}"),
        }
    }

    /// The subjects of the work branch's own commits, oldest first.
    fn work_subjects(&self) -> Vec<String> {
        let range = format!("main..{}", self.status()["branch"].as_str().unwrap());
        self.git(&["log", "--reverse", "--format=%s", &range]).lines().map(str::to_owned).collect()
    }

    fn in_checkout(&self, path: &str) -> String {
        std::fs::read_to_string(self.repo.join(path)).unwrap()
    }

    /// Has the agent test and build the module of `feature(n)` for the errand `id`, naming no command.
    fn honest_errand(&self, id: &str, n: u32) {
        self.script("tester", id, &[&tests_fee(n)]);
        self.script("implementer", id, &[&builds(n)]);
    }
}

fn tests_fee(n: u32) -> String {
    writes(&format!("tests/test_fee{n}.py"), &test_source(n))
}

/// An agent's step that writes a test of `claim` about `module`.
fn tests_that(file: &str, module: &str, claim: &str) -> String {
    let source = format!(
        "import unittest\n\nimport {module}\n\n\nclass Case(unittest.TestCase):\n    \
         def test_holds(self):\n        self.assertTrue({module}.{claim})\n"
    );
    writes(&format!("tests/{file}.py"), &source)
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}
