//! `phone`: pairing, and confirming an acceptance where the checkout is.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;
use std::{fmt, thread};

use sereno_client::Client;
use sereno_protocol::{ErrorCode, NewKey, OrFail, PhoneState, PhoneView, Result, Shown, errors, messages, method};

use crate::args::phone::Verb;
use crate::messages::{Doing, ReviewText, Secret, localized};
use crate::print::{self, note, one_line, say, say_next, tag, tags};
use crate::project::Project;
use crate::remotes::{RemoteError, set_up_client};
use crate::{clock, review, secret};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A reader needs dark on light, whatever the terminal's own colours.
const WHITE_ON_BLACK: (&str, &str) = ("\x1b[97;40m", "\x1b[0m");

messages! {
    #[catalogue = "phone-cli"]
    enum PhoneText<'a> {
        Privacy,
        MakeBot,
        Scan { link: &'a str, expires: &'a str },
        Paired { bot: &'a str, user: &'a str, id: &'a str },
        Waiting { expires: &'a str },
        Unpaired,
        InMemory,
        Removed,
        NothingToConfirm,
        AcceptedOnPhone,
        NotProven,
        Confirm { base: &'a str },
    }
}

errors! {
    #[catalogue = "phone-cli"]
    enum PhoneError {
        NotScanned = Cancelled,
        NotConfirmed = Cancelled,
    }
}

impl fmt::Display for PhoneText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&localized(&self.message()))
    }
}

/// `on` names the remote to pair.
pub fn execute(verb: Verb, on: Option<&str>) -> Result<()> {
    match verb {
        Verb::Pair { in_memory } => pair(&set_up_client(on)?, in_memory),
        Verb::Status => {
            let view = set_up_client(on)?.call(method::Phone {})?;
            view.problem.iter().for_each(print::warning);
            show(&view)
        }
        Verb::Remove => set_up_client(on)?.call(method::RemovePhone {}).and_then(|()| say(PhoneText::Removed)),
        Verb::Confirm { .. } if on.is_some() => Err(RemoteError::OnNeedsSetUp.into()),
        Verb::Confirm { yes } => confirm(&Project::here()?, yes),
    }
}

fn pair(client: &Client, in_memory: bool) -> Result<()> {
    note(PhoneText::Privacy);
    note(PhoneText::MakeBot);
    let text = secret::read(Secret::Token, "Telegram")?;
    client.call(method::PairPhone { token: Some(NewKey { text, in_memory }) })?;
    let mut has_shown_code = false;
    let mut problem = None;
    loop {
        let view = client.call(method::Phone {})?;
        match &view.state {
            PhoneState::Pairing { link, qr, expires, .. } if !has_shown_code => {
                draw(qr)?;
                say(PhoneText::Scan { link, expires: &clock::moment(*expires) })?;
                has_shown_code = true;
            }
            PhoneState::Pairing { .. } => thread::sleep(POLL_INTERVAL),
            PhoneState::Paired { .. } => return show(&view),
            PhoneState::Unpaired | PhoneState::Expired { .. } => return Err(PhoneError::NotScanned.into()),
        }
        view.problem.iter().filter(|_| view.problem != problem).for_each(print::warning);
        problem = view.problem;
    }
}

/// Two rows to a line, with the light modules drawn.
fn draw(qr: &[Vec<bool>]) -> Result<()> {
    let mut out = io::stdout();
    let (on, off) = if out.is_terminal() { WHITE_ON_BLACK } else { ("", "") };
    for rows in qr.chunks(2) {
        let block = |(x, upper): (usize, &bool)| match (*upper, rows.get(1).and_then(|row| row.get(x)) == Some(&true)) {
            (false, false) => '█',
            (false, true) => '▀',
            (true, false) => '▄',
            (true, true) => ' ',
        };
        let line: String = rows[0].iter().enumerate().map(block).collect();
        writeln!(out, "{on}{line}{off}").or_fail(ErrorCode::Io, Doing::WriteOutput)?;
    }
    Ok(())
}

fn show(view: &PhoneView) -> Result<()> {
    match &view.state {
        PhoneState::Paired { bot, user, user_id } => say(PhoneText::Paired { bot, user, id: user_id })?,
        PhoneState::Pairing { expires, .. } => say(PhoneText::Waiting { expires: &clock::moment(*expires) })?,
        PhoneState::Unpaired | PhoneState::Expired { .. } => {
            return say(PhoneText::Unpaired).and_then(|()| say_next("sereno phone pair"));
        }
    }
    if view.token_in_memory { say(PhoneText::InMemory) } else { Ok(()) }
}

/// The list comes from the other machine, which is not trusted, so the user sees it first and exactly that is accepted.
fn confirm(project: &Project, yes: bool) -> Result<()> {
    let waiting: Vec<_> = project.view.features.iter().filter(|feature| feature.awaits_confirmation).collect();
    if waiting.is_empty() {
        return say(PhoneText::NothingToConfirm);
    }
    say(PhoneText::AcceptedOnPhone)?;
    for feature in &waiting {
        let commit = feature.commit.as_ref().map_or("", |commit| commit.short());
        let doubt = if feature.proven { String::new() } else { format!(", {}", PhoneText::NotProven) };
        say(format_args!("  {} {} ({commit}{doubt})", tag(&feature.brief.id), one_line(&feature.brief.name)))?;
    }
    let base = &project.plan()?.base;
    if !yes && print::confirm(PhoneText::Confirm { base: &print::escape_controls(base) })? != Some(true) {
        return Err(PhoneError::NotConfirmed.into());
    }
    let features = waiting.iter().map(|it| Shown { id: it.brief.id.clone(), commit: it.commit.clone() }).collect();
    let brought =
        project.client.call(method::Accept { project: project.id, features, only_listed: true, stash: false })?;
    review::note_displaced(project)?;
    say(ReviewText::Accepted { ids: &tags(&brought), base })
}
