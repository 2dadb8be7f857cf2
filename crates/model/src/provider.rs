//! A model behind HTTP: Anthropic Messages, OpenAI Responses or OpenAI-compatible chat.

use std::time::Duration;

use futures::StreamExt;
use rig_core::catalog::ModelSpec;
use rig_core::completion::{CompletionRequest, CompletionResponse, FinishReason, Usage};
use rig_core::operation::Completion;
use rig_core::providers::anthropic::wire::AnthropicConfig;
use rig_core::providers::openai::wire::{Auth, Dialect, OpenAIConfig};
use rig_core::streaming::{Item, StreamEvent};
use rig_core::{DynModel, ProviderError};
use rig_reqwest::ReqwestClient;
use rig_reqwest::reqwest::{Client, Url, redirect};
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;
use sereno_protocol::{Cost, ErrorCode, OrFail, Provider, Result};
use tokio_util::sync::CancellationToken;

use crate::conversation::BYTES_PER_TOKEN;
use crate::error::{self, Classifier};
use crate::messages::{Phrase, SetupError};
use crate::price::{self, Rates};
use crate::{Conversation, Model, ModelError, ModelResponse, ToolCall, Turn, address, block_on};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
const IDLE_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// A model on the user's own hardware can read a long prompt for minutes before its first byte.
const COMPATIBLE_IDLE_TIMEOUT: Duration = Duration::from_secs(10 * 60);

/// Output tokens in one turn: for a model in the catalogue, for any other, and the least that is worth asking for.
const LISTED_OUTPUT: u64 = 32_000;
const UNLISTED_OUTPUT: u64 = 16_384;
const MIN_OUTPUT: u64 = 2048;
/// The cost of the longest possible response is reserved before each request, so an expensive model gets a lower output
/// limit, but never one too low to write a file.
const MAX_RESPONSE_USD: f64 = 0.5;
const MIN_OUTPUT_FOR_A_FILE: u64 = 8192;
/// Ends the stream of a server that ignores the output limit.
const MAX_RESPONSE_BYTES: u64 = 8 * 1024 * 1024;

#[derive(Clone, Debug)]
pub struct ModelConfig {
    pub provider: Provider,
    pub base_url: Option<String>,
    pub model: String,
    pub key: Option<SecretString>,
    /// The user's own price, in US dollars for a million input and output tokens. It overrides the catalogue's.
    pub price: Option<(f64, f64)>,
}

/// Checks the settings. Sends nothing.
pub fn connect(settings: ModelConfig) -> Result<Box<dyn Model>> {
    let idle = if settings.provider == Provider::OpenaiCompatible { COMPATIBLE_IDLE_TIMEOUT } else { IDLE_TIMEOUT };
    connect_with_idle_limit(settings, idle)
}

/// As [`connect`], giving up on a server that sends no byte for `idle`.
pub fn connect_with_idle_limit(settings: ModelConfig, idle: Duration) -> Result<Box<dyn Model>> {
    let ModelConfig { provider, .. } = settings;
    let model = settings.model.trim();
    let key = settings.key.as_ref().map_or("", |key| key.expose_secret().trim());
    let url = address::base(provider, settings.base_url.as_deref())?;
    check(&settings, model, key)?;

    let http = client(&url, idle)?;
    let base = url.as_str().trim_end_matches('/');
    let openai = |config: OpenAIConfig| config.with_base_url(base).with_auth(Auth::OptionalBearer);
    let wire = match provider {
        Provider::Anthropic => {
            let mut messages = AnthropicConfig::new(key).with_base_url(base).connect(http).completion(model);
            messages.wire = messages.wire.with_prompt_caching();
            messages.erase()
        }
        Provider::Openai => openai(OpenAIConfig::new(key)).connect(http).responses(model).erase(),
        Provider::OpenaiCompatible => {
            let dialect = Dialect::gateway("openai-compatible", "", "");
            openai(OpenAIConfig::with_key(&dialect, key)).connect(http).chat(model).erase()
        }
    };
    let listed = price::listing(provider, model);
    let listed_output = listed.and_then(|listed| listed.max_output_tokens);
    let price = Rates::of(provider, model, settings.price);
    let affordable = price.map_or(u64::MAX, |price| price.output_for(MAX_RESPONSE_USD).max(MIN_OUTPUT_FOR_A_FILE));
    let origin = url.origin().ascii_serialization();
    Ok(Box::new(HttpModel {
        wire,
        price,
        max_output: listed_output.map_or(UNLISTED_OUTPUT, |most| LISTED_OUTPUT.min(most.into())).min(affordable),
        listed,
        errors: Classifier { provider, origin, model: model.into(), key: key.into() },
    }))
}

fn check(settings: &ModelConfig, model: &str, key: &str) -> Result<(), SetupError> {
    let usable = |price: f64| price.is_finite() && price >= 0.0;
    if model.is_empty() {
        return Err(SetupError::NoModel);
    }
    if settings.price.is_some_and(|(input, output)| !usable(input) || !usable(output)) {
        return Err(SetupError::InvalidPrice);
    }
    if key.is_empty() && settings.base_url.is_none() {
        return Err(SetupError::NoKey);
    }
    if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(SetupError::InvalidKey);
    }
    Ok(())
}

fn client(url: &Url, idle: Duration) -> Result<ReqwestClient> {
    let mut builder = Client::builder()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(idle)
        // Each turn has its own async runtime, and a connection cannot outlive it.
        .pool_max_idle_per_host(0);
    // A proxy could read the key in plain HTTP, and cannot reach this machine's loopback.
    if url.scheme() == "http" || address::is_local(url) {
        builder = builder.no_proxy();
    }
    // Plain HTTP has to work on a machine with no certificates.
    if url.scheme() == "http" {
        builder = builder.tls_certs_only([]);
    }
    Ok(builder.build().or_fail(ErrorCode::Io, Phrase::SetUpHttps)?.into())
}

struct HttpModel {
    wire: DynModel<Completion>,
    errors: Classifier,
    price: Option<Rates>,
    max_output: u64,
    listed: Option<&'static ModelSpec>,
}

impl Model for HttpModel {
    fn max_cost(&self, conversation: &Conversation) -> Cost {
        price::upper_bound(self.price, conversation.max_tokens(), self.max_output)
    }

    fn context_window(&self) -> Option<u64> {
        u64::from(self.listed?.context_window?).checked_sub(self.max_output)
    }

    fn turn(
        &self,
        conversation: &Conversation,
        time: Duration,
        cancel: &CancellationToken,
        on_text: &mut dyn FnMut(&str),
    ) -> Turn {
        let mut received = None;
        let response = block_on(time, cancel, async {
            let mut max_output = self.max_output;
            loop {
                match self.stream(self.request(conversation, max_output), &mut received, on_text).await {
                    Err(error) if max_output > MIN_OUTPUT && error::is_output_limit_too_high(&error) => max_output /= 2,
                    outcome => return outcome.map_err(|error| self.errors.classify(&error)),
                }
            }
        });
        let estimate = conversation.token_estimate() + received.unwrap_or(0) / BYTES_PER_TOKEN;
        let cost = match &response {
            Ok(response) => price::of(self.price, &response.usage, estimate),
            // A turn that had started is billed, even though its token counts never arrived.
            Err(cause) if received.is_some() || matches!(cause, ModelError::Cancelled | ModelError::OutOfTime) => {
                price::of(self.price, &Usage::new(), estimate)
            }
            Err(_) => Cost::default(),
        };
        Turn { cost, outcome: response.and_then(|response| self.parse_response(&response)) }
    }
}

impl HttpModel {
    fn request(&self, conversation: &Conversation, max_output: u64) -> CompletionRequest {
        let supports_images = self.listed.is_some_and(|listed| listed.input.image);
        let request = conversation.request(supports_images).max_tokens(max_output).accept_unknown_finish_reasons(true);
        if self.errors.provider != Provider::Openai {
            return request;
        }
        // OpenAI is told not to store the user's code, so reasoning must be sent back with each request.
        request.additional_params(json!({"store": false, "include": ["reasoning.encrypted_content"],
            "prompt_cache_key": format!("sereno-{:x}", conversation.cache_key)}))
    }

    /// `received` counts the response's bytes, and is None until the stream's first event.
    async fn stream(
        &self,
        request: CompletionRequest,
        received: &mut Option<u64>,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<CompletionResponse, ProviderError> {
        let mut stream = self.wire.stream(request)?;
        while let Some(item) = stream.next().await {
            let Item::Event(event) = item? else { continue };
            let fragment = match &event {
                StreamEvent::Text { text, .. } | StreamEvent::Reasoning { text, .. } => text.as_str(),
                StreamEvent::Arguments { json, .. } => json,
                _ => "",
            };
            let bytes = received.get_or_insert(0);
            *bytes += fragment.len() as u64;
            if *bytes > MAX_RESPONSE_BYTES {
                return Err(ProviderError::Response("the answer went on past 8 MiB".into()));
            }
            if matches!(event, StreamEvent::Text { .. }) {
                on_text(fragment);
            }
        }
        stream.finish().await
    }

    fn parse_response(&self, response: &CompletionResponse) -> Result<ModelResponse, ModelError> {
        let finish = response.finish_reason();
        match (&finish, &response.error) {
            (Some(FinishReason::ContentFilter), cause) => return Err(self.errors.declined(cause.as_deref())),
            (_, Some(cause)) => return Err(self.errors.stream_failed(cause, &response.raw["error"])),
            (Some(FinishReason::Other(reason)), _) if !matches!(reason.as_str(), "eos" | "eos_token") => {
                return Err(self.errors.stream_failed(reason, &response.raw["error"]));
            }
            _ => {}
        }
        let calls = response.tool_calls().map(|call| ToolCall {
            tool: call.function.name.as_str().into(),
            input: call.function.invalid_arguments.is_none().then(|| call.function.arguments_value()),
        });
        let Usage { input_tokens, output_tokens, .. } = response.usage;
        Ok(ModelResponse {
            text: response.text(),
            calls: calls.collect(),
            truncated: finish == Some(FinishReason::Length),
            message: response.message(),
            tokens: input_tokens.filter(|input| *input > 0).zip(output_tokens).and_then(|(a, b)| a.checked_add(b)),
        })
    }
}
