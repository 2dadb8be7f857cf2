//! What ssh asks: this program as its `SSH_ASKPASS`, and as the client that puts the question on the terminal.

use std::env;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use sereno_client::{Client, Endpoint, LocalSocket};
use sereno_machines::ASKPASS_VARIABLE;
use sereno_protocol::{KeyText, SshAnswer, SshPrompt, SshPromptKind, method};

use crate::print::escape_controls;
use crate::project::{binary, client};

/// Most commands are over sooner, and are spared a second connection.
const WATCH_DELAY: Duration = Duration::from_millis(200);
const TERMINAL: [&str; 2] = if cfg!(windows) { ["CONIN$", "CONOUT$"] } else { ["/dev/tty", "/dev/tty"] };

/// Undoes a hidden prompt that is still open.
static RESTORE: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);

/// None unless ssh has started this program to ask `question`. The variable alone does not say so, since a prefix may
/// pass it on to `sereno proxy`.
pub fn askpass(question: &str) -> Option<ExitCode> {
    let variable = env::var(ASKPASS_VARIABLE).ok().filter(|_| question.contains([' ', ':']))?;
    let (attempt, folder) = variable.split_once(':')?;
    #[cfg(unix)]
    let ssh = rustix::process::getppid();
    let socket = LocalSocket { endpoint: Endpoint::locate(Some(folder.into())).ok()?, binary: binary().ok()? };
    let kind = kind_of(question, &env::var("SSH_ASKPASS_PROMPT").unwrap_or_default());
    let ask = method::AskForSsh { attempt: attempt.parse().ok()?, text: question.to_owned(), kind };
    if let Ok(KeyText(answer)) = Client::new(socket).without_starting().call(ask) {
        return Some(if writeln!(io::stdout(), "{answer}").is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    // ssh would go on with empty passwords, and servers ban an address for those.
    #[cfg(unix)]
    if let Some(ssh) = ssh.filter(|ssh| Some(*ssh) == rustix::process::getppid() && !ssh.is_init()) {
        _ = rustix::process::kill_process(ssh, rustix::process::Signal::TERM);
    }
    Some(ExitCode::FAILURE)
}

/// ssh gives no hint with its question about a host key, so that is known by the choices which it offers.
fn kind_of(question: &str, hint: &str) -> SshPromptKind {
    let offers_choice =
        ["(yes/no)?", "(yes/no):", "(yes/no/[fingerprint])?"].iter().any(|it| question.trim_end().ends_with(it));
    match hint {
        "none" => SshPromptKind::Notice,
        _ if hint == "confirm" || offers_choice || question.starts_with("Please type 'yes'") => SshPromptKind::YesOrNo,
        _ => SshPromptKind::Secret,
    }
}

/// Runs `command`, and meanwhile asks ssh's questions on the terminal if there is one.
pub fn while_asking<T>(command: impl FnOnce() -> T) -> T {
    thread::spawn(|| {
        thread::sleep(WATCH_DELAY);
        watch()
    });
    let outcome = command();
    // Another client may have answered first.
    RESTORE.lock().ok().and_then(|mut restore| restore.take()).into_iter().for_each(|restore| restore());
    outcome
}

fn watch() -> Option<()> {
    let terminal = File::open(TERMINAL[0]).ok()?;
    let client = client().ok()?.without_starting();
    let mut follower = loop {
        // The command itself may still be starting the executor.
        match client.follow() {
            Ok(follower) => break follower,
            Err(_) => thread::sleep(WATCH_DELAY),
        }
    };
    let mut last_asked = 0;
    loop {
        for prompt in follower.snapshot().ssh_prompts.iter().filter(|_| can_read(&terminal)) {
            let answer = |answer| client.call(method::AnswerSsh { prompt: prompt.id, answer });
            if prompt.id > last_asked && answer(SshAnswer::Shown).is_ok() {
                last_asked = prompt.id;
                _ = answer(
                    ask(&terminal, prompt).map_or(SshAnswer::Refused, |text| SshAnswer::Text { text: KeyText(text) }),
                );
            }
        }
        follower.wait().ok()?;
    }
}

fn ask(terminal: &File, SshPrompt { machine, text, kind, .. }: &SshPrompt) -> io::Result<String> {
    let question = escape_controls(&format!("[{machine}] {text}"));
    let mut screen = File::options().write(true).open(TERMINAL[1])?;
    let mut answer = String::new();
    match kind {
        SshPromptKind::Notice => writeln!(screen, "{question}")?,
        SshPromptKind::YesOrNo => {
            write!(screen, "{question}")?;
            if BufReader::new(terminal).read_line(&mut answer)? == 0 || answer.trim().is_empty() {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        SshPromptKind::Secret => {
            #[cfg(unix)]
            if let Ok(mut restore) = RESTORE.lock() {
                let (terminal, usual) = (terminal.try_clone()?, rustix::termios::tcgetattr(terminal)?);
                let now = rustix::termios::OptionalActions::Now;
                *restore = Some(Box::new(move || _ = rustix::termios::tcsetattr(terminal, now, &usual)));
            }
            return rpassword::prompt_password(question);
        }
    }
    Ok(answer.trim().to_owned())
}

/// Not in a background job, which reading would stop, nor while another prompt or a remote terminal has the keys.
fn can_read(_terminal: &File) -> bool {
    #[cfg(unix)]
    {
        use rustix::termios::{LocalModes, tcgetattr, tcgetpgrp};
        let is_usual = tcgetattr(_terminal).is_ok_and(|it| it.local_modes.contains(LocalModes::ECHO));
        is_usual && tcgetpgrp(_terminal) == Ok(rustix::process::getpgrp())
    }
    #[cfg(not(unix))]
    true
}
