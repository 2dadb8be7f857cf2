//! The command line, by area. The comments in these files are its help text.

pub mod machine;
pub mod planning;
pub mod review;
pub mod running;
pub mod settings;

use clap::{Parser, Subcommand};

/// Coding agents build your PRD overnight, one proven commit a feature
#[derive(Parser)]
#[command(name = "sereno", version)]
#[command(after_help = "Examples:
  sereno demo                  See the whole flow, with no key
  sereno new PRD.md            Have a spec written, then read it
  sereno approve spec          Have a plan written, then read it
  sereno approve plan
  sereno run --unattended --until 07:00 --budget 20
  sereno report                In the morning
  sereno accept

Exit status: 0 done, 1 error, 2 wrong usage, 3 `run`, `task`, `fix` or `loop` stopped with work left")]
pub struct Cli {
    #[command(subcommand)]
    pub verb: Verb,
}

#[derive(Subcommand)]
pub enum Verb {
    #[command(flatten)]
    Planning(planning::Verb),
    #[command(flatten)]
    Running(running::Verb),
    #[command(flatten)]
    Review(review::Verb),
    #[command(flatten)]
    Settings(settings::Verb),
    #[command(flatten)]
    Machine(machine::Verb),
}

/// Gives a protocol enum a twin that clap can parse.
macro_rules! names {
    ($($twin:ident for $of:ident { $($variant:ident),* })*) => {$(
        #[derive(Clone, Copy, clap::ValueEnum)]
        pub enum $twin { $($variant),* }

        impl From<$twin> for $of {
            fn from(name: $twin) -> Self {
                match name { $($twin::$variant => Self::$variant),* }
            }
        }
    )*};
}
use names;
