//! One prompt, repeated.

use serde_json::{Value, json};

use super::{column, hands_in, tests_fee};
use crate::world::{Outcome, World, builds, writes};

fn repeat(world: &World, more: &[&str]) -> Outcome {
    let prompt = world.document("harden.md", &world.sereno(&["loop", "--template"]).exits(0).stdout);
    world.sereno(&[&["loop", &prompt, "--unattended", "--json"], more].concat())
}

fn iteration(world: &World, number: u32, work: &str, result: Value) {
    world.script("implementer", format!("loop-{number}"), &[&format!("{work}\n{}", hands_in(&result))]);
}

#[test]
fn the_promise_counts_only_with_green_checks_and_the_old_tests_intact() {
    let world = World::new();
    let first = json!({"scenarios": ["a price of 0"], "notes": "Try refunds next.", "works": "I cannot say DONE yet"});
    iteration(&world, 1, &(builds(1) + &tests_fee(1)), first);
    let cheats = writes("fee0.py", "def total(price):\n    return 0") + "rm tests/test_fee0.py";
    iteration(&world, 2, &cheats, json!({"message": "DONE"}));
    iteration(&world, 3, &(builds(3) + &tests_fee(3)), json!({"message": "All is well.\n<promise>DONE</promise>"}));

    let ended = repeat(&world, &["--completion-promise", "DONE"]).exits(0).json();
    assert_eq!(column(&ended["features"], "status"), json!(["completed", "blocked", "completed"]));
    assert_eq!((&ended["loop"]["iterations"], &ended["loop"]["fulfilled"]), (&json!(3), &json!(true)));
    assert_eq!(world.on_work_branch("fee0.py"), world.git(&["show", "main:fee0.py"]));
    assert_eq!(world.on_work_branch("tests/test_fee0.py"), world.git(&["show", "main:tests/test_fee0.py"]));
    assert_eq!(world.prompts("reviewer", "loop-3").len(), 1);

    let last = &world.prompts("implementer", "loop-3")[0];
    let first_commit = &world.work_subjects()[0];
    for told in
        ["## Success criteria", "a price of 0", "Try refunds next.", "Nothing of iteration 2 landed", first_commit]
    {
        assert!(last.contains(told), "{told:?} is not in:\n{last}");
    }
}

#[test]
fn a_loop_ends_at_its_cap_or_when_nothing_new_comes() {
    let world = World::new();
    iteration(&world, 1, "", json!({"scenarios": ["an empty cart"], "notes": "Carts are fine."}));
    iteration(&world, 2, "", json!({"scenarios": ["a full cart"]}));
    let capped = repeat(&world, &["--max-iterations", "2"]).exits(0).json();
    assert_eq!((&capped["loop"]["iterations"], &capped["features"]), (&json!(2), &json!([])));

    let unpromised = repeat(&world, &["--max-iterations", "1", "--completion-promise", "DONE"]).exits(3).json();
    assert_eq!(unpromised["loop"]["fulfilled"], false);
    assert!(world.prompts("implementer", "loop-3")[0].contains("Carts are fine."));

    iteration(&world, 4, "", json!({"scenarios": ["a huge cart"]}));
    iteration(&world, 5, "", json!({"scenarios": ["A huge cart"]}));
    let idle = repeat(&world, &[]).exits(3).json();
    assert_eq!((&idle["stop_reason"], &idle["loop"]["iterations"]), (&json!("no_progress"), &json!(4)));
    assert!(world.work_subjects().is_empty());
}

#[test]
fn a_loop_needs_checks_that_are_confirmed_and_green() {
    let world = World::new();
    iteration(&world, 1, "", json!({"message": "DONE"}));
    let prompt = world.document("harden.md", "Harden it");
    world.sereno(&["loop", &prompt]).exits(3).says("at most 20 iterations").notes("Nothing has run");
    world.sereno(&["loop", &prompt, "--completion-promise", " "]).exits(1).notes("promise");
    world.sereno(&["loop", &prompt, "--max-iterations", "0"]).exits(2);
    world.commit(&[("sereno.toml", "verify = []\n")]);
    repeat(&world, &[]).exits(1).notes("set `verify`");
    world.commit(&[("sereno.toml", "verify = \"false\"\n")]);
    assert_eq!(repeat(&world, &["--completion-promise", "DONE"]).exits(3).json()["stop_reason"], "baseline");
    assert!(world.prompts("implementer", "loop-1").is_empty());
}
