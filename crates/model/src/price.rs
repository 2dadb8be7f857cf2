//! What tokens cost. An unknown price is never treated as zero.

use rig_core::catalog::{Catalog, ModelSpec, Pricing};
use rig_core::completion::Usage;
use rig_core::providers::registry::ProviderId;
use sereno_protocol::{Cost, Provider, Usd};

/// US dollars for a million tokens.
#[derive(Clone, Copy)]
pub struct Rates {
    input: f64,
    output: f64,
    cache_read: f64,
    cache_write: f64,
}

impl Rates {
    /// The user's `own` price, or else the catalogue's.
    pub fn of(provider: Provider, model: &str, own: Option<(f64, f64)>) -> Option<Self> {
        if let Some((input, output)) = own {
            // Anthropic's cache rates follow from the input price. Elsewhere no discount is assumed.
            let (read, write) = if provider == Provider::Anthropic { (0.1, 1.25) } else { (1.0, 1.0) };
            return Some(Self { input, output, cache_read: input * read, cache_write: input * write });
        }
        let Pricing { input, output, cache_read, cache_write, .. } = listing(provider, model)?.pricing?;
        Some(Self { input, output, cache_read: cache_read.unwrap_or(input), cache_write: cache_write.unwrap_or(input) })
    }

    /// How many tokens of output `usd` buys.
    pub fn output_for(self, usd: f64) -> u64 {
        (usd / self.output * 1e6) as u64
    }
}

/// A compatible server's model of the same name need not have the vendor's price.
pub fn listing(provider: Provider, model: &str) -> Option<&'static ModelSpec> {
    let vendor = match provider {
        Provider::Anthropic => "anthropic",
        Provider::Openai => "openai",
        Provider::OpenaiCompatible => return None,
    };
    Catalog::builtin().find(ProviderId::catalog(vendor)?, model)
}

/// The cost of tokens that another program used. `input` includes `cached`. `price` overrides the catalogue's.
pub fn openai_cost(model: &str, price: Option<(f64, f64)>, input: u64, cached: u64, output: u64) -> Cost {
    let mut usage = Usage::new();
    (usage.input_tokens, usage.cached_input_tokens, usage.output_tokens) = (Some(input), Some(cached), Some(output));
    of(Rates::of(Provider::Openai, model, price), &usage, 0)
}

pub fn upper_bound(price: Option<Rates>, input: u64, output: u64) -> Cost {
    match price {
        Some(price) => known(dollars(input, price.input.max(price.cache_write)) + dollars(output, price.output)),
        None => unknown(input + output),
    }
}

/// `estimate` is the number of tokens to count when the provider gave none.
pub fn of(price: Option<Rates>, usage: &Usage, estimate: u64) -> Cost {
    match (price, usage.input_tokens.zip(usage.output_tokens)) {
        (Some(price), _) if price.input == 0.0 && price.output == 0.0 => known(0.0),
        (Some(price), Some((input, output))) => {
            // The input count has the cached tokens in it, whichever provider gave it.
            let read = usage.cached_input_tokens.unwrap_or(0);
            let written = usage.cache_creation_input_tokens.unwrap_or(0);
            let fresh = input.saturating_sub(read).saturating_sub(written);
            let cached = dollars(read, price.cache_read) + dollars(written, price.cache_write);
            known(dollars(fresh, price.input) + cached + dollars(output, price.output))
        }
        (_, counts) => match usage.cost {
            Some(billed) if billed.total > 0.0 => known(billed.total),
            _ => unknown(counts.map_or(estimate, |(input, output)| input.saturating_add(output))),
        },
    }
}

fn dollars(tokens: u64, per_million: f64) -> f64 {
    tokens as f64 * per_million / 1e6
}

fn known(usd: f64) -> Cost {
    Cost { usd: Usd(usd), ..Cost::default() }
}

fn unknown(unpriced_tokens: u64) -> Cost {
    Cost { partly_unknown: true, unpriced_tokens, ..Cost::default() }
}
