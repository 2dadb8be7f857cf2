//! What a model is shown. It only ever grows: providers bind reasoning and caches to the unchanged start.

use rig_core::completion::{CompletionRequest, ToolDefinition};
use rig_core::message::{Message, Text, ToolCall, ToolName, ToolResultContent, UserContent};
use serde_json::Value;

/// Tokens that a provider may add around a message, and for its own instructions on tools.
const MESSAGE_TOKENS: u64 = 64;
const PREAMBLE_TOKENS: u64 = 1024;

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub input: Value,
}

/// A whole turn, as the provider ended it.
#[derive(Debug)]
pub struct Answer {
    pub text: String,
    pub calls: Vec<Call>,
    /// It stopped at the output limit, so any of its calls may be incomplete, however whole it looks.
    pub cut_short: bool,
    /// The turn as it is sent back, reasoning included.
    pub(crate) message: Option<Message>,
    /// The provider's count of the conversation up to the end of this turn.
    pub(crate) tokens: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub tool: String,
    /// None when the model's arguments were not a JSON object.
    pub input: Option<Value>,
}

/// The result of a call.
#[derive(Clone, Debug)]
pub struct Reply {
    pub ok: bool,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Conversation {
    system: String,
    tools: Vec<Tool>,
    messages: Vec<Message>,
    /// Tokens that the provider has counted, and the bytes added since.
    counted: u64,
    uncounted: u64,
}

impl Conversation {
    pub fn new(system: &str, tools: Vec<Tool>, prompt: &str) -> Self {
        let described: usize = tools.iter().map(|tool| tool.description.len() + tool.input.to_string().len()).sum();
        let uncounted = PREAMBLE_TOKENS + (system.len() + described) as u64;
        let mut conversation = Self { system: system.into(), tools, messages: Vec::new(), counted: 0, uncounted };
        conversation.tell(prompt);
        conversation
    }

    /// Adds a message from the user's side.
    pub fn tell(&mut self, text: &str) {
        self.uncounted += text.len() as u64 + MESSAGE_TOKENS;
        self.messages.push(Message::user(text));
    }

    /// Adds an answer, with one reply to each of its calls in order. A call past the last reply is told that it
    /// did not run.
    pub fn record(&mut self, answer: Answer, replies: Vec<Reply>) {
        match answer.tokens {
            Some(tokens) => (self.counted, self.uncounted) = (tokens, MESSAGE_TOKENS),
            None => self.uncounted += answer.bytes() + MESSAGE_TOKENS,
        }
        let Some(Message::Assistant(message)) = answer.message else { return };
        let unrun = Reply { ok: false, text: "This call was not run.".into() };
        let replies = replies.into_iter().chain(std::iter::repeat(unrun));
        let content: Vec<_> = message.tool_calls().zip(replies).map(|(call, reply)| self.result(call, reply)).collect();
        self.messages.push(Message::Assistant(message));
        if !content.is_empty() {
            self.messages.push(Message::User { content });
        }
    }

    fn result(&mut self, call: &ToolCall, reply: Reply) -> UserContent {
        self.uncounted += reply.text.len() as u64 + MESSAGE_TOKENS;
        let content = vec![ToolResultContent::Text(Text::new(reply.text))];
        UserContent::ToolResult(if reply.ok { call.result(content) } else { call.error_result(content) })
    }

    /// No token is shorter than a byte.
    pub(crate) fn most_tokens(&self) -> u64 {
        self.counted + self.uncounted
    }

    pub(crate) fn likely_tokens(&self) -> u64 {
        self.counted + self.uncounted / BYTES_PER_TOKEN
    }

    pub(crate) fn request(&self) -> CompletionRequest {
        let tools = self.tools.iter().filter_map(|tool| {
            Some(ToolDefinition::new(ToolName::new(&tool.name).ok()?, &tool.description, tool.input.clone()))
        });
        let mut request = CompletionRequest::new("").tools(tools.collect());
        request.chat_history = vec![Message::System { content: self.system.clone() }];
        request.chat_history.extend(self.messages.iter().cloned());
        request
    }
}

/// Usual for English and code. It serves where a provider gives no count.
pub(crate) const BYTES_PER_TOKEN: u64 = 4;

impl Answer {
    fn bytes(&self) -> u64 {
        self.message.as_ref().map_or(0, |message| serde_json::json!(message).to_string().len() as u64)
    }
}
