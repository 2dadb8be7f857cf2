//! The one window: what it may load, what is dropped on it, and what closing it means.

use std::sync::Once;
use std::thread;

use tauri::webview::{NewWindowResponse, PageLoadEvent};
use tauri::{AppHandle, DragDropEvent, Manager, Url, WebviewWindowBuilder, Window, WindowEvent};

use crate::executor_connection::ExecutorConnection;
use crate::ipc::{FileDrag, emit};
use crate::tray::Tray;
use crate::{desktop, notices, warn_unless};

const LABEL: &str = "main";

/// The window shows once its page has loaded. Drawn any sooner, WebKitGTK's plain renderer can stall for 500 ms.
pub fn create(app: &AppHandle, prefer_tray: bool) -> tauri::Result<()> {
    let config = app.config().app.windows.first().ok_or(tauri::Error::WindowNotFound)?;
    let dev_server = app.config().build.dev_url.clone().filter(|_| tauri::is_dev());
    let first_load = Once::new();
    WebviewWindowBuilder::from_config(app, config)?
        .visible(false)
        .on_page_load(move |window, load| {
            if load.event() == PageLoadEvent::Finished {
                first_load.call_once(|| {
                    if !(prefer_tray && is_in_tray(window.app_handle())) {
                        warn_unless("show the window", window.show());
                    }
                });
            }
        })
        .on_navigation(move |url| {
            is_embedded(url) || dev_server.as_ref().is_some_and(|dev| dev.origin() == url.origin())
        })
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .build()?;
    Ok(())
}

fn is_embedded(url: &Url) -> bool {
    let (scheme, host) = if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    (url.scheme(), url.host_str(), url.port()) == (scheme, Some(host), None)
}

pub fn show(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(LABEL) {
        warn_unless(
            "show the window",
            window.show().and_then(|()| window.unminimize()).and_then(|()| window.set_focus()),
        );
    }
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    let app = window.app_handle();
    match event {
        WindowEvent::DragDrop(DragDropEvent::Enter { .. }) => emit(app, FileDrag::Over),
        WindowEvent::DragDrop(DragDropEvent::Leave) => emit(app, FileDrag::Left),
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            emit(app, FileDrag::Dropped { paths: paths.iter().map(|path| path.display().to_string()).collect() });
        }
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            warn_unless("hide the window", window.hide());
            let app = app.clone();
            thread::spawn(move || quit_unless_needed(&app));
        }
        _ => {}
    }
}

/// Quits if the app has no visible window, tray or active run, after time for the last notification to be shown.
pub fn quit_if_hidden_and_idle(app: &AppHandle) {
    let app = app.clone();
    thread::spawn(move || {
        thread::sleep(notices::MERGE_DELAY * 3);
        if is_hidden(&app) {
            quit_unless_needed(&app);
        }
    });
}

pub fn is_hidden(app: &AppHandle) -> bool {
    app.get_webview_window(LABEL).is_some_and(|window| matches!(window.is_visible(), Ok(false)))
}

fn is_in_tray(app: &AppHandle) -> bool {
    app.try_state::<Tray>().is_some() && desktop::has_tray_host()
}

fn quit_unless_needed(app: &AppHandle) {
    if !is_in_tray(app) && app.state::<ExecutorConnection>().tray_status().active.is_empty() {
        app.exit(0);
    }
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn the_window_stays_on_the_embedded_ui() {
        let allowed = |url: &str| super::is_embedded(&url.parse().unwrap());
        assert!(allowed("tauri://localhost/index.html#board"));
        for url in [
            "https://example.com/",
            "http://localhost/",
            "http://tauri.localhost/",
            "tauri://example.com/",
            "file:///tmp/prd.md",
            "data:text/html,x",
        ] {
            assert!(!allowed(url), "{url}");
        }
    }
}
