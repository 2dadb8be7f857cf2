//! The executor's end of a bridge: sends the request, forwards output, and closes the bridge's stdin at a deadline.

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use sereno_protocol::{ErrorCode, Failure, Message, OrFail, Result, message_of};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::time::{sleep, timeout};

use super::monitor::Monitor;
use crate::bridge::{BridgeRequest, STARTED, connect_pipes, json_line};
use crate::keyboard::Keystroke;
use crate::messages::{BridgeError, Doing, SandboxError};
use crate::system::shell_code;
use crate::{Cancel, Exceeded, Exit, Input, Stream};

pub(super) type Output = SyncSender<(Stream, Vec<u8>)>;

pub(super) async fn run(
    mut command: Command,
    request: &BridgeRequest,
    input: Option<Input>,
    monitor: Option<&Arc<Monitor>>,
    cancel: &Cancel,
    output: &Output,
) -> Result<(Exit, Option<Exceeded>)> {
    let line = json_line(request).or_fail(ErrorCode::BadInput, Doing::DescribeCommand)?;
    connect_pipes(&mut command);
    let program = &PathBuf::from(command.get_program());
    let child = tokio::process::Command::from(command).kill_on_drop(true).spawn();
    let mut child = child.or_fail(ErrorCode::Io, Doing::Start { program })?;
    let (Some(mut control_pipe), Some(mut stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(SandboxError::NoPipes { program }.into());
    };

    let interruption = async {
        tokio::select! {
            () = cancel.cancelled() => Exit::Cancelled,
            () = sleep(request.program.timeout) => Exit::TimedOut,
        }
    };
    tokio::pin!(interruption);
    let started = tokio::select! {
        started = handshake(&mut control_pipe, &mut stdout, line.as_bytes()) => started,
        exit = &mut interruption => return end(&mut child, control_pipe).await.map(|()| (exit, None)),
    };
    if let Err(cause) = started {
        end(&mut child, control_pipe).await?;
        let mut printed = Vec::new();
        stderr.take(4096).read_to_end(&mut printed).await.or_fail(ErrorCode::Io, Doing::Start { program })?;
        return Err(start_failure(String::from_utf8_lossy(&printed).trim(), cause));
    }

    let watched = monitor.zip(child.id());
    let over_limit = async {
        match watched {
            Some((monitor, pid)) => monitor.until_exceeded(pid).await,
            None => std::future::pending().await,
        }
    };
    let ended = Cancel::new();
    let waiting = async {
        let exit = tokio::select! {
            biased;
            status = child.wait() => status.map(|status| (Exit::Code(shell_code(status)), None)).or_fail(ErrorCode::Io, Doing::WaitForCommand),
            exit = interruption => end(&mut child, control_pipe).await.map(|()| (exit, None)),
            exceeded = over_limit => end(&mut child, control_pipe).await.map(|()| (Exit::Code(Exceeded::EXIT_CODE.into()), Some(exceeded))),
            never = forward_keystrokes(&mut control_pipe, input) => never,
        };
        ended.cancel();
        exit
    };
    let (exit, out, err) = tokio::join!(
        waiting,
        forward_output(stdout, Stream::Stdout, &ended, output),
        forward_output(stderr, Stream::Stderr, &ended, output)
    );
    out.and(err).or_fail(ErrorCode::Io, Doing::ReadOutput)?;
    exit
}

async fn handshake(control_pipe: &mut ChildStdin, stdout: &mut ChildStdout, request: &[u8]) -> io::Result<()> {
    control_pipe.write_all(request).await?;
    let mut first = [0; STARTED.len()];
    stdout.read_exact(&mut first).await?;
    if first == STARTED { Ok(()) } else { Err(io::Error::other(Failure::from(SandboxError::NotTheBridge))) }
}

/// `stderr` ends with the bridge's own error, or holds that of the program that was to start it.
fn start_failure(stderr: &str, handshake: io::Error) -> Failure {
    let cause = match stderr.lines().last().map(serde_json::from_str::<BridgeError>) {
        Some(Ok(error)) => error.message(),
        Some(Err(_)) => Message::text(stderr),
        None => message_of(&handshake),
    };
    let failure = Failure::from(SandboxError::DidNotStart { cause: &cause }).caused_by(handshake);
    Failure { hint: cause.hint().or(failure.hint), ..failure }
}

/// Forwards keystrokes until the input ends or the bridge stops reading. Never returns.
async fn forward_keystrokes<T>(control_pipe: &mut ChildStdin, input: Option<Input>) -> T {
    if let Some(Input(mut keystrokes)) = input {
        loop {
            let keystroke = keystrokes.recv().await.unwrap_or(Keystroke::End);
            let line = json_line(&keystroke).unwrap_or_default();
            if control_pipe.write_all(line.as_bytes()).await.is_err() || matches!(keystroke, Keystroke::End) {
                break;
            }
        }
    }
    std::future::pending().await
}

async fn end(child: &mut Child, control_pipe: ChildStdin) -> Result<()> {
    drop(control_pipe);
    match timeout(Duration::from_secs(5), child.wait()).await {
        Ok(status) => status.map(drop),
        Err(_) => child.kill().await,
    }
    .or_fail(ErrorCode::Io, Doing::EndCommand)
}

async fn forward_output(
    mut pipe: impl AsyncRead + Unpin,
    stream: Stream,
    ended: &Cancel,
    output: &Output,
) -> io::Result<()> {
    let mut buffer = vec![0; 64 * 1024];
    // With no sandbox a detached process may hold the pipe open, so only a full pipe's worth is waited for.
    let mut last_reads = 16;
    while last_reads > 0 {
        let silence = async {
            ended.cancelled().await;
            sleep(Duration::from_millis(250)).await;
        };
        let count = tokio::select! {
            biased;
            count = pipe.read(&mut buffer) => count?,
            () = silence => 0,
        };
        if count == 0 {
            break;
        }
        output.send((stream, buffer[..count].to_vec())).map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe))?;
        last_reads -= i32::from(ended.is_cancelled());
        // A flood of output must not keep the deadline and the proxy waiting.
        tokio::task::yield_now().await;
    }
    Ok(())
}
