//! The tools as a model sees them, and the reading of its calls.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use sereno_model::{Call, Tool};

pub const USUAL_SECONDS: u64 = 300;

#[derive(Deserialize)]
#[serde(tag = "tool", content = "input", rename_all = "snake_case")]
pub enum Task {
    Read { path: String, offset: Option<usize>, limit: Option<usize> },
    Search { pattern: Option<String>, glob: Option<String> },
    Write { path: String, content: String },
    Edit { path: String, old: String, new: String },
    Patch { diff: String },
    Run { command: String, timeout_seconds: Option<u64> },
}

pub enum Request {
    Task(Task),
    Finish(Value),
}

/// The error tells the model what was wrong with its call.
pub fn request(call: &Call) -> Result<Request, String> {
    let tool = call.tool.as_str();
    let names: Vec<String> = all().into_iter().map(|tool| tool.name).collect();
    if !names.iter().any(|name| name == tool) {
        return Err(format!("there is no tool named {tool}; the tools are {}", names.join(", ")));
    }
    let Some(Value::Object(mut input)) = call.input.clone() else {
        return Err(format!("the input of {tool} was not a JSON object"));
    };
    if tool == "finish" {
        return result(input).map(Request::Finish);
    }
    // Small models quote their numbers.
    for field in ["offset", "limit", "timeout_seconds"] {
        if let Some(number) = input.get(field).and_then(|value| value.as_str()?.trim().parse::<u64>().ok()) {
            input.insert(field.into(), number.into());
        }
    }
    serde_json::from_value(json!({"tool": tool, "input": input}))
        .map(Request::Task)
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

impl Task {
    /// What the call is about, for the record.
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
        }
    }
}

pub fn all() -> Vec<Tool> {
    let text = |about: &str| json!({"type": "string", "description": about});
    let number = |about: &str| json!({"type": "integer", "description": about});
    let path = || text("Relative to the top of the work tree.");
    let tool = |name: &str, description: &str, properties: Value, required: &[&str]| Tool {
        name: name.into(),
        description: description.into(),
        input: json!({"type": "object", "properties": properties, "required": required}),
    };
    vec![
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
            "Runs a bash command and gives its exit status and output. Long output loses its middle.",
            json!({"command": text("For bash."), "timeout_seconds": number(&format!("{USUAL_SECONDS} if left out."))}),
            &["command"],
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
    ]
}
