//! One run of the `git` program.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::{env, thread};

use sereno_protocol::{ErrorCode, Failure, Message, OrFail, Result};

use crate::error::could_not;
use crate::folder::is_executable;
use crate::messages::{Doing, Hint, RepoError};
use crate::paths::text;

/// The starts of the names of git's variables that hold the user's settings and logins. The others name a repository,
/// an index or a date, and are set by a git that started Sereno, as from a hook.
const USERS_VARIABLES: [&str; 14] = [
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_KEY_",
    "GIT_CONFIG_VALUE_",
    "GIT_ATTR_NOSYSTEM",
    "GIT_AUTHOR_NAME",
    "GIT_AUTHOR_EMAIL",
    "GIT_COMMITTER_NAME",
    "GIT_COMMITTER_EMAIL",
    "GIT_SSH",
    "GIT_SSL_",
    "GIT_ASKPASS",
];
const SETTINGS_PATHS: [&str; 3] = ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "XDG_CONFIG_HOME"];

pub(crate) struct Git {
    command: Command,
    input: Vec<u8>,
    settings_in_env: usize,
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
        command.current_dir(folder).env_clear().envs(user.iter().filter(|(name, value)| is_passed_on(name, value)));
        if let (true, Ok(path)) = (user.contains_key("PATH"), env::join_paths(path)) {
            command.env("PATH", path);
        }
        command.envs([
            ("GIT_LITERAL_PATHSPECS", "1"),
            ("GIT_NO_REPLACE_OBJECTS", "1"),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("LANGUAGE", "C"),
        ]);
        let settings_in_env = user.get("GIT_CONFIG_COUNT").and_then(|count| count.parse().ok()).unwrap_or(0);
        Self { command, input: Vec::new(), settings_in_env }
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

    /// Adds a setting after those in the user's variables. Unlike with `settings`, its key may contain `=`.
    pub(crate) fn setting(self, key: &str, value: &str) -> Self {
        let n = self.settings_in_env;
        Self { settings_in_env: n + 1, ..self }
            .env(&format!("GIT_CONFIG_KEY_{n}"), key)
            .env(&format!("GIT_CONFIG_VALUE_{n}"), value)
            .env("GIT_CONFIG_COUNT", (n + 1).to_string())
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
        let mut child =
            spawned.or_fail(ErrorCode::Git, Doing::RunGit).map_err(|failure| failure.hint(Hint::InstallGit))?;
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
        .or_fail(ErrorCode::Git, Doing::RunGit)
    }

    pub(crate) fn run(self, doing: impl Into<Message>) -> Result<Vec<u8>> {
        let output = self.output()?;
        if output.status.success() { Ok(output.stdout) } else { Err(git_failure(doing, &output)) }
    }

    /// Copies its output to `to` as it comes. For a command that reads all its input before it writes.
    pub(crate) fn run_into(mut self, to: &mut dyn Write, doing: impl Into<Message>) -> Result<()> {
        let input = std::mem::take(&mut self.input);
        self.stream(Stdio::piped(), doing, |child| {
            child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(&input))?;
            child.stdout.take().map_or(Ok(0), |mut stdout| io::copy(&mut stdout, to))
        })
    }

    /// Lets `read` take its output as it comes, while it is given its input.
    pub(crate) fn run_reading(
        mut self,
        read: &mut dyn FnMut(&mut dyn BufRead) -> io::Result<()>,
        doing: impl Into<Message>,
    ) -> Result<()> {
        let input = std::mem::take(&mut self.input);
        self.stream(Stdio::piped(), doing, |child| {
            thread::scope(|scope| {
                // If git has stopped reading, its status says why.
                let _feeding = child.stdin.take().map(|mut stdin| scope.spawn(move || stdin.write_all(&input)));
                child.stdout.take().map_or(Ok(()), |stdout| read(&mut BufReader::with_capacity(1 << 16, stdout)))
            })
            .map(|()| 0)
        })
    }

    /// Gives it `from` on stdin as that comes, and drops its output.
    pub(crate) fn run_from(self, from: &mut dyn Read, doing: impl Into<Message>) -> Result<()> {
        self.stream(Stdio::null(), doing, |child| {
            child.stdin.take().map_or(Ok(0), |mut stdin| io::copy(from, &mut stdin))
        })
    }

    /// `copy` must close the pipes that it takes, so that git ends if the copy is cut short.
    fn stream(
        mut self,
        stdout: Stdio,
        doing: impl Into<Message>,
        copy: impl FnOnce(&mut Child) -> io::Result<u64>,
    ) -> Result<()> {
        let run = || {
            // A pipe that nobody reads meanwhile could fill, and stop git.
            let mut said = tempfile::tempfile()?;
            let mut child = self.command.stdin(Stdio::piped()).stdout(stdout).stderr(said.try_clone()?).spawn()?;
            let copied = copy(&mut child);
            let mut output = Output { status: child.wait()?, stdout: Vec::new(), stderr: Vec::new() };
            said.rewind().and_then(|()| said.take(4096).read_to_end(&mut output.stderr))?;
            if output.status.success() { copied.map(|_| output) } else { Ok(output) }
        };
        let output = run().or_fail(ErrorCode::Git, Doing::RunGit)?;
        if output.status.success() { Ok(()) } else { Err(git_failure(doing, &output)) }
    }

    /// The answer of a `git config` query, which exits with 1 when nothing is set.
    pub(crate) fn config(self, query: &[&str]) -> Result<Vec<String>> {
        let output = self.args(["config", "-z"]).args(query).output()?;
        match output.status.code() {
            Some(0 | 1) => Ok(records(&output.stdout).map(text).collect()),
            _ => Err(git_failure(Doing::ReadGitSettings, &output)),
        }
    }
}

fn is_passed_on(name: &str, value: &str) -> bool {
    if SETTINGS_PATHS.contains(&name) {
        // A relative path would find settings in an agent's tree.
        return value.is_empty() || Path::new(value).is_absolute();
    }
    !name.starts_with("GIT_") || USERS_VARIABLES.iter().any(|start| name.starts_with(start))
}

pub(crate) fn git_failure(doing: impl Into<Message>, output: &Output) -> Failure {
    let stderr = text(&output.stderr);
    let lines = stderr.lines().map(|line| line.trim().trim_start_matches("fatal: ").trim_start_matches("error: "));
    let cause = lines.filter(|line| !line.is_empty()).take(8).collect::<Vec<_>>().join(" ");
    let silent = RepoError::GitEnded { status: output.status.to_string() };
    could_not(doing, if cause.is_empty() { silent.into() } else { Message::text(cause) })
}

pub(crate) fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}
