//! Empties the outbox. Nothing else waits for the chat service to take a message.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sereno_protocol::{Failure, FileContent, FileDiff, ProjectId};

use crate::action::Landed;
use crate::api::{ApiError, BotApi, Sent, Upload};
use crate::bot::{Bot, Direction};
use crate::draft::{Draft, tag};
use crate::messages::{PhoneError, Refusal, Text};
use crate::record::{Content, Outgoing};

/// Returns once the bot is stopped.
pub(crate) fn send_all(bot: &Bot, chat: i64) {
    let mut failures = 0;
    let mut was_refused = false;
    while let Some(next) = bot.next_to_send() {
        match bot.api().and_then(|api| send(bot, &api, chat, &next)) {
            Ok(()) => {
                (failures, was_refused) = (0, false);
                bot.set_problem(Direction::Sending, None);
            }
            Err(ApiError::Refused(failure)) => give_up(bot, &next, failure, std::mem::replace(&mut was_refused, true)),
            Err(error) => {
                failures += 1;
                bot.back_off(Direction::Sending, error, failures);
            }
        }
    }
}

fn send(bot: &Bot, api: &BotApi, chat: i64, next: &Outgoing) -> Result<(), ApiError> {
    let note = |sent: Sent| bot.change(|record| record.note_sent(&next.id, Some(sent.message_id)));
    match &next.content {
        Content::Text { text, markup, silent } => {
            bot.between_texts(|| api.send_text(chat, text, markup.as_ref(), *silent).map(note))
        }
        Content::Screenshot { project, image, caption } => {
            let (name, bytes) = screenshot(bot, *project, image).map_err(ApiError::Refused)?;
            match api.upload(chat, Upload::Photo, &name, &bytes, caption) {
                // A whole page is often too tall for a photo.
                Err(ApiError::Refused(_)) => api.upload(chat, Upload::Document, &name, &bytes, caption),
                sent => sent,
            }
            .map(note)
        }
        Content::Diff { project, feature } => {
            let patch = patch(bot, *project, feature).map_err(ApiError::Refused)?;
            let name = format!("{}.diff", feature.commit.short());
            api.upload(chat, Upload::Document, &name, patch.as_bytes(), &tag(&feature.id)).map(note)
        }
    }
}

/// Says so in the chat, since a refused text may have been a question.
fn give_up(bot: &Bot, refused: &Outgoing, failure: Failure, follows_refusal: bool) {
    let mut draft = Draft::new(bot.language());
    let is_text = matches!(refused.content, Content::Text { .. });
    if is_text {
        draft.line(Text::TextNotSent).failure(&failure);
        bot.set_problem(Direction::Sending, Some(failure));
    } else {
        draft.line(Text::FileNotSent).failure(&failure);
    }
    bot.change(|record| {
        record.note_sent(&refused.id, None);
        // The notice could be refused in turn, without end.
        if !(is_text && follows_refusal) {
            record.post(draft);
        }
    });
}

fn screenshot(bot: &Bot, project: ProjectId, image: &str) -> Result<(String, Vec<u8>), Failure> {
    let FileContent::Image { mime, base64 } = bot.projects.screenshot(project, image)? else {
        return Err(PhoneError::NoScreenshot.into());
    };
    let bytes = BASE64_STANDARD.decode(base64).map_err(|_| PhoneError::NoScreenshot)?;
    Ok((mime.replace("image/", "screenshot."), bytes))
}

fn patch(bot: &Bot, project: ProjectId, feature: &Landed) -> Result<String, Failure> {
    let diff = bot.projects.diff(project, &feature.id)?;
    if diff.commit.as_ref() != Some(&feature.commit) {
        return Err(Refusal::CommitChanged { id: &feature.id }.into());
    }
    let language = bot.language();
    let part = |file: FileDiff| {
        file.patch.unwrap_or_else(|| Text::FileLeftOut { path: &file.path }.message().in_language(language) + "\n")
    };
    Ok(diff.files.into_iter().map(part).collect())
}
