use std::ffi::OsStr;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use sereno_machines::{ASKPASS_VARIABLE, Prompts};
use sereno_protocol::{ClientEnv, ErrorCode, KeyText, SshAnswer, SshPrompt, SshPromptKind};

use crate::scratch::Scratch;

fn prompts() -> (Prompts, Receiver<Vec<SshPrompt>>) {
    let (publish, published) = channel();
    (Prompts::new(Arc::new(Scratch::new().machine), "sereno".into(), move |open| _ = publish.send(open)), published)
}

fn variable<'a>(command: &'a Command, name: &str) -> Option<&'a str> {
    command.get_envs().find(|(set, _)| *set == OsStr::new(name))?.1?.to_str()
}

fn ask(prompts: &Prompts, command: &Command) -> thread::JoinHandle<sereno_protocol::Result<KeyText>> {
    let attempt = variable(command, ASKPASS_VARIABLE).unwrap().split(':').next().unwrap().parse().unwrap();
    let prompts = prompts.clone();
    thread::spawn(move || prompts.ask(attempt, "Password: ".into(), SshPromptKind::Secret))
}

#[test]
fn the_first_answer_reaches_ssh_and_withdraws_the_prompt() {
    let (prompts, published) = prompts();
    let (command, attempt) = prompts.command("box", &["ssh".into()]);
    let asking = ask(&prompts, &command);
    let open = published.recv().unwrap().remove(0);
    assert!(attempt.is_asking() && open.machine == "box");
    let say = |text: &str| prompts.answer(open.id, SshAnswer::Text { text: KeyText(text.into()) });
    say("first").unwrap();
    assert_eq!(say("second").unwrap_err().code, ErrorCode::Stale);
    assert_eq!(asking.join().unwrap().unwrap().0, "first");
    assert!(published.recv().unwrap().is_empty() && !attempt.was_refused());
}

#[test]
fn a_prompt_that_nobody_shows_is_refused_and_that_attempt_asks_no_more() {
    let (prompts, published) = prompts();
    let (command, attempt) = prompts.command("box", &["ssh".into()]);
    assert_eq!(ask(&prompts, &command).join().unwrap().unwrap_err().code, ErrorCode::Cancelled);
    assert!(ask(&prompts, &command).join().unwrap().is_err() && attempt.was_refused());
    assert_eq!(published.try_iter().map(|open| open.len()).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn a_prompt_goes_when_its_program_does() {
    let (prompts, published) = prompts();
    let (command, attempt) = prompts.command("box", &["ssh".into()]);
    let asking = ask(&prompts, &command);
    prompts.answer(published.recv().unwrap()[0].id, SshAnswer::Shown).unwrap();
    drop(attempt);
    assert!(asking.join().unwrap().is_err() && published.recv().unwrap().is_empty());
}

#[test]
fn ssh_gets_the_agent_of_the_last_client_that_had_one() {
    let (prompts, _published) = prompts();
    prompts.use_agent_of(&ClientEnv([("SSH_AUTH_SOCK".into(), "/new/agent".into())].into()));
    prompts.use_agent_of(&ClientEnv([].into()));
    assert_eq!(variable(&prompts.command("box", &["ssh".into()]).0, "SSH_AUTH_SOCK"), Some("/new/agent"));
}
