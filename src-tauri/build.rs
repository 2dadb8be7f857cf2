//! Builds the UI that the app embeds, then runs Tauri's own build step.

use std::error::Error;
use std::fs;
use std::process::Command;

const UI_SOURCES: [&str; 5] = ["src", "index.html", "package.json", "package-lock.json", "vite.config.ts"];

fn main() -> Result<(), Box<dyn Error>> {
    if cfg!(feature = "embedded-ui") {
        for source in UI_SOURCES {
            println!("cargo:rerun-if-changed=ui/{source}");
        }
        println!("cargo:rerun-if-changed=crates/cli/src/loop-template.md");
        println!("cargo:rerun-if-changed=crates/messages/catalogue");
        let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
        if modified("ui/node_modules/.package-lock.json") < modified("ui/package-lock.json") {
            npm(&["ci", "--include=dev"])?;
        }
        npm(&["run", "build"])?;
    }
    println!("cargo:rerun-if-changed=src-tauri/capabilities");
    Ok(tauri_build::try_build(
        tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*.json"),
    )?)
}

fn npm(args: &[&str]) -> Result<(), String> {
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    // Cargo reads a build script's stdout as instructions.
    match Command::new(npm).args(args).current_dir("ui").stdout(std::io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`npm {}` failed in ui/ ({status})", args.join(" "))),
        Err(cause) => Err(format!("could not run npm, which builds the UI: {cause}; install Node 22.12 or later")),
    }
}
