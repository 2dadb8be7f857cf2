//! The tray icon and its menu.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU8, Ordering};
use std::thread;

use sereno_protocol::{Attention, Command, ProjectId, RunOptions};
use tauri::image::Image;
use tauri::menu::{MenuBuilder, MenuEvent, MenuItem};
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Manager, Wry};

use crate::executor_connection::ExecutorConnection;
use crate::messages::{ShellMessage, localized};
use crate::notices::{self, Notice};
use crate::tray_status::TrayStatus;
use crate::{warn_unless, window};

pub struct Tray {
    icon: TrayIcon,
    /// The `Attention` now shown. Cached, since setting an icon writes a file on the thread that handles input.
    shown_icon: AtomicU8,
    /// The headline, then the entries.
    items: Vec<MenuItem<Wry>>,
}

const OPEN: &str = "open";
const PAUSE: &str = "pause";
const RESUME: &str = "resume";
const STOP: &str = "stop";
const QUIT: &str = "quit";

impl Tray {
    /// None where no tray can be made. One that is made may still have no panel to show in.
    pub fn create(app: &AppHandle) -> Option<Self> {
        // Tauri panics where libayatana-appindicator is missing.
        warn_unless("create the tray", catch_unwind(AssertUnwindSafe(|| Self::build(app))).ok()?)
    }

    fn build(app: &AppHandle) -> tauri::Result<Self> {
        let item = |id: &str| {
            let (text, enabled) = menu_entry(id, &TrayStatus::default());
            MenuItem::with_id(app, id, text, enabled, None::<&str>)
        };
        let items = [item("headline")?, item(OPEN)?, item(PAUSE)?, item(RESUME)?, item(STOP)?, item(QUIT)?];
        let [headline, open, pause, resume, stop, quit] = &items;
        let menu =
            MenuBuilder::new(app).item(headline).separator().items(&[open, pause, resume, stop]).separator().item(quit);
        let icon = TrayIconBuilder::with_id("sereno")
            .icon(picture(Attention::Idle)?)
            .menu(&menu.build()?)
            .on_menu_event(on_menu_event)
            .build(app)?;
        Ok(Self { icon, shown_icon: AtomicU8::new(Attention::Idle as u8), items: items.into() })
    }

    /// Shows the current status, if there is a tray.
    pub fn update(app: &AppHandle) {
        if let Some(tray) = app.try_state::<Self>() {
            warn_unless("update the tray", tray.show(&app.state::<ExecutorConnection>().tray_status()));
        }
    }

    fn show(&self, tray_status: &TrayStatus) -> tauri::Result<()> {
        for item in &self.items {
            let (text, enabled) = menu_entry(item.id().as_ref(), tray_status);
            item.set_text(text)?;
            item.set_enabled(enabled)?;
        }
        self.icon.set_tooltip(Some(tray_status.headline()))?;
        if self.shown_icon.swap(tray_status.attention as u8, Ordering::Relaxed) != tray_status.attention as u8 {
            self.icon.set_icon(Some(picture(tray_status.attention)?))?;
        }
        Ok(())
    }
}

/// An entry's text, and whether it can be chosen.
fn menu_entry(id: &str, status: &TrayStatus) -> (String, bool) {
    match id {
        OPEN => (localized(ShellMessage::Open), true),
        PAUSE => (localized(ShellMessage::Pause), !status.pausable.is_empty()),
        RESUME => (localized(ShellMessage::Resume), !status.paused.is_empty()),
        STOP => (localized(ShellMessage::Stop), !status.stoppable.is_empty()),
        QUIT => (localized(ShellMessage::Quit), true),
        // In a menu, a single ampersand marks a shortcut.
        _ => (status.headline().replace('&', "&&"), false),
    }
}

fn picture(attention: Attention) -> tauri::Result<Image<'static>> {
    Image::from_bytes(match attention {
        Attention::Idle => include_bytes!("../../icons/tray-idle.png"),
        Attention::Waiting => include_bytes!("../../icons/tray-waiting.png"),
        Attention::Working => include_bytes!("../../icons/tray-working.png"),
        Attention::NeedsYou => include_bytes!("../../icons/tray-needs-you.png"),
    })
}

fn on_menu_event(app: &AppHandle, event: MenuEvent) {
    let tray_status = app.state::<ExecutorConnection>().tray_status();
    match event.id().as_ref() {
        OPEN => window::show(app),
        PAUSE => send_to_each(app, tray_status.pausable, |project| Command::Pause { project }),
        RESUME => {
            send_to_each(app, tray_status.paused, |project| Command::Run { project, options: RunOptions::default() })
        }
        STOP => send_to_each(app, tray_status.stoppable, |project| Command::Stop { project }),
        QUIT => app.exit(0),
        _ => {}
    }
}

fn send_to_each(app: &AppHandle, projects: Vec<ProjectId>, command: fn(ProjectId) -> Command) {
    for project in projects {
        let app = app.clone();
        thread::spawn(move || {
            if let Err(failure) = app.state::<ExecutorConnection>().send(command(project)) {
                notices::show(&app, vec![Notice::new(ShellMessage::CommandFailed, failure.in_full())]);
            }
        });
    }
}
