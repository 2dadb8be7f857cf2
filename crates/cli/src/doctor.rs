//! `doctor`: trying everything that a run needs.

use std::process::ExitCode;

use serde_json::json;
use sereno_protocol::{AgentView, ErrorCode, Health, KeyState, Probe, ProbeSubject, Result, SettingsView, method};

use crate::messages::{DoctorText, localized};
use crate::print::{self, hanging, note, quoted, say};
use crate::project::{Project, client};

pub fn doctor(json: bool) -> Result<ExitCode> {
    let probes = match Project::here() {
        Ok(project) => {
            note(DoctorText::Trying);
            project.client.call(method::Doctor { project: project.id })?
        }
        Err(failure) if failure.code == ErrorCode::NotARepository => {
            let client = client()?;
            [client.call(method::ExamineMachine {})?, agent_keys(client.call(method::Settings {})?)].concat()
        }
        Err(failure) => return Err(failure),
    };
    let ok = probes.iter().all(|probe| probe.health != Health::Failed);
    if json { print::json(&json!({"ok": ok, "probes": probes})) } else { probes.iter().try_for_each(say_probe) }?;
    Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn say_probe(probe: &Probe) -> Result<()> {
    let mark = match probe.health {
        Health::Good => "ok",
        Health::Warning => "warn",
        Health::Failed => "FAIL",
    };
    say(format_args!("{mark:<5} {}: {}", localized(&probe.subject.message()), hanging(&localized(&probe.summary), 8)))?;
    probe
        .fix
        .iter()
        .try_for_each(|fix| say(format_args!("      {}", DoctorText::Fix { fix: &hanging(&localized(fix), 8) })))
}

/// Outside a repository no agent can be tried, so this says only whether each has its key.
fn agent_keys(SettingsView { agents, .. }: SettingsView) -> Vec<Probe> {
    let probe = |view: &AgentView| {
        let agent = &view.name;
        let name = &quoted(&view.key_name);
        let (health, summary, fix) = match view.key {
            KeyState::Missing if view.signs_in => {
                (Health::Failed, DoctorText::NotSignedIn { agent }, DoctorText::SignIn)
            }
            KeyState::Missing => (Health::Failed, DoctorText::NoKey { agent }, DoctorText::StoreKey { name }),
            _ => (Health::Warning, DoctorText::NotTried { agent }, DoctorText::RunInRepository),
        };
        Probe { subject: ProbeSubject::Agent, health, summary: summary.into(), fix: Some(fix.into()), session: None }
    };
    agents.iter().filter(|agent| !agent.roles.is_empty()).map(probe).collect()
}
