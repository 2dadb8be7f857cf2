//! The real Playwright MCP and the real Chromium.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{fs, process, thread};

use serde_json::json;
use sereno_protocol::{Command, FileContent};

use super::{PROJECT, results, screenshots};
use crate::model::Model;
use crate::world::{Outcome, World, feature, source, write};

const PAGE: &str = r#"<title>Fees</title><button onclick="document.title = 'Total ' + (100 + 1)">Add the fee</button>
<form><input name=email><input type=password></form>"#;

/// A site outside the sandbox. `/login` signs in, and any other page says who is there. It makes the file
/// `loaded` when a browser that has loaded a page asks for its icon.
fn site(loaded: PathBuf) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let answer = move |stream: std::net::TcpStream| {
        let head: String =
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        if head.starts_with("GET /favicon") {
            write(&loaded, "");
        }
        let who = if head.contains("user=ada") { "Ada" } else { "nobody" };
        let (cookie, script) = match head.starts_with("GET /login") {
            true => ("set-cookie: user=ada; HttpOnly\r\n", "localStorage.plan = 'gold'".to_owned()),
            false => ("", format!("document.title = '{who} on ' + localStorage.plan")),
        };
        write!(&stream, "HTTP/1.0 200 OK\r\ncontent-type: text/html\r\n{cookie}\r\n<script>{script}</script>")
    };
    thread::spawn(move || {
        let answer = &answer;
        thread::scope(|scope| {
            listener.incoming().flatten().for_each(|stream| drop(scope.spawn(move || answer(stream))))
        });
    });
    port
}

/// Chromium as it is, but for the user's window, in whose place it signs in by itself and closes.
fn signing_in(port: u16, loaded: &Path) -> String {
    format!(
        "#!/bin/sh\ncase \"$*\" in *--remote-debugging-pipe*) exec chromium \"$@\" ;; esac\n\
         chromium \"$@\" --no-sandbox --headless --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' \
         http://127.0.0.1:{port}/login &\n\
         until [ -e {loaded:?} ]; do sleep 0.1; done\nkill -INT $!\nwait $!\n"
    )
}

/// What a program says in the environment of whoever runs the tests.
fn said(words: &[&str]) -> String {
    String::from_utf8(process::Command::new(words[0]).args(&words[1..]).output().unwrap().stdout).unwrap().trim().into()
}

#[test]
#[ignore = "installs Playwright MCP and needs Chromium: scripts/test-tools"]
fn chromium_clicks_through_a_page_served_in_the_sandbox_signed_in_and_its_screenshots_become_evidence() {
    let world = World::new();
    let loaded = world.notes.join("loaded");
    let port = site(loaded.clone());
    let model = Model::start(move |request| {
        let serve = "python3 -m http.server -b 127.0.0.1 8123";
        let calls = [
            ("write", json!({"path": "fee1.py", "content": source(1)})),
            ("write", json!({"path": "index.html", "content": PAGE})),
            ("run", json!({"command": serve, "background": true, "wait_for": "Serving"})),
            ("browser__browser_navigate", json!({"url": "http://localhost:8123"})),
            ("browser__browser_click", json!({"element": "the button", "target": "button"})),
            ("browser__browser_take_screenshot", json!({"filename": "total.png"})),
            ("browser__browser_navigate", json!({"url": format!("http://127.0.0.1:{port}")})),
            ("browser__browser_take_screenshot", json!({})),
            ("browser__browser_navigate", json!({"url": "https://unlisted.invalid"})),
        ];
        if request.is_for("implementer") { request.play(&calls, json!({})) } else { request.honestly(1) }
    });
    let chromium = world.root.join("home/opt/chromium");
    write(&chromium, &signing_in(port, &loaded));
    fs::set_permissions(&chromium, fs::Permissions::from_mode(0o755)).unwrap();
    write(&world.root.join("home/.npmrc"), &format!("registry={}", said(&["npm", "config", "get", "registry"])));
    world.use_model(&model, &format!("[sandbox]\nports = [{port}]\n[browser]\nchromium = \"~/opt/chromium\""));
    let path = format!("{}:/usr/bin:/bin", said(&["node", "-p", "path.dirname(process.execPath)"]));
    let machine = std::env::vars().filter(|(name, _)| name == "NODE_EXTRA_CA_CERTS").chain([("PATH".into(), path)]);
    Outcome::of(world.sereno_command(&["status", "--json"]).envs(machine).spawn().unwrap()).exits(0);
    world.plan(&[feature(1, &[])]);
    world.client().send(Command::SetBrowser { on: true }).unwrap();
    world.client().send(Command::SignInBrowser { project: PROJECT }).unwrap();
    world.sereno(&["run", "--unattended"]).exits(0);

    let results = results(&model, "implementer");
    assert!(results[3].contains("Fees") && results[4].contains("Total 101"), "{results:#?}");
    assert!(results[6].contains("Ada on gold"), "{results:#?}");
    let refusals: Vec<_> = results.iter().filter(|result| result.contains("the sandbox refused")).collect();
    assert!(refusals == [&results[8]] && results[8].contains("hosts: unlisted.invalid. Only"), "{results:#?}");
    let taken = screenshots(&world);
    assert_eq!((taken.len(), taken[0].0.as_str()), (2, "The implementer took total.png"));
    assert!(matches!(&taken[0].1, FileContent::Image { mime, base64 } if mime == "image/png" && base64.len() > 2000));
    assert!(!world.git(&["log", "--all", "--name-only"]).contains(".png"));
}
