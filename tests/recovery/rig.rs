//! A world for long nights: features that cost little, a look into the store, and a machine that can be altered.

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};

use rusqlite::Connection;
use rustix::process::{Pid, Signal, getpgid, kill_process, kill_process_group};
use serde_json::{Value, json};

use crate::world::{Outcome, World, eventually, is_alive, write};

pub const UNATTENDED: &[&str] = &["run", "--unattended"];

pub struct Night {
    world: World,
    /// Added to the environment of each `sereno`, and so of the executor.
    pub env: Vec<(String, String)>,
    /// Owns libfaketime's shared memory, until its input is closed.
    clock_owner: Option<ChildStdin>,
}

impl Deref for Night {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Night {
    /// The project has no check of its own.
    pub fn new() -> Self {
        let world = World::new();
        world.commit(&[("sereno.toml", "verify = []\n")]);
        Self { world, env: Vec::new(), clock_owner: None }
    }

    pub fn with(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.to_owned(), value.as_ref().to_str().unwrap().to_owned()));
        self
    }

    /// The executor's wall clock can be moved with `move_clock`. Its timers run on, as they do across a sleep.
    pub fn with_loose_clock(self) -> Self {
        let mut folders = fs::read_dir("/usr/lib").unwrap().map(|entry| entry.unwrap().path());
        let library =
            folders.find_map(|folder| Some(folder.join("faketime/libfaketimeMT.so.1")).filter(|it| it.exists()));
        self.move_clock(0);
        let file = self.root.join("clock");
        let mut night = self
            .with("LD_PRELOAD", library.expect("libfaketime is installed"))
            .with("FAKETIME_TIMESTAMP_FILE", file)
            .with("FAKETIME_NO_CACHE", "1")
            .with("FAKETIME_DONT_FAKE_MONOTONIC", "1")
            .with("FAKETIME_DISABLE_SHM", "1")
            .with("NO_FAKE_STAT", "1")
            .with("TZ", "UTC0");
        // The first process makes that memory and removes it as it ends, which would fail one that is just starting.
        let mut owner = night.command("sh", &["-c", "echo $FAKETIME_SHARED; read -r _"]);
        let mut owner = owner.envs(night.env.clone()).stdin(Stdio::piped()).spawn().unwrap();
        let shared = BufReader::new(owner.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        night.clock_owner = owner.stdin.take();
        std::thread::spawn(move || owner.wait());
        if shared.is_empty() { night } else { night.with("FAKETIME_SHARED", shared) }
    }

    /// To so many hours from the true time.
    pub fn move_clock(&self, hours: i32) {
        write(&self.root.join("clock.new"), &format!("{hours:+}h\n"));
        fs::rename(self.root.join("clock.new"), self.root.join("clock")).unwrap();
    }

    pub fn start(&self, args: &[&str]) -> Child {
        self.start_in(&self.repo, args)
    }

    pub fn start_in(&self, folder: &Path, args: &[&str]) -> Child {
        self.sereno_command(args).envs(self.env.clone()).current_dir(folder).spawn().unwrap()
    }

    pub fn sereno(&self, args: &[&str]) -> Outcome {
        Outcome::of(self.start(args))
    }

    pub fn status(&self) -> Value {
        self.sereno(&["status", "--json"]).exits(0).json()
    }

    /// Approves a plan of `chore(1)` to `chore(count)`, which the scripted agent does properly.
    pub fn plan_chores(&self, count: u32) {
        self.plan_of(&(1..=count).map(chore).collect::<Vec<_>>());
    }

    /// The same for chores that have been altered.
    pub fn plan_of(&self, chores: &[Value]) {
        (1..=chores.len() as u32).for_each(|n| self.script("implementer", n, &[&does(n)]));
        self.plan_in(&self.repo, chores);
    }

    pub fn plan_in(&self, folder: &Path, features: &[Value]) {
        let file = self.root.join("feature_list.json");
        write(&file, &json!({"project": "Shop", "features": features}).to_string());
        Outcome::of(self.start_in(folder, &["new", file.to_str().unwrap()])).exits(0);
        Outcome::of(self.start_in(folder, &["approve", "plan"])).exits(0);
    }

    /// A second project of the same user.
    pub fn another_repo(&self) -> PathBuf {
        self.git(&["clone", "-q", "--single-branch", ".", "../other"]);
        self.root.join("home/other")
    }

    /// Adds tables to `config.toml`, and lines to its `[roles]`.
    pub fn set_up(&self, tables: &str, roles: &str) {
        let file = self.data.join("config.toml");
        let config = fs::read_to_string(&file).unwrap().replace("[roles]\n", &format!("[roles]\n{roles}\n"));
        write(&file.with_extension("new"), &format!("{config}\n{tables}\n"));
        fs::rename(file.with_extension("new"), file).unwrap();
    }

    /// Returns once an agent or a check has made `$NOTES/name`.
    #[track_caller]
    pub fn await_note(&self, name: &str) {
        eventually(&format!("there is a note {name}"), || self.notes.join(name).exists());
    }

    pub fn note(&self, name: &str) {
        write(&self.notes.join(name), "");
    }

    /// Returns the status at which `holds` first does.
    #[track_caller]
    pub fn await_status(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let mut status = Value::Null;
        eventually(what, || {
            std::thread::sleep(std::time::Duration::from_millis(75));
            status = self.status();
            holds(&status)
        });
        status
    }

    pub fn calls(&self, role: &str, feature: u32) -> usize {
        self.prompts(role, feature).len()
    }

    /// The features on the work branch, by their commits, oldest first.
    pub fn landed(&self) -> Vec<u32> {
        let trailers =
            self.git(&["log", "--reverse", "--format=%(trailers:key=Sereno-Feature,valueonly)", "sereno/shop"]);
        trailers.split_whitespace().map(|id| id.parse().unwrap()).collect()
    }

    pub fn on_branch(&self, path: &str) -> String {
        self.git(&["show", &format!("sereno/shop:{path}")])
    }

    pub fn store(&self) -> Connection {
        Connection::open(self.data.join("sereno.db")).unwrap()
    }

    pub fn pid(&self) -> u32 {
        self.status()["executor"]["pid"].as_u64().unwrap().try_into().unwrap()
    }

    /// The client goes first, since it would start another executor and send its command again.
    pub fn kill(&self, executor: u32, mut client: Child) {
        client.kill().unwrap();
        client.wait().unwrap();
        kill_process(Pid::from_raw(executor.try_into().unwrap()).unwrap(), Signal::KILL).unwrap();
        self.await_exit(executor);
    }

    /// The same, with the programs that the executor runs outside a sandbox, such as git.
    pub fn kill_all(&self, executor: u32, mut client: Child) {
        client.kill().unwrap();
        client.wait().unwrap();
        let leader = Pid::from_raw(executor.try_into().unwrap()).unwrap();
        assert_eq!(getpgid(Some(leader)).unwrap(), leader, "the executor has a process group of its own");
        kill_process_group(leader, Signal::KILL).unwrap();
        self.await_exit(executor);
    }

    fn await_exit(&self, executor: u32) {
        eventually("the executor has gone", || !is_alive(executor) && self.endpoint().connect().unwrap().is_none());
    }

    /// Git's lock files, less those in Sereno's own temporary folders.
    pub fn git_locks(&self) -> String {
        let find = [".git", "-name", "sereno-update", "-prune", "-o", "-name", "*.lock", "-print"];
        Outcome::of(self.command("find", &find).spawn().unwrap()).stdout
    }

    /// The names under `refs/sereno/`.
    pub fn kept_refs(&self) -> Vec<String> {
        self.git(&["for-each-ref", "--format=%(refname:lstrip=2)", "refs/sereno/"]).lines().map(Into::into).collect()
    }

    /// Leaves only what a ref reaches.
    pub fn collect_garbage(&self) {
        self.git(&["reflog", "expire", "--expire=now", "--all"]);
        self.git(&["gc", "-q", "--prune=now"]);
    }

    /// The folder of the first project's worktrees and vault.
    pub fn project_dir(&self) -> PathBuf {
        self.data.join("projects/1")
    }

    /// The command lines of the processes that name this world, the executor aside.
    pub fn processes(&self) -> Vec<String> {
        let lines = fs::read_dir("/proc").unwrap().flatten().filter_map(|it| fs::read(it.path().join("cmdline")).ok());
        let lines = lines.map(|line| String::from_utf8_lossy(&line).replace('\0', " "));
        lines.filter(|line| line.contains(&format!("{}/", self.root.display()))).collect()
    }
}

/// The cheapest feature: it has no tester, and its check is one `test`.
pub fn chore(n: u32) -> Value {
    json!({
        "id": n,
        "name": format!("Chore {n}"),
        "kind": "chore",
        "description": format!("Write chore-{n}.cfg."),
        "verification": format!("test -f chore-{n}.cfg"),
        "dependencies": [],
    })
}

/// An agent's step that does `chore(n)`.
pub fn does(n: u32) -> String {
    format!("echo {n} > chore-{n}.cfg\n")
}

/// An agent's step that makes the note `name`, and lasts until there is a note `name-over`.
pub fn holds(name: &str) -> String {
    format!("touch \"$NOTES/{name}\"; until [ -e \"$NOTES/{name}-over\" ]; do sleep 0.05; done\n")
}

/// Runs the calling test again under these `mounts` of bubblewrap. True in that second process.
#[track_caller]
pub fn is_under(mounts: &[&str]) -> bool {
    const MARK: &str = "SERENO_TEST_MOUNTED";
    if std::env::var_os(MARK).is_some() {
        return true;
    }
    let mut again = Command::new("bwrap");
    again.args(["--dev-bind", "/", "/"]).args(mounts).args(["--setenv", MARK, "1"]);
    again.arg(std::env::current_exe().unwrap()).args(["--exact", std::thread::current().name().unwrap()]);
    let done = again.output().unwrap();
    let said = String::from_utf8_lossy(&done.stdout) + String::from_utf8_lossy(&done.stderr);
    assert!(done.status.success() && said.contains(" 1 passed"), "{said}");
    false
}
