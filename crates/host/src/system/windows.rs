//! Windows, where commands run in the bash of Git for Windows.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sereno_protocol::Result;

use super::find_program;
use crate::messages::HostError;

/// The desktop's PATH is the same as a terminal's here.
pub(crate) fn has_own_toolchain(_: &BTreeMap<String, String>) -> bool {
    true
}

/// Upper-cases variable names, since Windows has `Path` for `PATH`. Puts git's bash first on the PATH: its installer
/// does not add it, and the bash in System32 starts WSL.
pub(crate) fn complete_env(env: &mut BTreeMap<String, String>) -> Result<()> {
    *env = std::mem::take(env).into_iter().map(|(name, value)| (name.to_ascii_uppercase(), value)).collect();
    // git.exe is in cmd, bin or mingw64\bin.
    let with_bash = |git: PathBuf| {
        git.ancestors().skip(2).take(2).map(|root| root.join("bin")).find(|bin| bin.join("bash.exe").is_file())
    };
    // A git that was installed after this process began is not on its PATH.
    let installed = env.get("PROGRAMFILES").map(|folder| PathBuf::from(folder).join(r"Git\cmd\git.exe"));
    let bin = find_program(env, "git").or(installed).and_then(with_bash).ok_or(HostError::NoGitForWindows)?;
    env.entry("PATH".to_owned()).or_default().insert_str(0, &format!("{};", bin.display()));
    Ok(())
}
