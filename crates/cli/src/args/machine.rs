//! The commands about the executor and the program itself.

use std::path::PathBuf;
use std::time::Duration;

use clap::Subcommand;
use clap_complete::Shell;

use crate::clock;

#[derive(Subcommand)]
pub enum Verb {
    /// Run the background process in the foreground; other commands start it on their own
    #[command(after_help = "Example:\n  sereno serve --linger 1h")]
    Serve {
        #[arg(long, hide = true)]
        detached: bool,
        #[arg(long, hide = true, conflicts_with = "detached")]
        service: bool,
        /// Leave after this long with no run and no client
        #[arg(long, value_name = "SPAN", default_value = "10m", value_parser = clock::span)]
        linger: Duration,
    },
    /// Have plans run on another machine, which stays awake
    #[command(subcommand, after_help = "Example:\n  sereno remote add box me@box")]
    Remote(super::remote::RemoteVerb),
    /// Join stdin and stdout to the background process; this is how another machine reaches it
    #[command(after_help = "Example:\n  ssh box sereno proxy")]
    Proxy,
    /// Stop all work and end the background process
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
    /// Print versions, settings and the background process's log, with secrets removed
    #[command(after_help = "Example:\n  sereno diagnose > sereno-diagnosis.md")]
    Diagnose,
    /// Print a shell's completions
    #[command(after_help = "Example:\n  sereno completions bash > ~/.local/share/bash-completion/completions/sereno")]
    Completions {
        /// The shell to write them for
        shell: Shell,
    },
}
