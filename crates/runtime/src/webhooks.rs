//! Sends notices to the user's webhooks. Each has its own queue, so a failing one blocks nothing.

use std::collections::BTreeMap;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use secrecy::{ExposeSecret, SecretString};
use sereno_host::{Config, Keys, Machine, WebhookConfig};
use sereno_protocol::{ErrorCode, Failure, Result, Webhook};
use sereno_report::Notice;

use crate::agents::require_complete;
use crate::app::AppContext;
use crate::run::ROLES;

/// A webhook that falls further behind loses the newest messages.
const BACKLOG: usize = 256;
const LAST_WAIT: Duration = Duration::from_secs(3);

pub struct Webhooks {
    app: Weak<AppContext>,
    queues: Mutex<BTreeMap<String, SyncSender<(WebhookConfig, Notice)>>>,
    /// The last complete config. The runs in progress keep it alive.
    last_complete: Mutex<Weak<Mutex<Config>>>,
    unsent: Mutex<usize>,
    sent: Condvar,
}

impl Webhooks {
    pub fn new(app: Weak<AppContext>) -> Self {
        Self {
            app,
            last_complete: Mutex::default(),
            queues: Mutex::default(),
            unsent: Mutex::default(),
            sent: Condvar::new(),
        }
    }

    /// For a run. Until the result is dropped, a `config.toml` that is missing, broken or half saved loses no message.
    pub fn keep_settings(&self, config: &Config) -> Arc<Mutex<Config>> {
        let mut last_complete = self.last_complete.lock();
        let kept = last_complete.upgrade().unwrap_or_default();
        *kept.lock() = config.clone();
        *last_complete = Arc::downgrade(&kept);
        kept
    }

    fn current(&self, app: &AppContext) -> BTreeMap<String, WebhookConfig> {
        let Some(kept) = self.last_complete.lock().upgrade() else {
            return app.config().map(|config| config.webhooks).unwrap_or_default();
        };
        let mut kept = kept.lock();
        if let Ok(newer) = app.config().and_then(|newer| require_complete(&kept, &newer, &ROLES).map(|()| newer)) {
            *kept = newer;
        }
        kept.webhooks.clone()
    }

    pub fn send(&self, notice: Notice) {
        let Some(app) = self.app.upgrade() else { return };
        for (name, hook) in self.current(&app) {
            let (mut queues, mut unsent) = (self.queues.lock(), self.unsent.lock());
            let queue = queues.entry(name.clone()).or_insert_with(|| spawn_sender(Arc::clone(&app), name));
            *unsent += usize::from(queue.try_send((hook, notice.clone())).is_ok());
        }
    }

    /// Waits briefly for queued messages to be sent.
    pub fn flush(&self) {
        self.sent.wait_while_for(&mut self.unsent.lock(), |unsent| *unsent > 0, LAST_WAIT);
    }
}

fn spawn_sender(app: Arc<AppContext>, name: String) -> SyncSender<(WebhookConfig, Notice)> {
    let (queue, messages) = sync_channel(BACKLOG);
    thread::spawn(move || {
        for (hook, notice) in messages {
            if let Err(failure) = deliver(&app, &name, &hook, &notice) {
                tracing::warn!(%failure, webhook = name, "a message was not delivered");
            }
            *app.webhooks.unsent.lock() -= 1;
            app.webhooks.sent.notify_all();
        }
    });
    queue
}

fn deliver(app: &AppContext, name: &str, hook: &WebhookConfig, notice: &Notice) -> Result<()> {
    let post = sereno_report::post(hook.kind, notice);
    sereno_host::post(
        address(&app.machine, &app.keys, name, hook)?.expose_secret(),
        &post.query,
        post.content_type,
        post.body,
    )
}

pub fn address(machine: &Machine, keys: &Keys, name: &str, hook: &WebhookConfig) -> Result<SecretString> {
    let found = match hook.address_env() {
        Some(variable) => machine.env.get(variable).map(|address| address.as_str().into()),
        None => keys.get(&key_name(name)).map_err(without_keychain)?.map(|(address, _)| address),
    };
    found.ok_or_else(|| {
        Failure::new(ErrorCode::Key, format!("the webhook {name} has no address"))
            .hint("add it again with `sereno webhook add`, or set its `address_env`")
    })
}

pub fn set(app: &AppContext, webhook: &Webhook, address: &str) -> Result<()> {
    if webhook.name.trim().is_empty() {
        return Err(Failure::new(ErrorCode::BadInput, "a webhook needs a name"));
    }
    app.keys.set(&key_name(&webhook.name), sereno_host::check_address(address)?.as_str()).map_err(without_keychain)?;
    sereno_host::set_webhook(&app.machine.config_file(), webhook)
}

pub fn remove(app: &AppContext, name: &str) -> Result<()> {
    if find(app, name)?.address_env().is_none() {
        match app.keys.remove(&key_name(name)) {
            Err(failure) if failure.code != ErrorCode::KeychainAbsent => return Err(failure),
            _ => {}
        }
    }
    sereno_host::remove_webhook(&app.machine.config_file(), name)
}

pub fn test(app: &AppContext, name: &str) -> Result<()> {
    let notice = Notice { event: "test", title: "Sereno".to_owned(), body: "This webhook works.".to_owned() };
    deliver(app, name, &find(app, name)?, &notice)
}

fn find(app: &AppContext, name: &str) -> Result<WebhookConfig> {
    let unknown = || Failure::new(ErrorCode::NotFound, format!("there is no webhook {name}"));
    app.config()?.webhooks.remove(name).ok_or_else(unknown)
}

/// The keychain's own hints are about agents' keys.
fn without_keychain(failure: Failure) -> Failure {
    let otherwise = "name a variable that holds the address with `address_env` under [webhooks.NAME] in config.toml";
    match failure.code {
        ErrorCode::KeychainAbsent => failure.hint(otherwise),
        ErrorCode::KeychainLocked => failure.hint(format!("unlock it and try again, or {otherwise}")),
        _ => failure,
    }
}

fn key_name(webhook: &str) -> String {
    format!("webhook-{webhook}")
}
