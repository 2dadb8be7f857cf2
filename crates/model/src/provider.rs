//! A model behind HTTP: Anthropic Messages, OpenAI Responses or OpenAI-compatible chat.

use std::time::Duration;

use futures::StreamExt;
use rig_core::catalog::{Catalog, ModelSpec};
use rig_core::completion::{CompletionRequest, CompletionResponse, FinishReason, Usage};
use rig_core::operation::Completion;
use rig_core::providers::anthropic::wire::AnthropicConfig;
use rig_core::providers::openai::wire::{Auth, Dialect, OpenAIConfig};
use rig_core::providers::registry::ProviderId;
use rig_core::streaming::{Item, StreamEvent};
use rig_core::{DynModel, ProviderError};
use rig_reqwest::ReqwestClient;
use rig_reqwest::reqwest::{Client, Url, redirect};
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;
use sereno_protocol::{Cost, ErrorCode, Failure, OrFail, Provider, Result};
use tokio_util::sync::CancellationToken;

use crate::conversation::BYTES_PER_TOKEN;
use crate::price::{self, Price};
use crate::trouble::{self, Server};
use crate::{Answer, Call, Conversation, Model, Trouble, Turn, address, block_on};

const CONNECT_LIMIT: Duration = Duration::from_secs(20);
const IDLE_LIMIT: Duration = Duration::from_secs(5 * 60);
/// A model on the user's own hardware can read a long prompt for minutes before its first byte.
const COMPATIBLE_IDLE_LIMIT: Duration = Duration::from_secs(10 * 60);

/// Output tokens in one turn: for a model in the catalogue, for any other, and the least that is worth asking for.
const LISTED_OUTPUT: u64 = 32_000;
const UNLISTED_OUTPUT: u64 = 16_384;
const LEAST_OUTPUT: u64 = 2048;
/// The longest answer is set aside from the budget before each request, so a dear model gets a lower limit, though
/// none too low to write a file.
const DEAREST_ANSWER_USD: f64 = 0.5;
const WORKABLE_OUTPUT: u64 = 8192;
/// Ends the stream of a server that ignores the output limit.
const MAX_ANSWER_BYTES: u64 = 8 * 1024 * 1024;

#[derive(Clone, Debug)]
pub struct Endpoint {
    pub provider: Provider,
    pub base_url: Option<String>,
    pub model: String,
    pub key: Option<SecretString>,
    /// The user's own US dollars for a million input and output tokens. It goes before any listed price.
    pub price: Option<(f64, f64)>,
}

/// Checks the endpoint's settings. Sends nothing.
pub fn connect(endpoint: Endpoint) -> Result<Box<dyn Model>> {
    let idle = if endpoint.provider == Provider::OpenaiCompatible { COMPATIBLE_IDLE_LIMIT } else { IDLE_LIMIT };
    connect_with_idle_limit(endpoint, idle)
}

/// As [`connect`], giving up on a server that sends no byte for `idle`.
pub fn connect_with_idle_limit(endpoint: Endpoint, idle: Duration) -> Result<Box<dyn Model>> {
    let Endpoint { provider, .. } = endpoint;
    let model = endpoint.model.trim();
    let key = endpoint.key.as_ref().map_or("", |key| key.expose_secret().trim());
    let url = address::base(provider, endpoint.base_url.as_deref())?;
    check(&endpoint, model, key)?;

    let (http, base) = (client(&url, idle)?, url.as_str().trim_end_matches('/'));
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
    let listed = listing(provider, model);
    let listed_output = listed.and_then(|listed| listed.max_output_tokens);
    let price = price_of(provider, model, endpoint.price);
    let affordable = price.map_or(u64::MAX, |price| price.output_for(DEAREST_ANSWER_USD).max(WORKABLE_OUTPUT));
    Ok(Box::new(Remote {
        wire,
        price,
        max_output: listed_output.map_or(UNLISTED_OUTPUT, |most| LISTED_OUTPUT.min(most.into())).min(affordable),
        listed,
        server: Server { provider, origin: url.origin().ascii_serialization(), model: model.into(), key: key.into() },
    }))
}

fn check(endpoint: &Endpoint, model: &str, key: &str) -> Result<()> {
    let wrong = |code, message: &str, hint: &str| Err(Failure::new(code, message).hint(hint));
    let usable = |price: f64| price.is_finite() && price >= 0.0;
    if model.is_empty() {
        return wrong(ErrorCode::Settings, "the agent names no model", "set `model` for it in config.toml");
    }
    if endpoint.price.is_some_and(|(input, output)| !usable(input) || !usable(output)) {
        return wrong(
            ErrorCode::Settings,
            "the agent's price is not an amount",
            "give US dollars for a million tokens",
        );
    }
    if key.is_empty() && endpoint.base_url.is_none() {
        return wrong(ErrorCode::Key, "the agent has no key for its provider", "store one with `sereno key set NAME`");
    }
    if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        let message = "the agent's key holds a space, a line break or a character that no key has";
        return wrong(ErrorCode::Key, message, "copy it again and store it with `sereno key set NAME`");
    }
    Ok(())
}

fn client(url: &Url, idle: Duration) -> Result<ReqwestClient> {
    let mut builder = Client::builder()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_LIMIT)
        .read_timeout(idle)
        // A connection dies with the runtime of its turn.
        .pool_max_idle_per_host(0);
    // A proxy could read the key in plain HTTP, and cannot reach this machine's loopback.
    if url.scheme() == "http" || address::is_local(url) {
        builder = builder.no_proxy();
    }
    // Plain HTTP has to work on a machine with no certificates.
    if url.scheme() == "http" {
        builder = builder.tls_certs_only([]);
    }
    Ok(builder.build().or_fail(ErrorCode::Io, "set up HTTPS")?.into())
}

/// A compatible server's model of the same name need not have the vendor's price.
fn listing(provider: Provider, model: &str) -> Option<&'static ModelSpec> {
    let vendor = match provider {
        Provider::Anthropic => "anthropic",
        Provider::Openai => "openai",
        Provider::OpenaiCompatible => return None,
    };
    Catalog::builtin().find(ProviderId::catalog(vendor)?, model)
}

fn price_of(provider: Provider, model: &str, own: Option<(f64, f64)>) -> Option<Price> {
    own.map(|price| Price::given(provider, price)).or_else(|| listing(provider, model)?.pricing.map(Price::listed))
}

/// What the tokens that another program has used cost. `input` has the `cached` ones in it. `price` goes before a
/// listed one.
pub fn cost_of_tokens(
    provider: Provider,
    model: &str,
    price: Option<(f64, f64)>,
    input: u64,
    cached: u64,
    output: u64,
) -> Cost {
    let mut usage = Usage::new();
    (usage.input_tokens, usage.cached_input_tokens, usage.output_tokens) = (Some(input), Some(cached), Some(output));
    price::of(price_of(provider, model, price), &usage, 0)
}

struct Remote {
    wire: DynModel<Completion>,
    server: Server,
    price: Option<Price>,
    max_output: u64,
    listed: Option<&'static ModelSpec>,
}

impl Model for Remote {
    fn costs_at_most(&self, conversation: &Conversation) -> Cost {
        price::at_most(self.price, conversation.most_tokens(), self.max_output)
    }

    fn window(&self) -> Option<u64> {
        u64::from(self.listed?.context_window?).checked_sub(self.max_output)
    }

    fn turn(
        &self,
        conversation: &Conversation,
        time: Duration,
        cancel: &CancellationToken,
        heard: &mut dyn FnMut(&str),
    ) -> Turn {
        let mut received = None;
        let response = block_on(time, cancel, async {
            let mut max_output = self.max_output;
            loop {
                match self.stream(self.request(conversation, max_output), &mut received, heard).await {
                    Err(error) if max_output > LEAST_OUTPUT && trouble::wants_less_output(&error) => max_output /= 2,
                    outcome => return outcome.map_err(|error| self.server.trouble(&error)),
                }
            }
        });
        let estimate = conversation.likely_tokens() + received.unwrap_or(0) / BYTES_PER_TOKEN;
        let cost = match &response {
            Ok(response) => price::of(self.price, &response.usage, estimate),
            // A turn that was under way is billed, though its counts never came.
            Err(trouble) if received.is_some() || matches!(trouble, Trouble::Cancelled | Trouble::OutOfTime) => {
                price::of(self.price, &Usage::new(), estimate)
            }
            Err(_) => Cost::default(),
        };
        Turn { cost, outcome: response.and_then(|response| self.answer(&response)) }
    }
}

impl Remote {
    fn request(&self, conversation: &Conversation, max_output: u64) -> CompletionRequest {
        let sees = self.listed.is_some_and(|listed| listed.input.image);
        let request = conversation.request(sees).max_tokens(max_output).accept_unknown_finish_reasons(true);
        if self.server.provider != Provider::Openai {
            return request;
        }
        // The user's code is not kept at OpenAI, so reasoning has to travel with the conversation.
        request.additional_params(json!({"store": false, "include": ["reasoning.encrypted_content"], "prompt_cache_key": format!("sereno-{:x}", conversation.cache_key)}))
    }

    /// `received` counts the answer's bytes, from the moment that it begins.
    async fn stream(
        &self,
        request: CompletionRequest,
        received: &mut Option<u64>,
        heard: &mut dyn FnMut(&str),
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
            if *bytes > MAX_ANSWER_BYTES {
                return Err(ProviderError::Response("the answer went on past 8 MiB".into()));
            }
            if matches!(event, StreamEvent::Text { .. }) {
                heard(fragment);
            }
        }
        stream.finish().await
    }

    fn answer(&self, response: &CompletionResponse) -> Result<Answer, Trouble> {
        let finish = response.finish_reason();
        match (&finish, &response.error) {
            (Some(FinishReason::ContentFilter), cause) => return Err(self.server.declined(cause.as_deref())),
            (_, Some(cause)) => return Err(self.server.broke_off(cause, &response.raw["error"])),
            (Some(FinishReason::Other(reason)), _) if !matches!(reason.as_str(), "eos" | "eos_token") => {
                return Err(self.server.broke_off(reason, &response.raw["error"]));
            }
            _ => {}
        }
        let calls = response.tool_calls().map(|call| Call {
            tool: call.function.name.as_str().into(),
            input: call.function.invalid_arguments.is_none().then(|| call.function.arguments_value()),
        });
        let Usage { input_tokens, output_tokens, .. } = response.usage;
        Ok(Answer {
            text: response.text(),
            calls: calls.collect(),
            cut_short: finish == Some(FinishReason::Length),
            message: response.message(),
            tokens: input_tokens.filter(|input| *input > 0).zip(output_tokens).and_then(|(a, b)| a.checked_add(b)),
        })
    }
}
