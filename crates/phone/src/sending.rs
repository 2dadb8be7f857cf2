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
    while let Some(next) = bot.next_to_send() {
        match bot.api().and_then(|api| send(bot, &api, chat, &next)) {
            Ok(()) => {
                failures = 0;
                bot.set_problem(Direction::Sending, None);
            }
            Err(ApiError::Refused(failure)) => give_up(bot, &next, failure),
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

fn give_up(bot: &Bot, refused: &Outgoing, failure: Failure) {
    bot.change(|record| record.note_sent(&refused.id, None));
    if matches!(refused.content, Content::Text { .. }) {
        // Saying so in the chat could be refused in turn, without end.
        return bot.set_problem(Direction::Sending, Some(failure));
    }
    let mut draft = Draft::of(bot.language(), Text::FileNotSent);
    draft.failure(&failure);
    bot.post([draft]);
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
