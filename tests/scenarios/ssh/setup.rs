//! Adding a machine, what ssh asks on the way, and keys there.

use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;

use serde_json::Value;

use super::server::Server;
use crate::world::{Outcome, World, eventually};

fn health<'a>(check: &'a Value, subject: &str) -> &'a str {
    let probe = check["probes"].as_array().unwrap().iter().find(|probe| probe["subject"] == subject);
    probe.map_or("absent", |probe| probe["health"].as_str().unwrap())
}

/// Runs `sereno` on a terminal, and types each answer once its question shows. Gives the exit status and the screen.
fn on_terminal(world: &World, args: &str, answers: &[(&str, &str)]) -> (Option<i32>, String) {
    let line = format!("{} {args}", env!("CARGO_BIN_EXE_sereno"));
    let mut child = world.command("script", &["-qec", &line, "/dev/null"]).stdin(Stdio::piped()).spawn().unwrap();
    let (mut keys, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut screen = Vec::new();
    for (question, answer) in answers {
        let from = screen.len();
        while !screen[from..].ends_with(question.as_bytes()) {
            let mut byte = [0];
            assert_eq!(output.read(&mut byte).unwrap(), 1, "no {question:?} in {}", String::from_utf8_lossy(&screen));
            screen.extend(byte);
        }
        writeln!(keys, "{answer}").unwrap();
    }
    output.read_to_end(&mut screen).unwrap();
    (child.wait().unwrap().code(), String::from_utf8(screen).unwrap())
}

fn holds(world: &World, folder: &str, secret: &str) -> bool {
    Outcome::of(world.command("grep", &["-rqF", "-D", "skip", secret, folder]).spawn().unwrap()).code == Some(0)
}

#[test]
fn a_fresh_server_is_told_what_it_lacks_and_gets_sereno_only_when_asked() {
    let world = World::new();
    let server = Server::fresh(&world);
    let installed = server.folder.join("home/.local/bin");

    let before = world.sereno(&["remote", "add", "box", "box", "--json"]).exits(0).json();
    assert_eq!([health(&before, "sereno"), health(&before, "git")], ["failed", "good"]);
    world.sereno(&["remote", "use", "box"]).exits(1).notes("box");

    server.cut_after(3 << 20);
    world.sereno(&["remote", "add", "box", "--yes"]).exits(1).notes("could not reach box");
    assert!(server.mend());
    eventually("the part that arrived is removed", || fs::read_dir(&installed).unwrap().count() == 0);

    let after = world.sereno(&["remote", "add", "box", "--yes", "--json"]).exits(0).json();
    assert_eq!(
        ["sereno", "sandbox", "agent", "reboot"].map(|it| health(&after, it)),
        ["good", "good", "failed", "good"]
    );

    world.sereno(&["remote", "use", "box"]).exits(0);
    world.sereno(&["remote", "list"]).exits(0).says("box  ssh box  online").says(world.repo.to_str().unwrap());
    world.sereno(&["remote", "remove", "box"]).exits(1).notes("in use");
    world.sereno(&["remote", "use", "--none"]).exits(0);
    world.sereno(&["remote", "remove", "box"]).exits(0);
    assert_eq!(world.sereno(&["remote", "list", "--json"]).json()["remotes"], serde_json::json!([]));
}

#[test]
fn a_host_key_and_a_passphrase_are_asked_on_the_terminal_never_skipped_and_never_kept() {
    const PASSPHRASE: &str = "correct horse 41";
    let world = World::new();
    let server = Server::fresh(&world);
    let (key, known_hosts) = (server.folder.join("client/key"), server.folder.join("client/known_hosts"));
    let protect = ["-qp", "-P", "", "-N", PASSPHRASE, "-f", key.to_str().unwrap()];
    Outcome::of(world.command("ssh-keygen", &protect).spawn().unwrap()).exits(0);
    fs::write(&known_hosts, "").unwrap();
    let (trust, passphrase) = ("[fingerprint])? ", "client/key': ");

    let (code, screen) = on_terminal(&world, "remote add box box", &[(trust, "no")]);
    assert!(code == Some(1) && screen.contains("SHA256:") && screen.contains("verification failed"), "{screen}");
    assert_eq!(fs::read_to_string(&known_hosts).unwrap(), "");

    let answers = [(trust, "yes"), (passphrase, "wrong"), (passphrase, PASSPHRASE), ("[y/N] ", "n")];
    let (code, screen) = on_terminal(&world, "remote add box", &answers);
    assert!(code == Some(0) && screen.contains("Sereno is not installed there"), "{screen}");
    assert_ne!(fs::read_to_string(&known_hosts).unwrap(), "");
    world.sereno(&["shutdown"]).exits(0);
    assert!(!holds(&world, world.root.to_str().unwrap(), PASSPHRASE));
}

#[test]
fn a_key_goes_to_the_named_machine_and_outlasts_its_executor_in_no_plain_file() {
    const KEY: &str = "dummy-key-for-the-box";
    let world = World::new();
    let server = Server::with_sereno(&world);
    world.sereno(&["remote", "add", "box", "box"]).exits(0);
    world.sereno(&["--on", "box", "agent", "add", "work", "--provider", "anthropic"]).exits(0).says("key set work");
    world.sereno_with_stdin(&["--on", "box", "key", "set", "work"], KEY.as_bytes()).exits(0).notes("On box");

    server.run(".local/bin/sereno shutdown").exits(0);
    world.sereno(&["--on", "box", "agent", "list"]).exits(0).says("encrypted with systemd-creds");
    assert!(!holds(&world, server.folder.join("home/.local/share").to_str().unwrap(), KEY));
    assert!(!holds(&world, world.data.to_str().unwrap(), KEY));
    assert!(!world.sereno(&["agent", "list"]).exits(0).stdout.contains("work"));
    world.sereno(&["--on", "box", "key", "remove", "work"]).exits(0);

    fs::write(server.folder.join("bin/systemd-creds"), "#!/bin/sh\nexit 1\n").unwrap();
    fs::set_permissions(server.folder.join("bin/systemd-creds"), server.folder.metadata().unwrap().permissions())
        .unwrap();
    world.sereno_with_stdin(&["--on", "box", "key", "set", "work"], KEY.as_bytes()).exits(1);
    world.sereno_with_stdin(&["--on", "box", "key", "set", "work", "--in-memory"], KEY.as_bytes()).exits(0);
    world.sereno(&["remote", "add", "box"]).exits(0).says("cannot encrypt a key").says("work is in memory only");
}
