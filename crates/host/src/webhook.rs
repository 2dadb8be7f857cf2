//! Posting to a webhook. Its address is a secret, so no error quotes it.

use std::time::Duration;

use reqwest::blocking::Client;
use reqwest::redirect::Policy;
use sereno_protocol::{ErrorCode, Failure, OrFail, Result};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(10);

pub fn check_address(address: &str) -> Result<Url> {
    let url = Url::parse(address.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    url.ok_or_else(|| Failure::new(ErrorCode::BadInput, "a webhook's address must start with https:// or http://"))
}

/// `query` is added to the address's own.
pub fn post(address: &str, query: &[(&str, String)], content_type: &str, body: String) -> Result<()> {
    let mut url = check_address(address)?;
    query.iter().for_each(|(name, value)| _ = url.query_pairs_mut().append_pair(name, value));
    let client = Client::builder().timeout(TIMEOUT).redirect(Policy::none()).build();
    let sent = client.and_then(|client| client.post(url).header("content-type", content_type).body(body).send());
    let cause = |error: reqwest::Error| match error {
        _ if error.is_timeout() => format!("it did not answer in {} s", TIMEOUT.as_secs()),
        _ if error.is_connect() => "no connection could be made".to_owned(),
        _ => error.without_url().to_string(),
    };
    let status = sent.map_err(cause).or_fail(ErrorCode::Io, "reach the webhook")?.status();
    if status.is_success() {
        return Ok(());
    }
    Err(Failure::new(ErrorCode::Io, format!("the webhook answered {status}")).hint("check its address and its kind"))
}
