//! The scripted model as a provider that does chores, or fails to.

use serde_json::json;

use crate::model::{Answer, Model, Request};

impl Model {
    /// The table of a built-in agent that has this server for its provider. Other keys may follow it.
    pub fn as_agent(&self, name: &str) -> String {
        let url = format!("http://127.0.0.1:{}/v1", self.port);
        format!(
            "[agents.{name}]\nkind = \"builtin\"\nprovider = \"openai-compatible\"\nmodel = \"m\"\nbase_url = \"{url}\"\n"
        )
    }
}

impl Request {
    /// The chore that it is about.
    pub fn chore(&self) -> Option<u32> {
        self.prompt().split_once("Write chore-")?.1.split_once('.')?.0.parse().ok()
    }
}

/// One turn that writes the chore's file and hands in a result that suits any role.
pub fn finishes(request: &Request) -> Answer {
    let file = json!({"path": format!("chore-{}.cfg", request.chore().unwrap_or(0)), "content": "by the model\n"});
    let result = json!({"result": {"works": "all", "verdict": "approve"}});
    Answer::Calls(vec![("write".to_owned(), file), ("finish".to_owned(), result)])
}

/// `header` is a line, or empty.
pub fn status(code: u16, header: &'static str, message: &str) -> Answer {
    Answer::Error(code, header, json!({"message": message}))
}
