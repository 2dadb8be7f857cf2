//! Every connection here goes to a loopback server that the test starts.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use crate::scene::Scene;

fn head(stream: &TcpStream) -> String {
    BufReader::new(stream)
        .lines()
        .map(Result::unwrap)
        .take_while(|line| !line.is_empty())
        .map(|line| line + "\n")
        .collect()
}

fn echo_server() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || listener.incoming().flatten().for_each(echo));
    port
}

/// Answers with the request that it got.
fn echo(mut stream: TcpStream) {
    let request = head(&stream);
    write!(stream, "HTTP/1.1 200 OK\r\n\r\n{request}").unwrap();
}

fn untouched_server() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

/// A script that sends `head` to `address` and prints the answer.
fn send(address: &str, head: &str) -> String {
    format!(r"exec 3<>/dev/tcp/{address} && printf '{head}\r\n\r\n' >&3 && cat <&3")
}

fn by_proxy(head: &str) -> String {
    send("127.0.0.1/${HTTPS_PROXY##*:}", head)
}

#[test]
fn a_local_service_is_reached_only_when_its_port_is_granted() {
    let ((closed, closed_port), port) = (untouched_server(), echo_server());
    let mut scene = Scene::new();
    scene.sandbox.network.ports = vec![port];
    assert!(scene.ok(&send(&format!("localhost/{port}"), "hello")).ends_with("hello\n"));
    scene.fails(&send(&format!("127.0.0.1/{closed_port}"), "hello"));
    assert!(closed.accept().is_err());
}

#[test]
fn a_refusal_says_what_was_blocked_and_how_to_allow_it() {
    let ((server, port), scene) = (untouched_server(), Scene::new());
    for request in [format!("CONNECT localhost:{port} HTTP/1.1"), format!("GET http://localhost:{port}/ HTTP/1.1")] {
        let seen = scene.sh(&by_proxy(&request));
        assert!(seen.out.starts_with(&format!("HTTP/1.1 403 Sereno's sandbox blocked localhost:{port}")), "{seen:?}");
        assert!(seen.out.contains("`sereno answer`") && seen.out.contains("[sandbox]"));
        assert_eq!(seen.ran.refused, [format!("localhost:{port}")]);
    }
    assert!(scene.ok(&by_proxy("nonsense")).starts_with("HTTP/1.1 400"));
    assert!(server.accept().is_err());
}

#[test]
fn an_allowed_name_with_a_private_address_is_refused() {
    let ((server, port), mut scene) = (untouched_server(), Scene::new());
    scene.sandbox.network.hosts = vec![format!("localhost:{port}"), format!("127.0.0.1:{port}")];
    for host in &scene.sandbox.network.hosts {
        let seen = scene.sh(&by_proxy(&format!("CONNECT {host} HTTP/1.1")));
        assert!(seen.out.starts_with("HTTP/1.1 403") && seen.out.contains("private address"), "{seen:?}");
        assert!(seen.ran.refused.is_empty(), "allowing it again would not help");
    }
    assert!(server.accept().is_err());
}

#[test]
fn a_trusted_mirror_is_reached_by_tunnel_by_plain_http_and_directly() {
    let (port, mut scene) = (echo_server(), Scene::new());
    scene.sandbox.network.trusted_hosts = vec![format!("localhost:{port}")];
    let tunnelled = scene.ok(&by_proxy(&format!(r"CONNECT localhost:{port} HTTP/1.1\r\n\r\nearly bytes")));
    assert!(tunnelled.starts_with("HTTP/1.1 200 Connection") && tunnelled.ends_with("early bytes\n"), "{tunnelled}");
    let plain = scene
        .ok(&by_proxy(&format!(r"GET http://localhost:{port}/a?b HTTP/1.1\r\nHost: other\r\nProxy-X: 1\r\nAccept: x")));
    assert!(
        plain.ends_with(&format!("GET /a?b HTTP/1.1\nHost: localhost:{port}\nConnection: close\nAccept: x\n")),
        "{plain}"
    );
    assert!(scene.ok(&send(&format!("localhost/{port}"), "direct")).ends_with("direct\n"));
}

#[test]
fn the_users_own_proxy_is_used_and_its_password_stays_outside() {
    let port = echo_server();
    let mut scene = Scene::new();
    scene.set("HTTPS_PROXY", &format!("http://me:p%40ss@127.0.0.1:{port}"));
    scene.sandbox.network.trusted_hosts = vec![format!("127.0.0.2:{port}")];
    let seen = scene.ok(&format!("env; {}", by_proxy(&format!("CONNECT 127.0.0.2:{port} HTTP/1.1"))));
    assert!(seen.contains(&format!("CONNECT 127.0.0.2:{port} ")) && seen.contains("Basic bWU6cEBzcw=="), "{seen}");
    assert!(!seen.contains("p%40ss"));
}

#[test]
fn a_server_inside_has_its_own_loopback() {
    let ((outside, port), scene) = (untouched_server(), Scene::new());
    let script = format!(
        "import socket; s = socket.create_server(('127.0.0.1', {port})); \
         socket.create_connection(('localhost', {port})).send(b'inside'); print(s.accept()[0].recv(9).decode())"
    );
    assert_eq!(scene.ok(&format!("python3 -c \"{script}\"")), "inside\n");
    assert!(outside.accept().is_err());
}
