//! What one attempt or run leaves unfinished neither vanishes nor traps the next.

use crate::world::{Outcome, World, builds, eventually, feature, source};

#[test]
fn what_an_attempt_admitted_reaches_the_next_and_outlasts_its_silence() {
    let world = World::new();
    world.honest(1);
    let silent = format!("rm \"$SERENO_RESULT\"\n{}", builds(1));
    world.script("implementer", 1, &[r#"touch fee1.py; result '{"simulated": "a canned bank"}'"#, &silent]);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended"]).exits(0);
    assert!(world.prompts("implementer", 1)[1].contains("is simulated: a canned bank"));
    assert_eq!(world.status()["features"][0]["proven"], false);
}

#[test]
fn a_blocked_mend_is_dropped_once_the_user_has_mended_the_project() {
    let world = World::new();
    world.commit(&[("fee0.py", &source(9))]);
    world.honest(1);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended", "--mend"]).exits(3);
    assert_eq!(world.statuses(), ["pending", "blocked"]);
    world.commit(&[("fee0.py", &source(0))]);
    world.sereno(&["run", "--unattended"]).exits(0);
    assert_eq!(world.statuses(), ["completed"]);
}

#[test]
fn a_blocked_task_keeps_no_later_run_of_the_plan_from_being_done() {
    let world = World::new();
    world.honest(1);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["task", "Round the fees", "--unattended"]).exits(3);
    assert_eq!(world.sereno(&["run", "--unattended", "--json"]).exits(0).json()["run"]["stop_reason"], "done");
}

#[test]
fn a_setup_that_cannot_reach_its_host_is_waited_out_and_uses_no_attempt() {
    let world = World::new();
    world.configure("[projects.\"~/shop\"]\nhosts = [\"packages.invalid\"]");
    let fetch = "import urllib.request as web; web.urlopen('http://packages.invalid/')";
    world.commit(&[("sereno.toml", "setup = \"python3 install.py\"\n"), ("install.py", "")]);
    world.honest(1);
    world.script("implementer", 1, &[&format!("echo \"{fetch}\" > install.py\n{}", builds(1))]);
    world.plan(&[feature(1, &[])]);
    let client = world.spawn(&["run", "--unattended"]);
    eventually("the run waits", || world.status()["run"]["state"] == "waiting");
    assert_eq!(world.status()["features"][0]["attempt"], 1);
    world.sereno(&["stop"]).exits(0);
    Outcome::of(client).exits(3).notes("The network is down");
}
