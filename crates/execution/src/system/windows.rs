//! Job objects. A process cannot leave its job, and the job ends it when its last handle closes.

use std::io;
use std::os::windows::process::CommandExt;
use std::process::{Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject};
use win32job::{ExtendedLimitInfo, Job};

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// Killing the child also kills the processes that it has started. Dropping it kills none.
pub(crate) fn spawn_group(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    CommandWrap::from(command).wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(JobObject).spawn()
}

pub(crate) fn lead_group(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

pub(crate) fn shell_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

/// Does nothing: with no sandbox, a program can reach whatever the user can.
pub(crate) fn protect_from_children() -> io::Result<()> {
    Ok(())
}

pub(crate) fn offer_to_oom_killer() {}

pub(crate) fn cap_processes(_: u64) {}

/// Whatever this process starts from now on ends with it, however it ends.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    job.assign_current_process()?;
    std::mem::forget(job);
    Ok(())
}

pub(crate) fn wait_among_orphans(_: u32, wait: impl FnOnce() -> io::Result<i32>) -> io::Result<i32> {
    wait()
}

/// Does nothing: the bridge exits next, which closes its job or its terminal and kills all their processes.
pub(crate) fn end_all(_: u32) {}
