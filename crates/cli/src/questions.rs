//! Permissions: `answer` and `grants`.

use sereno_protocol::{Action, Answer, Command, Permission, Question, QuestionId, Result};

use crate::clock;
use crate::print::{hanging, one_line, say, tag};
use crate::project::Project;

pub fn list(project: &Project) -> Result<()> {
    match project.view.summary.questions.as_slice() {
        [] => say("No question is open."),
        questions => questions.iter().try_for_each(|question| say(describe(question))),
    }
}

/// With the whole action, since that is what an answer is bound to.
pub fn describe(question: &Question) -> String {
    let asker = question.feature.as_ref().map_or_else(|| "the project's set-up".to_owned(), tag);
    let mut text = format!("Question {} from {asker}: {}\n", question.id, one_line(&question.why));
    for (at, permission) in question.permissions.iter().enumerate() {
        text += &format!("  {}. {}\n", at + 1, hanging(&asked(permission), 7));
    }
    let narrow = if question.permissions.len() > 1 { " [--only 1,2]" } else { "" };
    let expiry = clock::moment(question.expires);
    text + &format!("  sereno answer {} once|project|deny{narrow}    (denied at {expiry} if unanswered)", question.id)
}

fn asked(permission: &Permission) -> String {
    match permission {
        Permission::Host { host } => format!("reach {host}"),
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

pub fn grants(project: &Project, revoke: Option<u32>) -> Result<()> {
    if let Some(grant) = revoke {
        project.client.send(Command::Revoke { project: project.id, grant })?;
        return say(format_args!("Revoked grant {grant}."));
    }
    if project.view.summary.grants.is_empty() {
        return say("Nothing is granted.");
    }
    project.view.summary.grants.iter().try_for_each(|grant| {
        let scope = if grant.once { "once" } else { "project" };
        say(format_args!("{:<3} {scope:<8} {}", grant.id, hanging(&asked(&grant.permission), 15)))
    })
}
