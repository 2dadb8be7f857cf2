//! The client against a stand-in executor that is old, new, or drops things.

use std::io::ErrorKind;
use std::os::unix::net::UnixListener;
use std::thread;

use sereno_client::{Client, JsonLines, LocalSocket, Update};
use sereno_protocol::{
    Command, ErrorCode, Event, FOLLOW, Failure, Hello, Numbered, PROTOCOL_VERSION, ProjectId, Reply, Request, Response,
    SessionId, Snapshot,
};

use crate::world::{Outcome, World};

struct StandIn {
    listener: UnixListener,
    hello: Hello,
}

impl StandIn {
    fn new(world: &World, protocol: u32, release: &str) -> Self {
        let hello = Hello { protocol, release: release.to_owned(), ..Hello::of_this_release(1) };
        Self { listener: world.endpoint().listen().unwrap(), hello }
    }

    fn current(world: &World) -> Self {
        Self::new(world, PROTOCOL_VERSION, env!("CARGO_PKG_VERSION"))
    }

    fn greet(&self) -> JsonLines {
        let mut line = JsonLines::new(self.listener.accept().unwrap().0);
        line.read::<Hello>().unwrap();
        line.write(&self.hello).unwrap();
        line
    }

    fn next_request(&self) -> (JsonLines, Request) {
        let mut line = self.greet();
        let request = line.read().unwrap();
        (line, request)
    }

    fn asked_to_leave_if_idle(&self, response: &Response) -> JsonLines {
        let (mut line, request) = self.next_request();
        assert!(matches!(request, Request::Command { command, .. } if *command == Command::Shutdown { if_idle: true }));
        line.write(response).unwrap();
        line
    }
}

fn busy() -> Response {
    Response::Failure(Failure::new(ErrorCode::WrongState, sereno_protocol::Message::text("a run is going")))
}

#[test]
fn a_command_is_sent_again_under_the_same_key_when_its_reply_is_lost() {
    let world = World::new();
    let (executor, client) = (StandIn::current(&world), world.client());
    let sending = thread::spawn(move || client.send(Command::Undo { project: ProjectId(1) }));

    let (_, first) = executor.next_request();
    let (mut line, second) = executor.next_request();
    assert!(matches!(&first, Request::Command { key: Some(_), .. }));
    assert_eq!(first, second);
    line.write(&Response::Reply(Reply::Done)).unwrap();
    assert_eq!(sending.join().unwrap(), Ok(Reply::Done));
}

#[test]
fn a_command_that_always_breaks_the_connection_is_given_up() {
    let world = World::new();
    let (executor, client) = (StandIn::current(&world), world.client());
    let sending = thread::spawn(move || client.send(Command::Demo));
    for _ in 0..3 {
        executor.next_request();
    }
    assert_eq!(sending.join().unwrap().unwrap_err().code, ErrorCode::Unreachable);
}

#[test]
fn a_follower_takes_a_new_snapshot_on_a_gap() {
    let world = World::new();
    let (executor, client) = (StandIn::current(&world), world.client());
    let snapshot = |seq| Response::Snapshot(Snapshot { seq, ..Snapshot::default() });
    let event = |seq| Numbered { seq, event: Event::Progress { session: SessionId(1) } };
    let serving = thread::spawn(move || {
        for responses in [
            [snapshot(4), Response::Event(event(5)), Response::Event(event(7))],
            [snapshot(8), Response::Event(event(9)), snapshot(20)],
        ] {
            let (mut line, _) = executor.next_request();
            responses.iter().for_each(|response| line.write(response).unwrap());
        }
    });

    let mut follower = client.follow().unwrap();
    for (update, seq) in
        [(Update::Event(event(5)), 5), (Update::Renewed, 8), (Update::Event(event(9)), 9), (Update::Renewed, 20)]
    {
        assert_eq!((follower.wait().unwrap(), follower.snapshot().seq), (update, seq));
    }
    serving.join().unwrap();
    assert_eq!(follower.wait().unwrap_err().code, ErrorCode::Unreachable);
}

#[test]
fn an_executor_without_the_capability_is_not_followed() {
    let world = World::new();
    let (mut executor, client) = (StandIn::current(&world), world.client());
    executor.hello.capabilities.clear();
    let following = thread::spawn(move || client.follow().err().map(|failure| failure.code));
    assert_eq!(executor.greet().read::<Request>().unwrap_err().kind(), ErrorKind::UnexpectedEof);
    assert_eq!(following.join().unwrap(), Some(ErrorCode::Version));
}

#[test]
fn an_idle_older_executor_is_replaced() {
    let world = World::new();
    let older = StandIn::new(&world, PROTOCOL_VERSION, "0.0.9");
    let status = world.spawn(&["status", "--json"]);
    let line = older.asked_to_leave_if_idle(&Response::Reply(Reply::Done));
    drop((older, line));
    assert_ne!(Outcome::of(status).exits(0).json()["executor"]["pid"], 1);
}

#[test]
fn a_busy_executor_that_lacks_messages_is_older_and_is_asked_to_leave_at_each_call() {
    let world = World::new();
    let mut older = StandIn::current(&world);
    older.hello.capabilities = vec![FOLLOW.to_owned()];
    let client = Client::new(LocalSocket { endpoint: world.endpoint(), binary: world.data.join("never-started") });
    let sending = thread::spawn(move || [Command::Demo, Command::Demo].map(|command| client.send(command)));
    for _ in 0..2 {
        older.asked_to_leave_if_idle(&busy());
        older.next_request().0.write(&Response::Reply(Reply::Done)).unwrap();
    }
    assert_eq!(sending.join().unwrap(), [Ok(Reply::Done), Ok(Reply::Done)]);
}

#[test]
fn a_busy_older_executor_of_the_same_protocol_is_used() {
    let world = World::new();
    let older = StandIn::new(&world, PROTOCOL_VERSION, "0.0.9");
    let command = world.spawn(&["webhook", "test", "phone"]);
    older.asked_to_leave_if_idle(&busy());
    older.next_request().0.write(&Response::Reply(Reply::Done)).unwrap();
    Outcome::of(command).exits(0);
}

#[test]
fn a_busy_executor_of_an_older_protocol_is_left_to_its_run() {
    let world = World::new();
    let older = StandIn::new(&world, PROTOCOL_VERSION - 1, "0.0.9");
    let status = world.spawn(&["status"]);
    older.asked_to_leave_if_idle(&busy());
    older.greet();
    Outcome::of(status).exits(1).notes("0.0.9").notes("wait for its run to end");
}

#[test]
fn a_newer_executor_is_never_replaced() {
    let world = World::new();
    let newer = StandIn::new(&world, PROTOCOL_VERSION + 1, "99.0.0");
    let status = world.spawn(&["status"]);
    assert_eq!(newer.greet().read::<Request>().unwrap_err().kind(), ErrorKind::UnexpectedEof);
    Outcome::of(status).exits(1).notes("use the newer Sereno");
}
