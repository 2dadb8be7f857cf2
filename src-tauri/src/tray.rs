//! The tray icon and its menu.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU8, Ordering};
use std::thread;

use sereno_protocol::{Command, ProjectId, RunOptions};
use tauri::image::Image;
use tauri::menu::{MenuBuilder, MenuEvent, MenuItem};
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Manager, Wry};

use crate::link::ExecutorConnection;
use crate::notices::{self, Notice};
use crate::tray_status::{TrayIconState, TrayStatus};
use crate::words::Words;
use crate::{warn_unless, window};

pub struct Tray {
    icon: TrayIcon,
    /// The `TrayIconState` now shown. Cached, since setting an icon writes a file on the thread that handles input.
    shown_icon: AtomicU8,
    /// The headline, then the entries.
    items: Vec<MenuItem<Wry>>,
}

/// Each entry's id is its English text.
const OPEN: &str = "Open Sereno";
const PAUSE: &str = "Pause";
const RESUME: &str = "Resume";
const STOP: &str = "Stop";
const QUIT: &str = "Quit (a run goes on)";

impl Tray {
    /// None where no tray can be made. One that is made may still have no panel to show in.
    pub fn create(app: &AppHandle) -> Option<Self> {
        // Tauri panics where libayatana-appindicator is missing.
        warn_unless("create the tray", catch_unwind(AssertUnwindSafe(|| Self::build(app))).ok()?)
    }

    fn build(app: &AppHandle) -> tauri::Result<Self> {
        let item = |text: &str| MenuItem::with_id(app, text, text, [OPEN, QUIT].contains(&text), None::<&str>);
        let items = [item("Sereno")?, item(OPEN)?, item(PAUSE)?, item(RESUME)?, item(STOP)?, item(QUIT)?];
        let [headline, open, pause, resume, stop, quit] = &items;
        let menu =
            MenuBuilder::new(app).item(headline).separator().items(&[open, pause, resume, stop]).separator().item(quit);
        let icon = TrayIconBuilder::with_id("sereno")
            .icon(picture(TrayIconState::Idle)?)
            .menu(&menu.build()?)
            .on_menu_event(chosen)
            .build(app)?;
        Ok(Self { icon, shown_icon: AtomicU8::new(TrayIconState::Idle as u8), items: items.into() })
    }

    /// Shows the current status, if there is a tray.
    pub fn update(app: &AppHandle) {
        if let Some(tray) = app.try_state::<Self>() {
            warn_unless("update the tray", tray.show(&app.state::<ExecutorConnection>().tray_status(), &app.state()));
        }
    }

    fn show(&self, tray_status: &TrayStatus, words: &Words) -> tauri::Result<()> {
        let headline = tray_status.headline(words);
        for item in &self.items {
            let (text, enabled) = match item.id().as_ref() {
                id @ (OPEN | QUIT) => (words.say(id), true),
                PAUSE => (words.say(PAUSE), !tray_status.pausable.is_empty()),
                RESUME => (words.say(RESUME), !tray_status.paused.is_empty()),
                STOP => (words.say(STOP), !tray_status.stoppable.is_empty()),
                // In a menu, a single ampersand marks a shortcut.
                _ => (headline.replace('&', "&&"), false),
            };
            item.set_text(text)?;
            item.set_enabled(enabled)?;
        }
        self.icon.set_tooltip(Some(headline))?;
        if self.shown_icon.swap(tray_status.icon_state as u8, Ordering::Relaxed) != tray_status.icon_state as u8 {
            self.icon.set_icon(Some(picture(tray_status.icon_state)?))?;
        }
        Ok(())
    }
}

fn picture(icon_state: TrayIconState) -> tauri::Result<Image<'static>> {
    Image::from_bytes(match icon_state {
        TrayIconState::Idle => include_bytes!("../../icons/tray-idle.png"),
        TrayIconState::Waiting => include_bytes!("../../icons/tray-waiting.png"),
        TrayIconState::Working => include_bytes!("../../icons/tray-working.png"),
        TrayIconState::NeedsYou => include_bytes!("../../icons/tray-needs-you.png"),
    })
}

fn chosen(app: &AppHandle, event: MenuEvent) {
    let tray_status = app.state::<ExecutorConnection>().tray_status();
    match event.id().as_ref() {
        OPEN => window::show(app),
        PAUSE => tell(app, tray_status.pausable, |project| Command::Pause { project }),
        RESUME => tell(app, tray_status.paused, |project| Command::Run { project, options: RunOptions::default() }),
        STOP => tell(app, tray_status.stoppable, |project| Command::Stop { project }),
        QUIT => app.exit(0),
        _ => {}
    }
}

fn tell(app: &AppHandle, projects: Vec<ProjectId>, command: fn(ProjectId) -> Command) {
    for project in projects {
        let app = app.clone();
        thread::spawn(move || {
            if let Err(failure) = app.state::<ExecutorConnection>().send(command(project)) {
                let title = app.state::<Words>().say("That did not work");
                notices::show(&app, vec![Notice { title, body: failure.to_string() }]);
            }
        });
    }
}
