//! The user's own HTTP proxy, on a network that has no other way out.

use std::collections::BTreeMap;
use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use url::Url;

use super::request::read_head;
use super::target::Target;

pub(crate) const PROXY_VARIABLES: [&str; 6] =
    ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY"];

pub(super) struct Upstream {
    url: Url,
    exempt: Vec<String>,
}

impl Upstream {
    pub fn from_env(env: &BTreeMap<String, String>) -> Option<Self> {
        let first = |names: &[&str]| names.iter().filter_map(|name| env.get(*name)).find(|value| !value.is_empty());
        let address = first(&PROXY_VARIABLES[..4])?;
        let address = if address.contains("://") { address.clone() } else { format!("http://{address}") };
        let exempt = first(&PROXY_VARIABLES[4..]).into_iter().flat_map(|list| list.split(','));
        Some(Self {
            url: Url::parse(&address).ok().filter(|url| url.scheme() == "http")?,
            exempt: exempt.map(|name| name.trim().to_ascii_lowercase()).collect(),
        })
    }

    pub fn serves(&self, target: &Target) -> bool {
        let host = format!(".{}", target.host);
        let exempts =
            |name: &String| name == "*" || host.ends_with(&format!(".{}", name.trim_start_matches(['*', '.'])));
        !target.is_loopback() && !self.exempt.iter().any(exempts)
    }

    /// Plain HTTP is tunnelled too: a program that spoke to this proxy itself could name any host.
    pub async fn tunnel(&self, target: &Target) -> io::Result<BufReader<TcpStream>> {
        let address = format!("{}:{}", self.url.host_str().unwrap_or_default(), self.url.port().unwrap_or(80));
        let mut stream = BufReader::new(TcpStream::connect(address).await?);
        let mut head = format!("CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n");
        if !self.url.username().is_empty() {
            let login = format!("{}:{}", self.url.username(), self.url.password().unwrap_or_default());
            let login = BASE64_STANDARD.encode(percent_decode_str(&login).collect::<Vec<_>>());
            head += &format!("Proxy-Authorization: Basic {login}\r\n");
        }
        stream.write_all(format!("{head}\r\n").as_bytes()).await?;
        let answer = read_head(&mut stream).await?;
        match String::from_utf8_lossy(&answer).split_whitespace().nth(1).unwrap_or_default() {
            "200" => Ok(stream),
            status => Err(io::Error::other(format!("the proxy in HTTPS_PROXY answered {status}"))),
        }
    }
}
