//! The commands in these tests are only ever read, never run.

mod commands;
mod files;
mod limits;
mod modes;

use sereno_policy::{Decision, Rules, decide};
use sereno_protocol::{Action, Mode, Role};

const UNATTENDED: Rules = Rules { mode: Mode::Unattended, role: Role::Implementer, granted: &[] };

fn run(command: &str) -> Action {
    Action::Run { command: command.into() }
}

fn edit(path: &str) -> Action {
    Action::Edit { paths: vec![path.into()], diff: "+x".into() }
}

#[track_caller]
fn assert_denied(action: &Action, rules: &Rules, says: &str) {
    let decision = decide(action, rules);
    assert!(
        matches!(&decision, Decision::Deny { reason } if reason.english().contains(says)),
        "{action:?}: {decision:?}"
    );
}

#[track_caller]
fn assert_allowed(action: &Action, rules: &Rules) {
    assert_eq!(decide(action, rules), Decision::Allow, "{action:?}");
}
