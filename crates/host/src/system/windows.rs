//! Windows, where commands run in the bash of Git for Windows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sereno_protocol::{ErrorCode, Failure, OrFail, Result};

/// `name` itself if it is a full path, or else the first of that name on the PATH, with any ending in `PATHEXT`.
pub fn find_program(env: &BTreeMap<String, String>, name: &str) -> Option<PathBuf> {
    which::which_in_global(name, env.get("PATH")).ok()?.find(|file| file.is_absolute())
}

/// The bytes that are free on the disk that holds `folder`.
pub fn free_space(folder: &Path) -> Result<u64> {
    fs4::available_space(folder).or_fail(ErrorCode::Io, "measure the free space")
}

/// Upper-cases variable names, since Windows has `Path` for `PATH`. Puts git's bash first on the PATH: its installer
/// does not add it, and the bash in System32 starts WSL.
pub(crate) fn complete(env: &mut BTreeMap<String, String>) -> Result<()> {
    *env = std::mem::take(env).into_iter().map(|(name, value)| (name.to_ascii_uppercase(), value)).collect();
    // git.exe is in cmd, bin or mingw64\bin.
    let with_bash = |git: PathBuf| {
        git.ancestors().skip(2).take(2).map(|root| root.join("bin")).find(|bin| bin.join("bash.exe").is_file())
    };
    let bin = find_program(env, "git").and_then(with_bash).ok_or_else(|| {
        Failure::new(ErrorCode::Settings, "Git for Windows, whose bash runs every command, is not on the PATH")
            .hint("install it with `winget install Git.Git`")
    })?;
    env.entry("PATH".to_owned()).or_default().insert_str(0, &format!("{};", bin.display()));
    Ok(())
}
