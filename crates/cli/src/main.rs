//! The `sereno` binary: a client of the executor, and the executor itself under `serve`. Needs no GUI library.

mod args;
mod clock;
mod demo;
mod examples;
mod executor;
mod inspect;
mod log;
mod planning;
mod print;
mod progress;
mod project;
mod questions;
mod review;
mod run;
mod session;
mod settings;
mod status;

use std::env;
use std::process::ExitCode;

use clap::Parser;
use sereno_client::{Client, Endpoint};
use sereno_protocol::{Command, ErrorCode, OrFail, Result};

use crate::args::{Cli, InProject, Verb};
use crate::project::Project;

fn main() -> ExitCode {
    let mut words = env::args_os().skip(1);
    // The bridge runs inside every sandbox, where there is no data folder and its arguments are not ours to parse.
    let outcome = match words.next() {
        Some(first) if first == "bridge" => sereno_execution::bridge(words.collect()),
        _ => dispatch(Cli::parse().verb),
    };
    outcome.unwrap_or_else(|failure| {
        print::failure(&failure);
        ExitCode::FAILURE
    })
}

fn dispatch(verb: Verb) -> Result<ExitCode> {
    let endpoint = || Endpoint::locate(env::var_os("SERENO_HOME"));
    let binary = || env::current_exe().or_fail(ErrorCode::Io, "find the `sereno` program");
    let client = || -> Result<Client> { Ok(Client::new(endpoint()?, binary()?)) };
    match verb {
        Verb::InProject(verb) => return in_project(&Project::open(client()?, ".".as_ref(), false)?, verb),
        Verb::Demo => demo::demo(client()?),
        Verb::Inspect { file, json } => inspect::inspect(&file, json),
        Verb::New { file, folder } => planning::new(client()?, &file, folder.as_deref()),
        Verb::Agent(verb) => settings::agent(&client()?, verb),
        Verb::Key(verb) => settings::key(&client()?, verb),
        Verb::Sandbox { go_without, require } => {
            settings::sandbox(&client()?, (go_without || require).then_some(go_without))
        }
        Verb::Serve { detached, linger } => executor::serve(&endpoint()?, binary()?, detached, linger),
        Verb::Shutdown => client()?.send(Command::Shutdown { if_idle: false }).map(drop),
    }
    .map(|()| ExitCode::SUCCESS)
}

fn in_project(project: &Project, verb: InProject) -> Result<ExitCode> {
    match verb {
        InProject::Run(args) => return run::run(project, &args),
        InProject::Show { gate } => planning::show(project, gate.into()),
        InProject::Redraft { note } => planning::redraft(project, note),
        InProject::Approve { gate } => planning::approve(project, gate.into()),
        InProject::Example(verb) => examples::example(project, verb),
        InProject::Status { json } => status::status(project, json),
        InProject::Pause => run::pause(project),
        InProject::Stop => run::stop(project),
        InProject::Retry { id, note } => run::retry(project, &id, note),
        InProject::Release { id } => run::release(project, &id),
        InProject::Answer { question: Some(question), answer: Some(answer), only } => {
            questions::answer(project, question, answer.into(), only)
        }
        InProject::Answer { .. } => questions::list(project),
        InProject::Grants { revoke } => questions::grants(project, revoke),
        InProject::Diff { id } => review::diff(project, &id),
        InProject::Log(args) => log::log(project, &args),
        InProject::Accept { ids } => review::accept(project, &ids),
        InProject::Reject { id, note } => review::reject(project, &id, note),
        InProject::Rewind { before } => review::rewind(project, &before),
        InProject::Undo => review::undo(project),
        InProject::Report { save } => review::report(project, save),
    }
    .map(|()| ExitCode::SUCCESS)
}
