//! The tools that a model is given, and the parsing of its calls. The doc comments of the variants and their fields
//! are the descriptions that it reads with every request, so they are short.

use std::time::Duration;

use schemars::{JsonSchema, schema_for};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use sereno_model::{Tool, ToolCall};

use crate::messages::CallError;

/// The description of `run` states this number.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);
/// Separates an MCP server's name from its tool's name.
const SEPARATOR: &str = "__";
const MAX_NAME: usize = 64;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToolInput {
    /// Reads a text file. A long one comes in parts.
    Read {
        /// Relative to the top of the work tree.
        path: String,
        /// The first line, from 1.
        offset: Option<usize>,
        /// How many lines.
        limit: Option<usize>,
    },
    /// Finds the lines that match a pattern, or lists files when there is no pattern. Skips what git ignores.
    Search {
        /// A regular expression.
        pattern: Option<String>,
        /// Only these files, such as src/**/*.ts.
        glob: Option<String>,
    },
    /// Creates a file, with its folders, or replaces all of one.
    Write {
        /// Relative to the top of the work tree.
        path: String,
        /// The whole file.
        content: String,
    },
    /// Replaces one piece of a file.
    Edit {
        /// Relative to the top of the work tree.
        path: String,
        /// The exact text, with enough around it to occur only once.
        old: String,
        /// What takes its place.
        new: String,
    },
    /// Applies a unified diff, wholly or not at all. It can change, add and delete several files.
    Patch {
        /// With --- and +++ lines for each file, and exact context lines.
        diff: String,
    },
    /// Runs a bash command and gives its exit status and output. Long output is cut, and kept whole in a file.
    Run {
        /// For bash.
        command: String,
        /// How long to wait; 300 if left out.
        timeout_seconds: Option<u64>,
        /// Leave it running until your work ends, as for a server. Add no &.
        background: Option<bool>,
        /// Return as soon as a background process prints this text.
        wait_for: Option<String>,
    },
    /// Gives the state and the new output of a background process, or stops it.
    Process {
        /// As `run` gave it.
        id: usize,
        /// How long to wait for its end.
        timeout_seconds: Option<u64>,
        /// Return as soon as a background process prints this text.
        wait_for: Option<String>,
        /// End it.
        stop: Option<bool>,
    },
    /// Hands a small job, such as a search or a routine edit, to a cheaper model, and gives its report.
    Delegate {
        /// All that it needs to know, and what to report. It sees nothing of this conversation.
        task: String,
    },
    /// A call of an MCP server's tool, by the name shown to the model.
    #[serde(skip)]
    Mcp(String, Map<String, Value>),
}

#[derive(JsonSchema)]
#[schemars(rename_all = "snake_case")]
pub enum ParsedCall {
    #[schemars(skip)]
    Tool(ToolInput),
    /// Hands in the result and ends your work.
    Finish {
        /// The object that the task describes.
        result: Map<String, Value>,
    },
}

pub fn schemas(with_delegate: bool) -> Vec<Tool> {
    let enums = [schema_for!(ToolInput), schema_for!(ParsedCall)];
    let variants = enums.iter().filter_map(|schema| schema.get("oneOf")?.as_array()).flatten();
    variants.filter_map(definition).filter(|tool| with_delegate || tool.name != "delegate").collect()
}

/// Keeps only what every provider accepts and a model needs: no formats, bounds or null types.
fn definition(variant: &Value) -> Option<Tool> {
    let (name, fields) = variant["properties"].as_object()?.iter().next()?;
    let mut properties = fields["properties"].as_object()?.clone();
    for property in properties.values_mut().filter_map(Value::as_object_mut) {
        property.retain(|keyword, _| ["type", "description", "additionalProperties"].contains(&keyword.as_str()));
        property["type"] = property["type"].get(0).unwrap_or(&property["type"]).clone();
    }
    let required = fields.get("required").cloned().unwrap_or(json!([]));
    let input = json!({"type": "object", "properties": properties, "required": required});
    Some(Tool { name: name.clone(), description: variant["description"].as_str()?.to_owned(), input })
}

pub fn parse<'a>(call: &'a ToolCall, offered: &'a [Tool]) -> Result<ParsedCall, CallError<'a>> {
    let tool = call.tool.as_str();
    let Some(Tool { input: schema, .. }) = offered.iter().find(|offered| offered.name == tool) else {
        return Err(CallError::UnknownTool { tool, tools: offered.iter().map(|tool| tool.name.as_str()).collect() });
    };
    let Some(Value::Object(mut input)) = call.input.clone() else { return Err(CallError::InputNotObject { tool }) };
    if tool == "finish" {
        let result = result(input).map_err(|cause| CallError::FinishNotJson { cause: cause.to_string() })?;
        return Ok(ParsedCall::Finish { result });
    }
    if tool.contains(SEPARATOR) {
        return Ok(ParsedCall::Tool(ToolInput::Mcp(tool.into(), input)));
    }
    // Small models quote their numbers and flags.
    for (_, value) in input.iter_mut().filter(|(field, _)| schema["properties"][field]["type"] != "string") {
        if let Some(bare) = value.as_str().and_then(|text| serde_json::from_str(text).ok()) {
            *value = bare;
        }
    }
    let parsed = serde_json::from_value(json!({tool: input}));
    parsed.map(ParsedCall::Tool).map_err(|cause| CallError::InvalidInput { tool, cause: cause.to_string() })
}

fn result(mut input: Map<String, Value>) -> serde_json::Result<Map<String, Value>> {
    match input.remove("result") {
        None | Some(Value::Null) => Ok(input),
        Some(Value::String(text)) => serde_json::from_str(&text),
        Some(result) => serde_json::from_value(result),
    }
}

impl ToolInput {
    /// What the call acts on, for the session's log.
    pub fn subject(&self) -> String {
        match self {
            Self::Read { path, .. } | Self::Write { path, .. } | Self::Edit { path, .. } => path.clone(),
            Self::Search { pattern, glob } => match (pattern, glob) {
                (Some(pattern), Some(glob)) => format!("{pattern} in {glob}"),
                (Some(only), None) | (None, Some(only)) => only.clone(),
                (None, None) => "all files".into(),
            },
            Self::Patch { diff } => {
                let names = diff.lines().filter_map(|line| line.strip_prefix("+++ "));
                names.map(|name| name.strip_prefix("b/").unwrap_or(name)).collect::<Vec<_>>().join(", ")
            }
            Self::Run { command, .. } => command.clone(),
            Self::Process { id, stop: Some(true), .. } => format!("stop {id}"),
            Self::Process { id, .. } => id.to_string(),
            Self::Delegate { task } => task.clone(),
            Self::Mcp(_, input) => json!(input).to_string(),
        }
    }
}

/// A tool name that every provider accepts, and that no tool in `taken` has.
pub fn mcp_tool_name(server: &str, tool: &str, taken: &[Tool]) -> String {
    let plain = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let mut stem = format!("{:.24}{SEPARATOR}{}", plain(server), plain(tool));
    stem.truncate(MAX_NAME - 4);
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}_{n}")));
    names.find(|name| taken.iter().all(|tool| tool.name != *name)).unwrap_or_default()
}
