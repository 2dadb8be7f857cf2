//! What the bot does with a message or the press of a button.

use std::sync::Arc;
use std::thread;

use serde::de::DeserializeOwned;
use serde_json::Value;
use sereno_protocol::{Failure, Language, Message, ProjectView, Result, RunState};

use crate::action::{Action, Outcome, Target};
use crate::api::{Incoming, Press, Update, User};
use crate::bot::Bot;
use crate::draft::{Draft, Step, tag, tags};
use crate::messages::{Label, Refusal, Text};
use crate::needs::Need;
use crate::record::{Choice, Content, Offer};
use crate::{results, status};

/// Nobody but the paired user gets any response, so a stranger learns nothing.
pub(crate) fn receive(bot: &Arc<Bot>, update: Update) {
    let message = parse::<Incoming>(update.message).filter(|it| it.chat.kind == "private" && !it.from.is_bot);
    let is_new_from_user = |from: &User| {
        bot.user_id() == Some(from.id)
            && !bot.is_stopped()
            && bot.change(|record| {
                record.user.iter_mut().for_each(|user| user.language_code.clone_from(&from.language_code));
                record.note_update(update.update_id)
            })
    };
    match (message, parse::<Press>(update.callback_query)) {
        (Some(message), _) if bot.user_id().is_none() => pair(bot, update.update_id, message),
        (Some(message), _) if is_new_from_user(&message.from) => read(bot, &message),
        (_, Some(press)) if is_new_from_user(&press.from) => press_button(bot, &press),
        _ => {}
    }
}

fn parse<T: DeserializeOwned>(value: Option<Value>) -> Option<T> {
    serde_json::from_value(value?).ok()
}

fn pair(bot: &Bot, update: i64, message: Incoming) {
    let sent = message.text.as_deref().and_then(|text| text.strip_prefix("/start ")).map(str::trim);
    if bot.open_code().is_none_or(|code| sent != Some(&code.text)) {
        return;
    }
    let snapshot = bot.projects.snapshot();
    bot.change(|record| {
        record.note_update(update);
        record.user = Some(message.from);
        snapshot.projects.iter().for_each(|view| record.count_as_told(view));
        let language = record.language();
        record.post(Draft::of(language, Message::lines([Text::Paired, Text::Help])));
        status::of_all(language, &snapshot).into_iter().for_each(|draft| record.post(draft));
    });
    let menu = [("status", Text::MenuStatus), ("review", Text::MenuReview), ("help", Text::MenuHelp)];
    let menu = menu.map(|(command, text)| (command, text.message().in_language(bot.language())));
    // The commands work without a menu too.
    bot.api().and_then(|api| api.set_menu(&menu)).ok();
}

fn read(bot: &Arc<Bot>, message: &Incoming) {
    let language = bot.language();
    let text = message.text.as_deref().unwrap_or_default().trim();
    match (text, &message.reply_to_message) {
        ("/status", _) => bot.post(status::of_all(language, &bot.projects.snapshot())),
        ("/review", _) => bot.post(results::of_all(language, &bot.projects.snapshot())),
        // Tapping a word like `/yes` sends it at once, so one alone is never taken as an answer.
        (_, Some(question)) if !text.is_empty() && !is_command(text) => {
            // The question may have arrived before its id was recorded here.
            let taken = bot.between_texts(|| take(bot, &Choice::ReplyTo(question.message_id)));
            let done = taken.and_then(|(offer, step, view)| match step {
                Step::Act(action) => take_step(bot, &offer, Step::Act(action.with_text(text)), view),
                _ => Err(Refusal::TakesNoReply.into()),
            });
            done.unwrap_or_else(|failure| post_failure(bot, &failure));
        }
        _ => bot.post([Draft::of(language, Text::Help)]),
    }
}

fn is_command(text: &str) -> bool {
    text.strip_prefix('/').is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || "_@".contains(c)))
}

fn press_button(bot: &Arc<Bot>, press: &Press) {
    let taken = take(bot, &Choice::Button(&press.data));
    let alert = taken.as_ref().err().map(|failure| failure.message.in_language(bot.language()));
    let is_answered = bot.api().and_then(|api| api.answer_press(&press.id, alert.as_deref())).is_ok();
    match taken {
        Ok((offer, step, view)) => take_step(bot, &offer, step, view).unwrap_or_else(|it| post_failure(bot, &it)),
        Err(_) if is_answered => {}
        Err(failure) => post_failure(bot, &failure),
    }
}

/// It is stored as used before anything is done, so that no crash can make it work twice.
fn take(bot: &Bot, choice: &Choice) -> Result<(Offer, Step, Option<ProjectView>)> {
    let (offer, step) = bot.change(|record| record.take(choice))?;
    let view = offer.target.map(|target| target.find(bot.projects.snapshot())).transpose()?;
    view.iter().try_for_each(|view| step.check(view))?;
    Ok((offer, step, view))
}

fn post_failure(bot: &Bot, failure: &Failure) {
    let mut draft = Draft::of(bot.language(), Text::NotDone);
    draft.failure(failure);
    bot.post([draft]);
}

fn take_step(bot: &Arc<Bot>, offer: &Offer, step: Step, view: Option<ProjectView>) -> Result<()> {
    let language = bot.language();
    if let Step::ShowInFull(text) = step {
        bot.post([Draft::of(language, Message::text(text))]);
        return Ok(());
    }
    let view = &view.ok_or(Refusal::PlanGone)?;
    let target = Target::of(view);
    let project = target.project;
    match step {
        Step::Act(action) => {
            if matches!(action, Action::Accept { .. }) {
                bot.post([Draft::of(language, Text::Accepting)]);
            }
            // Accepting may run checks for minutes, during which the other buttons have to work.
            let bot = Arc::clone(bot);
            thread::spawn(move || act(&bot, target, &action).unwrap_or_else(|failure| post_failure(&bot, &failure)));
        }
        Step::AskForText(action) => bot.post([ask_for_text(language, view, action, offer.need.clone())]),
        Step::ConfirmStop { run } => {
            let mut draft = Draft::about(language, view);
            draft.line(if view.summary.schedule.is_some() { Text::ConfirmStopNightly } else { Text::ConfirmStop });
            draft.buttons([(Label::StopRun, Step::Act(Action::Stop { run }))]);
            bot.post([draft]);
        }
        Step::ConfirmAccept(chosen) => bot.post([results::confirm_accept(language, view, &chosen)?]),
        Step::ConfirmSendBack(feature) => {
            let dependants = bot.projects.dependants(project, &feature.id)?;
            bot.post([results::confirm_send_back(language, view, feature, dependants)]);
        }
        Step::ShowNeeds => {
            let needs = Need::all(view).filter(Need::is_for_user_to_answer).map(|need| need.draft(language, view));
            let needs: Vec<_> = needs.collect();
            bot.post(if needs.is_empty() { vec![Draft::of(language, Text::NothingNeeded)] } else { needs });
        }
        Step::ShowResults { from } => bot.post([results::list(language, view, from)]),
        Step::ShowFeature(feature) => bot.post([results::feature(language, view, feature)?]),
        Step::ShowDiff(feature) => bot.change(|record| record.post_file(Content::Diff { project, feature })),
        Step::ShowJourneys => {
            let (draft, screenshots) = results::journeys(language, view, &bot.projects.journeys(project)?);
            bot.change(|record| {
                record.post(draft);
                for (image, caption) in screenshots {
                    record.post_file(Content::Screenshot { project, image, caption });
                }
            });
        }
        Step::ShowInFull(_) => {}
    }
    Ok(())
}

fn ask_for_text(language: Language, view: &ProjectView, action: Action, need: Option<String>) -> Draft {
    let mut draft = Draft::about(language, view);
    if let Action::Decide { feature, .. } = &action {
        draft.line(Text::AskForAnswer { tag: &tag(feature) });
    } else if let Action::Retry { feature, .. } = &action {
        draft.line(Text::AskForRetryNote { tag: &tag(feature) });
    }
    (draft.on_reply, draft.need) = (Some(action), need);
    draft
}

fn act(bot: &Bot, target: Target, action: &Action) -> Result<()> {
    let outcome = bot.projects.act(target, action.clone())?;
    let Ok(view) = &target.find(bot.projects.snapshot()) else { return Ok(()) };
    let mut draft = Draft::about(bot.language(), view);
    let moved = &if let Outcome::Moved(ids) = &outcome { tags(ids) } else { String::new() };
    let base = view.summary.plan.as_ref().map_or("", |plan| &plan.base);
    let feature = &match action {
        Action::Decide { feature, .. } | Action::Retry { feature, .. } | Action::Skip { feature, .. } => tag(feature),
        _ => String::new(),
    };
    draft.line(match action {
        Action::Decide { .. } => Text::Decided { tag: feature },
        Action::AllowHosts { .. } => Text::Allowed,
        Action::Deny { .. } => Text::Denied,
        Action::Retry { .. } => Text::Retried { tag: feature },
        Action::Skip { .. } => Text::Skipped { tag: feature },
        Action::Pause { .. } => Text::Paused,
        Action::Resume { .. } => Text::Resumed,
        Action::Stop { .. } => Text::Stopped,
        Action::SendBack { .. } => Text::SentBack { features: moved },
        Action::Accept { .. } if outcome == Outcome::AwaitsConfirmation => Text::ConfirmAtCheckout,
        Action::Accept { .. } => Text::Accepted { features: moved, base },
    });
    let leaves_work = matches!(action, Action::Decide { .. } | Action::Retry { .. } | Action::SendBack { .. });
    match &view.summary.run {
        Some(run) if run.state == RunState::Paused && (leaves_work || matches!(action, Action::Pause { .. })) => {
            draft.buttons([(Label::Resume, Step::Act(Action::Resume { run: run.number }))]);
        }
        _ if leaves_work && !view.is_running() => _ = draft.line(Text::WaitsForRun),
        _ => {}
    }
    let displaced = &view.summary.displaced;
    if matches!((action, &outcome), (Action::Accept { .. }, Outcome::Moved(_))) && !displaced.is_empty() {
        draft.line(Text::Displaced { features: &tags(displaced) });
    }
    bot.post([draft]);
    Ok(())
}
