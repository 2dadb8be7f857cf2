//! What tokens cost. An unknown price is never treated as zero.

use rig_core::completion::Usage;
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
    pub fn listed(listed: rig_core::catalog::Pricing) -> Self {
        Self {
            input: listed.input,
            output: listed.output,
            cache_read: listed.cache_read.unwrap_or(listed.input),
            cache_write: listed.cache_write.unwrap_or(listed.input),
        }
    }

    /// Anthropic's cache rates follow from the input price. Elsewhere no discount is assumed.
    pub fn given(provider: Provider, (input, output): (f64, f64)) -> Self {
        let (read, write) = if provider == Provider::Anthropic { (0.1, 1.25) } else { (1.0, 1.0) };
        Self { input, output, cache_read: input * read, cache_write: input * write }
    }

    /// How many tokens of output `usd` buys.
    pub fn output_for(self, usd: f64) -> u64 {
        (usd / self.output * 1e6) as u64
    }

    fn is_free(self) -> bool {
        self.input == 0.0 && self.output == 0.0
    }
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
        (Some(price), _) if price.is_free() => known(0.0),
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
