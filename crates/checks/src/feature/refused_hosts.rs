//! A host that the red run was refused without saying so is refused to the passing run too. Otherwise the tests may
//! have failed only for that.

use super::prelude::*;

pub fn check(run: &mut CheckRun) -> Checked {
    let Some(red) = &run.red else { return not_applicable(NotApplicable::NoRed) };
    let hosts: Vec<_> = red.refused.iter().filter(|host| !run.refused_hosts.contains(host)).collect();
    if hosts.is_empty() { Ok(CheckResult::Passed) } else { not_shown(NotShown::RedWasRefused { hosts: listed(hosts) }) }
}
