//! Plans that run on another machine, reached through a command prefix that can cut the link or lie.

mod hostile;
mod night;
mod repository;
mod restarting;

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;

use serde_json::json;
use sereno_protocol::{ProjectView, method};

use crate::world::{Outcome, World, eventually, write};

/// A user with the remote `box`, which has the scripted agent. This machine has none.
struct Pair {
    world: World,
    /// The home folder there, and the controls of `link.py`.
    there: PathBuf,
}

impl Deref for Pair {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Pair {
    fn new() -> Self {
        Self::of(World::new())
    }

    fn of(world: World) -> Self {
        let there = world.root.join("box");
        write(&there.join("link.py"), include_str!("link.py"));
        write(&there.join("data/config.toml"), &fs::read_to_string(world.data.join("config.toml")).unwrap());
        fs::create_dir(there.join("bin")).unwrap();
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_sereno"), there.join("bin/sereno")).unwrap();
        let pair = Self { world, there };
        pair.configure_here("");
        pair
    }

    fn configure_here(&self, more: &str) {
        let command = json!(["python3", "-B", self.there.join("link.py"), self.there]);
        write(
            &self.data.join("config.toml"),
            &format!("local_servers = []\n[remotes.box]\ncommand = {command}\n{more}"),
        );
    }

    fn using_the_box(self) -> Self {
        self.sereno(&["remote", "use", "box"]).exits(0);
        self
    }

    fn control(&self, file: &str, text: &str) {
        write(&self.there.join("draft"), text);
        fs::rename(self.there.join("draft"), self.there.join(file)).unwrap();
    }

    /// What the app would show.
    fn shown_view(&self) -> ProjectView {
        self.client().call(method::Snapshot {}).unwrap().projects.remove(0)
    }

    fn is_online(&self) -> bool {
        self.shown_view().summary.machine.unwrap().online
    }

    fn go_offline(&self) {
        self.control("offline", "");
        eventually("the link is down", || !self.is_online());
    }

    fn come_online(&self) {
        fs::remove_file(self.there.join("offline")).unwrap();
    }

    fn mirror(&self) -> PathBuf {
        fs::read_dir(self.there.join("data/mirrors")).unwrap().next().unwrap().unwrap().path().join("shop")
    }

    fn git_there(&self, args: &[&str]) -> String {
        self.git(&[&["-C", self.mirror().to_str().unwrap()], args].concat())
    }

    fn sereno_there(&self, args: &[&str]) -> Outcome {
        let mut command = self.sereno_command(args);
        command.env("HOME", &self.there).env("SERENO_HOME", self.there.join("data"));
        if self.there.join("data/mirrors").exists() {
            command.current_dir(self.mirror());
        }
        Outcome::of(command.spawn().unwrap())
    }

    fn subjects_on_main(&self) -> Vec<String> {
        self.git(&["log", "--reverse", "--format=%s", "main"]).lines().map(str::to_owned).collect()
    }
}

impl Drop for Pair {
    fn drop(&mut self) {
        // This machine first, or it would start the other's executor again.
        self.sereno(&["shutdown"]);
        self.sereno_there(&["shutdown"]);
    }
}
