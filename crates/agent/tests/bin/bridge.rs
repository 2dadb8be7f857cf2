//! Every sandboxed command starts through a bridge. This is one that needs no `sereno` binary.

fn main() -> sereno_protocol::Result<std::process::ExitCode> {
    sereno_execution::bridge(std::env::args_os().skip(2).collect())
}
