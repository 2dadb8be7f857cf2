//! The executor's end of a bridge: sends the request, forwards output, and closes the bridge's stdin at a deadline.

use std::io;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use sereno_protocol::{ErrorCode, Failure, OrFail, Result};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::time::{sleep, timeout};

use crate::bridge::{STARTED, connect_pipes};
use crate::keyboard::Keystroke;
use crate::limits::Monitor;
use crate::system::shell_code;
use crate::{Cancel, Exceeded, Exit, Input, Stream};

pub(super) type Output = SyncSender<(Stream, Vec<u8>)>;

pub(super) async fn run(
    mut command: Command,
    order: &[u8],
    input: Option<Input>,
    limit: Duration,
    monitor: Option<&Arc<Monitor>>,
    cancel: &Cancel,
    output: &Output,
) -> Result<(Exit, Option<Exceeded>)> {
    connect_pipes(&mut command);
    let starting = format!("start {}", command.get_program().display());
    let mut child =
        tokio::process::Command::from(command).kill_on_drop(true).spawn().or_fail(ErrorCode::Io, &starting)?;
    let (Some(mut control_pipe), Some(mut stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(Failure::new(ErrorCode::Io, format!("could not {starting}: it has no pipes")));
    };

    let interruption = async {
        tokio::select! {
            () = cancel.cancelled() => Exit::Cancelled,
            () = sleep(limit) => Exit::TimedOut,
        }
    };
    tokio::pin!(interruption);
    let started = tokio::select! {
        started = handshake(&mut control_pipe, &mut stdout, order) => started,
        exit = &mut interruption => return end(&mut child, control_pipe).await.map(|()| (exit, None)),
    };
    if let Err(cause) = started {
        end(&mut child, control_pipe).await?;
        let mut said = Vec::new();
        stderr.take(4096).read_to_end(&mut said).await.or_fail(ErrorCode::Io, &starting)?;
        let cause = if said.is_empty() { cause.to_string() } else { String::from_utf8_lossy(&said).trim().to_owned() };
        return Err(Failure::new(ErrorCode::NoSandbox, format!("the sandbox did not start: {cause}"))
            .hint("run `sereno doctor`, and check the grants in config.toml"));
    }

    let watched = monitor.zip(child.id());
    let excess = async {
        match watched {
            Some((monitor, pid)) => monitor.until_exceeded(pid).await,
            None => std::future::pending().await,
        }
    };
    let ended = Cancel::new();
    let waiting = async {
        let exit = tokio::select! {
            biased;
            status = child.wait() => status.map(|status| (Exit::Code(shell_code(status)), None)).or_fail(ErrorCode::Io, "wait for a command"),
            exit = interruption => end(&mut child, control_pipe).await.map(|()| (exit, None)),
            exceeded = excess => end(&mut child, control_pipe).await.map(|()| (Exit::Code(Exceeded::EXIT_CODE.into()), Some(exceeded))),
            never = type_in(&mut control_pipe, input) => never,
        };
        ended.cancel();
        exit
    };
    let (exit, out, err) = tokio::join!(
        waiting,
        pass_on(stdout, Stream::Stdout, &ended, output),
        pass_on(stderr, Stream::Stderr, &ended, output)
    );
    out.and(err).or_fail(ErrorCode::Io, "read a command's output")?;
    exit
}

async fn handshake(control_pipe: &mut ChildStdin, stdout: &mut ChildStdout, order: &[u8]) -> io::Result<()> {
    control_pipe.write_all(order).await?;
    let mut first = [0; STARTED.len()];
    stdout.read_exact(&mut first).await?;
    if first == STARTED { Ok(()) } else { Err(io::Error::other("another program answered in place of the bridge")) }
}

/// Forwards keystrokes until the input ends or the bridge stops reading. Never returns.
async fn type_in<T>(control_pipe: &mut ChildStdin, input: Option<Input>) -> T {
    if let Some(Input(mut keystrokes)) = input {
        loop {
            let keystroke = keystrokes.recv().await.unwrap_or(Keystroke::End);
            let line = [serde_json::to_vec(&keystroke).unwrap_or_default(), b"\n".into()].concat();
            if control_pipe.write_all(&line).await.is_err() || matches!(keystroke, Keystroke::End) {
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
    .or_fail(ErrorCode::Io, "end a command")
}

async fn pass_on(mut pipe: impl AsyncRead + Unpin, stream: Stream, ended: &Cancel, output: &Output) -> io::Result<()> {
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
