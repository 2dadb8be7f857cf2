//! What a model is shown. It only ever grows: providers bind reasoning and caches to the unchanged start.

use std::hash::{DefaultHasher, Hash, Hasher};

use rig_core::completion::{CompletionRequest, ToolDefinition};
use rig_core::message::{
    DocumentSourceKind, Image, ImageMediaType, Message, MimeType, Text, ToolCall, ToolName, ToolResultContent,
    UserContent,
};
use serde_json::Value;

/// Tokens that a provider may add around a message, and for its own instructions on tools.
const MESSAGE_TOKENS: u64 = 64;
const PREAMBLE_TOKENS: u64 = 1024;
/// Providers scale a picture down until it takes less than this.
const PICTURE_TOKENS: u64 = 8000;
const MOST_PICTURE_BYTES: usize = 3 << 20;
const UNSEEN: &str = "[A picture is left out: this model cannot be shown it.]";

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
    pub pictures: Vec<Picture>,
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub media_type: String,
    pub base64: String,
}

impl Reply {
    pub fn error(text: impl Into<String>) -> Self {
        Self { ok: false, text: text.into(), pictures: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub struct Conversation {
    system: String,
    tools: Vec<Tool>,
    messages: Vec<Message>,
    /// Tokens that the provider has counted, and the bytes added since.
    counted: u64,
    uncounted: u64,
    has_pictures: bool,
    /// The same for all conversations that begin alike.
    pub(crate) cache_key: u64,
}

impl Conversation {
    pub fn new(system: &str, tools: Vec<Tool>, prompt: &str) -> Self {
        let described: usize = tools.iter().map(|tool| tool.description.len() + tool.input.to_string().len()).sum();
        let uncounted = PREAMBLE_TOKENS + (system.len() + described) as u64;
        let mut beginning = DefaultHasher::new();
        (system, prompt).hash(&mut beginning);
        let mut conversation = Self {
            system: system.into(),
            tools,
            messages: Vec::new(),
            counted: 0,
            uncounted,
            has_pictures: false,
            cache_key: beginning.finish(),
        };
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
        let unrun = Reply::error("This call was not run.");
        let replies = replies.into_iter().chain(std::iter::repeat(unrun));
        let content: Vec<_> = message.tool_calls().zip(replies).map(|(call, reply)| self.result(call, reply)).collect();
        self.messages.push(Message::Assistant(message));
        if !content.is_empty() {
            self.messages.push(Message::User { content });
        }
    }

    fn result(&mut self, call: &ToolCall, reply: Reply) -> UserContent {
        self.uncounted += reply.text.len() as u64 + MESSAGE_TOKENS;
        // Anthropic refuses a block of empty text.
        let text = if reply.text.trim().is_empty() { "[No text.]".into() } else { reply.text };
        let mut content = vec![ToolResultContent::Text(Text::new(text))];
        content.extend(reply.pictures.into_iter().map(|picture| self.picture(picture)));
        UserContent::ToolResult(if reply.ok { call.result(content) } else { call.error_result(content) })
    }

    fn picture(&mut self, Picture { media_type, base64 }: Picture) -> ToolResultContent {
        use ImageMediaType::{GIF, JPEG, PNG, WEBP};

        self.uncounted += PICTURE_TOKENS;
        let media_type = ImageMediaType::from_mime_type(&media_type);
        if !matches!(media_type, Some(GIF | JPEG | PNG | WEBP)) || base64.len() > MOST_PICTURE_BYTES {
            return ToolResultContent::text(UNSEEN);
        }
        self.has_pictures = true;
        ToolResultContent::Image(Image { data: DocumentSourceKind::Base64(base64), media_type, ..Image::default() })
    }

    pub fn has_pictures(&self) -> bool {
        self.has_pictures
    }

    /// No token is shorter than a byte.
    pub(crate) fn most_tokens(&self) -> u64 {
        self.counted + self.uncounted
    }

    pub fn likely_tokens(&self) -> u64 {
        self.counted + self.uncounted / BYTES_PER_TOKEN
    }

    pub(crate) fn request(&self, sees: bool) -> CompletionRequest {
        let tools = self.tools.iter().filter_map(|tool| {
            Some(ToolDefinition::new(ToolName::new(&tool.name).ok()?, &tool.description, tool.input.clone()))
        });
        let mut request = CompletionRequest::new("").tools(tools.collect());
        request.chat_history = vec![Message::System { content: self.system.clone() }];
        request.chat_history.extend(self.messages.iter().cloned());
        if !sees {
            request.chat_history.iter_mut().for_each(leave_out_pictures);
        }
        request
    }
}

fn leave_out_pictures(message: &mut Message) {
    let Message::User { content } = message else { return };
    for part in content {
        let UserContent::ToolResult(result) = part else { continue };
        let pictures = result.content.iter_mut().filter(|part| matches!(part, ToolResultContent::Image(_)));
        pictures.for_each(|picture| *picture = ToolResultContent::text(UNSEEN));
    }
}

/// Usual for English and code. It serves where a provider gives no count.
pub(crate) const BYTES_PER_TOKEN: u64 = 4;

impl Answer {
    fn bytes(&self) -> u64 {
        self.message.as_ref().map_or(0, |message| serde_json::json!(message).to_string().len() as u64)
    }
}
