//! A scripted Bot API on loopback, model-written from Telegram's documentation and its open-source server, and the
//! user's side of the chat.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub const TOKEN: &str = "4242:dummy-TOKEN_of_a_scripted_bot";
/// Above 32 bits, as real ones can be.
pub const USER: i64 = 7_000_000_001;
/// It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct BotApi {
    pub address: String,
    shared: Arc<(Mutex<Server>, Condvar)>,
}

#[derive(Default)]
pub struct Server {
    /// Every request that has arrived, by method.
    pub calls: Vec<(String, Instant)>,
    pub sent: Vec<Sent>,
    /// The text of each `answerCallbackQuery`, by the id of its press.
    alerts: BTreeMap<String, String>,
    /// Those that are not yet confirmed.
    pub updates: VecDeque<Value>,
    pub last_update: i64,
    /// How the next calls of a method fail. With status 0 the connection is closed.
    pub failures: BTreeMap<&'static str, VecDeque<(u16, Value)>>,
    pub is_down: bool,
    pub language: Option<&'static str>,
    /// Counts the polls that have waited. Each ends the one before it.
    polls: u32,
    /// The positions in `sent` that the test has looked at.
    read: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Sent {
    pub id: i64,
    pub method: String,
    pub fields: Value,
}

impl Sent {
    pub fn text(&self) -> &str {
        self.fields["text"].as_str().or(self.fields["caption"].as_str()).unwrap()
    }

    pub fn buttons(&self) -> Vec<(&str, &str)> {
        let rows = self.fields["reply_markup"]["inline_keyboard"].as_array().into_iter().flatten();
        let buttons = rows.flat_map(|row| row.as_array().unwrap());
        buttons.map(|it| (it["text"].as_str().unwrap(), it["callback_data"].as_str().unwrap())).collect()
    }
}

pub fn error(status: u16, description: &str) -> (u16, Value) {
    (status, json!({"ok": false, "error_code": status, "description": description}))
}

impl BotApi {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let api = Self { address: format!("http://{}", listener.local_addr().unwrap()), shared: Arc::default() };
        api.server().last_update = 5000;
        let served = api.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let api = served.clone();
                thread::spawn(move || api.serve(stream));
            }
        });
        api
    }

    pub fn server(&self) -> MutexGuard<'_, Server> {
        self.shared.0.lock().unwrap()
    }

    #[track_caller]
    pub fn wait<T>(&self, what: &str, mut look: impl FnMut(&mut Server) -> Option<T>) -> T {
        let mut found = None;
        let is_missing = |server: &mut Server| {
            found = look(server);
            found.is_none()
        };
        let (server, _) = self.shared.1.wait_timeout_while(self.server(), PATIENCE, is_missing).unwrap();
        let texts: Vec<_> = server.sent.iter().map(|sent| sent.text().to_owned()).collect();
        drop(server);
        let Some(found) = found else { panic!("gave up waiting for {what}; the chat has {texts:#?}") };
        found
    }

    /// Waits for a message with `text` in it that no earlier call has returned.
    #[track_caller]
    pub fn next(&self, text: &str) -> Sent {
        self.wait(text, |server| {
            let is_wanted = |at: &usize| !server.read.contains(at) && server.sent[*at].text().contains(text);
            let at = (0..server.sent.len()).find(is_wanted)?;
            server.read.push(at);
            Some(server.sent[at].clone())
        })
    }

    /// All that Telegram has been sent for the chat.
    pub fn everything(&self) -> String {
        self.server().sent.iter().map(|sent| sent.fields.to_string()).collect()
    }

    /// Queues an update, which keeps its id if it has one. Returns it, to be repeated.
    pub fn deliver(&self, mut update: Value) -> Value {
        let mut server = self.server();
        if update["update_id"].is_null() {
            server.last_update += 1;
            update["update_id"] = server.last_update.into();
        }
        server.updates.push_back(update.clone());
        self.shared.1.notify_all();
        update
    }

    fn user(&self, id: i64) -> Value {
        json!({"id": id, "is_bot": false, "first_name": "Ana", "username": "ana", "language_code": self.server().language})
    }

    pub fn message(&self, from: i64, text: &str) -> Value {
        let chat = json!({"id": from, "type": "private"});
        json!({"message": {"message_id": 1, "date": 1, "from": self.user(from), "chat": chat, "text": text}})
    }

    pub fn say(&self, text: &str) {
        self.deliver(self.message(USER, text));
    }

    pub fn reply(&self, to: &Sent, text: &str) -> Value {
        let mut update = self.message(USER, text);
        update["message"]["reply_to_message"] = json!({"message_id": to.id});
        self.deliver(update)
    }

    #[track_caller]
    pub fn press(&self, from: i64, on: &Sent, label: &str) -> Value {
        let buttons = on.buttons();
        let Some((_, data)) = buttons.iter().find(|(text, _)| text.starts_with(label)) else {
            panic!("no button {label:?} in {on:#?}")
        };
        let id = format!("press-{}", self.server().last_update);
        self.deliver(json!({"callback_query": {"id": id, "from": self.user(from), "chat_instance": "1", "data": data}}))
    }

    /// Returns the alert that the user is shown, which is empty if the button works.
    #[track_caller]
    pub fn tap(&self, on: &Sent, label: &str) -> String {
        let update = self.press(USER, on, label);
        self.wait(label, |server| server.alerts.get(update["callback_query"]["id"].as_str().unwrap()).cloned())
    }

    fn serve(&self, mut stream: TcpStream) -> Option<()> {
        let mut reader = BufReader::new(&stream);
        let lines = reader.by_ref().lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        let mut body = vec![0; header("content-length")?.parse().unwrap()];
        reader.read_exact(&mut body).ok()?;
        let fields = match header("content-type")?.split_once("boundary=") {
            Some((_, boundary)) => form_fields(&body, boundary),
            None => serde_json::from_slice(&body).unwrap(),
        };
        let (token, method) = head[0].split(' ').nth(1)?.strip_prefix("/bot")?.split_once('/')?;
        let (status, answer) = if token == TOKEN { self.call(method, fields) } else { error(401, "Unauthorized") };
        self.shared.1.notify_all();
        let answer = (status != 0).then(|| answer.to_string())?;
        write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{answer}", answer.len())
            .ok()
    }

    fn call(&self, method: &str, fields: Value) -> (u16, Value) {
        let mut server = self.server();
        server.calls.push((method.to_owned(), Instant::now()));
        if let Some(failure) = server.failures.get_mut(method).and_then(VecDeque::pop_front) {
            return failure;
        }
        if server.is_down {
            return (502, json!("Bad Gateway"));
        }
        if let Some(problem) = over_limit(method, &fields) {
            return error(400, &format!("Bad Request: {problem}"));
        }
        let result = match method {
            "getMe" => json!({"id": 4242, "is_bot": true, "first_name": "Night", "username": "night_bot"}),
            "getUpdates" => return self.poll(server, &fields),
            "setMyCommands" => json!(true),
            "answerCallbackQuery" => {
                let [id, text] = ["callback_query_id", "text"].map(|name| fields[name].as_str().unwrap().to_owned());
                server.alerts.insert(id, text);
                json!(true)
            }
            "sendMessage" | "sendPhoto" | "sendDocument" => {
                let id = 100 + server.sent.len() as i64;
                server.sent.push(Sent { id, method: method.to_owned(), fields });
                json!({"message_id": id, "date": 1})
            }
            _ => return error(404, "Not Found"),
        };
        (200, json!({"ok": true, "result": result}))
    }

    fn poll(&self, mut server: MutexGuard<Server>, fields: &Value) -> (u16, Value) {
        let offset = fields["offset"].as_i64().unwrap_or(0);
        server.updates.retain(|update| update["update_id"].as_i64().unwrap() >= offset);
        server.polls += u32::from(server.updates.is_empty());
        let own = server.polls;
        self.shared.1.notify_all();
        let timeout = Duration::from_secs(fields["timeout"].as_u64().unwrap_or(0).min(50));
        let waits = |server: &mut Server| server.updates.is_empty() && server.polls == own;
        let (server, _) = self.shared.1.wait_timeout_while(server, timeout, waits).unwrap();
        if server.polls != own {
            return error(409, "Conflict: terminated by other getUpdates request");
        }
        (200, json!({"ok": true, "result": server.updates.iter().take(100).collect::<Vec<_>>()}))
    }
}

fn over_limit(method: &str, fields: &Value) -> Option<&'static str> {
    let length = |name: &str| fields[name].as_str().unwrap_or_default().encode_utf16().count();
    let sent = Sent { id: 0, method: String::new(), fields: fields.clone() };
    let end = |entity: &Value| entity["offset"].as_u64().unwrap() + entity["length"].as_u64().unwrap();
    let [width, height] = ["width", "height"].map(|name| fields[name].as_u64().unwrap_or(1));
    let limits = [
        (method == "sendMessage" && length("text") == 0, "message text is empty"),
        (length("text") > if method == "answerCallbackQuery" { 200 } else { 4096 }, "message is too long"),
        (length("caption") > 1024, "message caption is too long"),
        (sent.buttons().iter().any(|(_, data)| !(1..=64).contains(&data.len())), "BUTTON_DATA_INVALID"),
        (fields["entities"].as_array().into_iter().flatten().any(|it| end(it) > length("text") as u64), "bad entity"),
        (
            method == "sendPhoto" && (width + height > 10_000 || width.max(height) > 20 * width.min(height)),
            "PHOTO_INVALID_DIMENSIONS",
        ),
    ];
    limits.into_iter().find(|(is_over, _)| *is_over).map(|(_, problem)| problem)
}

/// The parts of a multipart form as text, and the `width` and `height` of a PNG among them.
fn form_fields(body: &[u8], boundary: &str) -> Value {
    let mut fields = json!({});
    for part in String::from_utf8_lossy(body).split(&format!("--{boundary}")) {
        if let Some((head, value)) = part.split_once("\r\n\r\n") {
            fields[head.split('"').nth(1).unwrap()] = value.strip_suffix("\r\n").unwrap().into();
        }
    }
    if let Some(at) = body.windows(4).position(|bytes| bytes == b"IHDR") {
        let number = |from: usize| u32::from_be_bytes(body[at + from..][..4].try_into().unwrap());
        (fields["width"], fields["height"]) = (number(4).into(), number(8).into());
    }
    fields
}
