//! All that the web view can call and hear. `ui/src/tauri/bindings.ts` is generated from it.

use std::collections::HashMap;
use std::fs;

use serde::Serialize;
use sereno_protocol::{Command, ErrorCode, Failure, Numbered, OrFail, Reply};
use specta::Type;
use tauri::async_runtime::spawn_blocking;
use tauri::{AppHandle, Manager, WebviewWindow, Wry};
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_dialog::DialogExt;
use tauri_specta::{Builder, Event, collect_commands, collect_events};

use crate::link::ExecutorConnection;
use crate::tray::Tray;
use crate::warn_unless;
use crate::words::Words;

pub fn surface() -> Builder<Wry> {
    Builder::new()
        .commands(collect_commands![
            send,
            pick_file,
            pick_folder,
            save_text,
            starts_at_login,
            start_at_login,
            translate,
            worded
        ])
        .events(collect_events![ExecutorEvents, Connection, FileDrag, Wording])
        .disable_serde_phases()
}

#[derive(Clone, Serialize, Type, Event)]
pub struct ExecutorEvents(pub Vec<Numbered>);

/// With no failure, the shell has connected anew or has missed events: take a new snapshot.
#[derive(Clone, Serialize, Type, Event)]
pub struct Connection {
    pub failure: Option<Failure>,
}

/// Files dragged onto the window from outside it.
#[derive(Clone, Serialize, Type, Event)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FileDrag {
    Over,
    Left,
    Dropped { paths: Vec<String> },
}

/// Texts of the executor's that the shell is about to show. The page answers with `worded`.
#[derive(Clone, Serialize, Type, Event)]
pub struct Wording(pub Vec<String>);

pub fn emit(app: &AppHandle, event: impl Event + Serialize + Clone) {
    warn_unless("reach the window", event.emit(app));
}

/// Sends a command to the executor, starting it if need be.
#[tauri::command]
#[specta::specta]
async fn send(app: AppHandle, command: Command) -> Result<Reply, Failure> {
    spawn_blocking(move || app.state::<ExecutorConnection>().send(command))
        .await
        .or_fail(ErrorCode::Unreachable, "send the command")?
}

/// Asks for a PRD or a plan. Null when the user cancels.
#[tauri::command]
#[specta::specta]
async fn pick_file(window: WebviewWindow) -> Option<String> {
    let dialog =
        window.dialog().file().set_parent(&window).set_title(window.state::<Words>().say("Choose a PRD or a plan"));
    warn_unless("ask for a file", spawn_blocking(|| dialog.blocking_pick_file()).await)?.map(|path| path.to_string())
}

/// Asks for a project's folder. Null when the user cancels.
#[tauri::command]
#[specta::specta]
async fn pick_folder(window: WebviewWindow) -> Option<String> {
    let dialog = window
        .dialog()
        .file()
        .set_parent(&window)
        .set_title(window.state::<Words>().say("Choose the project's folder"));
    warn_unless("ask for a folder", spawn_blocking(|| dialog.blocking_pick_folder()).await)?
        .map(|path| path.to_string())
}

/// Writes `text` to a file that the user chooses, and gives its path. Null when they cancel.
#[tauri::command]
#[specta::specta]
async fn save_text(window: WebviewWindow, name: String, text: String) -> Result<Option<String>, Failure> {
    let dialog = window.dialog().file().set_parent(&window).set_file_name(name);
    let chosen = spawn_blocking(|| dialog.blocking_save_file()).await.or_fail(ErrorCode::Io, "ask for a file")?;
    let Some(path) = chosen.map(|path| path.to_string()) else { return Ok(None) };
    fs::write(&path, text).or_fail(ErrorCode::Io, format_args!("write {path}"))?;
    Ok(Some(path))
}

#[tauri::command]
#[specta::specta]
fn starts_at_login(app: AppHandle) -> Result<bool, Failure> {
    app.autolaunch().is_enabled().or_fail(ErrorCode::Io, "read what starts at login")
}

#[tauri::command]
#[specta::specta]
fn start_at_login(app: AppHandle, on: bool) -> Result<(), Failure> {
    let launch = app.autolaunch();
    if on { launch.enable() } else { launch.disable() }.or_fail(ErrorCode::Io, "change what starts at login")
}

/// Hands over the shell's own texts in the user's language, by their English.
#[tauri::command]
#[specta::specta]
fn translate(app: AppHandle, translations: HashMap<String, String>) {
    app.state::<Words>().learn(translations);
    Tray::update(&app);
}

/// Answers a `Wording` with its texts in the user's language, by their English.
#[tauri::command]
#[specta::specta]
fn worded(app: AppHandle, translations: HashMap<String, String>) {
    app.state::<Words>().hear(translations);
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn the_committed_bindings_are_current() {
        let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/tauri/bindings.ts");
        let scratch = tempfile::tempdir().unwrap();
        let generated = scratch.path().join("bindings.ts");
        super::surface().export(specta_typescript::Typescript::default(), &generated).unwrap();
        let generated = fs::read_to_string(generated).unwrap();
        if std::env::var_os("UPDATE_BINDINGS").is_some() {
            fs::write(committed, &generated).unwrap();
        }
        assert!(
            fs::read_to_string(committed).unwrap() == generated,
            "the bindings are stale: run `UPDATE_BINDINGS=1 cargo test -p sereno-desktop bindings`"
        );
    }
}
