//! Conflicts: what a resolution may not lose, and that losing the race to land blocks nothing.

use serde_json::json;

use crate::world::{World, builds, feature};

const KEEP_BOTH: &str = "sed -i '/^[<=>]\\{7\\}/d' fee0.py";

#[test]
fn a_resolution_that_drops_the_users_lines_is_flagged_and_the_reviewer_is_told() {
    let keep_own = "sed -i '/^<<<<<<</,/^=======/d; /^>>>>>>>/d' fee0.py";
    for (resolution, is_flagged) in [(KEEP_BOTH, false), (keep_own, true)] {
        let world = World::new();
        world.honest(1);
        world.script("implementer", 1, &[&(builds(1) + "echo 'HIGH = 9' >> fee0.py"), resolution]);
        world.plan(&[feature(1, &[])]);
        world.runs_to(0);
        world.commit(&[("fee0.py", &(crate::world::source(0) + "MINE = 1\n"))]);

        world.runs_to(0);
        let flags = world.status()["features"][0]["flags"].to_string();
        assert_eq!(flags.contains("replaced newer work in fee0.py"), is_flagged, "{}", world.story_of(1));
        assert_eq!(world.on_work_branch("fee0.py").contains("MINE"), !is_flagged);
        assert!(world.prompts("reviewer", 1)[1].contains("left conflicts in fee0.py"));
    }
}

#[test]
fn features_that_share_a_file_all_land_with_one_attempt_each() {
    let world = World::new();
    world.allow_attempts(1);
    let chore = |n: u32| {
        let signs = format!("{KEEP_BOTH}; grep -q 'BY_{n} ' fee0.py || echo 'BY_{n} = 1' >> fee0.py");
        world.script("implementer", n, &[&signs]);
        json!({"id": n, "name": format!("Sign {n}"), "kind": "chore", "verification": "true", "dependencies": []})
    };
    world.plan(&(1..=6).map(chore).collect::<Vec<_>>());

    world.sereno(&["run", "--unattended", "--jobs", "4"]).exits(0);
    assert_eq!(world.on_work_branch("fee0.py").matches("BY_").count(), 6);
    assert!(!world.status().to_string().contains("newer work"));
}
