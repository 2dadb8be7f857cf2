//! `sh` on another machine, with its script on stdin. That needs no quoting, whatever the prefix or the login shell.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use sereno_host::RemoteConfig;
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::messages::{Doing, MachineError};
use crate::prompts::{Attempt, Prompts};

/// Starts each line that is ours. Profiles print lines too.
const MARK: &str = "sereno-fact ";
/// The other machine is not trusted to stop.
const MAX_OUTPUT_BYTES: u64 = 64 << 10;
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// What a script has reported with `fact NAME VALUE`. Empty values are left out.
pub(crate) type Facts = BTreeMap<String, String>;

pub(crate) struct Shell<'a> {
    name: &'a str,
    child: Child,
    attempt: Attempt,
    lines: Receiver<String>,
    errors: Receiver<String>,
}

impl<'a> Shell<'a> {
    pub fn open(prompts: &Prompts, name: &'a str, remote: &RemoteConfig) -> Result<Self> {
        let words = remote.command_line(&["sh"]);
        let (mut command, attempt) = prompts.command(name, &words);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.or_fail(ErrorCode::Unreachable, Doing::Start { program: &words[0] })?;
        let lines = lines_of(child.stdout.take());
        let errors = lines_of(child.stderr.take());
        Ok(Self { name, child, attempt, lines, errors })
    }

    /// `sh` reads the whole of `script` before it runs any, and leaves what follows on stdin alone until it has.
    pub fn run(&mut self, script: &str, timeout: Duration) -> Result<Facts> {
        let fact = format!(r#"fact() {{ printf '\n{MARK}%s %s\n' "$1" "$2"; }}"#);
        if let Some(stdin) = &mut self.child.stdin {
            // If the program has ended, its own words say more than a broken pipe.
            _ = io::Write::write_all(stdin, format!("{{\n{fact}\n{script}\nfact end 1\n}}\n").as_bytes());
        }
        self.facts(timeout)
    }

    /// Gives the running script the rest of its stdin.
    pub fn send(&mut self, mut input: impl Read + Send + 'static, timeout: Duration) -> Result<Facts> {
        if let Some(mut stdin) = self.child.stdin.take() {
            thread::spawn(move || io::copy(&mut input, &mut stdin));
        }
        self.facts(timeout)
    }

    /// Reads up to the fact `end`.
    fn facts(&mut self, timeout: Duration) -> Result<Facts> {
        let mut facts = Facts::new();
        let mut deadline = Instant::now() + timeout;
        while Instant::now() < deadline {
            match self.lines.recv_timeout(POLL_INTERVAL) {
                Ok(line) => match line.strip_prefix(MARK).and_then(|fact| fact.split_once(' ')) {
                    Some(("end", _)) => return Ok(facts),
                    Some((name, value)) => drop(facts.insert(name.to_owned(), value.trim().to_owned())),
                    None => {}
                },
                Err(RecvTimeoutError::Timeout) if self.attempt.is_asking() => deadline = Instant::now() + timeout,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let cause = &self.last_words();
                    let ended = || MachineError::NotReached { name: self.name, cause }.into();
                    return Err(self.attempt.refusal().unwrap_or_else(ended));
                }
            }
        }
        Err(MachineError::NoAnswer { name: self.name }.into())
    }

    /// What the program wrote on stderr, or else how it ended.
    fn last_words(&mut self) -> String {
        // A program that it started, such as ssh's shared connection, may keep stderr open.
        let said: Vec<_> = std::iter::from_fn(|| self.errors.recv_timeout(POLL_INTERVAL).ok()).collect();
        match self.child.try_wait() {
            Ok(Some(status)) if said.is_empty() => status.to_string(),
            _ => said.join("\n"),
        }
    }
}

impl Drop for Shell<'_> {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Each line that is not empty, without control characters.
fn lines_of(output: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        let lines = BufReader::new(output?.take(MAX_OUTPUT_BYTES)).split(b'\n').map_while(io::Result::ok);
        let lines = lines.map(|line| String::from_utf8_lossy(&line).replace(char::is_control, "").trim().to_owned());
        lines.filter(|line| !line.is_empty()).try_for_each(|line| sender.send(line)).ok()
    });
    lines
}
