//! Process groups. On Linux the bridge also adopts and kills processes that have left their group.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, wait};

/// Killing the child also kills the processes that it has started. Dropping it kills none.
pub(crate) fn spawn_group(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    CommandWrap::from(command).wrap(ProcessGroup::leader()).spawn()
}

pub(crate) fn lead_group(command: &mut Command) {
    command.process_group(0);
}

pub(crate) fn shell_code(status: ExitStatus) -> i32 {
    status.signal().map(|signal| 128 + signal).or(status.code()).unwrap_or(1)
}

/// Stops the programs that this process starts from accessing its file descriptors and memory.
pub(crate) fn protect_from_children() -> io::Result<()> {
    portable_pty::unix::close_random_fds();
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
    Ok(())
}

/// Should the machine run out of memory, the kernel then ends this process and its children before any other.
pub(crate) fn offer_to_oom_killer() {
    if let Err(cause) = std::fs::write("/proc/self/oom_score_adj", "1000") {
        tracing::debug!(%cause, "this system has no OOM score");
    }
}

/// Caps a fork loop until the executor notices that it has passed `most`. The kernel exempts root, and may count all
/// of the user's processes, so the cap allows for every process that is already on the machine.
pub(crate) fn cap_processes(most: u64) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let Some(existing) = load.split(['/', ' ']).nth(4).and_then(|count| count.parse::<u64>().ok()) else { return };
    let cap = most.saturating_add(existing).saturating_mul(2);
    let before = getrlimit(Resource::Nproc);
    let lower = |limit: Option<u64>| Some(limit.map_or(cap, |limit| limit.min(cap)));
    if let Err(cause) =
        setrlimit(Resource::Nproc, Rlimit { current: lower(before.current), maximum: lower(before.maximum) })
    {
        tracing::debug!(%cause, "the number of processes has no cap");
    }
}

/// On Linux, becomes the parent of orphaned descendants, so that [`end_all`] can kill them.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    Ok(())
}

/// As process 1 of its namespace, the bridge inherits every orphan and must reap it.
pub(crate) fn wait_among_orphans(pid: u32, _: impl FnOnce() -> io::Result<i32>) -> io::Result<i32> {
    loop {
        if let Some((ended, status)) = rustix::io::retry_on_intr(|| wait(WaitOptions::empty()))?
            && u32::try_from(ended.as_raw_pid()) == Ok(pid)
        {
            return Ok(shell_code(ExitStatus::from_raw(status.as_raw())));
        }
    }
}

/// Ends the group of `leader`, and every orphan that this process has adopted.
pub(crate) fn end_all(leader: u32) {
    if let Some(group) = i32::try_from(leader).ok().and_then(Pid::from_raw)
        && let Err(cause) = kill_process_group(group, Signal::KILL)
    {
        tracing::debug!(leader, %cause, "no process group was left to kill");
    }
    // Repeat, because the children of each killed orphan become this process's children.
    #[cfg(target_os = "linux")]
    while end_children() > 0 {}
}

/// The children of a process, given by its name in `/proc`. Empty on a system with no `/proc`.
pub(crate) fn children(process: impl std::fmt::Display) -> Vec<u32> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists: String = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("children"))).collect();
    lists.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

/// Kills and reaps this process's children. Returns how many it killed.
#[cfg(target_os = "linux")]
fn end_children() -> usize {
    use rustix::process::{kill_process, waitpid};

    let children = children("self").into_iter().filter_map(|pid| Pid::from_raw(pid.try_into().ok()?));
    let killed: Vec<_> = children.filter(|pid| kill_process(*pid, Signal::KILL).is_ok()).collect();
    for pid in &killed {
        if let Err(cause) = waitpid(Some(*pid), WaitOptions::empty()) {
            tracing::debug!(%cause, "the other thread has reaped it");
        }
    }
    killed.len()
}
