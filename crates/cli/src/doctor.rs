//! `doctor`: trying everything that a run needs.

use std::process::ExitCode;

use serde_json::json;
use sereno_protocol::{Command, ErrorCode, Health, KeyState, Probe, ProbeSubject, Result, SettingsView};

use crate::print::{self, hanging, note, quoted, say};
use crate::project::{Project, ask, client};

pub fn doctor(json: bool) -> Result<ExitCode> {
    let probes = match Project::here() {
        Ok(project) => {
            note("Trying the agents and the project's commands in a worktree. Each agent gets one small request.");
            ask!(project.client, Command::Doctor { project: project.id } => Preflight)?
        }
        Err(failure) if failure.code == ErrorCode::NotARepository => {
            of_the_machine(ask!(client()?, Command::Settings => Settings)?)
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
    say(format_args!("{mark:<5} {}: {}", probe.subject.label(), hanging(probe.summary.english(), 8)))?;
    probe.fix.iter().try_for_each(|fix| say(format_args!("      fix: {}", hanging(fix.english(), 8))))
}

/// Probes based on the settings alone, for use outside a repository.
fn of_the_machine(SettingsView { sandbox, agents, .. }: SettingsView) -> Vec<Probe> {
    let probe = |subject, health, summary, fix| Probe { subject, health, summary, fix, session: None };
    let mut probes = vec![match sandbox.unavailable {
        None => probe(ProbeSubject::Sandbox, Health::Good, "Agents and checks are confined".into(), None),
        Some(why) if sandbox.waived => probe(ProbeSubject::Sandbox, Health::Warning, why.message, why.hint),
        Some(why) => probe(ProbeSubject::Sandbox, Health::Failed, why.message, why.hint),
    }];
    probes.extend(agents.iter().filter(|agent| !agent.duties.is_empty()).map(|agent| {
        let (health, summary, fix) = match agent.key {
            KeyState::Missing if agent.signs_in => {
                (Health::Failed, "is not signed in", "`sereno agent list` says how to sign in".to_owned())
            }
            KeyState::Missing => {
                (Health::Failed, "has no key", format!("store it with `sereno key set {}`", quoted(&agent.key_name)))
            }
            _ => (Health::Warning, "was not tried", "run `sereno doctor` inside a repository".to_owned()),
        };
        probe(ProbeSubject::Agent, health, format!("{} {summary}", agent.name).into(), Some(fix.into()))
    }));
    probes
}
