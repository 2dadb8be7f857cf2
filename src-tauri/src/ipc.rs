//! All that the web view can call and hear. `ui/src/tauri/bindings.ts` is generated from it.

use std::fs;

use serde::{Deserialize, Serialize};
use sereno_protocol::{Command, ErrorCode, Failure, FileAction, Language, Numbered, OrFail, Reply};
use specta::datatype::DataType;
use specta::{Type, Types};
use tauri::async_runtime::spawn_blocking;
use tauri::{AppHandle, Manager, WebviewWindow, Wry};
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_dialog::DialogExt;
use tauri_specta::{Builder, Event, collect_commands, collect_events};

use crate::executor_connection::ExecutorConnection;
use crate::messages::{self, Doing, ShellMessage, localized};
use crate::tray::Tray;
use crate::{browser, warn_unless};

pub fn surface() -> Builder<Wry> {
    Builder::new()
        .commands(collect_commands![
            send,
            pick_file,
            pick_folder,
            save_text,
            open_in_browser,
            starts_at_login,
            start_at_login,
            set_language
        ])
        .events(collect_events![ExecutorEvents, Connection, FileDrag])
        .disable_serde_phases()
}

#[derive(Clone, Serialize, Type, Event)]
pub struct ExecutorEvents(pub Vec<Imported<Numbered>>);

/// With no failure, the shell has connected anew or has missed events: take a new snapshot.
#[derive(Clone, Serialize, Type, Event)]
pub struct Connection {
    pub failure: Option<Imported<Failure>>,
}

/// Files dragged onto the window from outside it.
#[derive(Clone, Serialize, Type, Event)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FileDrag {
    Over,
    Left,
    Dropped { paths: Vec<String> },
}

/// A type of the protocol. The bindings import it from `ui/src/protocol.ts` instead of declaring it again.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Imported<T>(pub T);

impl<T> Type for Imported<T> {
    fn definition(_: &mut Types) -> DataType {
        let name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        specta_typescript::define(format!("import(\"../protocol\").{name}")).into()
    }
}

impl From<Failure> for Imported<Failure> {
    fn from(failure: Failure) -> Self {
        Self(failure)
    }
}

pub fn emit(app: &AppHandle, event: impl Event + Serialize + Clone) {
    warn_unless("reach the window", event.emit(app));
}

/// Sends a command to the executor, starting it if need be. One about settings goes on to `machine`.
#[tauri::command]
#[specta::specta]
async fn send(
    app: AppHandle,
    command: Imported<Command>,
    machine: Option<String>,
) -> Result<Imported<Reply>, Imported<Failure>> {
    let sending = spawn_blocking(move || app.state::<ExecutorConnection>().send_on(machine, command.0));
    Ok(Imported(sending.await.or_fail(ErrorCode::Unreachable, Doing::Send)??))
}

/// Asks for a PRD or a plan. Null when the user cancels.
#[tauri::command]
#[specta::specta]
async fn pick_file(window: WebviewWindow) -> Option<String> {
    let dialog = window.dialog().file().set_parent(&window).set_title(localized(ShellMessage::ChooseFile));
    warn_unless("ask for a file", spawn_blocking(|| dialog.blocking_pick_file()).await)?.map(|path| path.to_string())
}

/// Asks for a project's folder. Null when the user cancels.
#[tauri::command]
#[specta::specta]
async fn pick_folder(window: WebviewWindow) -> Option<String> {
    let dialog = window.dialog().file().set_parent(&window).set_title(localized(ShellMessage::ChooseFolder));
    warn_unless("ask for a folder", spawn_blocking(|| dialog.blocking_pick_folder()).await)?
        .map(|path| path.to_string())
}

/// Writes `text` to a file that the user chooses, and gives its path. Null when they cancel.
#[tauri::command]
#[specta::specta]
async fn save_text(window: WebviewWindow, name: String, text: String) -> Result<Option<String>, Imported<Failure>> {
    let dialog = window.dialog().file().set_parent(&window).set_file_name(name);
    let chosen = spawn_blocking(|| dialog.blocking_save_file()).await.or_fail(ErrorCode::Io, Doing::AskForFile)?;
    let Some(path) = chosen.map(|path| path.to_string()) else { return Ok(None) };
    fs::write(&path, text).or_fail(ErrorCode::Io, FileAction::Write { path: path.as_ref() })?;
    Ok(Some(path))
}

/// Refuses all but http and https on localhost.
#[tauri::command]
#[specta::specta]
async fn open_in_browser(address: String) -> Result<(), Imported<Failure>> {
    Ok(spawn_blocking(|| browser::open(address)).await.or_fail(ErrorCode::Io, Doing::OpenBrowser)??)
}

#[tauri::command]
#[specta::specta]
fn starts_at_login(app: AppHandle) -> Result<bool, Imported<Failure>> {
    Ok(app.autolaunch().is_enabled().or_fail(ErrorCode::Io, Doing::ReadAutostart)?)
}

#[tauri::command]
#[specta::specta]
fn start_at_login(app: AppHandle, on: bool) -> Result<(), Imported<Failure>> {
    let launch = app.autolaunch();
    Ok(if on { launch.enable() } else { launch.disable() }.or_fail(ErrorCode::Io, Doing::ChangeAutostart)?)
}

/// Sets the language of the tray, the dialogs and notifications.
#[tauri::command]
#[specta::specta]
fn set_language(app: AppHandle, language: Imported<Language>) {
    messages::set_language(language.0);
    Tray::update(&app);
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
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            fs::write(committed, &generated).unwrap();
        }
        assert!(
            fs::read_to_string(committed).unwrap() == generated,
            "the bindings are stale: run `UPDATE_GENERATED=1 cargo test -p sereno-desktop bindings`"
        );
    }
}
