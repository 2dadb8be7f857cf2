//! `answer` and `grants`: permission requests and agents' questions that wait for the user.

use serde_json::json;
use sereno_protocol::{Action, Answer, Command, FeatureView, Permission, ProjectView, Question, QuestionId, Result};

use crate::print::{self, hanging, one_line, quoted, say, tag};
use crate::project::Project;
use crate::{clock, run, status};

pub fn list(project: &Project, json: bool) -> Result<()> {
    let view = &project.view;
    if json {
        let asking = view.features.iter().filter(|feature| feature.inquiry.is_some()).map(status::feature_json);
        return print::json(&json!({"questions": view.summary.questions, "features": asking.collect::<Vec<_>>()}));
    }
    match open(view).as_slice() {
        [] => say("No question is open."),
        questions => questions.iter().try_for_each(say),
    }
}

/// Each open question, with the command that answers it.
pub fn open(view: &ProjectView) -> Vec<String> {
    view.summary.questions.iter().map(describe).chain(view.features.iter().filter_map(inquiry)).collect()
}

fn inquiry(feature: &FeatureView) -> Option<String> {
    let (inquiry, id) = (feature.inquiry.as_ref()?, &feature.brief.id);
    let (suggestion, text) = match &inquiry.suggested {
        Some(answer) => (format!("\n  It suggests: {}", hanging(answer, 4)), "[TEXT]"),
        None => (String::new(), "TEXT"),
    };
    let question = hanging(&inquiry.question, 4);
    Some(format!("{} asks: {question}{suggestion}\n  sereno answer --feature {} {text}", tag(id), quoted(&id.0)))
}

/// With no `answer`, the agent's own suggestion is taken.
pub fn decide(project: &Project, id: &str, answer: Option<String>) -> Result<()> {
    project.client.send(Command::Decide { project: project.id, feature: project.feature_id(id)?, answer })?;
    let next = if run::is_going(&project.refreshed()?.view) { "The run goes on." } else { "Next: sereno run" };
    say(format_args!("Every later agent is told your answer.\n{next}"))
}

/// Includes the whole action, since an answer applies to exactly that action.
pub fn describe(question: &Question) -> String {
    let asker = question.feature.as_ref().map_or_else(|| "the project's set-up".to_owned(), tag);
    let mut text = format!("Question {} from {asker}: {}\n", question.id, one_line(question.why.english()));
    let is_batch = question.permissions.len() > 1;
    for (at, permission) in question.permissions.iter().enumerate() {
        let mark = if is_batch { format!("{}.", at + 1) } else { "-".to_owned() };
        text += &format!("  {mark} {}\n", hanging(&asked(permission), 7));
    }
    let narrow = if is_batch { " [--only 1,2]" } else { "" };
    let expiry = clock::moment(question.expires);
    text + &format!("  sereno answer {} once|project|deny{narrow}    (denied at {expiry} if unanswered)", question.id)
}

fn asked(permission: &Permission) -> String {
    match permission {
        Permission::Host { host } => format!("reach {host}"),
        Permission::Action { action: Action::Tool { server, tool, input } } => {
            format!("call {tool} of {server} with {input}")
        }
        Permission::Action { action: Action::Read { path } } => format!("read {path}"),
        Permission::Action { action: Action::Run { command } } => format!("run {command}"),
        Permission::Action { action: Action::Edit { paths, diff } } => format!("edit {}\n{diff}", paths.join(", ")),
    }
}

/// `only` counts from 1, as the list does.
pub fn answer(project: &Project, number: u32, answer: Answer, only: Option<Vec<u32>>) -> Result<()> {
    let question = QuestionId(number);
    let only = only.map(|items| items.iter().map(|item| item - 1).collect());
    project.client.send(Command::Answer { project: project.id, question, answer, only })?;
    say(match answer {
        Answer::Once => "Allowed once.",
        Answer::Project => "Allowed for this project. `sereno grants` lists what is.",
        Answer::Deny => "Denied.",
    })
}

pub fn revoke(project: &Project, grant: u32) -> Result<()> {
    project.client.send(Command::Revoke { project: project.id, grant })?;
    say(format_args!("Revoked grant {grant}."))
}

pub fn grants(project: &Project, json: bool) -> Result<()> {
    if json {
        return print::json(&json!({"grants": project.view.summary.grants}));
    }
    if project.view.summary.grants.is_empty() {
        return say("Nothing is granted.");
    }
    project.view.summary.grants.iter().try_for_each(|grant| {
        let scope = if grant.once { "once" } else { "project" };
        say(format_args!("{:<3} {scope:<8} {}", grant.id, hanging(&asked(&grant.permission), 15)))
    })
}
