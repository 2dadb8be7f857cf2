//! `sereno.toml`: a repository's own commands.

use std::collections::BTreeMap;

use sereno_protocol::{Commands, ErrorCode, Failure, FileAction, Message, OrFail, Result};
use toml::{Spanned, Value};
use toml_edit::DocumentMut;

use crate::document::decode;
use crate::messages::CommandsError;

const FILE: &str = "sereno.toml";

pub fn read_commands(toml: &[u8]) -> Result<Commands> {
    let text =
        decode(&Message::text(FILE), toml).map_err(|failure| Failure { code: ErrorCode::Settings, ..failure })?;
    let error_at = |at: usize, message: CommandsError<'_>| {
        let line = 1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count();
        Failure::from(message).at(format!("{FILE}:{line}"))
    };
    // The library's error is not kept: it quotes the line, which might hold a key.
    let settings: BTreeMap<Spanned<String>, Value> = toml::from_str(&text).map_err(|error| {
        error_at(error.span().map_or(0, |span| span.start), CommandsError::BadToml { cause: error.message() })
    })?;

    let mut commands = Commands::default();
    for (key, value) in &settings {
        let at = key.span().start;
        let key = &key.get_ref()[..];
        let wrong = |message| error_at(at, message);
        let one = || value.as_str().map(filled).ok_or_else(|| wrong(CommandsError::NotAString { key }));
        let many = || {
            let each = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let all: Option<Vec<_>> = each.iter().map(Value::as_str).collect();
            all.map(|all| all.into_iter().filter_map(filled).collect())
                .ok_or_else(|| wrong(CommandsError::NotStrings { key }))
        };
        match key {
            "setup" => commands.setup = one()?,
            "verify" => commands.verify = many()?,
            "hosts" => commands.hosts = many()?,
            "services" => commands.services = one()?,
            "tests" => commands.tests = many()?,
            "junit" => commands.junit = one()?,
            "targets" => {
                commands.targets = value.clone().try_into().map_err(|_| wrong(CommandsError::NotTargets { key }))?;
            }
            _ if pattern!(
                r"(?i)provider|key|token|url|model|agent|role|sandbox|limits|projects|^(ports|copy|env)$"
            )
            .is_match(key) =>
            {
                return Err(wrong(CommandsError::Forbidden { key }));
            }
            _ => return Err(wrong(CommandsError::UnknownSetting { key })),
        }
    }
    Ok(commands)
}

pub fn write_commands(commands: &Commands) -> String {
    let one = |value: &Option<String>| value.clone().map(Value::from);
    let many = |values: &Vec<String>| (!values.is_empty()).then(|| Value::from(values.clone()));
    let settings = [
        ("setup", one(&commands.setup)),
        ("verify", Some(commands.verify.clone().into())),
        ("hosts", many(&commands.hosts)),
        ("services", one(&commands.services)),
        ("tests", many(&commands.tests)),
        ("junit", one(&commands.junit)),
        ("targets", Value::try_from(&commands.targets).ok().filter(|_| !commands.targets.is_empty())),
    ];
    settings.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect()
}

/// Updates the user's `sereno.toml` with the settings that differ in `commands`. Keeps its comments and `hosts`.
pub fn amend_commands(own: &[u8], commands: &Commands) -> Result<String> {
    let parse =
        |text: &str| text.parse::<DocumentMut>().or_fail(ErrorCode::Settings, FileAction::Read { path: FILE.as_ref() });
    let had = read_commands(own)?;
    let wanted = parse(&write_commands(&Commands { hosts: had.hosts.clone(), ..commands.clone() }))?;
    let had = parse(&write_commands(&had))?;
    let mut file = parse(&decode(&Message::text(FILE), own)?)?;
    file.retain(|key, _| wanted.contains_key(key) || !had.contains_key(key));
    for (key, value) in wanted.iter() {
        if had.get(key).map(ToString::to_string) != Some(value.to_string()) {
            file[key] = value.clone();
        }
    }
    Ok(file.to_string())
}

fn filled(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| text.to_owned())
}
