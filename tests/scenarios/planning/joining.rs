//! A task that is added during a run.

use crate::world::{HOLD, Outcome, World, builds, eventually, feature};

#[test]
fn a_task_joins_a_run_only_if_that_keeps_to_the_task_s_own_limits() {
    let world = World::new();
    world.configure("budget = 10");
    world.honest(1);
    world.script("implementer", 1, &[&format!("{HOLD}\n{}", builds(1))]);
    world.honest_errand("task-1", 8);
    world.plan(&[feature(1, &[])]);
    let run = world.run_until_held();
    let stricter: [(&[&str], _); 4] = [
        (&["--supervised"], "does not ask before each command"),
        (&["--budget", "1"], "may spend $10.00 more, which is over your budget of $1.00"),
        (&["--for", "1m"], "past your stop time"),
        (&["--at", "03:00"], "your start time"),
    ];
    for (option, cause) in stricter {
        world.sereno(&[&["task", "Add a fee of 8"], option].concat()).exits(1).notes(cause).notes("nothing was added");
    }
    assert_eq!(world.statuses().len(), 1);

    let task = world.spawn(&["task", "Add a fee of 8", "--budget", "10"]);
    eventually("the task has joined", || world.statuses().len() == 2);
    world.let_go();
    Outcome::of(task).exits(0);
    Outcome::of(run).exits(0);
}
