//! What the threads of one pairing share.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use sereno_host::Keys;
use sereno_protocol::{ErrorCode, Failure, FileAction, Language, OrFail, Result, Time};

use crate::action::Projects;
use crate::api::{ApiError, BotApi};
use crate::draft::Draft;
use crate::messages::PhoneError;
use crate::record::{Outgoing, Record};

#[derive(Clone, Copy)]
pub struct Timing {
    /// After a failed call. It doubles with each further one, up to `longest_pause`.
    pub first_pause: Duration,
    pub longest_pause: Duration,
    pub code_lifetime: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            first_pause: Duration::from_secs(1),
            longest_pause: Duration::from_secs(60),
            code_lifetime: Duration::from_mins(10),
        }
    }
}

#[derive(Clone)]
pub(crate) struct PairingCode {
    pub text: String,
    pub expires: Time,
}

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Receiving,
    Sending,
}

pub(crate) struct Bot {
    pub projects: Arc<dyn Projects>,
    pub timing: Timing,
    /// It is never stored, so it does not outlive the executor.
    code: Option<PairingCode>,
    file: PathBuf,
    keys: Arc<Keys>,
    api: Mutex<Option<Arc<BotApi>>>,
    /// Held from sending a text until its id is recorded.
    sending: Mutex<()>,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    record: Record,
    stopped: bool,
    problems: [Option<Failure>; 2],
}

impl Bot {
    pub fn new(
        file: PathBuf,
        keys: Arc<Keys>,
        projects: Arc<dyn Projects>,
        timing: Timing,
        record: Record,
        code: Option<PairingCode>,
    ) -> Self {
        let state = Mutex::new(State { record, stopped: false, problems: Default::default() });
        let (api, sending, changed) = Default::default();
        Self { projects, timing, code, file, keys, api, sending, state, changed }
    }

    pub fn read<T>(&self, look: impl FnOnce(&Record) -> T) -> T {
        look(&self.state.lock().record)
    }

    /// Changes the record and stores it, before anything else can see the change.
    pub fn change<T>(&self, change: impl FnOnce(&mut Record) -> T) -> T {
        self.change_if(|record| (change(record), true))
    }

    /// `change` also says whether it changed anything.
    pub fn change_if<T>(&self, change: impl FnOnce(&mut Record) -> (T, bool)) -> T {
        let mut state = self.state.lock();
        let (result, changed) = change(&mut state.record);
        if changed && !state.stopped {
            // The phone can still stop a run that has filled the disk.
            self.store(&state.record)
                .unwrap_or_else(|failure| tracing::warn!(%failure, "the phone's state was not saved"));
            self.changed.notify_all();
        }
        result
    }

    pub fn store(&self, record: &Record) -> Result<()> {
        let bytes = serde_json::to_vec(record).or_fail(ErrorCode::Io, FileAction::Write { path: &self.file })?;
        sereno_project::save(&self.file, &bytes)
    }

    pub fn post(&self, drafts: impl IntoIterator<Item = Draft>) {
        self.change(|record| drafts.into_iter().for_each(|draft| record.post(draft)));
    }

    pub fn language(&self) -> Language {
        self.read(Record::language)
    }

    pub fn user_id(&self) -> Option<i64> {
        self.read(|record| record.user.as_ref().map(|user| user.id))
    }

    /// None once it is used or has expired.
    pub fn open_code(&self) -> Option<&PairingCode> {
        self.code.as_ref().filter(|code| Time::now() < code.expires && self.user_id().is_none())
    }

    pub fn is_listening(&self) -> bool {
        !self.is_stopped() && (self.user_id().is_some() || self.open_code().is_some())
    }

    pub fn is_stopped(&self) -> bool {
        self.state.lock().stopped
    }

    /// From now on it stores nothing and begins nothing. A thread that waits for the server ends once that answers.
    pub fn stop(&self) {
        self.state.lock().stopped = true;
        self.changed.notify_all();
    }

    /// Reads the token at the first call that finds it.
    pub fn api(&self) -> Result<Arc<BotApi>, ApiError> {
        let mut api = self.api.lock();
        if let Some(api) = &*api {
            return Ok(Arc::clone(api));
        }
        let (server, name) = self.read(|record| (record.server.clone(), record.key_name()));
        let opened = stored_token(&self.keys, &name).and_then(|token| BotApi::new(&server, token));
        Ok(Arc::clone(api.insert(Arc::new(opened.map_err(ApiError::Unavailable)?))))
    }

    /// Waits for something to send. None once it is stopped.
    pub fn next_to_send(&self) -> Option<Outgoing> {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| !state.stopped && state.record.next_to_send().is_none());
        state.record.next_to_send().filter(|_| !state.stopped).cloned()
    }

    /// Runs `work` while no text is on its way.
    pub fn between_texts<T>(&self, work: impl FnOnce() -> T) -> T {
        let _sending = self.sending.lock();
        work()
    }

    pub fn problem(&self) -> Option<Failure> {
        self.state.lock().problems.iter().flatten().next().cloned()
    }

    pub fn set_problem(&self, direction: Direction, problem: Option<Failure>) {
        let known = &mut self.state.lock().problems[direction as usize];
        if let Some(failure) = problem.as_ref().filter(|_| *known != problem) {
            tracing::warn!(%failure, "the phone's bot has a problem");
        }
        *known = problem;
    }

    /// Waits until the call may be tried again. `failures` counts those in a row, with this one.
    pub fn back_off(&self, direction: Direction, error: ApiError, failures: u32) {
        if let ApiError::TooMany(wait) = error {
            return self.pause(wait);
        }
        let failure = Failure::from(error);
        let Timing { first_pause, longest_pause, .. } = self.timing;
        let wait = match needs_new_token(&failure) {
            // Each look at a locked keychain may prompt the user.
            true => longest_pause * 10,
            false => first_pause.saturating_mul(2_u32.saturating_pow(failures - 1)).min(longest_pause),
        };
        self.set_problem(direction, Some(failure));
        self.pause(wait);
    }

    /// Ends early if the bot is stopped.
    pub fn pause(&self, span: Duration) {
        self.changed.wait_while_for(&mut self.state.lock(), |state| !state.stopped, span);
    }
}

pub(crate) fn stored_token(keys: &Keys, name: &str) -> Result<sereno_host::SecretString> {
    match keys.get(name) {
        Ok(Some((token, _))) => Ok(token),
        Err(failure) if failure.code != ErrorCode::KeychainAbsent => {
            Err(Failure::from(PhoneError::TokenUnread { cause: failure.message }))
        }
        _ => Err(PhoneError::TokenMissing.into()),
    }
}

pub(crate) fn needs_new_token(failure: &Failure) -> bool {
    failure.code == ErrorCode::Key
}
