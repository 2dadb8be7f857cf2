//! A night on a machine whose link drops, and which reboots.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};
use sereno_protocol::method;

use super::server::Server;
use crate::world::{HOLD, Outcome, World, builds, eventually, feature};

/// Sereno's own `status` there would start an executor.
fn executor_pid(server: &Server) -> Option<u32> {
    let ask = r#"python3 -c '
import json, socket
link = socket.socket(socket.AF_UNIX)
link.connect(".local/share/sereno/sereno.sock")
link.sendall(json.dumps({"protocol": 1, "release": "0.1.0", "capabilities": [], "pid": 0}).encode() + b"\n")
print(json.loads(link.makefile().readline())["pid"])'"#;
    server.run(ask).stdout.trim().parse().ok()
}

/// A small generator, so that a seed gives the same cuts everywhere.
fn cuts(mut seed: u64) -> impl FnMut(u64) -> i64 {
    move |most| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((seed >> 33) % most) as i64
    }
}

/// Runs `sereno` until it succeeds, while the link is cut a random number of bytes into each connection, with more room
/// every time. Returns how often it was cut.
fn despite_cuts(world: &World, server: &Server, next: &mut impl FnMut(u64) -> i64, args: &[&str]) -> usize {
    let rooms = [300, 6_000, 12_000, 24_000, 48_000];
    server.drop_after(&rooms.map(next));
    for _ in rooms {
        let outcome = world.sereno(args);
        // An accept that reached the checkout is done, though its reply may have been lost.
        if outcome.code == Some(0) || args == ["accept"] && world.repo.join("fee2.py").exists() {
            return rooms.len() - server.drop_after(&[]);
        }
        assert!(outcome.stderr.contains("box"), "{args:?} failed without naming the machine: {outcome:?}");
    }
    panic!("{args:?} never succeeded");
}

fn night_with_cuts(seed: u64) {
    let world = World::new();
    let server = Server::in_use(&world);
    (1..=2).for_each(|n| world.honest(n));
    world.plan(&[feature(1, &[]), feature(2, &[1])]);
    world.commit(&[("README.md", "Mine\n")]);
    let mut next = cuts(seed);
    let steps = [&["run", "--unattended"][..], &["diff", "2"], &["accept"]];
    let was_cut: usize = steps.iter().map(|args| despite_cuts(&world, &server, &mut next, args)).sum();

    assert!(was_cut >= 3, "seed {seed} cut the link only {was_cut} times");
    for n in 1..=2 {
        assert_eq!(world.prompts("implementer", n).len(), 1, "seed {seed}");
        assert_eq!(world.git(&["log", "--format=%s", "main"]).matches(&format!("(#{n})")).count(), 1, "seed {seed}");
    }
    assert!(world.repo.join("README.md").exists());
    assert_eq!(world.git(&["status", "--porcelain"]), "");
    eventually("both are known to be accepted", || {
        let known = world.client().call(method::Snapshot {}).unwrap().projects.remove(0);
        world.sereno(&["status"]).code == Some(0) && known.features.iter().all(|feature| !feature.awaits_review)
    });
}

#[test]
fn a_link_that_is_cut_at_random_loses_and_repeats_nothing() {
    night_with_cuts(1);
}

#[test]
fn nor_does_it_with_other_seeds() {
    (2..=7).for_each(night_with_cuts);
}

#[test]
fn a_run_goes_on_after_a_reboot_with_nobody_connected_but_not_after_a_shutdown() {
    let world = World::new();
    let server = Server::in_use(&world);
    world.honest(1);
    world.script("implementer", 1, &[&format!("{HOLD}\n{}", builds(1))]);
    world.plan(&[feature(1, &[])]);
    fs::write(world.repo.join("draft.txt"), "").unwrap();
    world.sereno(&["doctor"]).says("if that machine reboots, a run stops").says("draft.txt");
    world.sereno(&["remote", "service", "box", "on"]).exits(0).says("cron starts Sereno at boot");
    let table = fs::read_to_string(server.folder.join("crontab")).unwrap();
    let boot = || {
        let service = server.spawn(&format!("exec {}", table.trim().strip_prefix("@reboot ").unwrap()));
        eventually("it has started", || executor_pid(&server).is_some());
        service
    };
    let state_there = || server.run("cd .local/share/sereno/mirrors/*/*/ && ~/.local/bin/sereno status --json").json();
    let leave = |mut client: std::process::Child| {
        server.cut();
        client.kill().unwrap();
        client.wait().unwrap();
        fs::remove_file(world.notes.join("holding")).unwrap();
    };

    leave(world.run_until_held());
    server.run(".local/bin/sereno shutdown").exits(0);
    let service = boot();
    assert_eq!(state_there()["run"]["stop_reason"], "interrupted");

    server.mend();
    leave(world.run_until_held());
    kill_process(Pid::from_raw(executor_pid(&server).unwrap().try_into().unwrap()).unwrap(), Signal::TERM).unwrap();
    Outcome::of(service).exits(0);
    let service = boot();
    world.let_go();
    eventually("the run has ended there", || state_there()["run"]["stop_reason"] == "done");

    server.mend();
    assert_eq!(world.statuses(), ["completed"]);
    drop(server);
    Outcome::of(service).exits(0);
}
