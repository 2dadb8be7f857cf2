//! A machine in a folder, whose PATH starts with a `bin` of its own.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use sereno_host::Machine;
use tempfile::TempDir;

pub struct Scratch {
    pub machine: Machine,
    _folder: TempDir,
}

impl Scratch {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let env = [("HOME", home.display().to_string()), ("PATH", format!("{}/bin:/usr/bin:/bin", home.display()))];
        let env = env.map(|(name, value)| (name.to_owned(), value)).into();
        Self { machine: Machine { config_dir: home.clone(), data_dir: home.clone(), home, env }, _folder: folder }
    }

    /// Another process writes it, since a program cannot start while a child of ours has inherited it open.
    pub fn program(&self, path: &str, script: &str) -> PathBuf {
        let file = self.machine.home.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        let mut write = Command::new("sh");
        write.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$0""#]).arg(&file).arg(script).stdin(Stdio::null());
        assert!(write.status().unwrap().success());
        fs::set_permissions(&file, Permissions::from_mode(0o755)).unwrap();
        file
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.machine.home.join(path)).unwrap()
    }
}
