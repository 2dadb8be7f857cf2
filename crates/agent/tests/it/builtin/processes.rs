use std::fs;

use serde_json::json;

use crate::tools::replies;
use crate::world::World;

#[test]
fn a_background_server_is_reached_by_later_calls_and_ends_with_the_session() {
    let world = World::new();
    fs::write(world.assignment.sandbox.tree.join("page"), "served").unwrap();
    let marker = format!("lingering-{}", std::process::id());
    let fetch = r"exec 3<>/dev/tcp/127.0.0.1/8123 && printf 'GET /page HTTP/1.0\r\n\r\n' >&3 && cat <&3";
    let replies = replies(
        &world,
        [
            (
                "run",
                json!({"command": "python3 -m http.server -b 127.0.0.1 8123", "background": true, "wait_for": "Serving"}),
            ),
            ("run", json!({"command": fetch})),
            ("process", json!({"id": 1, "wait_for": "GET"})),
            ("process", json!({"id": "1", "stop": "true"})),
            ("run", json!({"command": fetch})),
            ("run", json!({"command": "echo broken; exit 2", "background": true, "wait_for": "ready"})),
            ("process", json!({"id": 9})),
            ("run", json!({"command": format!("exec -a {marker} yes up"), "background": true, "wait_for": "up"})),
        ],
    );
    assert!(replies[0].starts_with("process 1: running\nServing") && replies[1].ends_with("served"), "{replies:?}");
    assert!(replies[2].contains("GET /page") && !replies[2].contains("Serving"), "{}", replies[2]);
    assert!(replies[3].starts_with("process 1: stopped") && replies[4].contains("refused"), "{replies:?}");
    assert_eq!(replies[5..7], ["process 2: exit 2\nbroken\n", "Error: there is no process 9"]);
    assert!(replies[7].starts_with("process 3: running") && replies[7].len() < 20_000);
    let mut lines = fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read(entry.path().join("cmdline")));
    assert!(!lines.any(|line| line.starts_with(marker.as_bytes())));
}

#[test]
fn a_command_whose_sandbox_dies_has_an_unknown_outcome_and_is_not_run_again() {
    let world = World::new();
    let fatal = "echo once >> runs; read -r _ _ _ supervisor _ < /proc/$PPID/stat; kill -9 $supervisor; sleep 600";
    let replies = replies(&world, [("run", json!({"command": fatal})), ("run", json!({"command": "cat runs"}))]);
    assert!(replies[0].starts_with("interrupted, outcome unknown"), "{}", replies[0]);
    assert_eq!(replies[1], "exit 0\nonce\n");
}
