//! Against a real gnome-keyring, on a message bus that the test starts.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use sereno_host::{ExposeSecret, Keys};
use sereno_protocol::{ErrorCode, KeyState};
use tempfile::TempDir;

use crate::child;

const LOGIN: &str = "/org/freedesktop/secrets/collection/login";

struct Desktop {
    home: TempDir,
    bus: String,
    daemons: Vec<Child>,
}

impl Desktop {
    /// The bus can start no service, so it has a keychain only when the test starts one.
    fn bare() -> Self {
        let home = tempfile::tempdir().unwrap();
        let bus = format!("unix:path={}/bus", home.path().display());
        let policy = r#"<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>"#;
        std::fs::write(home.path().join("bus.xml"), format!("<busconfig><listen>{bus}</listen>{policy}</busconfig>"))
            .unwrap();
        let mut desktop = Self { home, bus, daemons: Vec::new() };
        let daemon = desktop.start("dbus-daemon", &["--config-file=bus.xml", "--nofork", "--print-address"]);
        BufReader::new(daemon.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        desktop
    }

    fn with_keychain() -> Self {
        let mut desktop = Self::bare();
        let daemon = desktop.start("gnome-keyring-daemon", &["--foreground", "--unlock", "--components=secrets"]);
        daemon.stdin.take().unwrap().write_all(b"test").unwrap();
        let ready = (0..600).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            desktop.call("ReadAlias", "string:default").contains(LOGIN)
        });
        assert!(ready, "gnome-keyring did not start");
        desktop
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", self.home.path()).env("XDG_RUNTIME_DIR", self.home.path());
        command.env("DBUS_SESSION_BUS_ADDRESS", &self.bus).current_dir(&self.home);
        command
    }

    fn start(&mut self, program: &str, args: &[&str]) -> &mut Child {
        let mut command = self.command(program);
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        self.daemons.push_mut(command.spawn().unwrap())
    }

    fn call(&self, method: &str, argument: &str) -> String {
        let mut send = self.command("dbus-send");
        send.args(["--session", "--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"]);
        String::from_utf8(
            send.arg(format!("org.freedesktop.Secret.Service.{method}")).arg(argument).output().unwrap().stdout,
        )
        .unwrap()
    }

    fn run(&self, step: &str) {
        child::run(step, self.home.path(), &[("DBUS_SESSION_BUS_ADDRESS", &self.bus)]);
    }

    fn has_in_a_file(&self, text: &str) -> bool {
        self.command("grep").args(["-r", text, "."]).output().unwrap().status.success()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for daemon in &mut self.daemons {
            daemon.kill().and_then(|()| daemon.wait()).unwrap();
        }
    }
}

fn read(keys: &Keys, name: &str) -> Option<(String, KeyState)> {
    keys.get(name).unwrap().map(|(key, state)| (key.expose_secret().to_owned(), state))
}

#[test]
fn keys_of_any_length_reach_a_new_process_and_no_plain_file() {
    let keys = Keys::default();
    let samples = [10, 1500, 3000].map(|length| (format!("agent-{length}"), "dummy".repeat(length / 5)));
    match child::step().as_deref() {
        None => {
            let desktop = Desktop::with_keychain();
            desktop.run("store");
            assert!(!desktop.has_in_a_file("dummydummy"));
            desktop.run("read");
        }
        Some("store") => samples.iter().for_each(|(name, key)| keys.set(name, &format!(" {key}\r\n")).unwrap()),
        Some(_) => {
            for (name, key) in samples {
                assert_eq!(read(&keys, &name), Some((key, KeyState::InKeychain)));
                keys.remove(&name).unwrap();
                assert_eq!(read(&keys, &name), None);
            }
        }
    }
}

#[test]
fn with_no_keychain_a_key_can_only_be_held_in_memory() {
    if child::step().is_none() {
        let desktop = Desktop::bare();
        desktop.run("absent");
        return assert!(!desktop.has_in_a_file("dummy"));
    }
    let keys = Keys::default();
    let failure = keys.set("work", "dummy").unwrap_err();
    assert_eq!(failure.code, ErrorCode::KeychainAbsent);
    assert!(failure.hint.is_some_and(
        |hint| hint.english().contains("key_env") && hint.english().contains("sereno key set work --in-memory")
    ));
    keys.set_in_memory("work", "dummy").unwrap();
    assert_eq!(read(&keys, "work"), Some(("dummy".into(), KeyState::InMemory)));
    keys.remove("work").unwrap();
    assert_eq!(keys.get("work").unwrap_err().code, ErrorCode::KeychainAbsent);
}

#[test]
fn a_locked_keychain_says_so() {
    let keys = Keys::default();
    match child::step().as_deref() {
        None => {
            let desktop = Desktop::with_keychain();
            desktop.run("store");
            assert!(desktop.call("Lock", &format!("array:objpath:{LOGIN}")).contains(LOGIN));
            desktop.run("locked");
        }
        Some("store") => keys.set("work", "dummy").unwrap(),
        Some(_) => {
            for failure in [keys.get("work").unwrap_err(), keys.set("other", "dummy").unwrap_err()] {
                assert_eq!(
                    (failure.code, failure.message.english()),
                    (ErrorCode::KeychainLocked, "the keychain is locked")
                );
            }
        }
    }
}

#[test]
fn a_keychain_that_blocks_is_given_up_on() {
    if child::step().is_none() {
        let desktop = Desktop::with_keychain();
        kill_process(Pid::from_child(&desktop.daemons[1]), Signal::STOP).unwrap();
        return desktop.run("blocked");
    }
    let failure = Keys::default().get("work").unwrap_err();
    assert!(
        failure.code == ErrorCode::KeychainLocked && failure.message.english().contains("does not answer"),
        "{failure}"
    );
}

#[test]
fn a_paste_that_is_not_one_key_is_refused_without_being_repeated() {
    for (pasted, cause) in
        [(" \n", "empty"), ("dummy\ndummy", "line"), ("Bearer dummy", "space"), (&"dummy".repeat(9999), "longer")]
    {
        let failure = Keys::default().set_in_memory("work", pasted).unwrap_err().to_string();
        assert!(failure.contains(cause) && !failure.contains("dummy"), "{failure}");
    }
}
