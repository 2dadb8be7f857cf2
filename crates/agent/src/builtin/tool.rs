//! The tool definitions that a model is given, and the parsing of its calls.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use sereno_model::{Tool, ToolCall};

pub const USUAL_SECONDS: u64 = 300;
/// Separates an MCP server's name from its tool's name.
const JOINT: &str = "__";
const MAX_NAME: usize = 64;

#[derive(Deserialize)]
#[serde(tag = "tool", content = "input", rename_all = "snake_case")]
pub enum ToolInput {
    Read {
        path: String,
        offset: Option<usize>,
        limit: Option<usize>,
    },
    Search {
        pattern: Option<String>,
        glob: Option<String>,
    },
    Write {
        path: String,
        content: String,
    },
    Edit {
        path: String,
        old: String,
        new: String,
    },
    Patch {
        diff: String,
    },
    Run {
        command: String,
        timeout_seconds: Option<u64>,
        background: Option<bool>,
        wait_for: Option<String>,
    },
    Process {
        id: usize,
        timeout_seconds: Option<u64>,
        wait_for: Option<String>,
        stop: Option<bool>,
    },
    Delegate {
        task: String,
    },
    /// A call of an MCP server's tool, by the name shown to the model.
    #[serde(skip)]
    Mcp(String, Map<String, Value>),
}

pub enum ParsedCall {
    Tool(ToolInput),
    Finish(Value),
}

/// The error tells the model what was wrong with its call.
pub fn parse(call: &ToolCall, offered: &[Tool]) -> Result<ParsedCall, String> {
    let tool = call.tool.as_str();
    let names: Vec<&str> = offered.iter().map(|tool| tool.name.as_str()).collect();
    if !names.contains(&tool) {
        return Err(format!("there is no tool named {tool}; the tools are {}", names.join(", ")));
    }
    let Some(Value::Object(mut input)) = call.input.clone() else {
        return Err(format!("the input of {tool} was not a JSON object"));
    };
    if tool == "finish" {
        return result(input).map(ParsedCall::Finish);
    }
    if tool.contains(JOINT) {
        return Ok(ParsedCall::Tool(ToolInput::Mcp(tool.into(), input)));
    }
    // Small models quote their numbers and flags.
    for field in ["offset", "limit", "timeout_seconds", "id", "background", "stop"] {
        if let Some(bare) = input.get(field).and_then(|value| serde_json::from_str(value.as_str()?).ok()) {
            input.insert(field.into(), bare);
        }
    }
    serde_json::from_value(json!({"tool": tool, "input": input}))
        .map(ParsedCall::Tool)
        .map_err(|cause| format!("the input of {tool} is wrong: {cause}"))
}

fn result(mut input: Map<String, Value>) -> Result<Value, String> {
    let result = match input.remove("result") {
        None | Some(Value::Null) => Value::Object(input),
        Some(Value::String(text)) => {
            serde_json::from_str(&text).map_err(|cause| format!("the result is not a JSON object: {cause}"))?
        }
        Some(result) => result,
    };
    if result.is_object() { Ok(result) } else { Err("the result is not a JSON object".into()) }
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
    let mut stem = format!("{:.24}{JOINT}{}", plain(server), plain(tool));
    stem.truncate(MAX_NAME - 4);
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}_{n}")));
    names.find(|name| taken.iter().all(|tool| tool.name != *name)).unwrap_or_default()
}

pub fn schemas(with_delegate: bool) -> Vec<Tool> {
    let flag = |about: &str| json!({"type": "boolean", "description": about});
    let text = |about: &str| json!({"type": "string", "description": about});
    let number = |about: &str| json!({"type": "integer", "description": about});
    let path = || text("Relative to the top of the work tree.");
    let tool = |name: &str, description: &str, properties: Value, required: &[&str]| Tool {
        name: name.into(),
        description: description.into(),
        input: json!({"type": "object", "properties": properties, "required": required}),
    };
    let wait_for = || text("Return as soon as a background process prints this text.");
    let mut tools = vec![
        tool(
            "read",
            "Reads a text file. A long one comes in parts.",
            json!({"path": path(), "offset": number("The first line, from 1."), "limit": number("How many lines.")}),
            &["path"],
        ),
        tool(
            "search",
            "Finds the lines that match a pattern, or lists files when there is no pattern. Skips what git ignores.",
            json!({"pattern": text("A regular expression."), "glob": text("Only these files, such as src/**/*.ts.")}),
            &[],
        ),
        tool(
            "write",
            "Creates a file, with its folders, or replaces all of one.",
            json!({"path": path(), "content": text("The whole file.")}),
            &["path", "content"],
        ),
        tool(
            "edit",
            "Replaces one piece of a file.",
            json!({
                "path": path(),
                "old": text("The exact text, with enough around it to occur only once."),
                "new": text("What takes its place."),
            }),
            &["path", "old", "new"],
        ),
        tool(
            "patch",
            "Applies a unified diff, wholly or not at all. It can change, add and delete several files.",
            json!({"diff": text("With --- and +++ lines for each file, and exact context lines.")}),
            &["diff"],
        ),
        tool(
            "run",
            "Runs a bash command and gives its exit status and output. Long output is cut, and kept whole in a file.",
            json!({
                "command": text("For bash."),
                "timeout_seconds": number(&format!("How long to wait; {USUAL_SECONDS} if left out.")),
                "background": flag("Leave it running until your work ends, as for a server. Add no &."),
                "wait_for": wait_for(),
            }),
            &["command"],
        ),
        tool(
            "process",
            "Gives the state and the new output of a background process, or stops it.",
            json!({
                "id": number("As `run` gave it."),
                "timeout_seconds": number("How long to wait for its end."),
                "wait_for": wait_for(),
                "stop": flag("End it."),
            }),
            &["id"],
        ),
        tool(
            "finish",
            "Hands in the result and ends your work.",
            json!({"result": {
                "type": "object",
                "description": "The object that the task describes.",
                "additionalProperties": true,
            }}),
            &["result"],
        ),
    ];
    tools.extend(with_delegate.then(|| {
        tool(
            "delegate",
            "Hands a small job, such as a search or a routine edit, to a cheaper model, and gives its report.",
            json!({"task": text("All that it needs to know, and what to report. It sees nothing of this conversation.")}),
            &["task"],
        )
    }));
    tools
}
