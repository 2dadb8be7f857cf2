//! Calls the function for each command.

use std::process::ExitCode;

use clap::CommandFactory;
use sereno_protocol::{Result, TaskRequest, method};

use crate::args::{self, Cli, OneFeature, Output, Verb};
use crate::planning::{task, validate};
use crate::print::say;
use crate::project::{Project, client};
use crate::{
    agents, demo, doctor, examples, executor, forget, inspect, journeys, limits, log, manual_checkout, planning,
    prices, questions, reports, review, run, settings, status, steering, trying, webhooks,
};

pub fn dispatch(Cli { on, verb }: Cli) -> Result<ExitCode> {
    use args::machine::Verb::{Proxy, Serve};
    match verb {
        // These may wait for the executor, and have no user to ask.
        Verb::Machine(verb @ (Serve { .. } | Proxy)) if on.is_none() => machine(verb),
        verb => crate::ssh_prompts::while_asking(|| execute(verb, on.as_deref())),
    }
}

fn execute(verb: Verb, on: Option<&str>) -> Result<ExitCode> {
    match verb {
        Verb::Settings(verb) => settings(&crate::remotes::set_up_client(on)?, verb),
        Verb::Phone(verb) => crate::phone::execute(verb, on).map(|()| ExitCode::SUCCESS),
        _ if on.is_some() => Err(crate::remotes::RemoteError::OnNeedsSetUp.into()),
        Verb::Planning(verb) => planning(verb),
        Verb::Running(verb) => running(verb),
        Verb::Review(verb) => review(verb),
        Verb::Machine(verb) => machine(verb),
    }
}

fn planning(verb: args::planning::Verb) -> Result<ExitCode> {
    use args::planning::Verb;
    match verb {
        Verb::Demo => demo::demo(client()?),
        Verb::Inspect { file, json, trial } => inspect::inspect(&file, json, trial),
        Verb::New { file, folder, web, output } => planning::new(client()?, &file, folder.as_deref(), web, output.json),
        Verb::Show { document, json } => planning::show(&Project::here()?, document, json),
        Verb::Redraft { note, web, output } => planning::redraft(&Project::here()?, note, web, output.json),
        Verb::Clarify { answer, suggested: false, json } if answer.is_empty() => {
            planning::list_questions(&Project::here()?, json)
        }
        Verb::Clarify { answer, json, .. } => planning::clarify(&Project::here()?, answer, json),
        Verb::Split { id, output } => planning::split(&Project::here()?, &id, output.json),
        Verb::Approve { gate, output } => planning::approve(&Project::here()?, gate.into(), output.json),
        Verb::Validate { close, json } if close.is_empty() => validate::validate(&Project::here()?, json),
        Verb::Validate { close, json } => validate::close(&Project::here()?, close, json),
        Verb::Task { text, args } => return task::execute(TaskRequest::Task { text }, &args),
        Verb::Fix { file, args } => return task::fix(&file, &args),
        Verb::Loop { file: Some(file), completion_promise, max_iterations, args, .. } => {
            return task::repeat(&file, completion_promise, max_iterations, &args);
        }
        Verb::Loop { file: None, .. } => task::template(),
        Verb::Example(verb) => examples::example(&Project::here()?, verb),
    }
    .map(|()| ExitCode::SUCCESS)
}

fn running(verb: args::running::Verb) -> Result<ExitCode> {
    use args::running::Verb;
    let here = Project::here;
    match verb {
        Verb::Doctor(Output { json }) => return doctor::doctor(json),
        Verb::Run { args, only, json } => return run::run(&here()?, &args, &only, json),
        Verb::Qa { on, off, .. } if on || off => journeys::turn(&crate::remotes::set_up_client(None)?, on),
        Verb::Qa { budget, json, .. } => return journeys::qa(&here()?, budget, json),
        Verb::Status(Output { json }) => status::status(&here()?, json),
        Verb::Pause => steering::pause(&here()?),
        Verb::Stop => steering::stop(&here()?),
        Verb::Retry { id, note } => steering::retry(&here()?, &id, note),
        Verb::Skip(OneFeature { id }) => steering::skip(&here()?, &id),
        Verb::Tell { id, text } => steering::tell(&here()?, &id, text),
        Verb::Clear(OneFeature { id }) => steering::clear(&here()?, &id),
        Verb::Release(OneFeature { id }) => steering::release(&here()?, &id),
        Verb::Answer { question: Some(question), answer: Some(answer), only, .. } => {
            questions::answer(&here()?, question, answer.into(), only)
        }
        Verb::Answer { feature, json, .. } => match feature.as_deref() {
            Some([id, text @ ..]) => questions::decide(&here()?, id, text.first().cloned()),
            _ => questions::list(&here()?, json),
        },
        Verb::Grants { revoke: Some(grant), .. } => questions::revoke(&here()?, grant),
        Verb::Grants { ask_again: Some(host), .. } => questions::ask_again(&here()?, &host),
        Verb::Grants { json, .. } => questions::grants(&here()?, json),
    }
    .map(|()| ExitCode::SUCCESS)
}

fn review(verb: args::review::Verb) -> Result<ExitCode> {
    use args::review::Verb;
    let project = &Project::here()?;
    match verb {
        Verb::Report { json: true, .. } => reports::as_json(project),
        Verb::Report { save, all, .. } => reports::report(project, save, all),
        Verb::Diff { id, since_last_look, output } => review::diff(project, &id, since_last_look, output),
        Verb::Log(args) => log::log(project, &args),
        Verb::Journeys(Output { json }) => journeys::show(project, json),
        Verb::Try { id: Some(id), shell, output, .. } => trying::try_out(project, &id, shell, output),
        Verb::Try { id: None, .. } => trying::stop(project),
        Verb::Accept { ids, stash, output } => review::accept(project, &ids, stash, output),
        Verb::Reject(args) => review::reject(project, args),
        Verb::Rewind { before, output } => review::rewind(project, &before, output),
        Verb::Undo(output) => review::undo(project, output),
        Verb::TakeOver { id, output } => manual_checkout::take_over(project, &id, output),
        Verb::HandBack(OneFeature { id }) => manual_checkout::hand_back(project, &id),
        Verb::Push(output) => review::push(project, output),
    }
    .map(|()| ExitCode::SUCCESS)
}

fn settings(client: &sereno_client::Client, verb: args::settings::Verb) -> Result<ExitCode> {
    use args::settings::Verb;
    match verb {
        Verb::Agent(verb) => agents::execute(client, verb),
        Verb::Browser(verb) => settings::browser(client, verb),
        Verb::Mcp(verb) => crate::mcp::mcp(client, verb),
        Verb::Key(verb) => settings::key(client, verb),
        Verb::Sandbox { go_without, require, json } => {
            settings::sandbox(client, (go_without || require).then_some(go_without), json)
        }
        Verb::Limits(args) => limits::limits(client, &args),
        Verb::Price(verb) => prices::execute(client, verb),
        Verb::Webhook(verb) => webhooks::webhook(client, verb),
    }
    .map(|()| ExitCode::SUCCESS)
}

fn machine(verb: args::machine::Verb) -> Result<ExitCode> {
    use args::machine::Verb;
    match verb {
        Verb::Serve { detached, service, linger } => executor::serve(detached, service, linger),
        Verb::Remote(verb) => crate::remotes::execute(verb),
        Verb::Shutdown => client()?.call(method::Shutdown { if_idle: false }),
        Verb::Forget { folder, dry_run, json } => forget::forget(folder.as_deref(), dry_run, json),
        Verb::Proxy => crate::service::allow_encrypted_keys().and_then(|()| crate::proxy::proxy()),
        Verb::Diagnose => executor::diagnose(),
        Verb::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "sereno", &mut script);
            say(String::from_utf8_lossy(&script))
        }
    }
    .map(|()| ExitCode::SUCCESS)
}
