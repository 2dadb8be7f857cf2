//! The logins that wait for the user's browser. Each has a thread, so it outlasts the client that began it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;

use parking_lot::Mutex;
use sereno_host::{Config, Keys};
use sereno_protocol::{ErrorCode, Failure, KeyState, Language, McpLoginPage, Result};
use tokio_util::sync::CancellationToken;

use crate::login::log_in;
use crate::messages::{LoginMessage, McpError};
use crate::stored_login::{LoginStore, login_name};

#[derive(Default)]
struct PendingLogin {
    cancel: CancellationToken,
    outcome: OnceLock<Result<()>>,
}

/// The latest login to each server, finished or not.
static LOGINS: Mutex<BTreeMap<String, Arc<PendingLogin>>> = Mutex::new(BTreeMap::new());

/// Begins a login, in place of any earlier one that still waits. Once the user approves, it is stored among `keys`.
pub fn begin_login(
    config: Config,
    keys: &Arc<Keys>,
    name: &str,
    language: Language,
    in_memory: bool,
) -> Result<McpLoginPage> {
    let login = Arc::new(PendingLogin::default());
    if let Some(earlier) = LOGINS.lock().insert(name.to_owned(), Arc::clone(&login)) {
        earlier.cancel.cancel();
    }
    let (show, page) = mpsc::channel();
    let (keys, server, running) = (Arc::clone(keys), name.to_owned(), Arc::clone(&login));
    thread::spawn(move || {
        let approved = log_in(&config, &server, language, &running.cancel, move |page| drop(show.send(page)));
        running.outcome.set(approved.and_then(|login| store(&keys, &server, &login, in_memory))).ok();
    });
    page.recv().or_else(|_| login.outcome.wait().clone().and(Err(McpError::LoginCancelled { name }.into())))
}

fn store(keys: &Keys, name: &str, login: &str, in_memory: bool) -> Result<()> {
    let stored =
        if in_memory { keys.set_in_memory(&login_name(name), login) } else { keys.set(&login_name(name), login) };
    stored.map_err(|failure| match failure.code {
        ErrorCode::KeychainAbsent | ErrorCode::KeychainLocked => failure.hint(LoginMessage::AvoidKeychain { name }),
        _ => failure,
    })
}

/// Waits until the latest login is stored, or has failed.
pub fn await_login(name: &str) -> Result<()> {
    let login = LOGINS.lock().get(name).cloned();
    login.ok_or_else(|| Failure::from(McpError::LoginCancelled { name }))?.outcome.wait().clone()
}

/// Gives up a login that waits for the browser. A stored one stays.
pub fn cancel_login(name: &str) {
    if let Some(login) = LOGINS.lock().get(name) {
        login.cancel.cancel();
    }
}

pub fn log_out(keys: &Keys, name: &str) -> Result<()> {
    cancel_login(name);
    keys.remove(&login_name(name))
}

/// Where the login for this server's present address is kept, if there is one.
pub fn login_state(keys: &Arc<Keys>, name: &str, url: &url::Url) -> Option<KeyState> {
    let store =
        LoginStore { keys: Arc::clone(keys), server: name.to_owned(), url: url.clone(), redactor: Default::default() };
    store.read().ok()?.map(|(_, state)| state)
}
