//! Reads the values of options. An error says how to write one.

use std::time::Duration;

use sereno_protocol::{Finding, Usd};

use crate::clock;

pub fn dollars(text: &str) -> Result<Usd, &'static str> {
    let amount = text.trim_start_matches('$').parse().ok().filter(|amount: &f64| amount.is_finite() && *amount > 0.0);
    amount.map(Usd).ok_or("give an amount of dollars above zero, such as 20 or 7.50")
}

pub fn minutes(text: &str) -> Result<u32, &'static str> {
    let span = clock::span(text)?;
    let whole = u32::try_from(span.as_secs() / 60).ok().filter(|whole| Duration::from_mins((*whole).into()) == span);
    whole.ok_or("give whole minutes, such as 45m or 6h; config.toml also takes seconds")
}

pub fn comment(typed: &str) -> Result<Finding, &'static str> {
    let read = || {
        let (file, (line, text)) =
            typed.split_once(':').and_then(|(file, rest)| Some((file, rest.split_once(':')?)))?;
        Some(Finding { file: Some(file.to_owned()), line: Some(line.trim().parse().ok()?), text: text.trim().into() })
    };
    read().ok_or("give a file, a line and a text, such as \"src/app.js:12: Check for null\"")
}

pub fn numbered_answer(given: &str) -> Result<(usize, String), &'static str> {
    let parsed = given.split_once('=').and_then(|(number, text)| Some((number.trim().parse().ok()?, text.to_owned())));
    parsed
        .filter(|(number, text)| *number > 0 && !text.trim().is_empty())
        .ok_or("give a question's number and your answer, such as 2=Yes")
}
