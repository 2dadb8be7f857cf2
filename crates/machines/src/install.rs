//! Copies this `sereno` to another machine of the same system.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use sereno_host::RemoteConfig;
use sereno_protocol::{ErrorCode, Failure, FileAction, OrFail, Result};

use crate::messages::MachineError;
use crate::prompts::Prompts;
use crate::shell::Shell;
use crate::survey::{self, Survey};

const UPLOAD_TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// The program takes its name only once it has arrived whole and has been seen to run. The first `end` says that `sh`
/// has stopped reading stdin.
const SCRIPT: &str = r#"folder=$HOME/.local/bin
new=$folder/.sereno-$$
trap 'rm -f "$new"' EXIT
trap exit HUP PIPE TERM
mkdir -p "$folder" && : >"$new" || exit
fact end 1
cat >"$new" && [ $(wc -c <"$new") -eq "$size" ] && chmod 755 "$new" || exit
if said=$("$new" --version 2>&1); then
    mv -f "$new" "$folder/sereno" && fact program "$folder/sereno" || exit
else
    rm -f "$new"
    fact refused "$said"
fi"#;

/// Returns the full path of the program there.
pub fn install(prompts: &Prompts, name: &str, remote: &RemoteConfig, binary: &Path) -> Result<String> {
    let mut shell = Shell::open(prompts, name, remote)?;
    let survey = Survey::take(&mut shell, name, remote)?;
    if !survey.can_install() {
        let hint = survey.probes().swap_remove(0).fix;
        return Err(Failure { hint, ..MachineError::CannotInstall { name }.into() });
    }
    let opened = File::open(binary).and_then(|file| Ok((file.metadata()?.len(), file)));
    let (size, file) = opened.or_fail(ErrorCode::Io, FileAction::Read { path: binary })?;
    shell.run(&format!("size={size}\n{SCRIPT}"), survey::TIMEOUT)?;
    let mut facts = shell.send(file, UPLOAD_TIMEOUT)?;
    // The other machine chose these words, and they go into a command line here, where they must not pass for an option.
    facts.remove("program").filter(|path| path.starts_with('/')).ok_or_else(|| {
        let cause = facts.get("refused").map_or("", String::as_str);
        Failure::from(MachineError::InstallFailed { name, cause }).hint(survey.build_there())
    })
}
