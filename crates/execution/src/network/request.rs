//! The head of a request to the proxy.

use std::io;

use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};
use url::{Position, Url};

use super::target::Target;

pub(super) struct Request {
    pub target: Target,
    /// For plain HTTP, the head to send to the server. A tunnel has none.
    pub forward: Option<Vec<u8>>,
}

/// Reads through the first empty line and no further.
pub(super) async fn read_head(from: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut from = from.take(64 * 1024);
    let mut head = Vec::new();
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if from.read_until(b'\n', &mut head).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(head)
}

impl Request {
    pub fn parse(head: &[u8]) -> Option<Self> {
        let mut headers = [httparse::EMPTY_HEADER; 128];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(head).ok()?;
        let method = request.method?;
        let path = request.path?;
        if method == "CONNECT" {
            return Some(Self { target: Target::parse(path)?, forward: None });
        }
        let url = Url::parse(path).ok().filter(|url| url.scheme() == "http")?;
        let target = Target::parse(&format!("{}:{}", url.host_str()?, url.port_or_known_default()?))?;
        // One request per connection, because the next may be meant for another host.
        let mut forward = format!(
            "{method} {} HTTP/1.{}\r\nHost: {}\r\nConnection: close\r\n",
            &url[Position::BeforePath..Position::AfterQuery],
            request.version?,
            &url[Position::BeforeHost..Position::AfterPort],
        )
        .into_bytes();
        for header in request.headers.iter() {
            let name = header.name.to_ascii_lowercase();
            if !["host", "connection", "keep-alive"].contains(&name.as_str()) && !name.starts_with("proxy-") {
                forward.extend([header.name.as_bytes(), b": ", header.value, b"\r\n"].concat());
            }
        }
        forward.extend(b"\r\n");
        Some(Self { target, forward: Some(forward) })
    }
}
