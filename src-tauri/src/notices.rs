//! Native notifications. Several that come close together are shown as one.

use std::iter;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use sereno_protocol::Message;
use tauri::AppHandle;
use tauri_plugin_notification::NotificationExt;

use crate::messages::localized;
use crate::{desktop, warn_unless};

/// How long a notice waits for others.
pub const MERGE_DELAY: Duration = Duration::from_secs(2);
const MOST_LINES: usize = 5;
const MOST_CHARACTERS: usize = 600;

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    title: String,
    body: String,
}

impl Notice {
    pub fn new(title: impl Into<Message>, body: impl Into<Message>) -> Self {
        Self { title: localized(title), body: localized(body) }
    }
}

pub fn start(app: &AppHandle) -> Sender<Notice> {
    let (sender, notices) = mpsc::channel();
    let app = app.clone();
    thread::spawn(move || {
        while let Ok(first) = notices.recv() {
            thread::sleep(MERGE_DELAY);
            show(&app, iter::once(first).chain(notices.try_iter()).collect());
        }
    });
    sender
}

/// Shows these, oldest first, as one.
pub fn show(app: &AppHandle, notices: Vec<Notice>) {
    let Some(notice) = merge(notices) else { return };
    let body = as_text(&notice.body, desktop::notifications_read_markup());
    warn_unless("notify", app.notification().builder().title(as_text(&notice.title, false)).body(body).show());
}

/// The newest notice comes first, because the end of a run is reported after its cause.
fn merge(mut earlier: Vec<Notice>) -> Option<Notice> {
    let newest = earlier.pop()?;
    let mut lines = vec![newest.body];
    lines.extend(earlier.iter().rev().take(MOST_LINES).map(|notice| notice.title.clone()));
    if earlier.len() > MOST_LINES {
        lines.push(format!("+{}", earlier.len() - MOST_LINES));
    }
    Some(Notice { title: newest.title, body: lines.join("\n") })
}

fn as_text(text: &str, read_as_markup: bool) -> String {
    let text: String = text.chars().filter(|&c| c == '\n' || !c.is_control()).take(MOST_CHARACTERS).collect();
    if read_as_markup { text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notice(n: usize) -> Notice {
        Notice { title: format!("title {n}"), body: format!("body {n}") }
    }

    #[test]
    fn a_single_notice_is_shown_as_it_is() {
        assert_eq!(merge(vec![notice(1)]), Some(notice(1)));
    }

    #[test]
    fn many_notices_become_one_that_the_newest_leads() {
        let merged = merge((1..=8).map(notice).collect()).unwrap();
        assert_eq!(merged.title, "title 8");
        assert_eq!(merged.body, "body 8\ntitle 7\ntitle 6\ntitle 5\ntitle 4\ntitle 3\n+2");
    }

    #[test]
    fn markup_is_escaped_only_where_it_would_be_read() {
        assert_eq!(as_text("<a href='x'>R&D</a>\0", true), "&lt;a href='x'&gt;R&amp;D&lt;/a&gt;");
        assert_eq!(as_text("Vec<u8> & co", false), "Vec<u8> & co");
    }
}
