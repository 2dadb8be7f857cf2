//! Runs one of this machine's system programs.

use std::io::Write;
use std::process::{Command, Stdio};

use sereno_host::Machine;
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::messages::{Doing, MachineError};

/// What it printed, or what it said on stderr if it failed.
pub(crate) fn try_run(machine: &Machine, program: &str, args: &[&str], input: &str) -> Result<Result<String, String>> {
    let mut command = Command::new(program);
    command.args(args).env_clear().envs(&machine.env).env("LC_ALL", "C");
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let output = spawned.and_then(|mut child| {
        // Its exit status says whether it minded getting only a part.
        _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        child.wait_with_output()
    });
    let output = output.or_fail(ErrorCode::Io, Doing::Start { program })?;
    if !output.status.success() {
        return Ok(Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    String::from_utf8(output.stdout).map(Ok).or_fail(ErrorCode::Io, Doing::Start { program })
}

pub(crate) fn run(machine: &Machine, program: &str, args: &[&str], input: &str) -> Result<String> {
    try_run(machine, program, args, input)?
        .map_err(|cause| MachineError::ProgramFailed { program, cause: &cause }.into())
}
