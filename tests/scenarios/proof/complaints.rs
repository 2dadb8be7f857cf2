//! What the user says when they send a feature back becomes a test first.

use super::one_test;
use crate::world::{World, builds, feature, source, test_source, writes};

fn sent_back(complaint_test: &str, rework: &str) -> World {
    let world = World::new();
    let first = writes("tests/test_fee1.py", &test_source(1));
    let second = writes("tests/test_fee1.py", &format!("{}\n\n{}", test_source(1), one_test("", complaint_test)));
    world.script("tester", 1, &[&first, &second]);
    world.script("implementer", 1, &[&builds(1), &builds(1), rework]);
    world.plan(&[feature(1, &[])]);
    world.runs_to(0);
    world.sereno(&["reject", "1", "--note", "Nothing costs nothing"]).exits(0);
    world.runs_to(0);
    world
}

#[test]
fn a_complaint_is_seen_red_and_work_that_ignores_it_does_not_land() {
    let world = sent_back(
        "self.assertEqual(total(0), 0)",
        &writes("fee1.py", "def total(price):\n    return price and price + 1\n"),
    );
    assert!(world.prompts("tester", 1)[1].contains("Nothing costs nothing"));
    world.assert_tells(1, "A test for your note fails on the work that you sent back");
    world.assert_proven(1);
    assert_eq!(world.prompts("implementer", 1).len(), 3);
    assert!(world.on_work_branch("tests/test_fee1.py").contains("total(0), 0"));
}

#[test]
fn a_test_that_passes_on_the_work_is_dropped_and_the_note_still_reaches_the_implementer() {
    let world = sent_back("self.assertEqual(total(0), 1)", ":");
    world.assert_tells(1, "was not seen to fail, and was dropped");
    let report = world.sereno(&["report"]).says("#1, your note: The tester's test for your note was not seen").stdout;
    for told in [report, world.sereno(&["log", "1"]).stdout] {
        assert!(!told.to_lowercase().contains("second opinion"), "{told}");
    }
    assert!(world.prompts("implementer", 1)[1].contains("Nothing costs nothing"));
    assert_eq!(world.on_work_branch("tests/test_fee1.py"), test_source(1).trim());
    assert_eq!(world.on_work_branch("fee1.py"), source(1).trim());
}
