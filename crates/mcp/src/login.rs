//! Logging in with OAuth: discovery, dynamic registration, and a code that the browser brings back to loopback.

use std::error::Error;
use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use rmcp::transport::{
    AuthError, AuthorizationManager, AuthorizationRequest, AuthorizationSession, CredentialStore,
    InMemoryCredentialStore,
};
use sereno_host::{Config, is_confidential};
use sereno_protocol::{ErrorCode, Failure, Language, McpLoginPage, OrFail, Result};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::block_on;
use crate::messages::{Doing, LoginMessage, McpError, with_causes};
use crate::stored_login::StoredLogin;

const MOST_MINUTES: u64 = 10;
const MOST_HEAD_BYTES: u64 = 64 << 10;

/// Calls `show` with the page on which the user approves, and waits for that. Returns the login, to be kept among the
/// keys under its [`login_name`](crate::login_name).
pub(crate) fn log_in(
    config: &Config,
    name: &str,
    language: Language,
    cancel: &CancellationToken,
    show: impl FnOnce(McpLoginPage),
) -> Result<String> {
    let server = config.mcp.get(name).and_then(|server| Some((server, server.url.as_ref()?)));
    let (server, url) = server.ok_or(McpError::UnknownServer { name })?;
    if server.has_key() {
        return Err(McpError::HasKey { name }.into());
    }
    if !is_confidential(url) {
        return Err(McpError::NotEncrypted { name }.into());
    }
    let login = block_on(cancel.run_until_cancelled(authorize(name, url, &server.scopes, language, show)));
    login.or_fail(ErrorCode::Io, Doing::WaitForBrowser)?.ok_or(McpError::LoginCancelled { name })??.encode()
}

async fn authorize(
    name: &str,
    url: &Url,
    scopes: &[String],
    language: Language,
    show: impl FnOnce(McpLoginPage),
) -> Result<StoredLogin> {
    let failed =
        |cause: &(dyn Error + 'static)| Failure::from(McpError::LoginFailed { name, cause: &with_causes(cause) });
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.or_fail(ErrorCode::Io, Doing::WaitForBrowser)?;
    let own = listener.local_addr().or_fail(ErrorCode::Io, Doing::WaitForBrowser)?;
    let redirect = format!("http://{own}/callback");
    let store = InMemoryCredentialStore::new();
    let registered = register(url, &redirect, scopes, store.clone()).await;
    let (session, client_secret) = registered.map_err(|cause| failed(&cause))?;
    // The server chose this address, and the system would open one of any scheme.
    let page = Url::parse(&session.auth_url).ok().filter(is_confidential).ok_or(McpError::NotEncrypted { name })?;
    // The page's address holds the `state`, so only a client that was given this path is redirected to it.
    let start = format!("/{}", uuid::Uuid::new_v4());
    show(McpLoginPage { address: page.to_string(), local_address: format!("http://localhost:{}{start}", own.port()) });

    let callback = wait_for_callback(&listener, &start, &page, language);
    let callback = tokio::time::timeout(Duration::from_mins(MOST_MINUTES), callback).await;
    let callback = callback.or(Err(McpError::LoginUnfinished { name, minutes: MOST_MINUTES }))?;
    let callback = callback.or_fail(ErrorCode::Io, Doing::WaitForBrowser)?;
    if let Some(error) = parameter(&callback, "error") {
        let cause = &parameter(&callback, "error_description").unwrap_or(error);
        return Err(McpError::LoginFailed { name, cause }.into());
    }
    session.handle_callback_url(callback.as_str()).await.map_err(|cause| failed(&cause))?;
    let credentials = store.load().await.and_then(|stored| stored.ok_or(AuthError::AuthorizationRequired));
    Ok(StoredLogin { url: url.to_string(), client_secret, credentials: credentials.map_err(|cause| failed(&cause))? })
}

/// Registers here, and not in `AuthorizationSession::new`, to learn the client's secret if it is given one.
async fn register(
    url: &Url,
    redirect: &str,
    scopes: &[String],
    store: InMemoryCredentialStore,
) -> Result<(AuthorizationSession, Option<String>), AuthError> {
    let mut manager = AuthorizationManager::new(url.clone()).await?;
    manager.set_credential_store(store);
    let found = manager.resolve_metadata().await?;
    manager.set_metadata(found.metadata);
    let scopes = if scopes.is_empty() { manager.select_initial_scopes(&[]).await } else { scopes.to_vec() };
    let client =
        manager.register_client("Sereno", redirect, &Vec::from_iter(scopes.iter().map(String::as_str))).await?;
    let mut request =
        AuthorizationRequest::new(redirect).with_preregistered_client(client.client_id).with_scopes(scopes);
    request.client_secret.clone_from(&client.client_secret);
    let session = AuthorizationSession::new(manager, request).await.map_err(|(_, cause)| cause)?;
    Ok((session, client.client_secret))
}

/// Returns the address of the first request that has this login's `state`. A browser also opens idle connections, and
/// asks for an icon.
async fn wait_for_callback(listener: &TcpListener, start: &str, page: &Url, language: Language) -> io::Result<Url> {
    let mut requests = FuturesUnordered::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => requests.push(answer(accepted?.0, start, page, language)),
            Some(callback) = requests.next() => if let Some(callback) = callback {
                return Ok(callback);
            },
        }
    }
}

async fn answer(mut stream: TcpStream, start: &str, page: &Url, language: Language) -> Option<Url> {
    let mut reader = BufReader::new((&mut stream).take(MOST_HEAD_BYTES));
    let mut head = String::new();
    while reader.read_line(&mut head).await.ok()? > 2 {}
    let address = Url::parse(&format!("http://127.0.0.1{}", head.split(' ').nth(1)?)).ok();
    let is_start = address.as_ref().is_some_and(|address| address.path() == start);
    let callback = address.filter(|address| parameter(address, "state") == parameter(page, "state"));
    let (status, page) = match callback {
        Some(_) => ("200 OK".to_owned(), LoginMessage::Page.message().in_language(language)),
        None if is_start => (format!("302 Found\r\nlocation: {page}"), String::new()),
        None => ("404 Not Found".to_owned(), String::new()),
    };
    let headers = format!("content-type: text/plain; charset=utf-8\r\ncontent-length: {}", page.len());
    // The login goes on even if the tab was closed.
    _ = stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\nconnection: close\r\n\r\n{page}").as_bytes()).await;
    callback
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(own, _)| own == name).map(|(_, value)| value.into_owned())
}
