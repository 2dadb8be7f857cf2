//! `sereno.toml`: a repository's own commands.

use std::collections::BTreeMap;

use sereno_protocol::{Commands, ErrorCode, Failure, Result};
use toml::{Spanned, Value};

use crate::document::decode;

const FILE: &str = "sereno.toml";

pub fn read_commands(toml: &[u8]) -> Result<Commands> {
    let text = decode(FILE, toml).map_err(|failure| Failure { code: ErrorCode::Settings, ..failure })?;
    let fault = |at: usize, message: String, hint: &str| {
        let line = 1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count();
        Failure::new(ErrorCode::Settings, message).at(format!("{FILE}:{line}")).hint(hint)
    };
    // The error's own text quotes the line, which might hold a key.
    let settings: BTreeMap<Spanned<String>, Value> = toml::from_str(&text).map_err(|error| {
        let message = format!("{FILE} is not valid TOML: {}", error.message());
        fault(error.span().map_or(0, |span| span.start), message, "correct that line")
    })?;

    let mut commands = Commands::default();
    for (key, value) in &settings {
        let (at, key) = (key.span().start, &key.get_ref()[..]);
        let wrong = |form: &str| fault(at, format!("`{key}` in {FILE} must be {form}"), "put each value in quotes");
        let one = || value.as_str().map(filled).ok_or_else(|| wrong("one string"));
        let many = || {
            let each = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let all: Option<Vec<_>> = each.iter().map(Value::as_str).collect();
            all.map(|all| all.into_iter().filter_map(filled).collect())
                .ok_or_else(|| wrong("a string or a list of strings"))
        };
        match key {
            "setup" => commands.setup = one()?,
            "verify" => commands.verify = many()?,
            "hosts" => commands.hosts = many()?,
            "services" => commands.services = one()?,
            "tests" => commands.tests = many()?,
            "junit" => commands.junit = one()?,
            "targets" => {
                let form = || wrong("a list of tables, each with a `name` and a `command`");
                commands.targets = value.clone().try_into().map_err(|_| form())?;
            }
            _ if pattern!(
                r"(?i)provider|key|token|url|model|agent|role|sandbox|limits|projects|^(ports|copy|env)$"
            )
            .is_match(key) =>
            {
                let message =
                    format!("{FILE} cannot set `{key}`: a repository has no say over agents, keys or the sandbox");
                return Err(fault(at, message, "move it to your own config.toml; store a key with `sereno key set`"));
            }
            _ => {
                let hint = "the settings are setup, verify, hosts, services, tests, junit and targets";
                return Err(fault(at, format!("{FILE} has the unknown setting `{key}`"), hint));
            }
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

fn filled(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| text.to_owned())
}
