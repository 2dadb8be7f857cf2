//! The tray icon and its menu.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use sereno_protocol::{Command, ProjectId};
use tauri::image::Image;
use tauri::menu::{MenuBuilder, MenuEvent, MenuItem};
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Manager, Wry};

use crate::link::Link;
use crate::notices::{self, Notice};
use crate::standing::{Mood, Standing};
use crate::{warn_unless, window};

pub struct Tray {
    icon: TrayIcon,
    headline: MenuItem<Wry>,
    pause: MenuItem<Wry>,
    stop: MenuItem<Wry>,
}

impl Tray {
    /// None where no tray can be made. One that is made may still have no panel to show in.
    pub fn create(app: &AppHandle) -> Option<Self> {
        // Tauri panics where libayatana-appindicator is missing.
        warn_unless("create the tray", catch_unwind(AssertUnwindSafe(|| Self::build(app))).ok()?)
    }

    fn build(app: &AppHandle) -> tauri::Result<Self> {
        let disabled = |id: &str, text: &str| MenuItem::with_id(app, id, text, false, None::<&str>);
        let headline = disabled("headline", &Standing::default().headline())?;
        let (pause, stop) = (disabled("pause", "Pause")?, disabled("stop", "Stop")?);
        let menu = MenuBuilder::new(app)
            .item(&headline)
            .separator()
            .text("open", "Open Sereno")
            .items(&[&pause, &stop])
            .separator()
            .text("quit", "Quit (a run goes on)")
            .build()?;
        let icon = TrayIconBuilder::with_id("sereno")
            .icon(picture(Mood::Idle)?)
            .menu(&menu)
            .on_menu_event(chosen)
            .build(app)?;
        Ok(Self { icon, headline, pause, stop })
    }

    pub fn show(&self, standing: &Standing) -> tauri::Result<()> {
        let headline = standing.headline();
        // In a menu, a single ampersand marks a shortcut.
        self.headline.set_text(headline.replace('&', "&&"))?;
        self.pause.set_enabled(!standing.pausable.is_empty())?;
        self.stop.set_enabled(!standing.stoppable.is_empty())?;
        self.icon.set_tooltip(Some(headline))?;
        self.icon.set_icon(Some(picture(standing.mood)?))
    }
}

fn picture(mood: Mood) -> tauri::Result<Image<'static>> {
    Image::from_bytes(match mood {
        Mood::Idle => include_bytes!("../../icons/tray-idle.png"),
        Mood::Waiting => include_bytes!("../../icons/tray-waiting.png"),
        Mood::Working => include_bytes!("../../icons/tray-working.png"),
        Mood::NeedsYou => include_bytes!("../../icons/tray-needs-you.png"),
    })
}

fn chosen(app: &AppHandle, event: MenuEvent) {
    let standing = app.state::<Link>().standing();
    match event.id().as_ref() {
        "open" => window::show(app),
        "pause" => tell(app, standing.pausable, |project| Command::Pause { project }),
        "stop" => tell(app, standing.stoppable, |project| Command::Stop { project }),
        "quit" => app.exit(0),
        _ => {}
    }
}

fn tell(app: &AppHandle, projects: Vec<ProjectId>, command: fn(ProjectId) -> Command) {
    for project in projects {
        let app = app.clone();
        thread::spawn(move || {
            if let Err(failure) = app.state::<Link>().send(command(project)) {
                notices::show(&app, &Notice { title: "That did not work".to_owned(), body: failure.to_string() });
            }
        });
    }
}
