//! Posting to a webhook. Its address is a secret, so no error quotes it.

use std::time::Duration;

use reqwest::blocking::Client;
use reqwest::redirect::Policy;
use sereno_protocol::{ErrorCode, Failure, OrFail, Result};
use url::Url;

use crate::config::web_url;
use crate::messages::{Doing, HostError};

const TIMEOUT: Duration = Duration::from_secs(10);

pub fn check_address(address: &str) -> Result<Url> {
    Ok(web_url(address.trim()).ok_or(HostError::WebhookScheme)?)
}

/// `query` is added to the address's own.
pub fn post(address: &str, query: &[(&str, String)], content_type: &str, body: String) -> Result<()> {
    let mut url = check_address(address)?;
    query.iter().for_each(|(name, value)| _ = url.query_pairs_mut().append_pair(name, value));
    let client = Client::builder().timeout(TIMEOUT).redirect(Policy::none()).build();
    let sent = client.and_then(|client| client.post(url).header("content-type", content_type).body(body).send());
    let status = match sent.map_err(reqwest::Error::without_url) {
        Err(cause) if cause.is_timeout() => {
            Err(Failure::from(HostError::WebhookTimeout { seconds: TIMEOUT.as_secs() }).caused_by(cause))
        }
        Err(cause) if cause.is_connect() => Err(Failure::from(HostError::WebhookNoConnection).caused_by(cause)),
        sent => sent.map(|response| response.status()).or_fail(ErrorCode::Io, Doing::ReachWebhook),
    }?;
    if status.is_success() { Ok(()) } else { Err(HostError::WebhookStatus { status: status.to_string() }.into()) }
}
