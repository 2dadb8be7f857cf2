//! Every sandboxed command starts through a bridge. This is one that needs no `sereno` binary.

fn main() -> std::process::ExitCode {
    sereno_execution::bridge(std::env::args_os().skip(2).collect())
}
