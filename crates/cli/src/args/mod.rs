//! The command line, by area. The comments in these files are its help text.

pub mod machine;
pub mod phone;
pub mod planning;
pub mod remote;
pub mod review;
pub mod running;
pub mod settings;
pub mod values;

use clap::{Args, Parser, Subcommand};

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

Exit status: 0 done, 1 error, 2 wrong usage, 3 `run`, `task`, `fix`, `loop` or `qa` stopped with work left")]
pub struct Cli {
    /// Set up agents, keys and other settings on that machine [default: the one that this repository uses]
    #[arg(long, value_name = "REMOTE")]
    pub on: Option<String>,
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
    /// Follow and steer runs from your phone, through a Telegram bot of your own
    #[command(subcommand, after_help = "Example:\n  sereno phone pair")]
    Phone(phone::Verb),
    #[command(flatten)]
    Machine(machine::Verb),
}

#[derive(Args, Clone, Copy)]
pub struct Output {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct OneFeature {
    /// The feature's id
    pub id: String,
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

#[cfg(test)]
mod tests {
    use clap::{Command, CommandFactory};

    use super::*;

    /// Each command at any depth, with the words that lead to it.
    fn commands(words: &str, command: &Command) -> Vec<(String, Command)> {
        let shown = command.get_subcommands().filter(|inner| !inner.is_hide_set());
        let each = shown.flat_map(|inner| {
            let words = format!("{words} {}", inner.get_name());
            commands(&words, inner).into_iter().chain([(words, inner.clone())])
        });
        each.collect()
    }

    #[test]
    fn every_command_explains_its_arguments_and_has_examples_that_parse() {
        for (words, command) in commands("sereno", &Cli::command()) {
            for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
                assert!(argument.get_help().is_some(), "{words}: {} has no help", argument.get_id());
            }
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help.lines().filter_map(|line| Some(&line[line.find(&words)?..])).collect();
            assert!(!examples.is_empty(), "{words} has no example");
            for example in examples {
                let ends = ["  ", " > ", " < ", " && ", ")", "`"].iter().filter_map(|end| example.find(end));
                let typed = shell_words::split(&example[..ends.min().unwrap_or(example.len())]).unwrap();
                assert_eq!(Cli::try_parse_from(typed).err().map(|error| error.to_string()), None, "{example}");
            }
        }
    }

    #[test]
    fn the_reference_names_every_command_and_option() {
        let page = include_str!("../../../../docs/cli.md");
        let code: Vec<_> = page.split('`').skip(1).step_by(2).collect();
        let has = |span: &str, word: &str| span.split([' ', '[', ']', '\\', '|']).any(|own| own == word);
        for (words, command) in commands("sereno", &Cli::command()) {
            let names = |span: &&str| words.split(' ').skip(1).all(|word| has(span, word));
            assert!(code.iter().any(names), "{words} is not in docs/cli.md");
            for long in command.get_arguments().filter(|it| !it.is_hide_set()).filter_map(|it| it.get_long()) {
                assert!(
                    code.iter().any(|span| has(span, &format!("--{long}"))),
                    "{words} --{long} is not in docs/cli.md"
                );
            }
        }
    }
}
