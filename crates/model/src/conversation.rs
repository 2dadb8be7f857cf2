//! The messages sent to a model. Append-only: cached prompts and reasoning blocks need an unchanged history.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rig_core::completion::{CompletionRequest, ToolDefinition};
use rig_core::message::{
    DocumentSourceKind, Image, ImageMediaType, Message, MimeType, Text, ToolCall as RigToolCall, ToolName,
    ToolResultContent, UserContent,
};
use serde::Deserialize;
use serde_json::{Value, json};

/// Tokens that a provider may add around a message, and for its own instructions on tools.
const MESSAGE_TOKENS: u64 = 64;
const PREAMBLE_TOKENS: u64 = 1024;
/// Providers scale an image down until it takes fewer tokens than this.
const IMAGE_TOKENS: u64 = 8000;
/// Typical of English and code. Used for estimates when a provider gives no count.
pub const BYTES_PER_TOKEN: u64 = 4;
const MAX_IMAGE_BYTES: usize = 3 << 20;
const IMAGE_OMITTED: &str = "[A picture is left out: this model cannot be shown it.]";

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub input: Value,
}

/// The model's complete response in one turn.
#[derive(Debug)]
pub struct ModelResponse {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// It stopped at the output limit, so any call may be incomplete, even one that parses.
    pub truncated: bool,
    /// The turn as it is sent back, reasoning included.
    pub(crate) message: Option<Message>,
    /// The provider's token count for the conversation up to the end of this turn.
    pub(crate) tokens: Option<u64>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolCall {
    pub tool: String,
    /// None when the model's arguments were not a JSON object.
    pub input: Option<Value>,
}

#[derive(Clone, Debug)]
pub struct ToolResult {
    pub ok: bool,
    pub text: String,
    pub images: Vec<ToolImage>,
}

#[derive(Clone, Debug)]
pub struct ToolImage {
    pub media_type: String,
    pub base64: String,
}

impl ToolResult {
    pub fn error(text: impl Into<String>) -> Self {
        Self { ok: false, text: text.into(), images: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub struct Conversation {
    system: String,
    pub tools: Vec<Tool>,
    messages: Vec<Message>,
    /// Tokens that the provider has counted, and the bytes added since.
    counted: u64,
    uncounted: u64,
    has_images: bool,
    /// The same for conversations with the same system prompt and first message.
    pub(crate) cache_key: u64,
}

impl Conversation {
    pub fn new(system: &str, tools: Vec<Tool>, prompt: &str) -> Self {
        let described: usize = tools.iter().map(|tool| tool.description.len() + tool.input.to_string().len()).sum();
        Self {
            system: system.into(),
            tools,
            messages: vec![Message::user(prompt)],
            counted: 0,
            uncounted: PREAMBLE_TOKENS + MESSAGE_TOKENS + (system.len() + described + prompt.len()) as u64,
            has_images: false,
            cache_key: BuildHasherDefault::<DefaultHasher>::new().hash_one((system, prompt)),
        }
    }

    pub fn push_user(&mut self, text: &str) {
        self.uncounted += text.len() as u64 + MESSAGE_TOKENS;
        self.messages.push(Message::user(text));
    }

    /// Adds a response and the results of its calls, in order. A call with no result is reported as not run.
    pub fn record(&mut self, response: ModelResponse, replies: Vec<ToolResult>) {
        match response.tokens {
            Some(tokens) => (self.counted, self.uncounted) = (tokens, MESSAGE_TOKENS),
            None => self.uncounted += json!(response.message).to_string().len() as u64 + MESSAGE_TOKENS,
        }
        let Some(Message::Assistant(message)) = response.message else { return };
        let unrun = ToolResult::error("This call was not run.");
        let replies = replies.into_iter().chain(std::iter::repeat(unrun));
        let content: Vec<_> = message.tool_calls().zip(replies).map(|(call, reply)| self.result(call, reply)).collect();
        self.messages.push(Message::Assistant(message));
        if !content.is_empty() {
            self.messages.push(Message::User { content });
        }
    }

    fn result(&mut self, call: &RigToolCall, reply: ToolResult) -> UserContent {
        self.uncounted += reply.text.len() as u64 + MESSAGE_TOKENS;
        // Anthropic refuses a block of empty text.
        let text = if reply.text.trim().is_empty() { "[No text.]".into() } else { reply.text };
        let mut content = vec![ToolResultContent::Text(Text::new(text))];
        content.extend(reply.images.into_iter().map(|image| self.image(image)));
        UserContent::ToolResult(if reply.ok { call.result(content) } else { call.error_result(content) })
    }

    fn image(&mut self, ToolImage { media_type, base64 }: ToolImage) -> ToolResultContent {
        use ImageMediaType::{GIF, JPEG, PNG, WEBP};

        self.uncounted += IMAGE_TOKENS;
        let media_type = ImageMediaType::from_mime_type(&media_type);
        if !matches!(media_type, Some(GIF | JPEG | PNG | WEBP)) || base64.len() > MAX_IMAGE_BYTES {
            return ToolResultContent::text(IMAGE_OMITTED);
        }
        self.has_images = true;
        ToolResultContent::Image(Image { data: DocumentSourceKind::Base64(base64), media_type, ..Image::default() })
    }

    pub fn has_images(&self) -> bool {
        self.has_images
    }

    /// An upper bound, since no token is shorter than a byte.
    pub(crate) fn max_tokens(&self) -> u64 {
        self.counted + self.uncounted
    }

    pub fn token_estimate(&self) -> u64 {
        self.counted + self.uncounted / BYTES_PER_TOKEN
    }

    pub(crate) fn request(&self, supports_images: bool) -> CompletionRequest {
        let tools = self.tools.iter().filter_map(|tool| {
            Some(ToolDefinition::new(ToolName::new(&tool.name).ok()?, &tool.description, tool.input.clone()))
        });
        let mut request = CompletionRequest::new("").tools(tools.collect());
        request.chat_history = vec![Message::System { content: self.system.clone() }];
        request.chat_history.extend(self.messages.iter().cloned());
        if !supports_images {
            request.chat_history.iter_mut().for_each(omit_images);
        }
        request
    }
}

fn omit_images(message: &mut Message) {
    let Message::User { content } = message else { return };
    for part in content {
        let UserContent::ToolResult(result) = part else { continue };
        let images = result.content.iter_mut().filter(|part| matches!(part, ToolResultContent::Image(_)));
        images.for_each(|image| *image = ToolResultContent::text(IMAGE_OMITTED));
    }
}
