//! The calls of Telegram's Bot API. The token is part of each address, so no error quotes one.

use std::time::Duration;

use reqwest::blocking::multipart::{Form, Part};
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::redirect::Policy;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sereno_host::{ExposeSecret, SecretString};
use sereno_protocol::{Failure, Result};
use url::{Host, Url};

use crate::messages::PhoneError;
use crate::plain_text::{self, code_entities};

/// Names a Bot API server other than Telegram's. It is read at pairing, and kept with the pairing.
pub const SERVER_VARIABLE: &str = "SERENO_TELEGRAM_API";
pub(crate) const TELEGRAM: &str = "https://api.telegram.org";
/// The server waits no longer, whatever it is asked.
pub(crate) const LONGEST_POLL: Duration = Duration::from_secs(50);
const TIMEOUT: Duration = Duration::from_secs(20);
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(120);
const LONGEST_CAPTION: usize = 1024;
const LONGEST_ALERT: usize = 200;

pub(crate) struct BotApi {
    client: Client,
    server: String,
    token: SecretString,
}

pub(crate) enum ApiError {
    /// 429, with how long to wait.
    TooMany(Duration),
    /// 409: another program polls this bot, or it has a webhook.
    Conflict,
    /// The request itself is wrong, and would be refused again.
    Refused(Failure),
    /// The same request may succeed later.
    Unavailable(Failure),
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        match error {
            ApiError::TooMany(wait) => PhoneError::TooMany { seconds: wait.as_secs() }.into(),
            ApiError::Conflict => PhoneError::Conflict.into(),
            ApiError::Refused(failure) | ApiError::Unavailable(failure) => failure,
        }
    }
}

#[derive(Deserialize)]
struct Response {
    result: Option<Value>,
    description: Option<String>,
    parameters: Option<Parameters>,
}

#[derive(Deserialize)]
struct Parameters {
    retry_after: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct User {
    pub id: i64,
    pub is_bot: bool,
    pub first_name: String,
    pub username: Option<String>,
    pub language_code: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Update {
    pub update_id: i64,
    /// Both are read later, so that one update of an unknown form does not hold up the rest.
    pub message: Option<Value>,
    pub callback_query: Option<Value>,
}

#[derive(Deserialize)]
pub(crate) struct Incoming {
    pub from: User,
    pub chat: Chat,
    pub text: Option<String>,
    pub reply_to_message: Option<Sent>,
}

#[derive(Deserialize)]
pub(crate) struct Chat {
    #[serde(rename = "type")]
    pub kind: String,
}

#[derive(Deserialize)]
pub(crate) struct Sent {
    pub message_id: i64,
}

#[derive(Deserialize)]
pub(crate) struct Press {
    pub id: String,
    pub from: User,
    pub data: String,
}

#[derive(Clone, Copy)]
pub(crate) enum Upload {
    Photo,
    Document,
}

impl BotApi {
    pub fn new(server: &str, token: SecretString) -> Result<Self> {
        let wrong_server = || PhoneError::WrongServer { variable: SERVER_VARIABLE };
        let url = Url::parse(server).map_err(|_| wrong_server())?;
        let is_loopback = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            name => name == Some(Host::Domain("localhost")),
        };
        if url.scheme() != "https" && !(url.scheme() == "http" && is_loopback) {
            return Err(wrong_server().into());
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        let parts = token.expose_secret().split_once(':');
        if !parts.is_some_and(|(id, key)| id.parse::<u64>().is_ok() && !key.is_empty() && key.chars().all(is_plain)) {
            return Err(PhoneError::NotAToken.into());
        }
        let builder = Client::builder().redirect(Policy::none()).connect_timeout(TIMEOUT);
        let client = if is_loopback { builder.no_proxy() } else { builder }.build().map_err(unreachable)?;
        Ok(Self { client, server: server.trim_end_matches('/').to_owned(), token })
    }

    pub fn me(&self) -> Result<User, ApiError> {
        self.call("getMe", &json!({}))
    }

    /// `offset` confirms the updates before it, which the server then forgets.
    pub fn updates(&self, offset: Option<i64>, wait: Duration) -> Result<Vec<Update>, ApiError> {
        let kinds = ["message", "callback_query"];
        let body = json!({"offset": offset.unwrap_or(0), "timeout": wait.as_secs().max(1), "allowed_updates": kinds});
        self.send(self.post("getUpdates").timeout(wait + TIMEOUT).json(&body))
    }

    /// With no parse mode, so that nothing in `text` is markup.
    pub fn send_text(&self, chat: i64, text: &str, markup: Option<&Value>, silent: bool) -> Result<Sent, ApiError> {
        let mut body = json!({
            "chat_id": chat,
            "text": text,
            "entities": code_entities(text),
            "link_preview_options": {"is_disabled": true},
            "disable_notification": silent,
        });
        if let Some(markup) = markup {
            body["reply_markup"] = markup.clone();
        }
        self.call("sendMessage", &body)
    }

    pub fn upload(&self, chat: i64, kind: Upload, name: &str, bytes: &[u8], caption: &str) -> Result<Sent, ApiError> {
        let (method, field) = match kind {
            Upload::Photo => ("sendPhoto", "photo"),
            Upload::Document => ("sendDocument", "document"),
        };
        let caption = plain_text::shortened(caption, LONGEST_CAPTION);
        let form = Form::new()
            .text("chat_id", chat.to_string())
            .text("caption_entities", code_entities(&caption).to_string())
            .text("caption", caption)
            .text("disable_notification", "true")
            .part(field, Part::bytes(bytes.to_vec()).file_name(name.to_owned()));
        self.send(self.post(method).timeout(UPLOAD_TIMEOUT).multipart(form))
    }

    /// Until this is called, the button shows that it is waiting.
    pub fn answer_press(&self, id: &str, alert: Option<&str>) -> Result<IgnoredAny, ApiError> {
        let text = plain_text::shortened(alert.unwrap_or_default(), LONGEST_ALERT);
        self.call("answerCallbackQuery", &json!({"callback_query_id": id, "text": text, "show_alert": alert.is_some()}))
    }

    pub fn set_menu(&self, commands: &[(&str, String)]) -> Result<IgnoredAny, ApiError> {
        let commands = commands.iter().map(|(command, text)| json!({"command": command, "description": text}));
        self.call("setMyCommands", &json!({"commands": commands.collect::<Value>()}))
    }

    fn call<T: DeserializeOwned>(&self, method: &str, body: &Value) -> Result<T, ApiError> {
        self.send(self.post(method).timeout(TIMEOUT).json(body))
    }

    fn post(&self, method: &str) -> RequestBuilder {
        self.client.post(format!("{}/bot{}/{method}", self.server, self.token.expose_secret()))
    }

    fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, ApiError> {
        let response = request.send().map_err(|cause| ApiError::Unavailable(unreachable(cause)))?;
        let status = response.status().as_u16();
        let not_understood = || ApiError::Unavailable(PhoneError::NotUnderstood { status }.into());
        let body: Response = match response.json() {
            Ok(body) => body,
            // The web server in front of the API refuses a large upload with a page of its own.
            Err(_) if status == 413 => Response { result: None, description: None, parameters: None },
            Err(_) => return Err(not_understood()),
        };
        if status == 200 {
            return body.result.and_then(|result| serde_json::from_value(result).ok()).ok_or_else(not_understood);
        }
        let said = body.description.unwrap_or_default().replace(self.token.expose_secret(), "<token>");
        let failure = Failure::from(PhoneError::Refused { status, said: &said });
        Err(match (status, body.parameters.and_then(|parameters| parameters.retry_after)) {
            (429, Some(seconds)) => ApiError::TooMany(Duration::from_secs(seconds.max(1))),
            (409, _) => ApiError::Conflict,
            (400 | 413, _) => ApiError::Refused(failure),
            (401 | 404, _) => ApiError::Unavailable(PhoneError::TokenRefused.into()),
            (403, _) => ApiError::Unavailable(PhoneError::BotBlocked.into()),
            _ => ApiError::Unavailable(failure),
        })
    }
}

fn unreachable(cause: reqwest::Error) -> Failure {
    Failure::from(PhoneError::Unreachable).caused_by(cause.without_url())
}
