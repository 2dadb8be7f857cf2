//! The other machine's executor is restarted from this one.

use sereno_protocol::{Command, ErrorCode, method};

use super::Pair;
use crate::world::{HOLD, Outcome, builds, eventually, feature};

#[test]
fn a_remotes_executor_is_restarted_only_while_nothing_runs_there() {
    let pair = Pair::new().using_the_box();
    let pid = || pair.sereno_there(&["status", "--json"]).json()["executor"]["pid"].as_u64().unwrap();
    let shut_down = |if_idle| {
        let command = Box::new(Command::Shutdown { if_idle });
        pair.client().call(method::OnMachine { machine: "box".into(), command }).map(drop)
    };
    pair.honest(1);
    pair.script("implementer", 1, &[&format!("{HOLD}\n{}", builds(1))]);
    pair.plan(&[feature(1, &[])]);
    let (here, first) = (pair.executor(), pid());

    let run = pair.run_until_held();
    assert_eq!(shut_down(true).unwrap_err().code, ErrorCode::WrongState);
    assert!(shut_down(false).is_err());
    pair.let_go();
    Outcome::of(run).exits(0);
    assert_eq!(pid(), first);

    eventually("it is idle", || shut_down(true).is_ok());
    assert!(pair.executor() == here && pid() != first);
    pair.sereno(&["accept"]).exits(0);
}
