//! Pairing a phone, and starting and stopping its bot. With no phone paired, nothing runs.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, thread};

use parking_lot::Mutex;
use qrcodegen::{QrCode, QrCodeEcc};
use sereno_host::{ExposeSecret, Keys, SecretString};
use sereno_protocol::{ErrorCode, Failure, FileAction, NewKey, OrFail, PhoneState, PhoneView, Result, Time};

use crate::action::Projects;
use crate::api::{BotApi, TELEGRAM};
use crate::bot::{Bot, PairingCode, Timing, needs_new_token, stored_token};
use crate::draft::name;
use crate::messages::{PhoneError, Text};
use crate::record::{Record, random_id};
use crate::{polling, sending, watching};

/// In the data folder.
const FILE: &str = "phone.json";
/// A reader needs this many light modules around a QR code.
const QUIET_ZONE: i32 = 4;

pub struct Phone {
    file: PathBuf,
    keys: Arc<Keys>,
    /// The Bot API server for a new pairing, if it is not Telegram's.
    server: Option<String>,
    timing: Timing,
    /// Held while the pairing is replaced or removed, which may wait for the network and the keychain.
    changing: Mutex<()>,
    /// An error if the stored pairing cannot be read.
    current: Mutex<Result<Option<Arc<Bot>>>>,
}

impl Phone {
    pub fn new(data_dir: &Path, keys: Arc<Keys>, server: Option<String>, timing: Timing) -> Self {
        let file = data_dir.join(FILE);
        Self { file, keys, server, timing, changing: Mutex::default(), current: Mutex::new(Ok(None)) }
    }

    /// Goes on with the stored pairing, if there is one. Waits for neither the network nor the keychain.
    pub fn start(&self, projects: Arc<dyn Projects>) {
        *self.current.lock() = self.stored().map(|found| found.map(|record| run(self.new_bot(projects, record, None))));
    }

    fn stored(&self) -> Result<Option<Record>> {
        let unreadable = || Failure::from(PhoneError::Unreadable { file: &self.file });
        match fs::read(&self.file) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| unreadable().caused_by(cause)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(unreadable().caused_by(cause)),
        }
    }

    fn new_bot(&self, projects: Arc<dyn Projects>, record: Record, code: Option<PairingCode>) -> Bot {
        Bot::new(self.file.clone(), Arc::clone(&self.keys), projects, self.timing, record, code)
    }

    fn bot(&self) -> Option<Arc<Bot>> {
        self.current.lock().clone().ok().flatten()
    }

    pub fn stop(&self) {
        self.bot().inspect(|bot| bot.stop());
    }

    /// Whether the executor has to stay, for a phone to reach it.
    pub fn keeps_executor(&self) -> bool {
        self.bot().is_some_and(|bot| bot.is_listening() && !bot.problem().as_ref().is_some_and(needs_new_token))
    }

    /// Makes a new code, and ends any earlier pairing. With no `token` it keeps the bot. If the token is refused,
    /// nothing changes.
    pub fn pair(&self, projects: Arc<dyn Projects>, token: Option<&NewKey>) -> Result<()> {
        let _changing = self.changing.lock();
        let earlier = self.bot();
        let known = earlier.as_ref().map(|bot| bot.read(|it| (it.key_name(), it.server.clone(), it.token_in_memory)));
        let (secret, server, in_memory) = match (token, &known) {
            (Some(token), _) => {
                let server = self.server.as_deref().unwrap_or(TELEGRAM);
                (SecretString::from(token.text.0.trim()), server, token.in_memory)
            }
            (None, Some((key, server, in_memory))) => (stored_token(&self.keys, key)?, server.as_str(), *in_memory),
            (None, None) => return Err(PhoneError::TokenMissing.into()),
        };
        let record = Record::new(server.to_owned(), BotApi::new(server, secret.clone())?.me()?, in_memory);
        let key = record.key_name();
        if token.is_some() {
            self.keep_token(&key, &secret, in_memory)?;
        }
        let code = PairingCode { text: random_id(), expires: Time::now().plus(self.timing.code_lifetime) };
        let bot = self.new_bot(projects, record, Some(code));
        self.stop();
        bot.read(|record| bot.store(record)).inspect_err(|failure| *self.current.lock() = Err(failure.clone()))?;
        *self.current.lock() = Ok(Some(run(bot)));
        if let Some((old_key, ..)) = known.filter(|(old_key, ..)| *old_key != key) {
            self.remove_token(&old_key)
                .unwrap_or_else(|failure| tracing::warn!(%failure, "an old bot's token was left"));
        }
        Ok(())
    }

    fn keep_token(&self, key: &str, token: &SecretString, in_memory: bool) -> Result<()> {
        if in_memory {
            return self.keys.set_in_memory(key, token.expose_secret());
        }
        // The keychain's own hints are about agents' keys.
        self.keys.set(key, token.expose_secret()).map_err(|failure| failure.hint(Text::KeepInMemory))
    }

    fn remove_token(&self, key: &str) -> Result<()> {
        match self.keys.remove(key) {
            Err(failure) if failure.code == ErrorCode::KeychainAbsent => Ok(()),
            removed => removed,
        }
    }

    /// The phone loses its access first, even if the token then cannot be removed.
    pub fn remove(&self) -> Result<()> {
        let _changing = self.changing.lock();
        let earlier = self.bot();
        self.stop();
        match fs::remove_file(&self.file) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            removed => removed.or_fail(ErrorCode::Io, FileAction::Remove { path: &self.file })?,
        }
        *self.current.lock() = Ok(None);
        let Some(key) = earlier.map(|bot| bot.read(Record::key_name)) else { return Ok(()) };
        self.remove_token(&key).map_err(|failure| PhoneError::TokenLeft { key: &key, cause: failure.message }.into())
    }

    pub fn view(&self) -> PhoneView {
        let Some(bot) = self.bot() else {
            let problem = self.current.lock().clone().err();
            return PhoneView { state: PhoneState::Unpaired, token_in_memory: false, problem };
        };
        // Read before the user, so that a code used in between does not show as expired.
        let code = bot.open_code();
        let (username, user, token_in_memory) =
            bot.read(|it| (it.bot.username.clone().unwrap_or_default(), it.user.clone(), it.token_in_memory));
        let state = match (user, code) {
            (Some(user), _) => {
                PhoneState::Paired { bot: username, user: name(&user.first_name), user_id: user.id.to_string() }
            }
            (None, Some(code)) => {
                let link = format!("https://t.me/{username}?start={}", code.text);
                PhoneState::Pairing { bot: username, qr: qr_code(&link), link, expires: code.expires }
            }
            (None, None) => PhoneState::Expired { bot: username },
        };
        PhoneView { state, token_in_memory, problem: bot.problem() }
    }
}

fn run(bot: Bot) -> Arc<Bot> {
    let bot = Arc::new(bot);
    talk_to_user(&bot);
    if bot.is_listening() {
        let bot = Arc::clone(&bot);
        thread::spawn(move || polling::poll(&bot, || talk_to_user(&bot)));
    }
    bot
}

/// Does nothing until a user is paired. A private chat has its user's id.
fn talk_to_user(bot: &Arc<Bot>) {
    let Some(chat) = bot.user_id() else { return };
    let (sender, watcher) = (Arc::clone(bot), Arc::clone(bot));
    thread::spawn(move || sending::send_all(&sender, chat));
    thread::spawn(move || watching::watch(&watcher));
}

fn qr_code(text: &str) -> Vec<Vec<bool>> {
    // Only a text of thousands of characters does not fit.
    let Ok(code) = QrCode::encode_text(text, QrCodeEcc::Low) else { return Vec::new() };
    let side = -QUIET_ZONE..code.size() + QUIET_ZONE;
    side.clone().map(|y| side.clone().map(|x| code.get_module(x, y)).collect()).collect()
}
