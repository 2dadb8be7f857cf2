//! What can be seen of a model with no request. The agent crate's tests speak to each provider over HTTP.

use sereno_model::{Conversation, ModelConfig, connect};
use sereno_protocol::{ErrorCode, Provider};

fn local() -> ModelConfig {
    let base_url = Some("http://127.0.0.1:1".into());
    ModelConfig { provider: Provider::Anthropic, base_url, model: "claude-sonnet-4-5".into(), key: None, price: None }
}

#[test]
fn wrong_settings_are_refused_with_their_cause_and_without_a_secret() {
    let at = |url: &str| ModelConfig { base_url: Some(url.into()), ..local() };
    for (endpoint, code, cause) in [
        (ModelConfig { provider: Provider::OpenaiCompatible, ..at(" ") }, ErrorCode::Settings, "base_url is missing"),
        (at("ftp://127.0.0.1"), ErrorCode::Settings, "must start with http"),
        (at("http://127.0.0.1:port"), ErrorCode::Settings, "not an address"),
        (at("http://me:hunter2@127.0.0.1"), ErrorCode::Settings, "holds a login"),
        (ModelConfig { model: " ".into(), ..local() }, ErrorCode::Settings, "no model"),
        (ModelConfig { price: Some((-1.0, f64::NAN)), ..local() }, ErrorCode::Settings, "price"),
        (ModelConfig { key: Some("hunter2\nx: y".into()), ..local() }, ErrorCode::Key, "line break"),
    ] {
        let failure = connect(endpoint).err().unwrap();
        assert_eq!(failure.code, code, "{failure}");
        assert!(failure.message.english().contains(cause) && !failure.to_string().contains("hunter2"), "{failure}");
    }
}

#[test]
fn the_bound_of_a_turn_allows_for_a_token_a_byte_a_cache_write_and_the_longest_answer() {
    let conversation = Conversation::new("", Vec::new(), &"x".repeat(100_000));
    let bound = connect(local()).unwrap().max_cost(&conversation);
    let least = (100_000.0 * 3.75 + 32_000.0 * 15.0) / 1e6;
    assert!((least..least * 1.01).contains(&bound.usd.0) && !bound.partly_unknown, "{bound:?}");
}
