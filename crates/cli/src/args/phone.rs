//! The commands for the phone.

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Verb {
    /// Store your Telegram bot's token, from a hidden prompt or from stdin, and show a QR code for your phone
    #[command(after_help = "Examples:\n  sereno phone pair\n  sereno --on box phone pair")]
    Pair {
        /// Keep the token only until the background process exits
        #[arg(long)]
        in_memory: bool,
    },
    /// Show who is paired, and why messages do not get through
    #[command(after_help = "Example:\n  sereno phone status")]
    Status,
    /// End the pairing, and remove the bot's token
    #[command(after_help = "Example:\n  sereno phone remove")]
    Remove,
    /// Bring into this checkout what you accepted on the phone while it was on another machine
    #[command(after_help = "Example:\n  sereno phone confirm")]
    Confirm {
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
}
