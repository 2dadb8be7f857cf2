//! The first process in a sandbox. It takes an order on stdin, furnishes the home folder, links the
//! sandbox's loopback to the executor's sockets and runs the program. When stdin closes, because the
//! executor has given up or died, it ends the program.

mod order;
#[cfg(unix)]
mod relay;
mod terminal;
pub(crate) mod usher;

use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::thread;

use sereno_protocol::{ErrorCode, Failure, OrFail, Result};

pub(crate) use order::{Home, Order, Route, STARTED};

use crate::keyboard::Stroke;
use crate::network::proxy_env;
use crate::program::{kill_group, shell_code};

/// The body of `sereno bridge`, which only [`Sandbox::run`](crate::Sandbox::run) starts.
pub fn bridge(args: Vec<OsString>) -> Result<ExitCode> {
    let is_usher = args == [order::VERSION, usher::ARG];
    if args != [order::VERSION] && !is_usher {
        return Err(Failure::new(ErrorCode::Version, "the bridge was not started by an executor of its own version")
            .hint("if Sereno has just been updated, run `sereno shutdown` and try again"));
    }
    #[cfg(unix)]
    portable_pty::unix::close_random_fds();
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)
        .or_fail(ErrorCode::Io, "shield the bridge from the program")?;
    if is_usher {
        return usher::serve().map(|()| ExitCode::SUCCESS).or_fail(ErrorCode::Io, "keep a sandbox open");
    }

    let (mut order, input) = Order::read(&mut io::stdin().lock()).or_fail(ErrorCode::Io, "read what to run")?;
    #[cfg(target_os = "linux")]
    if order.sweeps {
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))
            .or_fail(ErrorCode::Io, "adopt the program's orphans")?;
    }
    order.home.furnish().or_fail(ErrorCode::Io, "furnish the sandbox's home folder")?;
    #[cfg(unix)]
    for (port, socket) in &order.ports {
        relay::open_port(*port, socket).or_fail(ErrorCode::Io, format!("open port {port} in the sandbox"))?;
    }
    let proxy = match &order.proxy {
        Route::Direct => None,
        Route::Port(port) => Some(*port),
        #[cfg(unix)]
        Route::Socket(socket) => Some(relay::open_any_port(socket).or_fail(ErrorCode::Io, "reach the proxy")?),
    };
    for (name, value) in proxy.map(|port| proxy_env(port, &order.home.path)).unwrap_or_default() {
        order.env.entry(name).or_insert(value);
    }

    let mut stdout = io::stdout();
    stdout.write_all(STARTED).and_then(|()| stdout.flush()).or_fail(ErrorCode::Io, "reach the executor")?;
    let ran = if order.terminal { terminal::run(&order, &input) } else { run_on_pipes(&order, &input) };
    let code = match ran {
        Ok(code) => u8::try_from(code).unwrap_or(1),
        Err(cause) => {
            let (code, cause) = match cause.kind() {
                io::ErrorKind::NotFound => (127, "command not found".to_owned()),
                _ => (126, cause.to_string()),
            };
            writeln!(io::stderr(), "{}: {cause}", order.program).or_fail(ErrorCode::Io, "reach the executor")?;
            code
        }
    };
    Ok(code.into())
}

fn run_on_pipes(order: &Order, input: &[u8]) -> io::Result<i32> {
    let stdin = if order.live {
        Stdio::piped()
    } else if input.is_empty() {
        Stdio::null()
    } else {
        let mut file = tempfile::tempfile_in(&order.home.path)?;
        file.write_all(input)?;
        file.rewind()?;
        file.into()
    };
    let mut command = Command::new(&order.program);
    command.args(&order.args).env_clear().envs(&order.env).stdin(stdin);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn()?;
    let (keys, strokes) = channel();
    if let Some(mut stdin) = child.stdin.take() {
        thread::spawn(move || {
            strokes.iter().try_for_each(|stroke| match stroke {
                Stroke::Text(text) => stdin.write_all(text.as_bytes()),
                Stroke::Size { .. } => Ok(()),
                Stroke::End => Err(io::ErrorKind::BrokenPipe.into()),
            })
        });
    }
    supervise(child.id(), keys, || child.wait().map(shell_code))
}

/// Waits for the program, then ends whatever it left behind.
fn supervise(pid: u32, keys: Sender<Stroke>, wait: impl FnOnce() -> io::Result<i32>) -> io::Result<i32> {
    // Keeps the waiting thread from reporting, as an error, that the other has reaped the program.
    static ENDING: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
    thread::spawn(move || {
        // Strokes queue up, so that a program that reads none cannot hide that the executor has let go.
        for stroke in io::stdin().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
            keys.send(stroke).unwrap_or_else(|_| tracing::debug!("the program takes no more input"));
        }
        let _ending = ENDING.lock();
        end_all(pid);
        std::process::exit(137);
    });
    let code = wait_among_orphans(pid, wait);
    let _ending = ENDING.lock();
    end_all(pid);
    code
}

fn end_all(leader: u32) {
    kill_group(leader);
    // Each orphan that dies hands its own children to the bridge.
    #[cfg(target_os = "linux")]
    while end_children() > 0 {}
}

/// Returns how many it could end.
#[cfg(target_os = "linux")]
fn end_children() -> usize {
    use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

    let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists: String = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("children"))).collect();
    let children = lists.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?));
    let killed: Vec<_> = children.filter(|pid| kill_process(*pid, Signal::KILL).is_ok()).collect();
    for pid in &killed {
        if let Err(cause) = waitpid(Some(*pid), WaitOptions::empty()) {
            tracing::debug!(%cause, "the other thread has reaped it");
        }
    }
    killed.len()
}

/// As process 1 of its namespace, the bridge inherits every orphan and must reap it.
#[cfg(unix)]
fn wait_among_orphans(pid: u32, _: impl FnOnce() -> io::Result<i32>) -> io::Result<i32> {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{WaitOptions, wait};

    loop {
        if let Some((ended, status)) = rustix::io::retry_on_intr(|| wait(WaitOptions::empty()))?
            && u32::try_from(ended.as_raw_pid()) == Ok(pid)
        {
            return Ok(shell_code(std::process::ExitStatus::from_raw(status.as_raw())));
        }
    }
}

#[cfg(windows)]
fn wait_among_orphans(_: u32, wait: impl FnOnce() -> io::Result<i32>) -> io::Result<i32> {
    wait()
}
