//! A notice in the form that each kind of webhook takes. Its text can mention nobody and hide no link.

use serde_json::json;
use sereno_protocol::WebhookKind;

use crate::Notice;

/// Discord takes 2,000 characters, and ntfy 4,096 bytes.
const MOST_CHARS: usize = 900;

pub struct Post {
    pub query: Vec<(&'static str, String)>,
    pub content_type: &'static str,
    pub body: String,
}

pub fn post(kind: WebhookKind, notice: &Notice) -> Post {
    let [title, body] =
        [&notice.title, &notice.body].map(|text| text.english().chars().take(MOST_CHARS).collect::<String>());
    let json = |value: serde_json::Value| Post {
        query: Vec::new(),
        content_type: "application/json",
        body: value.to_string(),
    };
    match kind {
        WebhookKind::Slack => {
            let text = format!("{title}\n{body}").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            json(json!({"text": text, "mrkdwn": false, "unfurl_links": false}))
        }
        WebhookKind::Discord => {
            const SUPPRESS_EMBEDS: u32 = 4;
            let content = format!("{title}\n{body}").replace("](", "] (");
            json(json!({"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}))
        }
        WebhookKind::Ntfy => Post { query: vec![("title", title)], content_type: "text/plain; charset=utf-8", body },
        WebhookKind::Json => json(json!({"event": notice.kind, "title": title, "body": body})),
    }
}
