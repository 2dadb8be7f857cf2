//! Starting the program that reaches another machine, and greeting the executor there.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sereno_protocol::{Failure, Hello, LINK, Request};

use crate::Link;

/// An executor recovers its projects before it listens, which can take long in a large repository.
const HELLO_TIMEOUT: Duration = Duration::from_secs(200);
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// A login script may print to stdout before the program starts.
const MOST_GREETING_BYTES: u64 = 64 << 10;
const KEPT_STDERR_BYTES: usize = 2 << 10;

pub struct Launch {
    /// Runs `sereno proxy` on the other machine.
    pub command: Command,
    /// Whether the user is being asked something, such as a passphrase. That time does not count.
    pub is_asking: Box<dyn Fn() -> bool + Send>,
    /// Set if the user has declined to answer.
    pub refusal: Box<dyn Fn() -> Option<Failure> + Send>,
}

impl From<Command> for Launch {
    fn from(command: Command) -> Self {
        Self { command, is_asking: Box::new(|| false), refusal: Box::new(|| None) }
    }
}

#[derive(Debug)]
pub enum DialError {
    NotStarted(io::Error),
    /// The program ended without a greeting. `said` is the end of its stderr.
    Ended {
        code: Option<i32>,
        said: String,
    },
    NoAnswer,
    OtherVersion(Hello),
}

/// Gives up early once `is_cancelled`. The program is ended when the link closes.
pub fn dial(launch: &mut Launch, is_cancelled: &dyn Fn() -> bool) -> Result<Link, DialError> {
    let command = launch.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut program = Program(command.spawn().map_err(DialError::NotStarted)?);
    let (Some(mut stdin), Some(stdout), Some(stderr)) =
        (program.0.stdin.take(), program.0.stdout.take(), program.0.stderr.take())
    else {
        return Err(DialError::NoAnswer);
    };
    let stderr = Stderr::follow(stderr);
    let ours = Hello::of_this_release(std::process::id());
    // If the program has ended already, reading says why.
    _ = writeln!(stdin, "{}\n{}", serde_json::json!(ours), serde_json::json!(Request::Link));

    let (greeted, greeting) = mpsc::channel();
    thread::spawn(move || {
        let mut stdout = BufReader::new(stdout);
        let hello = read_greeting(&mut stdout);
        greeted.send(hello.map(|hello| (hello, stdout))).is_ok()
    });
    let mut began = Instant::now();
    let (theirs, stdout) = loop {
        match greeting.recv_timeout(POLL_INTERVAL) {
            Ok(Some(greeting)) => break greeting,
            Ok(None) | Err(RecvTimeoutError::Disconnected) => {
                let said = stderr.last_words();
                return Err(DialError::Ended { code: program.exit_code(), said });
            }
            Err(_) if is_cancelled() => return Err(DialError::NoAnswer),
            Err(_) if (launch.is_asking)() => began = Instant::now(),
            Err(_) if began.elapsed() > HELLO_TIMEOUT => return Err(DialError::NoAnswer),
            Err(_) => {}
        }
    };
    if theirs.protocol != ours.protocol || theirs.release != ours.release || !theirs.has(LINK) {
        return Err(DialError::OtherVersion(theirs));
    }
    Ok(Link::start(stdout, stdin, None, move || drop(program)))
}

/// Reads the hello, and the answer to `Request::Link`. An executor of the same version always agrees to that.
fn read_greeting(stdout: &mut impl BufRead) -> Option<Hello> {
    let mut lines = stdout.take(MOST_GREETING_BYTES).split(b'\n').map_while(Result::ok);
    let hello_in = |line: Vec<u8>| serde_json::from_slice(&line[line.iter().position(|byte| *byte == b'{')?..]).ok();
    let hello = lines.find_map(hello_in)?;
    lines.next();
    Some(hello)
}

/// Ends its process when it is dropped.
struct Program(Child);

impl Program {
    fn exit_code(&mut self) -> Option<i32> {
        for _ in 0..10 {
            match self.0.try_wait() {
                Ok(None) => thread::sleep(Duration::from_millis(10)),
                ended => return ended.ok()??.code(),
            }
        }
        None
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// It is read for as long as the program lives, which would otherwise block on a full pipe.
struct Stderr {
    end: Arc<Mutex<Vec<u8>>>,
    closed: Receiver<()>,
}

impl Stderr {
    fn follow(mut pipe: ChildStderr) -> Self {
        let (end, (is_open, closed)) = (Arc::<Mutex<Vec<u8>>>::default(), mpsc::channel());
        let kept = Arc::clone(&end);
        thread::spawn(move || {
            let mut buffer = [0; KEPT_STDERR_BYTES];
            while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                let mut kept = kept.lock();
                kept.extend_from_slice(&buffer[..length]);
                let excess = kept.len().saturating_sub(KEPT_STDERR_BYTES);
                kept.drain(..excess);
            }
            drop(is_open);
        });
        Self { end, closed }
    }

    /// As one line, without the control characters that a terminal would act on.
    fn last_words(&self) -> String {
        _ = self.closed.recv_timeout(Duration::from_secs(1));
        let text = String::from_utf8_lossy(&self.end.lock()).replace(char::is_control, " ");
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn dial_script(script: &str) -> Result<Link, DialError> {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        dial(&mut command.into(), &|| false)
    }

    #[test]
    fn what_a_login_script_prints_is_skipped() {
        let hello = serde_json::json!(Hello::of_this_release(1));
        let link =
            dial_script(&format!("echo Welcome; printf 'no line end'; echo '{hello}'; echo done; cat >/dev/null"));
        assert!(link.unwrap().open().is_ok());
    }

    #[test]
    fn a_program_that_ends_is_quoted_without_its_control_characters() {
        let Err(DialError::Ended { code, said }) = dial_script(r"printf 'no\033]0;\nroute\n' >&2; exit 255") else {
            panic!("it did not end");
        };
        assert_eq!((code, said.as_str()), (Some(255), "no ]0; route"));
    }

    #[test]
    fn endless_output_is_not_kept() {
        assert!(matches!(dial_script("exec cat /dev/zero"), Err(DialError::Ended { .. })));
    }
}
