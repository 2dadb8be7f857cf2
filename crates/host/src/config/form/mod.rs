//! A table of `config.toml` as a form of text fields. Saving touches only the keys whose fields changed.

mod fields;
mod input;

use std::collections::BTreeMap;
use std::path::Path;

use fields::{Field, Values, fields};
use input::{Input, plain};
use sereno_protocol::{ErrorCode, Failure, Message, Provider, Result, RoleSetting, SettingsForm, SettingsTable};
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use super::Config;
use super::edit::{change, preview, rename, set, table};
use super::integrations::is_server_name;
use super::roles::{hand_over, name_implied_default};
use super::source::Source;
use super::stored_key::{StoredKey, usual_key_name};
use crate::messages::{AgentProblem, ConfigError, FieldProblem, HostError, InvalidValue};

pub struct Form<'a> {
    file: &'a Path,
    table: SettingsTable,
    /// The settings as they were when the form was read.
    pub config: Config,
    /// The keys that lead to the table. A project can have several, since a path can be spelled in several ways.
    paths: Vec<Vec<String>>,
    fields: Vec<Field>,
    saved: Values,
}

/// A form's changes, checked and ready to be saved.
pub struct Edit<'a> {
    form: &'a Form<'a>,
    values: Values,
    /// None removes the key.
    changes: Vec<(&'a Field, Option<Value>)>,
    /// The table under its new name.
    pub table: SettingsTable,
    /// The settings as they will be.
    pub config: Config,
}

/// A refusal that a client shows beside the field.
pub fn at_field(key: &str, problem: impl Into<Message>) -> Failure {
    Failure::new(ErrorCode::BadInput, problem).at(key)
}

impl<'a> Form<'a> {
    /// `project_root` is that of the project which `table` names, if it names one.
    pub fn read(file: &'a Path, table: SettingsTable, project_root: Option<&Path>) -> Result<Self> {
        let source = Source::read(file)?;
        let config = Config::parse(&source)?;
        let document = source.document()?;
        let paths = paths(&config, &table, project_root);
        let tables: Vec<_> = paths.iter().filter_map(|path| find(document.as_item(), path)).collect();
        let name = table.name().unwrap_or_default();
        let is_agent = matches!(table, SettingsTable::Agent { .. });
        let fields = fields(&table, &config);
        let mut saved = Values::from_iter(fields.iter().map(|field| (field.key, saved_text(field, &tables))));
        match tables.first() {
            Some(item) => saved.extend(selectors(item, is_agent)),
            None if table.name().is_none() => {}
            None if is_agent && config.agents.is_empty() => {
                saved.insert("model", super::setup::suggestion(Provider::Anthropic).model);
            }
            None => return Err(HostError::NoSuchEntry { name }.into()),
        }
        saved.insert("name", name.to_owned());
        Ok(Self { file, table, config, paths, fields, saved })
    }

    pub fn view(&self) -> SettingsForm {
        SettingsForm { fields: self.fields.iter().map(|field| field.view(self.saved[field.key].clone())).collect() }
    }

    /// Each field's text once `typed` is applied, or blank if it is then not shown.
    fn values(&self, typed: &BTreeMap<String, String>) -> Values {
        self.fields.iter().fold(Values::new(), |mut values, field| {
            let text = typed.get(field.key).map_or(self.saved[field.key].as_str(), |text| text.trim());
            let text = if field.is_shown(&values) { field.offered(text, &values) } else { "" };
            values.insert(field.key, text.to_owned());
            values
        })
    }

    /// Checks the fields that were typed in. A refusal's `place` is the key of the field at fault, if one is.
    pub fn edit(&'a self, typed: &BTreeMap<String, String>) -> Result<Edit<'a>> {
        let before = self.values(&BTreeMap::new());
        let mut values = self.values(typed);
        let table = self.renamed(&values)?;
        self.name_key(&table, &mut values);
        let is = |values: &Values, key: &str, text: &str| values.get(key).is_some_and(|own| own == text);
        let keeps_gateway = values.get("base_url").is_some_and(|url| !url.is_empty() && *url == self.saved["base_url"]);
        if keeps_gateway && is(&values, "auth", "login") && !is(&before, "auth", "login") {
            return Err(at_field("base_url", FieldProblem::LoginToGateway));
        }

        let is_absent = self.table.name().is_some() && self.config.agents.is_empty() && values.contains_key("model");
        let mut changes = Vec::new();
        for field in self.fields.iter().filter(|field| field.is_stored()) {
            let text = &values[field.key];
            if text.is_empty() && field.is_required(&values) {
                return Err(at_field(field.key, FieldProblem::Required));
            }
            // A key that the form never showed stays, unless it cannot go with the table's new kind.
            let is_same_kind =
                ["kind", "cloud", "auth", "transport"].iter().all(|key| values.get(key) == before.get(key));
            if !is_absent
                && (*text == self.saved[field.key] || is_same_kind && !field.is_shown(&before) && text.is_empty())
            {
                continue;
            }
            let is_left_out = if field.keeps_empty { *text == field.usual } else { text.is_empty() };
            let value = (!is_left_out).then(|| field.input.parse(text)).transpose();
            changes.push((field, value.map_err(|problem| at_field(field.key, problem))?));
        }
        let mut edit = Edit { form: self, values, changes, table, config: Config::default() };
        edit.config = preview(self.file, |document| edit.apply(document)).map_err(|failure| edit.locate(failure))?;
        Ok(edit)
    }

    fn renamed(&self, values: &Values) -> Result<SettingsTable> {
        let Some(name) = values.get("name").filter(|name| self.table.name() != Some(name.as_str())) else {
            return Ok(self.table.clone());
        };
        let own = Some(name.clone());
        let (table, is_taken) = match self.table {
            SettingsTable::Agent { .. } => (SettingsTable::Agent { name: own }, self.config.agents.contains_key(name)),
            SettingsTable::McpServer { .. } => {
                (SettingsTable::McpServer { name: own }, self.config.mcp.contains_key(name))
            }
            _ => (SettingsTable::Webhook { name: own }, self.config.webhooks.contains_key(name)),
        };
        let is_others_key = |key: String| StoredKey::has_other_user(&self.config, &key, &self.table);
        let problem = if name.is_empty() {
            FieldProblem::NameBlank
        } else if is_taken {
            FieldProblem::NameTaken { name }
        } else if matches!(table, SettingsTable::McpServer { .. }) && !is_server_name(name) {
            FieldProblem::NotServerName
        } else if values.get("auth").is_some_and(|auth| auth == "key")
            && (values["key_name"].is_empty() || Some(&values["key_name"]) == usual_key_name(&self.table).as_ref())
            && usual_key_name(&table).is_some_and(is_others_key)
        {
            FieldProblem::NameOfKey { name }
        } else {
            return Ok(table);
        };
        Err(at_field("name", problem))
    }

    /// Fills in `key_name` where the file needs it, and has one that was named after the table follow a new name.
    fn name_key(&self, table: &SettingsTable, values: &mut Values) {
        let is = |key: &str, text: &str| values.get(key).is_some_and(|own| own == text);
        let Some(usual) = usual_key_name(table).filter(|_| is("auth", "key")) else { return };
        let is_implied = is("kind", "builtin") && !is("cloud", "vertex");
        let follows = usual_key_name(&self.table)
            .is_some_and(|old| is("key_name", &old) && !StoredKey::has_other_user(&self.config, &old, &self.table));
        if follows || is("key_name", "") && !is_implied {
            values.insert("key_name", usual);
        }
    }
}

impl Edit<'_> {
    pub fn save(&self) -> Result<()> {
        change(self.form.file, |document| self.apply(document))
    }

    fn apply(&self, document: &mut DocumentMut) -> Option<()> {
        let mut paths = self.form.paths.clone();
        let old_name = self.form.table.name();
        if let Some(name) = self.table.name() {
            if let Some(old) = old_name.filter(|old| *old != name) {
                rename(table(document, &[&paths[0][0]])?, old, name);
            }
            paths[0][1] = name.to_owned();
            if matches!(self.table, SettingsTable::Agent { .. }) && old_name != Some(name) {
                self.give_roles(document, name)?;
            }
        }
        for (at, path) in paths.iter().enumerate() {
            let table = table(document, &Vec::from_iter(path.iter().map(String::as_str)))?;
            for (field, value) in &self.changes {
                write(table, field.key, field.input, value.clone().filter(|_| at == 0))?;
            }
        }
        Some(())
    }

    /// For an agent that is new or renamed.
    fn give_roles(&self, document: &mut DocumentMut, name: &str) -> Option<()> {
        let config = &self.form.config;
        name_implied_default(document, config)?;
        if let Some(old) = self.form.table.name() {
            hand_over(document, old, Some(name))?;
            // An agent that names no model has its price under its own name.
            let is_priced_by_name = self.values["model"].is_empty() && !config.prices.contains_key(name);
            if is_priced_by_name && config.prices.contains_key(old) {
                rename(table(document, &["prices"])?, old, name);
            }
        }
        let first = config.agents.is_empty().then_some(RoleSetting::Default.as_ref());
        if let Some(role) = first.or(self.values.get("role").map(String::as_str)).filter(|role| !role.is_empty()) {
            set(table(document, &["roles"])?, role, name);
        }
        Some(())
    }

    /// Replaces the line in a file that was never saved with the field at fault.
    fn locate(&self, failure: Failure) -> Failure {
        let agent = self.table.name().unwrap_or_default();
        let is = |problem| failure.message == ConfigError::InvalidAgent { agent, problem }.message();
        if is(AgentProblem::InvalidCloudId) {
            let key = if self.values["cloud"] == "bedrock" { "bedrock.region" } else { "vertex.project" };
            at_field(key, FieldProblem::NotCloudId)
        } else if is(AgentProblem::NeedsLoginFiles) {
            at_field("login.files", FieldProblem::NotLoginFiles)
        } else if failure.message == InvalidValue::ExpectedHttps.message() {
            at_field("url", failure.message)
        } else {
            Failure::new(ErrorCode::BadInput, failure.message)
        }
    }
}

fn paths(config: &Config, table: &SettingsTable, project_root: Option<&Path>) -> Vec<Vec<String>> {
    let name = table.name().unwrap_or_default();
    let path: &[&str] = match (table, project_root) {
        (SettingsTable::Agent { .. }, _) => &["agents", name],
        (SettingsTable::McpServer { .. }, _) => &["mcp", name],
        (SettingsTable::Webhook { .. }, _) => &["webhooks", name],
        (SettingsTable::Limits, _) => &["limits"],
        (SettingsTable::Browser, _) => &["browser"],
        (SettingsTable::LocalServers, _) => &[],
        (SettingsTable::Sandbox { .. }, None) => &["sandbox"],
        (SettingsTable::Sandbox { .. }, Some(root)) => {
            let mut keys: Vec<_> = config.tables_of(root).map(|(key, _)| key.to_owned()).collect();
            keys.extend(keys.is_empty().then(|| root.to_string_lossy().into_owned()));
            return keys.into_iter().map(|key| vec!["projects".to_owned(), key]).collect();
        }
    };
    vec![path.iter().map(|key| (*key).to_owned()).collect()]
}

fn find(item: &Item, path: impl IntoIterator<Item = impl AsRef<str>>) -> Option<&Item> {
    path.into_iter().try_fold(item, |item, key| item.get(key.as_ref()))
}

/// Lists add up over a project's tables, and of other values the last applies.
fn saved_text(field: &Field, tables: &[&Item]) -> String {
    let items = tables.iter().filter_map(|table| find(table, field.key.split('.')));
    let mut texts: Vec<_> = items.map(|item| field.input.show(item)).collect();
    match field.input {
        _ if texts.is_empty() && field.keeps_empty => field.usual.clone(),
        Input::Words(_) | Input::Lines(_) => texts.join(field.input.separator()),
        _ => texts.pop().unwrap_or_default(),
    }
}

/// The values of the fields that select among the others, worked out from the keys that the table has.
fn selectors(table: &Item, is_agent: bool) -> Values {
    let has = |key: &str| table.get(key).is_some();
    let cloud = ["bedrock", "vertex"].into_iter().find(|cloud| has(cloud));
    let is_builtin = is_agent && table.get("kind").and_then(Item::as_str) == Some("builtin");
    let auth = match () {
        () if has("key_env") => "variable",
        () if has("key_name") => "key",
        () if has("key_command") || has("vertex") => "command",
        () if is_builtin || cloud.is_some() => "key",
        () => "login",
    };
    let transport = if has("url") { "http" } else { "stdio" };
    [("cloud", cloud.unwrap_or_default()), ("auth", auth), ("transport", transport)]
        .map(|(key, text)| (key, text.to_owned()))
        .into()
}

fn write(table: &mut dyn TableLike, key: &str, input: Input, value: Option<Value>) -> Option<()> {
    if let Some((group, key)) = key.split_once('.') {
        let inner = table.entry(group).or_insert(InlineTable::new().into()).as_table_like_mut()?;
        write(inner, key, input, value)?;
        if inner.is_empty() {
            table.remove(group);
        } else if let Some(inline) = table.get_mut(group).and_then(Item::as_inline_table_mut) {
            inline.fmt();
        }
        return Some(());
    }
    match (value, table.get_mut(key).and_then(Item::as_array_mut)) {
        // The entries that stay keep their lines and comments.
        (Some(Value::Array(new)), Some(old)) if input != Input::Command && old.to_string().contains('\n') => {
            old.retain(|entry| new.iter().any(|wanted| plain(wanted) == plain(entry)));
            for entry in new {
                if old.iter().all(|kept| plain(kept) != plain(&entry)) {
                    old.push(entry);
                }
            }
        }
        (Some(value), _) => set(table, key, value),
        (None, _) => drop(table.remove(key)),
    }
    Some(())
}
