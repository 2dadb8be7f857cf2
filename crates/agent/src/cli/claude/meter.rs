//! Turns Claude Code's running totals into costs: tokens while a subscription pays, and dollars otherwise.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use sereno_model::claude_cost;
use sereno_protocol::{Cost, Tokens, Usd};

use super::pricing::Pricing;
use crate::cli::session::text;

/// A request that is under way. Claude Code leaves it out of its totals unless it ends.
#[derive(Default)]
struct OpenRequest {
    /// Empty until its response begins.
    message_id: String,
    model: String,
    tokens: Tokens,
}

#[derive(Default)]
pub(super) struct Meter {
    subscription_pays: bool,
    pricing: Pricing,
    open: Option<OpenRequest>,
    /// The cost of the responses that broke off.
    abandoned: Cost,
    /// The model and the tokens of each message, by its id. They are known before its price is.
    messages: BTreeMap<String, (String, Tokens)>,
    latest_message: u64,
    /// The sum of the `messages` that had ended when totals were last reported.
    settled: u64,
    /// Of the tokens since then, those that the subscription paid for before it ran out.
    covered: u64,
    /// The session's dollars and tokens, as last reported.
    reported: (f64, u64),
    /// Those tokens by kind, in the order of `Tokens`.
    reported_by_kind: [u64; 4],
}

impl Meter {
    pub fn new(subscription_pays: bool, pricing: Pricing) -> Self {
        Self { subscription_pays, pricing, ..Self::default() }
    }

    pub fn is_billed(&self) -> bool {
        !self.subscription_pays
    }

    /// The latest request was paid from usage credits, and so are all after it.
    pub fn start_billing(&mut self) {
        self.subscription_pays = false;
        self.covered = self.unsettled().saturating_sub(self.latest_message);
    }

    pub fn on_request_sent(&mut self) {
        self.on_request_failed();
        self.open = Some(OpenRequest::default());
    }

    /// `message` is that of the stream's first event, which has the counts of the input.
    pub fn on_response_start(&mut self, message: &Value) {
        self.on_request_failed();
        let [message_id, model] = ["id", "model"].map(|field| text(&message[field]).to_owned());
        self.open = Some(OpenRequest { message_id, model, tokens: message_tokens(&message["usage"]) });
    }

    /// `usage` is that of the stream's last event, which has the count of the output.
    pub fn count_output(&mut self, usage: &Value) {
        let open = self.open.as_ref().and_then(|request| self.messages.get_mut(&request.message_id));
        if let Some((_, tokens)) = open {
            tokens.output = tokens.output.max(message_tokens(usage).output);
            self.latest_message = tokens.total();
        }
    }

    pub fn on_response_end(&mut self) {
        self.open = None;
    }

    /// A request that fails before its response begins is not billed.
    pub fn on_request_failed(&mut self) {
        if let Some(request) = self.open.take().filter(|request| !request.message_id.is_empty()) {
            self.messages.remove(&request.message_id);
            let cost = self.unfinished_cost(&request);
            self.abandoned += cost;
        }
    }

    /// True if the message is new. One message arrives once for each of its blocks.
    pub fn count(&mut self, message: &Value) -> bool {
        // A response that is not streamed arrives whole.
        self.open.take_if(|request| request.message_id.is_empty());
        let tokens = message_tokens(&message["usage"]);
        self.latest_message = tokens.total();
        self.messages.insert(text(&message["id"]).to_owned(), (text(&message["model"]).to_owned(), tokens)).is_none()
    }

    /// Takes the session's totals, and returns the cost since the last ones.
    pub fn report(&mut self, usd: &Value, by_model: &Value) -> Cost {
        let counts = ["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens"];
        let models = || by_model.as_object().into_iter().flat_map(Map::values);
        let by_kind = counts.map(|count| models().map(|used| used[count].as_u64().unwrap_or(0)).sum::<u64>());
        self.advance_to(usd.as_f64().unwrap_or(0.0), by_kind)
    }

    /// As `report`, with totals from the messages so far at their listed prices. A later report adds what they lack.
    pub fn estimate(&mut self) -> Cost {
        let (mut usd, mut by_kind) = (0.0, [0; 4]);
        for (model, tokens) in self.messages.values() {
            usd += claude_cost(model, None, *tokens).usd.0;
            let counts = [tokens.input, tokens.cache_read, tokens.cache_write, tokens.output];
            by_kind.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
        self.advance_to(usd, by_kind)
    }

    fn advance_to(&mut self, usd: f64, by_kind: [u64; 4]) -> Cost {
        let tokens: u64 = by_kind.iter().sum();
        let before = self.reported;
        self.reported = (usd.max(before.0), tokens.max(before.1));
        if self.reported == before {
            return Cost::default();
        }
        let [input, cache_read, cache_write, output] = [0, 1, 2, 3].map(|kind| {
            let more = by_kind[kind].saturating_sub(self.reported_by_kind[kind]);
            self.reported_by_kind[kind] += more;
            more
        });
        let more = Tokens { input, cache_read, cache_write, output };
        let cost = self.cost(self.pricing.usd(more, self.reported.0 - before.0), self.reported.1 - before.1);
        self.settled = self.ended_tokens();
        self.covered = 0;
        Cost { by_kind: more.into(), ..cost }
    }

    pub fn unreported(&self) -> Cost {
        let ended = self.cost(None, self.ended_tokens().saturating_sub(self.settled));
        let open = self.open.as_ref().map(|request| self.unfinished_cost(request));
        [ended, self.abandoned].into_iter().chain(open).sum()
    }

    fn unfinished_cost(&self, request: &OpenRequest) -> Cost {
        if self.subscription_pays {
            return self.cost(None, request.tokens.total());
        }
        self.pricing.of_unfinished(&request.model, request.tokens)
    }

    fn ended_tokens(&self) -> u64 {
        let open = self.open.as_ref().map(|request| &request.message_id);
        self.messages.iter().filter(|(id, _)| Some(*id) != open).map(|(_, (_, tokens))| tokens.total()).sum()
    }

    fn unsettled(&self) -> u64 {
        self.messages.values().map(|(_, tokens)| tokens.total()).sum::<u64>().saturating_sub(self.settled)
    }

    /// Claude Code prices a subscription's tokens too, so their share of `usd` is left out.
    fn cost(&self, usd: Option<f64>, tokens: u64) -> Cost {
        // Scaled, since the count of a message that was not streamed lacks most of its output.
        let covered = tokens.saturating_mul(self.covered) / self.unsettled().max(1);
        let subscription_tokens = if self.subscription_pays { tokens } else { covered.min(tokens) };
        let billed = tokens - subscription_tokens;
        let cost = Cost { subscription_tokens, ..Cost::default() };
        if self.subscription_pays {
            cost
        } else if let Some(usd) = usd {
            Cost { usd: Usd(usd * (1.0 - subscription_tokens as f64 / tokens.max(1) as f64)), ..cost }
        } else {
            Cost { partly_unknown: billed > 0, unpriced_tokens: billed, ..cost }
        }
    }
}

fn message_tokens(usage: &Value) -> Tokens {
    let counts = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"];
    let [input, cache_read, cache_write, output] = counts.map(|count| usage[count].as_u64().unwrap_or(0));
    Tokens { input, cache_read, cache_write, output }
}
