//! What the user is told unasked. It is worked out from the project's view, so nothing is lost by a missed event.

use sereno_project::digest;
use sereno_protocol::{
    Action as AgentAction, FeatureView, Language, Message, Permission, ProjectView, Question, RunView, UserAction,
};

use crate::action::{Action, Landed, Target};
use crate::draft::{Draft, Step, title};
use crate::messages::{Label, Text};
use crate::status;

#[derive(Clone, Copy)]
pub(crate) enum Need<'a> {
    Permission(&'a Question),
    Feature(&'a FeatureView, UserAction),
    RunEnded(&'a RunView),
}

impl<'a> Need<'a> {
    pub fn all(view: &'a ProjectView) -> impl Iterator<Item = Self> {
        let of_feature = |feature: &'a FeatureView| match feature.needs_user? {
            UserAction::Answer | UserAction::HandBack => None,
            action => Some(Self::Feature(feature, action)),
        };
        let ended = view.summary.run.iter().filter(|run| run.ended.is_some());
        let questions = view.summary.questions.iter().map(Self::Permission);
        questions.chain(view.features.iter().filter_map(of_feature)).chain(ended.map(Self::RunEnded))
    }

    pub fn is_for_user_to_answer(&self) -> bool {
        !matches!(self, Self::RunEnded(_))
    }

    /// The same for as long as the need lasts.
    pub fn key(self, view: &ProjectView) -> String {
        let Target { project, plan } = Target::of(view);
        match self {
            Self::Permission(question) => format!("{project} {plan} question {}", question.id),
            Self::Feature(feature, action) => {
                let reason = digest(feature.reason.as_ref().map_or("", Message::english).as_bytes());
                format!("{project} {plan} {action:?} {} {reason}", feature.brief.id)
            }
            Self::RunEnded(run) => format!("{project} run {} {}", run.number, run.ended.unwrap_or_default().0),
        }
    }

    pub fn draft(self, language: Language, view: &ProjectView) -> Draft {
        let mut draft = Draft::about(language, view);
        match self {
            Self::Permission(question) => add_permission(&mut draft, view, question),
            Self::Feature(feature, UserAction::Decide) => add_question(&mut draft, feature),
            Self::Feature(feature, UserAction::Retry) => add_blocked(&mut draft, feature),
            Self::Feature(feature, _) => {
                draft.line(Text::HoldsDependants { feature: &title(feature) });
                draft.buttons(Landed::of(feature).map(|landed| (Label::Result, Step::ShowFeature(landed))));
            }
            Self::RunEnded(_) => draft = status::of_project(language, view),
        }
        draft.need = Some(self.key(view));
        draft
    }
}

fn add_question(draft: &mut Draft, feature: &FeatureView) {
    let Some(asked) = &feature.question else { return };
    let decide = |answer: &str| Action::Decide {
        feature: feature.brief.id.clone(),
        question: asked.question.clone(),
        answer: answer.to_owned(),
    };
    draft.line(Text::Asks { feature: &title(feature) }).quote(&asked.question);
    if let Some(suggested) = &asked.suggested {
        draft.line(Text::Suggests).quote(suggested).buttons([(Label::TakeSuggestion, Step::Act(decide(suggested)))]);
    }
    draft.buttons([(Label::Answer, Step::AskForText(decide("")))]).on_reply = Some(decide(""));
}

fn add_blocked(draft: &mut Draft, feature: &FeatureView) {
    let retry = Action::Retry { feature: feature.brief.id.clone(), reason: feature.reason.clone(), note: None };
    draft.line(Text::Blocked { feature: &title(feature) });
    if let Some(reason) = &feature.reason {
        draft.sentence(reason);
    }
    draft.buttons([(Label::Retry, Step::Act(retry.clone())), (Label::RetryWithNote, Step::AskForText(retry))]);
}

fn add_permission(draft: &mut Draft, view: &ProjectView, question: &Question) {
    match view.features.iter().find(|feature| question.feature.as_ref() == Some(&feature.brief.id)) {
        Some(feature) => draft.line(Text::FeatureWants { feature: &title(feature) }),
        None => draft.line(Text::ProjectWants),
    };
    let mut hosts = Vec::new();
    for permission in &question.permissions {
        let wanted = match permission {
            Permission::Host { host } => {
                hosts.push(host.clone());
                // Never shortened, since its end says whose it is.
                draft.line(Text::WantsHost { host: &sereno_plan::one_line(host) });
                continue;
            }
            Permission::Access { access } => Text::WantsAccess { access: access.message() },
            Permission::Action { action: AgentAction::Run { command } } => Text::WantsRun { command },
            Permission::Action { action: AgentAction::Read { path } } => Text::WantsRead { path },
            Permission::Action { action: AgentAction::Edit { paths, .. } } => Text::WantsEdit { paths },
            Permission::Action { action: AgentAction::Tool { tool, .. } } => Text::WantsTool { tool },
        };
        draft.sentence(&wanted.into());
    }
    draft.sentence(&question.why);
    let deny = (Label::Deny, Step::Act(Action::Deny { question: question.id }));
    if hosts.len() == question.permissions.len() {
        draft.buttons([(Label::Allow, Step::Act(Action::AllowHosts { question: question.id, hosts })), deny]);
    } else {
        draft.line(Text::AllowAtComputer).buttons([deny]);
    }
    draft.silent = !question.parks;
}
