//! The user's own set-up: `key`, `browser` and `sandbox`.

use serde_json::json;
use sereno_client::Client;
use sereno_protocol::{Result, SettingsView, method};

use crate::args::settings::{BrowserVerb, KeyVerb};
use crate::messages::{Secret, SetupText};
use crate::print::{self, note, say};
use crate::project::Project;
use crate::secret;

pub fn key(client: &Client, verb: KeyVerb) -> Result<()> {
    match verb {
        KeyVerb::Remove { name } => {
            client.call(method::RemoveKey { name: name.clone() })?;
            say(SetupText::KeyRemoved { name: &name })
        }
        KeyVerb::Set { name, in_memory } => {
            client.call(method::SetKey { name: name.clone(), key: secret::read(Secret::Key, &name)?, in_memory })?;
            if !in_memory && let Some(machine) = client.machine() {
                return crate::remotes::say_key_stored(&name, machine);
            }
            say(if in_memory { SetupText::KeyHeld { name: &name } } else { SetupText::KeyStored { name: &name } })
        }
    }
}

pub fn browser(client: &Client, verb: BrowserVerb) -> Result<()> {
    if let BrowserVerb::Login = verb {
        let project = Project::here()?;
        note(SetupText::BrowserSignIn);
        project.client.call(method::SignInBrowser { project: project.id })?;
        return say(SetupText::BrowserSignedIn);
    }
    let is_on = client.call(method::SetBrowser { on: matches!(verb, BrowserVerb::On) })?.browser;
    say(if is_on { SetupText::BrowserOn } else { SetupText::BrowserOff })
}

pub fn sandbox(client: &Client, waive: Option<bool>, json: bool) -> Result<()> {
    let SettingsView { sandbox, .. } = match waive {
        Some(waived) => client.call(method::WaiveSandbox { waived })?,
        None => client.call(method::Settings {})?,
    };
    if json {
        return print::json(&json!(sandbox));
    }
    match &sandbox.unavailable {
        None => say(SetupText::SandboxWorks)?,
        Some(why) => say(SetupText::NoSandbox { why: &why.in_full() })?,
    }
    match (sandbox.waived, sandbox.unavailable) {
        (true, _) => say(SetupText::SandboxWaived),
        (false, Some(_)) => say(SetupText::SandboxRequired),
        (false, None) => Ok(()),
    }
}
