use sereno_policy::{Decision, Rules, decide};
use sereno_protocol::{Action, Mode};

use crate::{UNATTENDED, assert_allowed, assert_denied, edit, run};

fn supervised(granted: &[Action]) -> Rules<'_> {
    Rules { mode: Mode::Supervised, granted, ..UNATTENDED }
}

#[test]
fn supervised_mode_asks_for_all_but_reads_and_exact_grants() {
    let granted = [run("npm test"), edit("a")];
    for action in [Action::Read { path: "b".into() }, run(" npm test\n"), edit("./a")] {
        assert_allowed(&action, &supervised(&granted));
    }
    let other_diff = Action::Edit { paths: vec!["a".into()], diff: "+y".into() };
    for action in [run("npm test; ls"), edit("b"), other_diff, run("jest --watch")] {
        assert!(matches!(decide(&action, &supervised(&granted)), Decision::Ask { .. }), "{action:?}");
    }
}

#[test]
fn a_grant_never_overrides_a_denial() {
    let granted = [run("sudo npm ci"), run("echo 'open"), edit("../a")];
    for (action, says) in granted.iter().zip(["not available", "could not be read", "outside"]) {
        assert_denied(action, &supervised(&granted), says);
    }
}
