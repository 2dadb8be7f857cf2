//! A message bus of the test's own, which stands in for both the session's and the system's.

use std::io::Write;
use std::process::{Child, Stdio};

use crate::recovery::rig::Night;
use crate::world::{Outcome, eventually, write};

pub struct Bus {
    env: [(&'static str, String); 3],
    daemons: Vec<Child>,
}

impl Bus {
    /// It can start no service by itself.
    pub fn start(mut night: Night) -> (Night, Self) {
        let (folder, address) = (night.notes.display().to_string(), format!("unix:path={}/bus", night.notes.display()));
        let rules = r#"<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>"#;
        let config =
            format!(r#"<busconfig><listen>{address}</listen><policy context="default">{rules}</policy></busconfig>"#);
        write(&night.notes.join("bus.xml"), &config);
        let env = [
            ("DBUS_SESSION_BUS_ADDRESS", address.clone()),
            ("DBUS_SYSTEM_BUS_ADDRESS", address),
            ("XDG_RUNTIME_DIR", folder),
        ];
        night.env.extend(env.iter().map(|(name, value)| ((*name).to_owned(), value.clone())));
        let mut bus = Self { env, daemons: Vec::new() };
        bus.launch(&night, "dbus-daemon", &["--config-file=bus.xml", "--nofork"]);
        eventually("the bus answers", || {
            bus.ask(&night, "org.freedesktop.DBus", &["/", "org.freedesktop.DBus.GetId"]).code == Some(0)
        });
        (night, bus)
    }

    /// Each lock against sleep is a note `inhibits-WHAT`.
    pub fn add_logind(&mut self, night: &Night) {
        self.launch(night, "/usr/bin/python3", &["-c", include_str!("logind.py")]);
        night.await_note("logind");
    }

    pub fn add_keychain(&mut self, night: &Night) {
        let daemon = self.launch(night, "gnome-keyring-daemon", &["--foreground", "--unlock", "--components=secrets"]);
        daemon.stdin.take().unwrap().write_all(b"test").unwrap();
        let call = ["/org/freedesktop/secrets", "org.freedesktop.Secret.Service.ReadAlias", "string:default"];
        eventually("the keychain is open", || {
            self.ask(night, "org.freedesktop.secrets", &call).stdout.contains("/login")
        });
    }

    fn launch(&mut self, night: &Night, program: &str, args: &[&str]) -> &mut Child {
        let mut command = night.command(program, args);
        command.envs(self.env.clone()).current_dir(&night.notes);
        self.daemons
            .push_mut(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    fn ask(&self, night: &Night, service: &str, call: &[&str]) -> Outcome {
        let mut command = night.command("dbus-send", &["--print-reply", &format!("--dest={service}")]);
        Outcome::of(command.args(call).envs(self.env.clone()).spawn().unwrap())
    }
}

impl Drop for Bus {
    fn drop(&mut self) {
        for daemon in &mut self.daemons {
            daemon.kill().unwrap();
            daemon.wait().unwrap();
        }
    }
}
