//! An HTTP server on loopback that plays a model's provider or a webhook, and answers by what it is asked.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The path and the query.
    pub target: String,
    pub body: String,
}

impl Request {
    /// The chore that a model is being asked about.
    pub fn chore(&self) -> Option<u32> {
        self.body.split_once("Write chore-")?.1.split_once('.')?.0.parse().ok()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

pub struct Peer {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Peer {
    /// `answer` is told how many requests came before, and gives the whole response. It may take its time.
    pub fn start(answer: impl Fn(usize, &Request) -> String + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let peer = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (requests, answer) = (Arc::clone(&peer.requests), Arc::new(answer));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (requests, answer) = (Arc::clone(&requests), Arc::clone(&answer));
                // A client that is killed leaves in mid-request or in mid-response.
                thread::spawn(move || {
                    let (request, mut seen) = (receive(&stream)?, requests.lock().unwrap());
                    let earlier = seen.len();
                    seen.push(request.clone());
                    drop(seen);
                    stream.write_all(answer(earlier, &request).as_bytes()).ok()
                });
            }
        });
        peer
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// The table of a built-in agent that has this server for its provider. Other keys may follow it.
    pub fn agent(&self, name: &str) -> String {
        let url = &self.url;
        format!(
            "[agents.{name}]\nkind = \"builtin\"\nprovider = \"openai-compatible\"\nmodel = \"m\"\nbase_url = \"{url}/v1\"\n"
        )
    }
}

fn receive(stream: &TcpStream) -> Option<Request> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let length = head.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok())?;
    let mut body = vec![0; length];
    reader.read_exact(&mut body).ok()?;
    Some(Request { target: head.split(' ').nth(1)?.to_owned(), body: String::from_utf8(body).ok()? })
}

/// `header` is empty, or a line with its end.
pub fn status(code: u16, header: &str, message: &str) -> String {
    let body = json!({"error": {"message": message}});
    format!("HTTP/1.1 {code} Status\r\n{header}content-type: application/json\r\nconnection: close\r\n\r\n{body}")
}

/// A model's turn that writes the chore's file and hands in a result that suits any role.
pub fn finishes(request: &Request) -> String {
    let file = format!("chore-{}.cfg", request.chore().unwrap_or(0));
    let result = json!({"result": {"works": "all", "verdict": "approve"}});
    turn(&[("write", json!({"path": file, "content": "by the model\n"})), ("finish", result)])
}

/// The same turn, cut off before its end.
pub fn breaks_off(request: &Request) -> String {
    finishes(request).split_inclusive("\n\n").next().unwrap().to_owned()
}

/// A streamed turn that reports 1,000 tokens of input and 100 of output.
pub fn turn(calls: &[(&str, Value)]) -> String {
    let chunk = |delta, end| json!({"id": "c", "choices": [{"index": 0, "delta": delta, "finish_reason": end}]});
    let calls = calls.iter().enumerate().map(|(n, (name, input))| {
        let function = json!({"name": name, "arguments": input.to_string()});
        json!({"index": n, "id": format!("call_{n}"), "type": "function", "function": function})
    });
    let events = [
        chunk(json!({"role": "assistant", "tool_calls": calls.collect::<Vec<_>>()}), None),
        chunk(json!({}), Some("tool_calls")),
        json!({"id": "c", "choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}),
    ];
    let events: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
    format!("HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n{events}data: [DONE]\n\n")
}
