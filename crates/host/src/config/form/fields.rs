//! The fields of each form, in the order in which they are shown.

use std::collections::BTreeMap;
use std::time::Duration;

use sereno_protocol::{FieldChoice, FieldCondition, FieldInput, FormField, RoleSetting, SettingsTable};
use strum::VariantNames;

use super::input::Input::{self, Command, Lines, One, Secret, Words};
use super::input::Scalar::*;
use crate::config::cloud::VERTEX_KEY_COMMAND;
use crate::config::{Config, Limits};
use crate::servers::usual_addresses;

pub(super) type Values = BTreeMap<&'static str, String>;

/// An earlier field, and the values of it for which the condition holds. A field that is not shown is blank.
type Condition = (&'static str, &'static [&'static str]);

const BUILTIN: Condition = ("kind", &["builtin"]);
const ACP: Condition = ("kind", &["acp"]);
const HAS_MODEL: Condition = ("kind", &["builtin", "claude", "codex", "acp"]);
const IS_PROGRAM: Condition = ("kind", &["claude", "codex", "acp", "command"]);
const NO_CLOUD: Condition = ("cloud", &[""]);
const BEDROCK: Condition = ("cloud", &["bedrock"]);
const VERTEX: Condition = ("cloud", &["vertex"]);
const STORED_KEY: Condition = ("auth", &["key"]);
const KEY_VARIABLE: Condition = ("auth", &["variable"]);
const STDIO: Condition = ("transport", &["stdio"]);
const HTTP: Condition = ("transport", &["http"]);

/// These have no key in the file. They name the table, or select among its other fields.
const NOT_STORED: [&str; 6] = ["name", "role", "cloud", "auth", "transport", "key"];

enum Required {
    Never,
    Always,
    If(Condition),
    /// Once another field of its inner table, such as `price`, is filled in.
    WithGroup,
}

pub(super) struct Field {
    /// Its key in the table, with a dot for one in an inner table.
    pub key: &'static str,
    pub input: Input,
    /// What applies if the file leaves it out.
    pub usual: String,
    /// An empty list means none, and not the usual ones.
    pub keeps_empty: bool,
    choices: Vec<(&'static str, &'static [Condition])>,
    shown_if: &'static [Condition],
    required: Required,
}

fn field(key: &'static str, input: Input) -> Field {
    let (usual, choices) = Default::default();
    Field { key, input, usual, keeps_empty: false, choices, shown_if: &[], required: Required::Never }
}

fn choice(key: &'static str, among: &[&'static str]) -> Field {
    field(key, One(Text)).among(among)
}

fn holds(conditions: &[Condition], values: &Values) -> bool {
    conditions.iter().all(|(key, among)| among.contains(&values.get(key).map_or("", String::as_str)))
}

impl Field {
    fn among(self, choices: &[&'static str]) -> Self {
        Self { choices: choices.iter().map(|choice| (*choice, &[][..])).collect(), ..self }
    }

    fn when(self, shown_if: &'static [Condition]) -> Self {
        Self { shown_if, ..self }
    }

    fn required(self, required: Required) -> Self {
        Self { required, ..self }
    }

    fn usually(self, usual: impl ToString) -> Self {
        Self { usual: usual.to_string(), ..self }
    }

    fn usually_all(self, entries: &[String]) -> Self {
        Self { usual: entries.join(self.input.separator()), keeps_empty: true, ..self }
    }

    pub fn is_stored(&self) -> bool {
        !NOT_STORED.contains(&self.key)
    }

    pub fn is_shown(&self, values: &Values) -> bool {
        holds(self.shown_if, values)
    }

    /// `text`, or for a choice that is not on offer, the first that is.
    pub fn offered<'a>(&self, text: &'a str, values: &Values) -> &'a str {
        let offered = self.choices.iter().filter(|(_, shown_if)| holds(shown_if, values));
        let offered: Vec<_> = offered.map(|(choice, _)| *choice).collect();
        let is_free = !matches!(self.input, One(_)) || offered.contains(&text);
        if is_free { text } else { offered.first().copied().unwrap_or(text) }
    }

    pub fn is_required(&self, values: &Values) -> bool {
        let group = |key: &'static str| key.split('.').next();
        self.is_shown(values)
            && match self.required {
                Required::Never => false,
                Required::Always => true,
                Required::If(condition) => holds(&[condition], values),
                Required::WithGroup => {
                    values.iter().any(|(key, text)| group(key) == group(self.key) && !text.is_empty())
                }
            }
    }

    pub fn view(&self, value: String) -> FormField {
        let conditions = |all: &[Condition]| {
            let among = |values: &[&str]| values.iter().map(|value| (*value).to_owned()).collect();
            all.iter().map(|(key, values)| FieldCondition { key: (*key).to_owned(), among: among(values) }).collect()
        };
        let choice = |(value, shown_if): &(&str, &[Condition])| FieldChoice {
            value: (*value).to_owned(),
            shown_if: conditions(shown_if),
        };
        let input = match (self.input, self.choices.is_empty()) {
            (Secret, _) => FieldInput::Secret,
            (Lines(_), _) => FieldInput::Lines,
            (_, true) => FieldInput::Line,
            (Words(_), false) => FieldInput::Choices,
            (_, false) => FieldInput::Choice,
        };
        FormField {
            key: self.key.to_owned(),
            input,
            value,
            usual: if self.keeps_empty { String::new() } else { self.usual.clone() },
            choices: self.choices.iter().map(choice).collect(),
            shown_if: conditions(self.shown_if),
        }
    }
}

pub(super) fn fields(table: &SettingsTable, config: &Config) -> Vec<Field> {
    // The first agent gets every role.
    let offers_role = table.name().is_none() && !config.agents.is_empty();
    match table {
        SettingsTable::Agent { .. } => agent().into_iter().filter(|it| offers_role || it.key != "role").collect(),
        SettingsTable::McpServer { .. } => mcp_server(),
        SettingsTable::Webhook { .. } => vec![
            field("name", One(Text)),
            choice("kind", &["slack", "discord", "ntfy", "json"]),
            field("address_env", One(Variable)).required(Required::Always),
        ],
        SettingsTable::Limits => limits(),
        SettingsTable::Sandbox { .. } => vec![
            field("hosts", Words(Host)),
            field("ports", Words(Port)),
            field("read", Lines(FullPath)),
            field("write", Lines(FullPath)),
            field("env", Words(Variable)),
            field("copy", Lines(RepositoryPath)),
            field("memory", One(Size)),
            field("disk", One(Size)),
            field("processes", One(Count)),
        ],
        // Turning it on is `SetBrowser`, which checks that it can start.
        SettingsTable::Browser if config.browser.is_on() => vec![field("chromium", One(Text))],
        SettingsTable::Browser => vec![field("chromium", One(Text)), field("enabled", One(Flag)).among(&["", "false"])],
        SettingsTable::LocalServers => vec![field("local_servers", Lines(BaseUrl)).usually_all(&usual_addresses())],
    }
}

fn agent() -> Vec<Field> {
    let auth: Vec<(_, &[Condition])> = vec![
        ("login", &[IS_PROGRAM, NO_CLOUD]),
        ("command", &[VERTEX]),
        ("key", &[]),
        ("variable", &[]),
        ("command", &[BEDROCK]),
    ];
    vec![
        choice("kind", &["builtin", "claude", "codex", "acp", "command"]),
        field("name", One(Text)),
        choice("cloud", &["", "bedrock", "vertex"]).when(&[("kind", &["builtin", "claude"])]),
        choice("provider", &["anthropic", "openai", "openai-compatible"]).when(&[BUILTIN, NO_CLOUD]),
        field("bedrock.region", One(Text)).when(&[BEDROCK]).required(Required::Always),
        field("vertex.project", One(Text)).when(&[VERTEX]).required(Required::Always),
        field("vertex.region", One(Text)).when(&[VERTEX]).usually("global"),
        field("command", Command).when(&[IS_PROGRAM]).required(Required::If(("kind", &["acp", "command"]))),
        field("model", One(Text)).when(&[HAS_MODEL]).required(Required::If(BUILTIN)),
        field("base_url", One(BaseUrl)).when(&[HAS_MODEL]).required(Required::If(("provider", &["openai-compatible"]))),
        Field { choices: auth, ..field("auth", One(Text)) }.when(&[HAS_MODEL]),
        choice("role", &[&[""][..], RoleSetting::VARIANTS].concat()),
        field("key", Secret).when(&[STORED_KEY]),
        field("key_env", One(Variable)).when(&[KEY_VARIABLE]).required(Required::Always),
        field("key_command", One(Text))
            .when(&[("auth", &["command"])])
            .required(Required::If(BEDROCK))
            .usually(VERTEX_KEY_COMMAND),
        field("key_as", One(Variable)).when(&[ACP, ("auth", &["key", "variable"])]),
        field("key_name", One(Text)).when(&[STORED_KEY]),
        field("small_model", One(Text)).when(&[BUILTIN]),
        field("flex", One(Flag)).among(&["", "true", "false"]).when(&[BUILTIN]),
        field("env", Words(Variable)).when(&[IS_PROGRAM]),
        field("hosts", Words(Host)).when(&[IS_PROGRAM]),
        field("ports", Words(Port)).when(&[IS_PROGRAM]),
        field("login.command", Command).when(&[ACP]).required(Required::WithGroup),
        field("login.folder_env", One(Variable)).when(&[ACP]).required(Required::WithGroup),
        field("login.files", Lines(Text)).when(&[ACP]).required(Required::WithGroup),
        field("price.input", One(Rate)).required(Required::WithGroup),
        field("price.output", One(Rate)).required(Required::WithGroup),
        field("price.cache_read", One(Rate)),
        field("price.cache_write", One(Rate)),
    ]
}

fn mcp_server() -> Vec<Field> {
    let roles = ["planner", "tester", "implementer", "reviewer", "security", "qa"];
    vec![
        choice("transport", &["http", "stdio"]),
        field("name", One(Text)),
        field("url", One(ServerUrl)).when(&[HTTP]).required(Required::Always),
        field("command", Command).when(&[STDIO]).required(Required::Always),
        choice("auth", &["login", "key", "variable"]).when(&[HTTP]),
        field("key", Secret).when(&[STORED_KEY]),
        field("key_env", One(Variable)).when(&[KEY_VARIABLE]).required(Required::Always),
        field("roles", Words(Text)).among(&roles).usually_all(&roles.map(String::from)),
        field("key_name", One(Text)).when(&[STORED_KEY]),
        field("key_header", One(Text)).when(&[("auth", &["key", "variable"])]),
        field("scopes", Words(Text)).when(&[("auth", &["login"])]),
        field("env", Words(Variable)).when(&[STDIO]),
        field("hosts", Words(Host)).when(&[STDIO]),
        field("ports", Words(Port)).when(&[STDIO]),
        field("read", Lines(FullPath)).when(&[STDIO]),
    ]
}

fn limits() -> Vec<Field> {
    let usual = Limits::default();
    let span = |key, usual: Duration| {
        let seconds = usual.as_secs();
        let unit = [(3600, 'h'), (60, 'm')].into_iter().find(|(length, _)| seconds.is_multiple_of(*length));
        let (length, unit) = unit.unwrap_or((1, 's'));
        field(key, One(Span)).usually(format!("{}{unit}", seconds / length))
    };
    vec![
        field("monthly_budget", One(Dollars)).usually(usual.monthly_budget.0),
        field("budget", One(Dollars)).usually(usual.budget.0),
        field("feature_budget", One(Dollars)).usually(usual.feature_budget.0),
        field("attempts", One(Count)).usually(usual.attempts),
        span("run", usual.run),
        span("session", usual.session),
        span("stall", usual.stall),
        field("turns", One(Count)).usually(usual.turns),
        span("check", usual.check),
        span("question", usual.question),
        span("host_wait", usual.host_wait),
    ]
}
