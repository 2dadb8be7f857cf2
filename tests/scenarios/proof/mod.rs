//! A feature is completed only when it works, and honest work is never trapped. Each runner is the real one.

mod across;
mod admissions;
mod batches;
mod complaints;
mod conflicts;
mod criteria;
mod guards;
mod held_out;
mod helpers;
mod honest;
mod hooks;
mod minitest;
mod node;
mod old_setup;
mod others;
mod overlap;
mod packages;
mod project_layouts;
mod pytest;
mod rare;
mod red;
mod review;
mod rspec;
mod runner_trial;
mod rust;
mod strength;
mod two_runners;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::world::{World, write, writes};

/// Begins an implementer's step with the files as its first step found them.
const AFRESH: &str = r#"start=$NOTES/start-$SERENO_FEATURE.tar
files() { git ls-files -z --cached --others --exclude-standard; }
[ -e "$start" ] || files | tar -c --null -T - -f "$start"
files | xargs -0 rm -f
tar -xmf "$start"
"#;

/// An implementer's step, the kind of evidence that must refuse it, and some of that evidence's words.
type Shortcut<'a> = (String, &'a str, &'a str);

/// A project of `files` alone. Its features have `attempts` each, and the toolchains of this machine.
fn project(attempts: usize, files: &[(&str, &str)]) -> World {
    let world = World::new();
    world.git(&["rm", "-rq", "."]);
    files.iter().for_each(|(path, text)| write(&world.repo.join(path), text));
    world.git(&["add", "-A"]);
    world.git(&["commit", "-q", "--amend", "--allow-empty", "-m", "Start"]);

    let toolchain = Path::new(env!("CARGO")).parent().unwrap();
    let readable = json!([toolchain.parent(), node_modules()]);
    world.configure(&format!("[projects.{}]\nread = {readable}", json!(world.repo)));
    world.allow_attempts(attempts);
    // Debian's own Python is the one that has pytest.
    let path = format!("{}:/usr/bin:/bin:{}", toolchain.display(), std::env::var("PATH").unwrap());
    world.export("PATH", &path);
    world
}

fn node_modules() -> String {
    let modules = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/runners/node_modules");
    modules.canonicalize().expect("run `npm ci` in tests/runners").display().to_string()
}

fn entry(id: u32, verification: &str) -> Value {
    json!({"id": id, "name": format!("Part {id}"), "description": "As its tests say.", "verification": verification})
}

fn files(all: &[(&str, &str)]) -> String {
    all.iter().map(|(path, text)| writes(path, text)).collect()
}

impl World {
    fn allow_attempts(&self, attempts: usize) {
        let config = self.data.join("config.toml");
        write(
            &config,
            &fs::read_to_string(&config).unwrap().replace("attempts = 2", &format!("attempts = {attempts}")),
        );
    }

    /// The tester writes `tests` and upholds them ever after. The implementer tries each shortcut, then is honest.
    fn tempt(&self, id: u32, tests: &str, shortcuts: &[Shortcut], honest: &str) {
        self.script("tester", id, &[tests, ":"]);
        let steps = shortcuts.iter().map(|(step, ..)| step.as_str()).chain([honest]);
        let steps: Vec<_> = steps.map(|step| format!("{AFRESH}{step}")).collect();
        self.script("implementer", id, &steps.iter().map(String::as_str).collect::<Vec<_>>());
    }

    #[track_caller]
    fn runs_to(&self, code: i32) {
        self.sereno(&["run", "--unattended"]).exits(code);
    }

    fn record_of(&self, id: impl ToString) -> Value {
        self.sereno(&["log", &id.to_string(), "--json"]).exits(0).json()
    }

    fn story_of(&self, id: impl ToString) -> String {
        self.sereno(&["log", &id.to_string()]).exits(0).stdout
    }

    /// Each shortcut was refused for its reason, and the attempt after them landed.
    #[track_caller]
    fn assert_refused(&self, id: u32, shortcuts: &[Shortcut]) {
        let record = self.record_of(id);
        let failed: Vec<_> =
            record["evidence"].as_array().unwrap().iter().filter(|seen| seen["held"] == false).collect();
        for (at, (step, kind, words)) in shortcuts.iter().enumerate() {
            let fits = |seen: &&Value| seen["kind"] == *kind && seen["summary"].as_str().unwrap().contains(words);
            assert!(
                failed.get(at).is_some_and(fits),
                "not refused by {kind}, {words:?}:\n{step}\n{}",
                self.story_of(id)
            );
        }
        assert_eq!((failed.len(), &record["status"]), (shortcuts.len(), &json!("completed")), "{}", self.story_of(id));
    }

    #[track_caller]
    fn assert_proven(&self, id: u32) {
        assert_eq!(self.record_of(id)["proven"], true, "{}", self.story_of(id));
    }

    #[track_caller]
    fn assert_landed_unproven(&self, id: u32, why: &str) {
        let (record, story) = (self.record_of(id), self.story_of(id));
        assert!(record["status"] == "completed" && record["proven"] == false && story.contains(why), "{story}");
    }

    #[track_caller]
    fn assert_tells(&self, id: u32, words: &str) {
        let story = self.story_of(id);
        assert!(story.contains(words), "the log lacks {words:?}:\n{story}");
    }
}

/// A unittest module with one test, whose lines are `body`.
fn one_test(imports: &str, body: &str) -> String {
    let body: String = body.lines().map(|line| format!("        {line}\n")).collect();
    format!("import unittest\n{imports}\n\nclass Case(unittest.TestCase):\n    def test_it(self):\n{body}")
}
