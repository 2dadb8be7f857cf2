//! Preflight: tries everything that a run needs, the way a run does, in a real worktree and sandbox.

mod probe;
mod sandbox;
mod servers;

use std::path::Path;

use serde::Serialize;
use sereno_agent::Ending;
use sereno_checks::{first_failure, try_runner};
use sereno_domain::Owner;
use sereno_host::{AgentConfig, Config};
use sereno_project::{AppContext, ProjectHandle, ROLES};
use sereno_protocol::{Failure, Health, KeyState, Message, Probe, ProbeSubject, Result, Role, RoleSetting};
use sereno_repo::Repo;
use sereno_sessions::{SessionRequest, Sessions, agents, budget};
use sereno_workspace::{RunContext, Workspace, WorkspaceKind, disk_full_error};

use self::probe::{failed, good, probe, warning};
use self::sandbox::sandbox;
use self::servers::{context_size, mcp_servers};
use crate::git_warnings::git_warnings;
use crate::messages::{DoctorMessage, RunMessage};
use crate::unsaved_work::rescue_work;

const GIB: u64 = 1 << 30;
const NAMED_FILES: usize = 12;

pub fn examine(project: &ProjectHandle) -> Result<Vec<Probe>> {
    let config = project.app.config()?;
    let grants = config.grants_for(&project.root);
    let tested = sandbox(&project.app, &config, &grants);
    let can_start = tested.is_ok();
    let mut probes = tested.unwrap_or_else(|unavailable| vec![*unavailable]);
    probes.extend(grants.ports.into_iter().map(granted));
    probes.push(keychain(project, &config));
    if can_start && let Err(failure) = try_out(project, &config, &mut probes) {
        probes.push(failed(ProbeSubject::Setup, failure));
    }
    if !project.read(|state| state.demo) {
        probes.extend(mcp_servers(&project.app, &config));
    }
    probes.extend([disk(project)?, uncommitted(&project.repo()?)?, power()]);
    Ok(probes)
}

/// What can be tried with no project, and without calling a model.
pub fn examine_machine(app: &AppContext) -> Result<Vec<Probe>> {
    let config = app.config()?;
    let shared_grants = config.grants_for(Path::new(""));
    let mut probes = sandbox(app, &config, &shared_grants).unwrap_or_else(|unavailable| vec![*unavailable]);
    let agents = agents(&config).unwrap_or_default();
    // With no agent in the settings, a stored key implies one.
    if let Err(failure) = config.require_agent()
        && agents.iter().all(|(_, (name, agent))| agents::describe(app, name, agent).key == KeyState::Missing)
    {
        probes.push(failed(ProbeSubject::Agent, failure));
    }
    probes.extend(agents.iter().filter_map(|(_, (_, agent))| context_size(agent)));
    probes.extend(mcp_servers(app, &config));
    Ok(probes)
}

/// The probes cut to their first lines, for storing. Later lines are command output, perhaps that of `services`.
pub fn without_output(probes: &[Probe]) -> Vec<Probe> {
    let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
    let cut = |probe: &Probe| Probe { summary: Message::text(first_line(probe.summary.english())), ..probe.clone() };
    probes.iter().map(cut).collect()
}

fn try_out(project: &ProjectHandle, config: &Config, probes: &mut Vec<Probe>) -> Result<()> {
    sereno_workspace::free_space(project);
    disk_full_error(project).map_or(Ok(()), Err)?;
    {
        let project = &project.lock_gates();
        if project.read(|state| state.live_run().is_none()) {
            rescue_work(project);
        }
    }
    let context = RunContext::open(project)?;
    let slot = project.slot();
    match git_warnings(&context) {
        Ok(warnings) if warnings.is_empty() => probes.push(good(ProbeSubject::Git, DoctorMessage::GitIsReady)),
        Ok(warnings) => probes.extend(warnings.into_iter().map(|text| warning(ProbeSubject::Git, text))),
        Err(failure) => {
            probes.push(failed(ProbeSubject::Git, failure));
            return Ok(());
        }
    }
    let workspace = |side| Workspace::open(&context, &slot, side, Owner::Project, &project.app.closing);
    match agents(config) {
        Ok(agents) => {
            let sessions = Sessions::open(&context, &[])?;
            let workspace = workspace(WorkspaceKind::Work)?;
            for (role, agent) in agents {
                let answer = probe_agent(&sessions, &workspace, role, agent.clone());
                probes.push(answer.unwrap_or_else(|failure| failed(ProbeSubject::Agent, failure)));
                if !project.read(|state| state.demo) {
                    probes.extend(context_size(&agent.1));
                }
            }
        }
        Err(failure) => probes.push(failed(ProbeSubject::Agent, failure)),
    }
    probes.extend(commands(&workspace(WorkspaceKind::Check)?)?);
    Ok(())
}

fn granted(port: u16) -> Probe {
    let summary = DoctorMessage::PortGranted { port };
    warning(ProbeSubject::Sandbox, summary)
}

fn keychain(project: &ProjectHandle, config: &Config) -> Probe {
    let is_set_up = config.require_agent().is_ok() && !project.read(|state| state.demo);
    let agents = agents(config).ok().filter(|_| is_set_up).unwrap_or_default();
    let mut views = agents.iter().map(|(_, (name, agent))| agents::describe(&project.app, name, agent));
    let keyless = views.find(|agent| !agent.signs_in && agent.key == KeyState::Missing);
    // The failure's hint names the key that was asked for.
    match project.app.keys.get(keyless.as_ref().map_or("sereno", |agent| &agent.key_name)) {
        Ok(_) => good(ProbeSubject::Keychain, DoctorMessage::KeychainOpens),
        Err(failure) if keyless.is_some() => failed(ProbeSubject::Keychain, failure),
        Err(failure) if config.webhooks.values().any(|hook| hook.address_env.is_none()) => {
            let summary = DoctorMessage::WebhooksLocked { cause: &failure.message };
            warning(ProbeSubject::Keychain, summary)
        }
        Err(_) => good(ProbeSubject::Keychain, DoctorMessage::KeychainNotNeeded),
    }
}

/// Each agent that a run can call on, once, with a role that it can have.
fn agents(config: &Config) -> Result<Vec<(Role, (String, AgentConfig))>> {
    let mut all = ROLES.into_iter().map(|role| Ok((role, config.agent_for(role)?))).collect::<Result<Vec<_>>>()?;
    all.extend(
        RoleSetting::OPTIONAL.into_iter().filter_map(|setting| Some((Role::Implementer, config.assigned(setting)?))),
    );
    all.sort_by(|(_, (a, _)), (_, (b, _))| a.cmp(b));
    all.dedup_by(|(_, (a, _)), (_, (b, _))| a == b);
    Ok(all)
}

#[derive(Serialize)]
struct NoVariables {}

fn probe_agent(sessions: &Sessions, workspace: &Workspace, role: Role, agent: (String, AgentConfig)) -> Result<Probe> {
    let context = workspace.context;
    let tip = workspace.context.tip()?;
    if context.project.read(|state| state.demo) {
        return Ok(good(ProbeSubject::Agent, DoctorMessage::DemoNeedsNoAgent));
    }
    workspace.check_out(&tip, &tip)?;
    let session = sessions.run(
        workspace,
        SessionRequest {
            template: "preflight",
            ..SessionRequest::new(role, sessions.agents.create_agent(agent)?, NoVariables {})
        },
    )?;
    let name = &session.agent;
    let subject = ProbeSubject::Agent;
    let no_answer = |what: &Message| probe(subject, Health::Failed, DoctorMessage::AgentGaveNoAnswer { name, what });
    let answer = match &session.ending {
        Ending::Finished { result: Some(_) } => good(subject, DoctorMessage::AgentAnswers { name }),
        Ending::Finished { result: None } | Ending::Cancelled => no_answer(&DoctorMessage::NoResult.into()),
        Ending::Limit { what } => no_answer(what),
        Ending::Wait { reason, .. } => warning(subject, DoctorMessage::AgentMustWait { name, cause: reason }),
        Ending::OutOfBudget => session
            .limit
            .and_then(|it| budget::explain(context, it))
            .map_or(no_answer(&DoctorMessage::NoBudget.into()), |it| failed(subject, it)),
        Ending::Failed(failure) | Ending::Declined(failure) | Ending::Refused(failure) => failed(
            subject,
            Failure { message: DoctorMessage::AgentFailed { name, cause: &failure.message }.into(), ..failure.clone() },
        ),
    };
    Ok(Probe { session: Some(session.record.id()), ..answer })
}

/// A repository's commands run only once the user has seen them.
fn commands(workspace: &Workspace) -> Result<Vec<Probe>> {
    let context = workspace.context;
    let tip = workspace.context.tip()?;
    let setup = ProbeSubject::Setup;
    let verify = ProbeSubject::Verify;
    let Ok(Some(applies)) = context.project.with_plan(|plan| plan.commands().map(|_| plan.has_foundation())) else {
        let summary = DoctorMessage::NothingApproved;
        return Ok(vec![warning(verify, summary)]);
    };
    // A run starts the services even before the skeleton is built.
    if let Err(failure) = sereno_checks::try_services(context, &workspace.cancel) {
        return Ok(vec![failed(setup, failure)]);
    }
    if !applies || context.is_bare(&tip)? {
        return Ok(vec![good(verify, DoctorMessage::AwaitsSkeleton)]);
    }
    let installed = context.commands.setup.as_ref().map(|command| good(setup, DoctorMessage::SetupWorks { command }));
    let Some(outcome) = first_failure(workspace)? else {
        let checked = match context.commands.verify.len() {
            0 => warning(verify, DoctorMessage::NoChecks),
            steps => good(verify, DoctorMessage::ChecksPassed { n: steps }),
        };
        let proof = try_runner(workspace)?.map(|note| {
            probe(ProbeSubject::Proof, if note.is_warning { Health::Warning } else { Health::Good }, note.text)
        });
        return Ok(installed.into_iter().chain([checked]).chain(proof).collect());
    };
    let failure = workspace
        .wait_if_refused(&outcome)
        .and_then(|()| workspace.require_hosts(&outcome))
        .and_then(|()| workspace.require_access(&outcome))
        .err()
        .unwrap_or(outcome.failure(DoctorMessage::BeforeAnyChange).hint(RunMessage::FixBaseline));
    let subject = if context.approved.setups().contains(&outcome.command) { setup } else { verify };
    let fault = Probe { session: Some(outcome.session), ..failed(subject, failure) };
    Ok(installed.filter(|_| subject == verify).into_iter().chain([fault]).collect())
}

fn disk(project: &ProjectHandle) -> Result<Probe> {
    let free = sereno_host::free_space(&project.app.machine.data_dir)?.min(sereno_host::free_space(&project.root)?);
    let gigabytes = &format!("{:.1}", free as f64 / GIB as f64);
    let summary = Message::from(DoctorMessage::FreeSpace { gigabytes });
    let short =
        Probe { fix: Some(DoctorMessage::FreeSomeSpace.into()), ..warning(ProbeSubject::Disk, summary.clone()) };
    Ok(match free {
        _ if free < GIB / 2 => Probe { health: Health::Failed, ..short },
        _ if free < 5 * GIB => short,
        _ => good(ProbeSubject::Disk, summary),
    })
}

pub fn uncommitted(repo: &Repo) -> Result<Probe> {
    let files = repo.uncommitted()?;
    if files.is_empty() {
        return Ok(good(ProbeSubject::Uncommitted, DoctorMessage::NothingUncommitted));
    }
    let summary = DoctorMessage::Uncommitted { files: Message::list(files, NAMED_FILES) };
    Ok(warning(ProbeSubject::Uncommitted, summary))
}

/// A machine with a battery is taken to have a lid.
fn power() -> Probe {
    match (sereno_host::battery(), sereno_host::keep_awake("A test").confirm()) {
        (Some(battery), _) if battery.discharging => {
            let summary = DoctorMessage::OnBattery { percent: battery.percent };
            warning(ProbeSubject::Power, summary)
        }
        (Some(_), Ok(_)) => warning(ProbeSubject::Power, DoctorMessage::PluggedIn),
        (_, Err(failure)) => {
            let summary = DoctorMessage::MaySleep { cause: &failure.message };
            Probe { fix: Some(DoctorMessage::TurnSleepOff.into()), ..warning(ProbeSubject::Power, summary) }
        }
        (None, Ok(_)) => good(ProbeSubject::Power, DoctorMessage::KeptAwake),
    }
}
