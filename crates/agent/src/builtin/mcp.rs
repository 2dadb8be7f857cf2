//! A client for one MCP server, which runs in the session's sandbox.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures::channel::mpsc::{UnboundedSender, unbounded};
use futures::{SinkExt, future, sink};
use rmcp::model::{CallToolRequestParams, CallToolResult, ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Map, Value, json};
use sereno_execution::{Cancel, Keyboard, Program, SharedSandbox, Stream};
use sereno_model::{Tool, ToolImage, ToolResult};
use sereno_protocol::Message;
use tokio::runtime::Runtime;

use super::processes::BackgroundProcess;
use crate::messages::{CallError, CallSummary};
use crate::{ToolServer, format_duration};

const MAX_MESSAGE_BYTES: usize = 64 << 20;
const MAX_IMAGES: usize = 4;
const MAX_QUOTED_BYTES: usize = 600;

pub struct McpClient {
    pub name: String,
    /// Named as the server names them, without our prefix.
    pub tools: Vec<Tool>,
    service: RunningService<RoleClient, ()>,
    process: BackgroundProcess,
    runtime: Runtime,
    cancel: Cancel,
}

impl McpClient {
    /// An error may quote the server's output, so `redact` must remove any secrets.
    pub fn open(
        server: &ToolServer,
        sandbox: &Arc<SharedSandbox>,
        time: Duration,
        cancel: &Cancel,
        redact: impl Fn(&str) -> String,
    ) -> Result<Self, Message> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
        let runtime = runtime.map_err(library_error)?;
        let (stdin, input) = Keyboard::channel();
        let (incoming, messages) = unbounded();
        let program =
            Program { argv: server.command.clone(), env: server.env.clone(), ..Program::shell("", Duration::MAX) };
        let process = BackgroundProcess::start(sandbox, program, Some(input), cancel, message_parser(incoming));
        let outgoing = sink::drain().with(move |message: ClientJsonRpcMessage| {
            // A failed write is ignored: a server's exit is detected when its stdout closes.
            stdin.send(json!(message).to_string() + "\n");
            future::ready(Ok::<_, Infallible>(()))
        });
        let handshake = async {
            let service = ().serve((outgoing, messages)).await.map_err(library_error)?;
            let tools = service.list_all_tools().await.map_err(library_error)?;
            Ok((service, tools))
        };
        let (service, tools) = block_on_with_timeout(&runtime, time, cancel, handshake)
            .map_err(|cause| with_server_output(cause, &process, &redact))?;
        let tools = tools.into_iter().map(|tool| {
            let mut input = Map::clone(&tool.input_schema);
            input.insert("type".into(), "object".into());
            // OpenAI refuses an object that lists no properties.
            input.entry("properties").or_insert(json!({}));
            let input = Value::Object(input);
            Tool {
                name: tool.name.into(),
                description: redact(&tool.description.unwrap_or_default()),
                input: serde_json::from_str(&redact(&input.to_string())).unwrap_or(json!({"type": "object"})),
            }
        });
        Ok(Self {
            name: server.name.clone(),
            tools: tools.collect(),
            service,
            process,
            runtime,
            cancel: cancel.clone(),
        })
    }

    pub fn call(
        &self,
        tool: &str,
        input: Map<String, Value>,
        time: Duration,
        redact: impl Fn(&str) -> String,
    ) -> ToolResult {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(input);
        let calling = async { self.service.call_tool(request).await.map_err(library_error) };
        match block_on_with_timeout(&self.runtime, time, &self.cancel, calling) {
            Ok(result) => reply(result),
            Err(cause) => ToolResult::error(format!("Error: {}", with_server_output(cause, &self.process, redact))),
        }
    }
}

/// Parses JSON-RPC messages from a server's stdout, and skips other lines.
fn message_parser(incoming: UnboundedSender<ServerJsonRpcMessage>) -> impl FnMut(Stream, &[u8]) -> bool {
    let mut line = Vec::new();
    move |stream, bytes| {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n').filter(|_| stream == Stream::Stdout) {
            line.extend_from_slice(if line.len() < MAX_MESSAGE_BYTES { piece } else { &[] });
            if piece.ends_with(b"\n") {
                match serde_json::from_slice(&std::mem::take(&mut line)) {
                    // Nothing reads between calls, so notifications would pile up.
                    Ok(JsonRpcMessage::Notification(_)) | Err(_) => {}
                    Ok(message) => _ = incoming.unbounded_send(message),
                }
            }
        }
        stream == Stream::Stdout
    }
}

fn block_on_with_timeout<T>(
    runtime: &Runtime,
    time: Duration,
    cancel: &Cancel,
    work: impl Future<Output = Result<T, Message>>,
) -> Result<T, Message> {
    runtime.block_on(async {
        let late = |_| Err(CallError::NoAnswer { time: format_duration(time) }.into());
        let ended = cancel.run_until_cancelled(tokio::time::timeout(time, work)).await;
        ended.map_or_else(|| Err(CallSummary::Cancelled.into()), |outcome| outcome.unwrap_or_else(late))
    })
}

fn library_error(cause: impl ToString) -> Message {
    Message::text(cause.to_string())
}

fn with_server_output(cause: Message, process: &BackgroundProcess, redact: impl Fn(&str) -> String) -> Message {
    let cause = cause.map_text(&redact);
    let said = redact(&process.take_output());
    match said[said.ceil_char_boundary(said.len().saturating_sub(MAX_QUOTED_BYTES))..].trim() {
        "" => cause,
        said => CallError::ServerSaid { cause, said }.into(),
    }
}

fn reply(result: CallToolResult) -> ToolResult {
    let mut texts = Vec::new();
    let mut images = Vec::new();
    for block in result.content.iter().map(|block| json!(block)) {
        let text = |place: &str| block.pointer(place).and_then(Value::as_str).map(str::to_owned);
        match (block["type"].as_str().unwrap_or_default(), text("/mimeType").zip(text("/data"))) {
            ("image", Some((media_type, base64))) if images.len() < MAX_IMAGES => {
                images.push(ToolImage { media_type, base64 });
            }
            (kind, _) => {
                let text = ["/text", "/resource/text", "/uri"].into_iter().find_map(text);
                texts.push(text.unwrap_or(format!("[Content of the type {kind} is left out.]")));
            }
        }
    }
    texts.extend(result.structured_content.filter(|_| texts.is_empty()).map(|value| value.to_string()));
    ToolResult { ok: result.is_error != Some(true), text: texts.join("\n"), images }
}
