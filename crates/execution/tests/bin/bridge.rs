//! The `bridge` subcommand of the `sereno` binary, without the rest of it.

use std::process::ExitCode;

fn main() -> ExitCode {
    sereno_execution::bridge(std::env::args_os().skip(2).collect())
}
