//! Sends notices to the user's webhooks. Each has its own queue, so a failing one blocks nothing.

use std::collections::BTreeMap;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use secrecy::{ExposeSecret, SecretString};
use sereno_host::{Config, Keys, Machine, WebhookConfig};
use sereno_protocol::{ErrorCode, Failure, Message, Result, Webhook};
use sereno_report::{Notice, NoticeKind};

use crate::config_change::{ROLES, require_complete};
use crate::messages::{ProjectError, ProjectMessage};

/// A webhook that falls further behind loses the newest messages.
const BACKLOG: usize = 256;
const LAST_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Webhooks {
    machine: Arc<Machine>,
    keys: Arc<Keys>,
    delivery: Arc<Delivery>,
}

#[derive(Default)]
struct Delivery {
    queues: Mutex<BTreeMap<String, SyncSender<(WebhookConfig, Notice)>>>,
    /// The last complete config. The runs in progress keep it alive.
    last_complete: Mutex<Weak<Mutex<Config>>>,
    unsent: Mutex<usize>,
    sent: Condvar,
}

impl Webhooks {
    pub(crate) fn new(machine: Arc<Machine>, keys: Arc<Keys>) -> Self {
        Self { machine, keys, delivery: Arc::default() }
    }

    fn config(&self) -> Result<Config> {
        Config::load(&self.machine.config_file())
    }

    /// For a run. Until the result is dropped, a `config.toml` that is missing, broken or half saved loses no message.
    pub fn keep_settings(&self, config: &Config) -> impl Sized + use<> {
        let mut last_complete = self.delivery.last_complete.lock();
        let kept = last_complete.upgrade().unwrap_or_default();
        *kept.lock() = config.clone();
        *last_complete = Arc::downgrade(&kept);
        kept
    }

    fn current(&self) -> BTreeMap<String, WebhookConfig> {
        let Some(kept) = self.delivery.last_complete.lock().upgrade() else {
            return self.config().map(|config| config.webhooks).unwrap_or_default();
        };
        let mut kept = kept.lock();
        if let Ok(newer) = self.config().and_then(|newer| require_complete(&kept, &newer, &ROLES).map(|()| newer)) {
            *kept = newer;
        }
        kept.webhooks.clone()
    }

    pub fn send(&self, notice: Notice) {
        for (name, hook) in self.current() {
            let mut queues = self.delivery.queues.lock();
            let mut unsent = self.delivery.unsent.lock();
            let queue = queues.entry(name.clone()).or_insert_with(|| self.spawn_sender(name));
            *unsent += usize::from(queue.try_send((hook, notice.clone())).is_ok());
        }
    }

    fn spawn_sender(&self, name: String) -> SyncSender<(WebhookConfig, Notice)> {
        let (queue, messages) = sync_channel(BACKLOG);
        let webhooks = self.clone();
        thread::spawn(move || {
            for (hook, notice) in messages {
                if let Err(failure) = webhooks.deliver(&name, &hook, &notice) {
                    tracing::warn!(%failure, webhook = name, "a message was not delivered");
                }
                *webhooks.delivery.unsent.lock() -= 1;
                webhooks.delivery.sent.notify_all();
            }
        });
        queue
    }

    fn deliver(&self, name: &str, hook: &WebhookConfig, notice: &Notice) -> Result<()> {
        let post = sereno_report::post(hook.kind, notice);
        sereno_host::post(
            address(&self.machine, &self.keys, name, hook)?.expose_secret(),
            &post.query,
            post.content_type,
            post.body,
        )
    }

    pub fn set(&self, webhook: &Webhook, address: &str) -> Result<()> {
        if webhook.name.trim().is_empty() {
            return Err(ProjectError::WebhookLacksName.into());
        }
        self.keys
            .set(&key_name(&webhook.name), sereno_host::check_address(address)?.as_str())
            .map_err(without_keychain)?;
        sereno_host::set_webhook(&self.machine.config_file(), webhook)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        if self.find(name)?.address_env.is_none() {
            match self.keys.remove(&key_name(name)) {
                Err(failure) if failure.code != ErrorCode::KeychainAbsent => return Err(failure),
                _ => {}
            }
        }
        sereno_host::remove_webhook(&self.machine.config_file(), name)
    }

    pub fn test(&self, name: &str) -> Result<()> {
        let notice = Notice {
            kind: NoticeKind::Test,
            title: Message::text("Sereno"),
            body: ProjectMessage::WebhookWorks.into(),
        };
        self.deliver(name, &self.find(name)?, &notice)
    }

    fn find(&self, name: &str) -> Result<WebhookConfig> {
        let unknown = || Failure::from(ProjectError::NoWebhook { name });
        self.config()?.webhooks.remove(name).ok_or_else(unknown)
    }

    /// Waits briefly for queued messages to be sent.
    pub fn flush(&self) {
        self.delivery.sent.wait_while_for(&mut self.delivery.unsent.lock(), |unsent| *unsent > 0, LAST_WAIT);
    }
}

pub fn address(machine: &Machine, keys: &Keys, name: &str, hook: &WebhookConfig) -> Result<SecretString> {
    let found = match &hook.address_env {
        Some(variable) => machine.env.get(variable).map(|address| address.as_str().into()),
        None => keys.get(&key_name(name)).map_err(without_keychain)?.map(|(address, _)| address),
    };
    found.ok_or_else(|| Failure::from(ProjectError::WebhookLacksAddress { name }))
}

/// The keychain's own hints are about agents' keys.
fn without_keychain(failure: Failure) -> Failure {
    match failure.code {
        ErrorCode::KeychainAbsent => failure.hint(ProjectMessage::UseAddressEnv),
        ErrorCode::KeychainLocked => {
            failure.hint(ProjectMessage::UnlockOr { otherwise: &ProjectMessage::UseAddressEnv.into() })
        }
        _ => failure,
    }
}

fn key_name(webhook: &str) -> String {
    format!("webhook-{webhook}")
}
