//! `doctor`: trying everything that a run needs.

use std::process::ExitCode;

use serde_json::json;
use sereno_protocol::{ErrorCode, Health, KeyState, Probe, ProbeSubject, Result, SettingsView, method};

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
            of_the_machine(client()?.call(method::Settings {})?)
        }
        Err(failure) => return Err(failure),
    };
    let ok = probes.iter().all(|probe| probe.health != Health::Failed);
    if json { print::json(&json!({"ok": ok, "probes": probes})) } else { probes.iter().try_for_each(say_probe) }?;
    Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn say_probe(probe: &Probe) -> Result<()> {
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

/// Probes based on the settings alone, for use outside a repository.
fn of_the_machine(SettingsView { sandbox, agents, .. }: SettingsView) -> Vec<Probe> {
    let probe = |subject, health, summary, fix| Probe { subject, health, summary, fix, session: None };
    let mut probes = vec![match sandbox.unavailable {
        None => probe(ProbeSubject::Sandbox, Health::Good, DoctorText::Confined.into(), None),
        Some(why) if sandbox.waived => probe(ProbeSubject::Sandbox, Health::Warning, why.message, why.hint),
        Some(why) => probe(ProbeSubject::Sandbox, Health::Failed, why.message, why.hint),
    }];
    probes.extend(agents.iter().filter(|agent| !agent.roles.is_empty()).map(|view| {
        let agent = &view.name;
        let name = &quoted(&view.key_name);
        let (health, summary, fix) = match view.key {
            KeyState::Missing if view.signs_in => {
                (Health::Failed, DoctorText::NotSignedIn { agent }, DoctorText::SignIn)
            }
            KeyState::Missing => (Health::Failed, DoctorText::NoKey { agent }, DoctorText::StoreKey { name }),
            _ => (Health::Warning, DoctorText::NotTried { agent }, DoctorText::RunInRepository),
        };
        probe(ProbeSubject::Agent, health, summary.into(), Some(fix.into()))
    }));
    probes
}
