//! `limits`: the defaults that every run starts with.

use std::time::Duration;

use clap::{Args, value_parser};
use serde_json::json;
use sereno_client::Client;
use sereno_protocol::{Command, LimitSettings, Result, Usd};

use crate::args::running::dollars;
use crate::clock;
use crate::print::{self, say};
use crate::project::ask;

#[derive(Args)]
pub struct LimitArgs {
    /// How long a run may last
    #[arg(long, value_name = "SPAN", value_parser = minutes)]
    run: Option<u32>,
    /// What a run may cost
    #[arg(long, value_name = "USD", value_parser = dollars)]
    budget: Option<Usd>,
    /// What a feature may cost
    #[arg(long, value_name = "USD", value_parser = dollars)]
    feature_budget: Option<Usd>,
    /// What all projects may cost in a calendar month
    #[arg(long, value_name = "USD", value_parser = dollars)]
    monthly_budget: Option<Usd>,
    /// How often a feature may fail before it is blocked
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    attempts: Option<u32>,
    /// How many answers a session may ask its model for
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    turns: Option<u32>,
    /// How long a session may last
    #[arg(long, value_name = "SPAN", value_parser = minutes)]
    session: Option<u32>,
    /// How long an agent may go on without changing a file
    #[arg(long, value_name = "SPAN", value_parser = minutes)]
    stall: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn limits(client: &Client, args: &LimitArgs) -> Result<()> {
    let mut settings = ask!(client, Command::Settings => Settings)?;
    let old = &settings.limits;
    let new = LimitSettings {
        run_minutes: args.run.unwrap_or(old.run_minutes),
        run_budget: args.budget.unwrap_or(old.run_budget),
        feature_budget: args.feature_budget.unwrap_or(old.feature_budget),
        monthly_budget: args.monthly_budget.unwrap_or(old.monthly_budget),
        attempts: args.attempts.unwrap_or(old.attempts),
        turns: args.turns.unwrap_or(old.turns),
        session_minutes: args.session.unwrap_or(old.session_minutes),
        stall_minutes: args.stall.unwrap_or(old.stall_minutes),
    };
    if new != *old {
        settings = ask!(client, Command::SetLimits { limits: new } => Settings)?;
    }
    let (limits, spent) = (&settings.limits, settings.spent_this_month);
    if args.json {
        let mut all = json!(limits);
        all["spent_this_month"] = json!(spent);
        return print::json(&all);
    }
    let span = |minutes: u32| clock::length(Duration::from_mins(minutes.into()));
    [
        ("run", span(limits.run_minutes)),
        ("budget", format!("{} a run", limits.run_budget)),
        ("feature-budget", format!("{} a feature", limits.feature_budget)),
        ("monthly-budget", format!("{} for all projects, of which {spent} is spent", limits.monthly_budget)),
        ("attempts", format!("{} a feature", limits.attempts)),
        ("turns", format!("{} a session", limits.turns)),
        ("session", span(limits.session_minutes)),
        ("stall", format!("{} with no file changed", span(limits.stall_minutes))),
    ]
    .iter()
    .try_for_each(|(name, value)| say(format_args!("{name:<15} {value}")))
}

fn minutes(text: &str) -> Result<u32, &'static str> {
    let span = clock::span(text)?;
    let whole = u32::try_from(span.as_secs() / 60).ok().filter(|whole| Duration::from_mins((*whole).into()) == span);
    whole.ok_or("give whole minutes, such as 45m or 6h; config.toml also takes seconds")
}
