//! RSpec. A hook records its results. What it prints serves where a script sets its own SPEC_OPTS.

use sereno_protocol::Counts;

use super::language::UNNAMED;
use crate::outline::Declared;
use crate::paths::same_file;
use crate::results::{Case, Outcome, Run, tally};
use crate::runner::{Instrumented, Naming, ReadFile, Runner};
use crate::text::contains_in_order;

pub(super) const RSPEC: Runner = Runner { name: "rspec", instrument, read_output };

pub(super) const NAMING: Naming = Naming {
    id: "rspec",
    covers: |path| path.ends_with("_spec.rb"),
    matches,
    // An example without a description is named after its matcher, and so changes with the value that it expects.
    is_renamed: |old, new| old.origin == new.origin && is_worded_by_rspec(old) && is_worded_by_rspec(new),
    bare_name: |case| if is_worded_by_rspec(case) { UNNAMED.to_owned() } else { (Naming::JUNIT.bare_name)(case) },
    ..Naming::JUNIT
};

fn instrument(check: &mut Instrumented, _: ReadFile) {
    check.add_file("hook.rb", include_str!("hook.rb"));
    check.prelude.push(r#"export SPEC_OPTS="${SPEC_OPTS-} --require \"$SERENO_SCRATCH/hook.rb\"""#);
}

fn matches(test: &Declared, case: &Case) -> bool {
    let groups = case.path[..case.path.len() - 1].join(" ");
    test.has_name(case.name())
        && (test.name != UNNAMED || re!("^(is expected|should|example at) ").is_match(case.name()))
        && contains_in_order(&groups, &test.suites)
        && (test.shared || same_file(&case.origin, &test.file))
}

fn is_worded_by_rspec(case: &Case) -> bool {
    case.name().starts_with("is expected ")
}

/// The summary has the numbers, and the list of failures follows it.
fn read_output(lines: &[&str]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for line in lines {
        if re!(r"^\d+ examples?, \d+ failures?(, \d+ pending)?(, \d+ errors? occurred outside of examples)?$")
            .is_match(line)
        {
            let examples = tally(line, &["example", "examples"]);
            let failures = tally(line, &["failure", "failures"]);
            let errors = tally(line, &["error", "errors"]);
            let skipped = tally(line, &["pending"]);
            let passed = examples.saturating_sub(failures).saturating_sub(skipped);
            let cases = Vec::from_iter((errors > 0).then(|| Case::unloadable("a spec file")));
            runs.push(Run { counts: Counts { passed, failed: failures.saturating_add(errors), skipped }, cases });
        } else if let Some(found) = re!(r"^rspec '?(?:\./)?(.+?\.rb)[:\[]\S* # (.*)$").captures(line)
            && let Some(run) = runs.last_mut()
        {
            run.cases.push(Case::new(&found[1], [&found[2]], Outcome::Failed));
        }
    }
    runs
}
