//! What ssh asks while it connects. It starts `sereno` as its `SSH_ASKPASS`, which hands the question to the executor,
//! which shows it in every client. An answer is only passed on: it is never stored or logged.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use sereno_host::Machine;
use sereno_protocol::{ClientEnv, Failure, KeyText, Result, SshAnswer, SshPrompt, SshPromptKind};

use crate::messages::MachineError;

/// Holds `ATTEMPT:DATA_FOLDER`, and tells `sereno` that ssh has started it.
pub const ASKPASS_VARIABLE: &str = "SERENO_ASKPASS";
const AGENT_VARIABLE: &str = "SSH_AUTH_SOCK";

const SHOW_TIMEOUT: Duration = Duration::from_secs(5);
/// An OpenSSH server gives up on a login after two minutes.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(115);

#[derive(Clone)]
pub struct Prompts(Arc<Inner>);

struct Inner {
    machine: Arc<Machine>,
    binary: PathBuf,
    publish: Box<dyn Fn(Vec<SshPrompt>) + Send + Sync>,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    last_id: u32,
    attempts: BTreeMap<u32, AttemptState>,
    agent_socket: Option<String>,
    is_closed: bool,
}

#[derive(Default)]
struct AttemptState {
    machine: String,
    prompt: Option<SshPrompt>,
    answer: Option<SshAnswer>,
    was_refused: bool,
}

/// One start of a program that may ask. Dropping it withdraws its question.
pub struct Attempt {
    prompts: Prompts,
    id: u32,
    machine: String,
}

impl Prompts {
    /// `publish` gets the open prompts whenever they change.
    pub fn new(
        machine: Arc<Machine>,
        binary: PathBuf,
        publish: impl Fn(Vec<SshPrompt>) + Send + Sync + 'static,
    ) -> Self {
        let publish = Box::new(publish);
        Self(Arc::new(Inner { machine, binary, publish, state: Mutex::default(), changed: Condvar::new() }))
    }

    /// The command for `words`, which reach the machine `name`.
    pub fn command(&self, name: &str, words: &[String]) -> (Command, Attempt) {
        let Inner { machine, binary, state, .. } = &*self.0;
        let mut state = state.lock();
        state.last_id += 1;
        let id = state.last_id;
        state.attempts.insert(id, AttemptState { machine: name.to_owned(), ..AttemptState::default() });

        let mut command = Command::new(words.first().map_or("", String::as_str));
        command.args(words.iter().skip(1)).env_clear().envs(&machine.env).current_dir(&machine.home);
        command.envs(state.agent_socket.iter().map(|socket| (AGENT_VARIABLE, socket)));
        command.env("SSH_ASKPASS", binary).env("SSH_ASKPASS_REQUIRE", "force");
        command.env(ASKPASS_VARIABLE, format!("{id}:{}", machine.data_dir.display()));
        (command, Attempt { prompts: self.clone(), id, machine: name.to_owned() })
    }

    /// The executor outlives the terminal that started it, so ssh gets the agent of the last client that had one.
    pub fn use_agent_of(&self, ClientEnv(env): &ClientEnv) {
        if let Some(socket) = env.get(AGENT_VARIABLE) {
            self.0.state.lock().agent_socket = Some(socket.clone());
        }
    }

    /// Waits for the user's answer. After one refusal, the attempt asks nothing more.
    pub fn ask(&self, attempt: u32, text: String, kind: SshPromptKind) -> Result<KeyText> {
        let began = Instant::now();
        let mut state = self.0.state.lock();
        state.last_id += 1;
        let id = state.last_id;
        let asking = state.attempts.get_mut(&attempt).filter(|it| !it.was_refused).ok_or(MachineError::PromptGone)?;
        asking.prompt = Some(SshPrompt { id, machine: asking.machine.clone(), text, kind });
        asking.answer = None;
        self.publish(&state);
        if kind == SshPromptKind::Notice {
            return Ok(KeyText(String::new()));
        }
        loop {
            let is_closed = state.is_closed;
            let asking = state.attempts.get_mut(&attempt).ok_or(MachineError::PromptGone)?;
            let deadline = began + if asking.answer.is_none() { SHOW_TIMEOUT } else { ANSWER_TIMEOUT };
            if matches!(asking.answer, None | Some(SshAnswer::Shown)) && Instant::now() < deadline && !is_closed {
                self.0.changed.wait_until(&mut state, deadline);
                continue;
            }
            let answer = match asking.answer.take() {
                Some(SshAnswer::Text { text }) => Ok(text),
                _ => Err(MachineError::PromptRefused { name: &asking.machine }.into()),
            };
            asking.was_refused = answer.is_err();
            asking.prompt = None;
            self.publish(&state);
            return answer;
        }
    }

    /// The first answer counts.
    pub fn answer(&self, prompt: u32, answer: SshAnswer) -> Result<()> {
        let mut state = self.0.state.lock();
        let asking = (state.attempts.values_mut())
            .filter(|attempt| matches!(attempt.answer, None | Some(SshAnswer::Shown)))
            .find(|attempt| attempt.prompt.as_ref().is_some_and(|open| open.id == prompt));
        asking.ok_or(MachineError::PromptGone)?.answer = Some(answer);
        self.0.changed.notify_all();
        Ok(())
    }

    /// Refuses every question from now on, so that none holds up a shutdown.
    pub fn close(&self) {
        self.0.state.lock().is_closed = true;
        self.0.changed.notify_all();
    }

    fn publish(&self, state: &State) {
        (self.0.publish)(state.attempts.values().filter_map(|attempt| attempt.prompt.clone()).collect());
    }
}

impl Attempt {
    /// While it is, the program's silence is no reason to give up on it.
    pub fn is_asking(&self) -> bool {
        self.read(|state| state.prompt.is_some())
    }

    /// The user declined a question, or nobody was there to see it.
    pub fn was_refused(&self) -> bool {
        self.read(|state| state.was_refused)
    }

    /// What to tell the user in that case.
    pub fn refusal(&self) -> Option<Failure> {
        self.was_refused().then(|| MachineError::PromptRefused { name: &self.machine }.into())
    }

    fn read(&self, read: fn(&AttemptState) -> bool) -> bool {
        self.prompts.0.state.lock().attempts.get(&self.id).is_some_and(read)
    }
}

impl Drop for Attempt {
    fn drop(&mut self) {
        let mut state = self.prompts.0.state.lock();
        if state.attempts.remove(&self.id).is_some_and(|attempt| attempt.prompt.is_some()) {
            self.prompts.publish(&state);
            self.prompts.0.changed.notify_all();
        }
    }
}
