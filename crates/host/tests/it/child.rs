//! Tests that depend on the process's environment run again in a process of their own.

use std::path::Path;
use std::process::Command;

const STEP: &str = "SERENO_TEST_STEP";

/// What this process was started to do, or `None` in the test's first process.
pub fn step() -> Option<String> {
    std::env::var(STEP).ok()
}

/// Runs the calling test with nothing but a scratch home, a bare PATH and `env`.
#[track_caller]
pub fn run(step: &str, home: &Path, env: &[(&str, &str)]) {
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args(["--exact", std::thread::current().name().unwrap()]).env_clear();
    let done =
        test.env(STEP, step).env("HOME", home).env("PATH", "/usr/bin:/bin").envs(env.iter().copied()).output().unwrap();
    let said = String::from_utf8_lossy(&done.stdout);
    assert!(done.status.success() && said.contains(" 1 passed"), "{step}: {said}");
}
