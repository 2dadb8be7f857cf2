//! All that the web view can call and hear. `ui/src/tauri/bindings.ts` is generated from it.

use serde::Serialize;
use sereno_protocol::{Command, ErrorCode, Failure, Numbered, OrFail, Reply};
use specta::Type;
use tauri::async_runtime::spawn_blocking;
use tauri::{AppHandle, Manager, WebviewWindow, Wry};
use tauri_plugin_dialog::DialogExt;
use tauri_specta::{Builder, Event, collect_commands, collect_events};

use crate::link::Link;
use crate::warn_unless;

pub fn surface() -> Builder<Wry> {
    Builder::new()
        .commands(collect_commands![send, pick_file, pick_folder])
        .events(collect_events![ExecutorEvent, Connection, FileDrag])
        .disable_serde_phases()
}

#[derive(Clone, Serialize, Type, Event)]
pub struct ExecutorEvent(pub Numbered);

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

pub fn emit(app: &AppHandle, event: impl Event + Serialize + Clone) {
    warn_unless("reach the window", event.emit(app));
}

/// Sends a command to the executor, starting it if need be.
#[tauri::command]
#[specta::specta]
async fn send(app: AppHandle, command: Command) -> Result<Reply, Failure> {
    spawn_blocking(move || app.state::<Link>().send(command))
        .await
        .or_fail(ErrorCode::Unreachable, "send the command")?
}

/// Asks for a PRD or a plan. Null when the user cancels.
#[tauri::command]
#[specta::specta]
async fn pick_file(window: WebviewWindow) -> Option<String> {
    let dialog = window.dialog().file().set_parent(&window).set_title("Choose a PRD or a plan");
    warn_unless("ask for a file", spawn_blocking(|| dialog.blocking_pick_file()).await)?.map(|path| path.to_string())
}

/// Asks for a project's folder. Null when the user cancels.
#[tauri::command]
#[specta::specta]
async fn pick_folder(window: WebviewWindow) -> Option<String> {
    let dialog = window.dialog().file().set_parent(&window).set_title("Choose the project's folder");
    warn_unless("ask for a folder", spawn_blocking(|| dialog.blocking_pick_folder()).await)?
        .map(|path| path.to_string())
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
