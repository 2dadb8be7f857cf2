//! The commands about the executor and the program itself.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;
use sereno_protocol::{Command, Result};

use crate::print::say;
use crate::project::client;
use crate::{clock, executor, forget};

#[derive(Subcommand)]
pub enum Verb {
    /// Run the executor in the foreground; other commands start it on their own
    #[command(after_help = "Example:\n  sereno serve --linger 1h")]
    Serve {
        #[arg(long, hide = true)]
        detached: bool,
        /// Leave after this long with no run and no client
        #[arg(long, value_name = "SPAN", default_value = "10m", value_parser = clock::span)]
        linger: Duration,
    },
    /// Stop all work and end the executor
    #[command(after_help = "Example:\n  sereno shutdown")]
    Shutdown,
    /// Drop Sereno's record of a project; its repository and your work stay
    #[command(after_help = "Examples:\n  sereno forget --dry-run\n  sereno forget ~/old-project")]
    Forget {
        /// Its folder, which may be gone [default: the repository that you are in]
        folder: Option<PathBuf>,
        /// Only say what would go and what would stay
        #[arg(long)]
        dry_run: bool,
        /// Print JSON, and ask nothing
        #[arg(long)]
        json: bool,
    },
    /// Print versions, settings and the executor's log, with secrets removed
    #[command(after_help = "Example:\n  sereno diagnose > sereno-diagnosis.md")]
    Diagnose,
    /// Print a shell's completions
    #[command(after_help = "Example:\n  sereno completions bash > ~/.local/share/bash-completion/completions/sereno")]
    Completions {
        /// The shell to write them for
        shell: Shell,
    },
}

pub fn execute(verb: Verb) -> Result<ExitCode> {
    match verb {
        Verb::Serve { detached, linger } => executor::serve(detached, linger),
        Verb::Shutdown => client()?.send(Command::Shutdown { if_idle: false }).map(drop),
        Verb::Forget { folder, dry_run, json } => forget::forget(folder.as_deref(), dry_run, json),
        Verb::Diagnose => executor::diagnose(),
        Verb::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut super::Cli::command(), "sereno", &mut script);
            say(String::from_utf8_lossy(&script))
        }
    }
    .map(|()| ExitCode::SUCCESS)
}
