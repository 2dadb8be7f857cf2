//! One run of the `git` program.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, thread};

use sereno_protocol::{ErrorCode, Failure, OrFail, Result};

use crate::folder::is_executable;

pub(crate) struct Git {
    command: Command,
    input: Vec<u8>,
}

impl Git {
    /// For a command that fires no hook and must see the user's settings as they are.
    pub(crate) fn plain(folder: &Path, user: &BTreeMap<String, String>) -> Self {
        // A relative entry would find programs in an agent's tree.
        let path = user.get("PATH").into_iter().flat_map(env::split_paths);
        let path: Vec<_> = path.filter(|entry| entry.is_absolute()).collect();
        // Look git up here: to search a PATH other than its own, `Command` would have to fork this whole process.
        let mut places = path.iter().map(|entry| entry.join("git").with_extension(env::consts::EXE_EXTENSION));
        let program = places.find(|place| place.metadata().is_ok_and(|file| file.is_file() && is_executable(&file)));
        let mut command = Command::new(program.unwrap_or("git".into()));
        command.current_dir(folder).env_clear().envs(user.iter().filter(|(name, _)| !name.starts_with("GIT_")));
        if let (true, Ok(path)) = (user.contains_key("PATH"), env::join_paths(path)) {
            command.env("PATH", path);
        }
        command.envs([
            ("GIT_LITERAL_PATHSPECS", "1"),
            ("GIT_NO_REPLACE_OBJECTS", "1"),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("LANGUAGE", "C"),
        ]);
        Self { command, input: Vec::new() }
    }

    /// For a command that reads or writes the files under `root`.
    pub(crate) fn on_files(git_dir: &Path, root: &Path, user: &BTreeMap<String, String>) -> Self {
        Self::plain(root, user).env("GIT_DIR", git_dir).env("GIT_WORK_TREE", root).settings([
            "core.hooksPath=/dev/null",
            "core.fsmonitor=false",
            "submodule.recurse=false",
        ])
    }

    pub(crate) fn settings(mut self, settings: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        for setting in settings {
            self.command.arg("-c").arg(setting);
        }
        self
    }

    pub(crate) fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub(crate) fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub(crate) fn input(self, input: Vec<u8>) -> Self {
        Self { input, ..self }
    }

    /// Gives `records` on stdin, each ended by a NUL.
    pub(crate) fn records(self, records: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        self.input(records.into_iter().flat_map(|record| [record.as_ref(), b"\0"].concat()).collect())
    }

    pub(crate) fn output(mut self) -> Result<Output> {
        let spawned = self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned
            .or_fail(ErrorCode::Git, "run git")
            .map_err(|failure| failure.hint("check that git 2.39 or later is on your PATH and the folder exists"))?;
        let stdin = child.stdin.take();
        thread::scope(|scope| {
            // Git may fill its output pipe before it has read all its input.
            let feeding = stdin
                .filter(|_| !self.input.is_empty())
                .map(|mut stdin| scope.spawn(move || stdin.write_all(&self.input)));
            let output = child.wait_with_output();
            match feeding.map(|feeding| feeding.join()) {
                Some(Ok(Err(error))) if error.kind() != ErrorKind::BrokenPipe => Err(error),
                _ => output,
            }
        })
        .or_fail(ErrorCode::Git, "run git")
    }

    pub(crate) fn run(self, doing: &str) -> Result<Vec<u8>> {
        let output = self.output()?;
        if output.status.success() { Ok(output.stdout) } else { Err(refusal(doing, &output)) }
    }

    /// The answer of a `git config` query, which exits with 1 when nothing is set.
    pub(crate) fn config(self, query: &[&str]) -> Result<Vec<String>> {
        let output = self.args(["config", "-z"]).args(query).output()?;
        match output.status.code() {
            Some(0 | 1) => Ok(records(&output.stdout).map(text).collect()),
            _ => Err(refusal("read git's settings", &output)),
        }
    }
}

pub(crate) fn refusal(doing: &str, output: &Output) -> Failure {
    let said = text(&output.stderr);
    let lines = said.lines().map(|line| line.trim().trim_start_matches("fatal: ").trim_start_matches("error: "));
    let cause = lines.filter(|line| !line.is_empty()).take(8).collect::<Vec<_>>().join(" ");
    let cause = if cause.is_empty() { format!("git ended with {}", output.status) } else { cause };
    Failure::new(ErrorCode::Git, format!("could not {doing}: {cause}"))
}

pub(crate) fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}

pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// A path as git prints it, which on Unix need not be UTF-8.
pub(crate) fn native(path: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path).into();
    #[cfg(not(unix))]
    return text(path).into();
}

/// The folders that lead to `path`, outermost first.
pub(crate) fn parents(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.iter().enumerate().filter(|(_, byte)| **byte == b'/').map(|(at, _)| &path[..at])
}

pub(crate) fn name(path: &[u8]) -> &[u8] {
    path.rsplit(|byte| *byte == b'/').next().unwrap_or(path)
}

pub(crate) fn child(folder: &[u8], name: &[u8]) -> Vec<u8> {
    if folder.is_empty() { name.to_vec() } else { [folder, b"/", name].concat() }
}

/// A path in the C quoting that git reads and writes. Only ASCII is escaped.
pub(crate) fn quoted(path: &[u8]) -> Vec<u8> {
    let special = |byte: &u8| byte.is_ascii_control() || b"\"\\".contains(byte);
    if !path.iter().any(special) {
        return path.to_vec();
    }
    let escaped = path.iter().flat_map(|byte| if special(byte) { format!("\\{byte:03o}").into() } else { vec![*byte] });
    [b'"'].into_iter().chain(escaped).chain([b'"']).collect()
}
