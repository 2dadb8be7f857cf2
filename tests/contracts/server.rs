//! The real executor's socket and lifetime.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;

use rustix::process::{Pid, Signal, getsid};
use sereno_client::JsonLines;
use sereno_protocol::{Command, ErrorCode, Hello, Reply, Request, Response, Source};

use crate::world::{HOLD, Outcome, World, builds, eventually, feature, is_alive};

fn greeted(world: &World, hello: &Hello) -> JsonLines {
    world.executor();
    let mut line = JsonLines::new(world.endpoint().connect().unwrap().unwrap());
    line.write(hello).unwrap();
    line.read::<Hello>().unwrap();
    line
}

fn ask(line: &mut JsonLines, key: Option<&str>, command: Command) -> Response {
    line.write(&Request::Command { key: key.map(str::to_owned), command: Box::new(command), env: None }).unwrap();
    line.read().unwrap()
}

fn code(response: Response) -> Option<ErrorCode> {
    match response {
        Response::Failure(failure) => Some(failure.code),
        _ => None,
    }
}

fn holding_world() -> World {
    let world = World::new();
    world.honest(1);
    world.script("implementer", 1, &[&format!("{HOLD}\n{}", builds(1))]);
    world.plan(&[feature(1, &[])]);
    world
}

#[test]
fn the_executor_is_detached_and_its_socket_is_the_users_alone() {
    let world = World::new();
    let pid = world.executor();
    let process = Pid::from_raw(pid.try_into().unwrap());
    assert_eq!(getsid(process).ok(), process);
    assert_eq!(fs::read_link(format!("/proc/{pid}/cwd")).unwrap().to_str(), Some("/"));
    assert_eq!(fs::metadata(world.endpoint().socket()).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_data_folder_too_deep_for_a_socket_address_works() {
    let mut world = World::new();
    world.data = world.root.join("a long name ".repeat(12).trim());
    assert_eq!(world.executor(), world.executor());
    assert!(world.data.join("sereno.sock").exists());
}

#[test]
fn a_relative_data_folder_is_relative_to_the_client() {
    let world = World::new();
    let status = world.sereno_command(&["status", "--json"]).env("SERENO_HOME", "../../data").spawn().unwrap();
    assert_eq!(Outcome::of(status).exits(0).json()["executor"]["pid"], world.executor());
}

#[test]
fn clients_that_start_at_once_share_one_executor() {
    let world = World::new();
    let clients: Vec<_> = (0..5).map(|_| world.spawn(&["status", "--json"])).collect();
    let pids = clients.into_iter().map(|client| Outcome::of(client).exits(0).json()["executor"]["pid"].as_u64());
    assert_eq!(pids.collect::<HashSet<_>>().len(), 1);
    world.sereno(&["serve"]).exits(1).notes("already serves");
}

#[test]
fn the_socket_of_a_killed_executor_is_no_obstacle() {
    let world = World::new();
    let killed = world.end_executor(Signal::KILL);
    assert!(!world.client().was_shut_down());
    assert_ne!(world.executor(), killed);
}

#[test]
fn a_failure_to_start_is_reported_with_its_cause() {
    let world = World::new();
    fs::create_dir(world.data.join("executor.lock")).unwrap();
    world.sereno(&["status"]).exits(1).notes("could not start").notes("executor.lock: Is a directory");
}

#[test]
fn shutdown_returns_once_the_process_has_gone_and_starts_none() {
    let world = World::new();
    world.sereno(&["shutdown"]).exits(0);
    assert!(!world.endpoint().log().exists());

    let pid = world.executor();
    world.sereno(&["shutdown"]).exits(0);
    assert!(!is_alive(pid));
    assert!(world.client().was_shut_down());
}

#[test]
fn sigterm_stops_the_run_and_leaves_in_good_order() {
    let world = holding_world();
    let run = world.run_until_held();
    world.end_executor(Signal::TERM);
    assert_ne!(Outcome::of(run).code, Some(0));
    assert!(world.client().was_shut_down());
    assert_eq!(world.status()["run"]["state"], "idle");
}

#[test]
fn a_waiting_run_whose_executor_dies_fails_and_restarts_nothing() {
    let world = holding_world();
    let run = world.run_until_held();
    world.end_executor(Signal::KILL);
    Outcome::of(run).exits(1).notes("lost the background process");
    assert!(world.endpoint().connect().unwrap().is_none());
}

#[test]
fn the_executor_stays_for_a_run_with_no_client_and_leaves_after_it() {
    let world = holding_world();
    world.sereno(&["shutdown"]).exits(0);
    let serve = world.spawn(&["serve", "--linger", "2s"]);
    let mut follower = None;
    eventually("the executor listens", || {
        follower = world.client().follow().ok();
        follower.is_some()
    });
    let mut run = world.run_until_held();
    drop(follower);
    run.kill().unwrap();
    run.wait().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(3));

    world.let_go();
    Outcome::of(serve).exits(0);
    assert!(world.client().was_shut_down());
    assert_eq!(world.statuses(), ["completed"]);
}

#[test]
fn a_follower_mirrors_a_whole_run() {
    let world = holding_world();
    world.let_go();
    let mut follower = world.client().follow().unwrap();
    world.sereno(&["run", "--unattended"]).exits(0);
    let Ok(Reply::Snapshot(last)) = world.client().send(Command::Snapshot) else { panic!("no snapshot") };
    while follower.snapshot().seq < last.seq {
        follower.wait().unwrap();
    }
    assert_eq!(follower.snapshot(), &last);
}

#[test]
fn a_command_sent_again_under_its_key_is_not_done_again() {
    let world = World::new();
    let mut line = greeted(&world, &Hello::of_this_release(0));
    let project = world.client().follow().unwrap().snapshot().projects[0].summary.id;
    let source = Source::Text { text: serde_json::json!({"features": [feature(1, &[])]}).to_string() };
    let command = Command::NewPlan { project, source, web: false, folder: None };

    assert_eq!(code(ask(&mut line, None, command.clone())), Some(ErrorCode::BadInput));
    let first = ask(&mut line, Some("one"), command.clone());
    assert_eq!(code(first.clone()), None);
    let branch = world.status()["branch"].clone();
    assert_eq!(ask(&mut line, Some("one"), command), first);
    assert_eq!(world.status()["branch"], branch);
}

#[test]
fn a_line_that_is_no_request_is_refused_and_the_connection_goes_on() {
    let world = World::new();
    let mut line = greeted(&world, &Hello::of_this_release(0));
    for nonsense in [&b"\xff\xfe\n"[..], b"{\"type\": \"command\", \"command\": {\"type\": \"dance\"}}\n"] {
        line.stream().write_all(nonsense).unwrap();
        assert_eq!(code(line.read().unwrap()), Some(ErrorCode::BadInput));
    }
    assert_eq!(code(ask(&mut line, None, Command::Snapshot)), None);
}

#[test]
fn a_client_of_another_protocol_can_only_shut_the_executor_down() {
    let world = World::new();
    let mut line = greeted(&world, &Hello { protocol: 99, ..Hello::of_this_release(0) });
    assert_eq!(code(ask(&mut line, None, Command::Snapshot)), Some(ErrorCode::Version));
    assert_eq!(ask(&mut line, Some("bye"), Command::Shutdown { if_idle: true }), Response::Reply(Reply::Done));
    assert!(line.read::<Response>().is_err());
    assert!(world.client().was_shut_down());
}

#[test]
fn a_sentence_is_a_string_unless_the_client_names_the_capability() {
    let world = World::new();
    let failure = |capabilities| {
        let mut line = greeted(&world, &Hello { capabilities, ..Hello::of_this_release(0) });
        line.write(&Request::Command { key: None, command: Box::new(Command::Demo), env: None }).unwrap();
        line.read::<serde_json::Value>().unwrap()["value"].take()
    };
    let plain = failure(Vec::new());
    assert_eq!(plain["message"], "a command that changes something needs a key");
    assert_eq!(plain["message_message"]["code"], "executor-key-needed");
    assert_eq!(failure(vec!["messages".to_owned()])["message"], plain["message_message"]);
}
