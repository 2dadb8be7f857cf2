//! The model servers that run on this machine.

use std::io::{BufReader, Read};
use std::thread;
use std::time::Duration;

use reqwest::blocking::{Client, RequestBuilder};
use reqwest::redirect::Policy;
use serde_json::Value;
use sereno_protocol::{AgentSetup, FoundAgent, Message, Provider};
use url::Url;

use crate::messages::HostMessage;

/// Each with its usual port, the name of an agent that uses it, and its title.
const SERVERS: [(u16, &str, &str); 3] =
    [(11434, "ollama", "Ollama"), (1234, "lm-studio", "LM Studio"), (8080, "llama-cpp", "llama.cpp")];
const TIMEOUT: Duration = Duration::from_secs(3);
const MOST_BYTES: u64 = 4 << 20;

/// Queries `addresses`, or else the usual ports, and returns the servers that list a model other than for embeddings.
pub fn local_servers(addresses: Option<Vec<String>>) -> Vec<FoundAgent> {
    let addresses = addresses.unwrap_or_else(usual_addresses);
    thread::scope(|scope| {
        let queries: Vec<_> = addresses.iter().map(|address| scope.spawn(|| query(address))).collect();
        queries.into_iter().filter_map(|answer| answer.join().ok()?).collect()
    })
}

pub(crate) fn usual_addresses() -> Vec<String> {
    SERVERS.map(|(port, ..)| format!("http://127.0.0.1:{port}")).into()
}

fn query(address: &str) -> Option<FoundAgent> {
    let base_url = format!("{}/v1", address.trim_end_matches("/v1"));
    let list = json_reply(client()?.get(format!("{base_url}/models")))?;
    let ids = list["data"].as_array()?.iter().filter_map(|model| model["id"].as_str());
    let models: Vec<_> = ids.filter(|id| !id.contains("embed")).map(String::from).collect();
    let port = Url::parse(address).ok()?.port_or_known_default()?;
    let (name, title) = match SERVERS.into_iter().find(|(usual, ..)| *usual == port) {
        Some((_, name, title)) => (name.to_owned(), Message::text(title)),
        None => (format!("local-{port}"), HostMessage::ServerOnPort { port: port.to_string() }.into()),
    };
    let provider = Provider::OpenaiCompatible;
    let model = models.first()?.clone();
    Some(FoundAgent::Server { title, setup: AgentSetup { name, provider, base_url: Some(base_url), model }, models })
}

pub(crate) fn client() -> Option<Client> {
    Client::builder().timeout(TIMEOUT).redirect(Policy::none()).no_proxy().build().ok()
}

pub(crate) fn json_reply(request: RequestBuilder) -> Option<Value> {
    serde_json::from_reader(BufReader::new(request.send().ok()?.error_for_status().ok()?.take(MOST_BYTES))).ok()
}
