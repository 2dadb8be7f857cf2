//! A scratch user with a home, a work tree and a sandbox around it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use sereno_execution::{Cancel, Exit, Program, Ran, Sandbox, Stream};
use tempfile::TempDir;

pub const AMPLE: Duration = Duration::from_secs(300);
pub const CHILD: &str = "SERENO_TEST_CHILD";

pub struct Scene {
    pub root: TempDir,
    pub sandbox: Sandbox,
}

#[derive(Debug)]
pub struct Seen {
    pub ran: Ran,
    pub out: String,
    pub err: String,
}

impl Scene {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().join("my hóme");
        let data = home.join("data");
        let sandbox = Sandbox {
            tree: data.join("tree"),
            caches: data.join("caches"),
            hide: vec![data],
            home,
            user_env: [("PATH".into(), "/usr/local/bin:/usr/bin:/bin".into())].into(),
            bridge: bridge(),
            toolchains: sereno_ecosystems::toolchains(),
            ..Sandbox::default()
        };
        put(&sandbox.tree.join(".git/HEAD"), "ref: refs/heads/main\n");
        Self { root, sandbox }
    }

    pub fn at_home(&self, path: &str, text: &str) -> PathBuf {
        put(&self.sandbox.home.join(path), text)
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.sandbox.user_env.insert(name.into(), value.into());
    }

    pub fn run(&self, program: &Program) -> Seen {
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let mut keep = |stream, bytes: &[u8]| if stream == Stream::Stdout { &mut out } else { &mut err }.extend(bytes);
        let ran = self.sandbox.run(program, &Cancel::new(), &mut keep).unwrap();
        Seen { ran, out: String::from_utf8_lossy(&out).into(), err: String::from_utf8_lossy(&err).into() }
    }

    pub fn sh(&self, command: &str) -> Seen {
        self.run(&Program::shell(command, AMPLE))
    }

    #[track_caller]
    pub fn ok(&self, command: &str) -> String {
        let seen = self.sh(command);
        assert_eq!(seen.ran.exit, Exit::Code(0), "{command}: {seen:?}");
        seen.out
    }

    #[track_caller]
    pub fn fails(&self, command: &str) {
        let seen = self.sh(command);
        assert!(matches!(seen.ran.exit, Exit::Code(1..=125)), "{command}: {seen:?}");
    }
}

/// A `bridge` beside the test binary is a copy made for another user.
pub fn bridge() -> PathBuf {
    let copy = std::env::current_exe().unwrap().with_file_name("bridge");
    if copy.exists() { copy } else { env!("CARGO_BIN_EXE_sereno_test_bridge").into() }
}

pub fn put(path: &Path, text: &str) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
    path.to_owned()
}

/// A command that runs the calling test again in a process of its own, with `CHILD` set.
pub fn this_test_again(value: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).env_clear().env(CHILD, value);
    command
}

#[track_caller]
pub fn assert_tests_pass(command: &mut Command) {
    let done = command.output().unwrap();
    let said = String::from_utf8_lossy(&done.stdout) + String::from_utf8_lossy(&done.stderr);
    assert!(done.status.success() && !said.contains(" 0 passed"), "{said}");
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "still waiting");
        std::thread::sleep(Duration::from_millis(20));
    }
}
