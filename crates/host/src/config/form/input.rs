//! Converts between what is typed in a field and its value in `config.toml`.

use serde_json::json;
use sereno_protocol::Message;
use toml_edit::{Item, Value};

use crate::config::integrations::server_url;
use crate::config::value;
use crate::messages::{FieldProblem, InvalidValue};

/// One value, or one entry of a list.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Text,
    Flag,
    Variable,
    BaseUrl,
    ServerUrl,
    Span,
    Size,
    Dollars,
    Rate,
    Count,
    Host,
    Port,
    FullPath,
    RepositoryPath,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Input {
    One(Scalar),
    /// A list whose entries are separated by commas or spaces.
    Words(Scalar),
    /// A list with an entry on each line, since an entry may hold a space.
    Lines(Scalar),
    /// A program and its arguments, quoted as in a shell.
    Command,
    /// A key, which goes to the keychain.
    Secret,
}

impl Scalar {
    /// Applies the checks that reading the file would.
    fn parse(self, text: &str) -> Result<Value, InvalidValue> {
        let whole = text.parse::<i64>().ok();
        let amount = text.trim_start_matches('$').parse::<f64>().ok();
        let (checked, parsed): (_, Option<Value>) = match self {
            Self::Text => (Ok(()), None),
            Self::Flag => (Ok(()), Some((text == "true").into())),
            Self::Variable => (value::variables(json!([text])).map(drop), None),
            Self::BaseUrl => (value::base_url(json!(text)).map(drop), None),
            Self::ServerUrl => (server_url(json!(text)).map(drop), None),
            Self::Span => (value::duration(json!(text)).map(drop), None),
            Self::Size => (value::size(json!(text)).map(drop), None),
            Self::Host => (value::hosts(json!([text])).map(drop), None),
            Self::FullPath => (value::full_paths(json!([text])).map(drop), None),
            Self::RepositoryPath => (value::repository_paths(json!([text])).map(drop), None),
            Self::Dollars => (value::dollars(json!(amount)).map(drop), amount.map(Value::from)),
            Self::Count => (value::positive::<_, u32>(json!(whole)).map(drop), whole.map(Value::from)),
            Self::Port => (value::ports(json!([whole.unwrap_or(0)])).map(drop), whole.map(Value::from)),
            Self::Rate => {
                let rate = amount.filter(|rate| (0.0..f64::INFINITY).contains(rate));
                (Ok(()), Some(rate.ok_or(InvalidValue::ExpectedPrice)?.into()))
            }
        };
        match checked.err().and_then(|cause| cause.to_string().parse().ok()) {
            Some(invalid) => Err(invalid),
            None => Ok(parsed.unwrap_or_else(|| text.into())),
        }
    }
}

impl Input {
    pub fn parse(self, text: &str) -> Result<Value, Message> {
        let (scalar, entries): (_, Vec<_>) = match self {
            Self::One(scalar) => return Ok(scalar.parse(text)?),
            Self::Secret => return Err(crate::messages::ConfigError::KeyInFile.into()),
            Self::Command => return Ok(Value::from_iter(shlex::split(text).ok_or(FieldProblem::OpenQuote)?)),
            Self::Words(scalar) => (scalar, text.split([',', ' ', '\n']).collect()),
            Self::Lines(scalar) => (scalar, text.lines().collect()),
        };
        let entries: Vec<_> = entries.into_iter().map(str::trim).filter(|entry| !entry.is_empty()).collect();
        // The entry is counted and not quoted, because it may be a key that was pasted by mistake.
        let explain = |at: usize, problem: InvalidValue| match entries.len() {
            1 => problem.into(),
            _ => FieldProblem::InEntry { n: at + 1, problem }.message(),
        };
        entries.iter().enumerate().map(|(at, entry)| scalar.parse(entry).map_err(|it| explain(at, it))).collect()
    }

    pub fn show(self, item: &Item) -> String {
        let Some(list) = item.as_array() else { return item.as_value().map(plain).unwrap_or_default() };
        let entries = list.iter().map(plain);
        match self {
            Self::Command => entries.map(quoted).collect::<Vec<_>>().join(" "),
            _ => entries.collect::<Vec<_>>().join(self.separator()),
        }
    }

    pub fn separator(self) -> &'static str {
        if matches!(self, Self::Lines(_)) { "\n" } else { ", " }
    }
}

/// A value without its quotes and comments.
pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.value().clone(),
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => number.value().to_string(),
        Value::Boolean(flag) => flag.value().to_string(),
        _ => String::new(),
    }
}

/// No shell runs the command, so `~` and `=` need no quotes.
fn quoted(word: String) -> String {
    let is_plain = !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || "'\"\\#".contains(c));
    if is_plain { word } else { shlex::try_quote(&word).map(String::from).unwrap_or_default() }
}
