//! Preflight: tries everything that a run needs, the way a run does, in a real worktree and sandbox.

use serde_json::json;
use sereno_agent::Ending;
use sereno_checks::first_failure;
use sereno_domain::Owner;
use sereno_host::{AgentConfig, Config};
use sereno_project::{ProjectHandle, ROLES};
use sereno_protocol::{ErrorCode, Failure, Health, KeyState, Probe, ProbeSubject, Result, Role, RoleSetting};
use sereno_report::count;
use sereno_sessions::{SessionRequest, Sessions, agents, budget};
use sereno_workspace::{RunContext, Workspace, WorkspaceKind, disk_full_error};

use crate::unsaved_work::rescue_work;

const GIB: u64 = 1 << 30;
const NAMED_FILES: usize = 12;

pub fn examine(project: &ProjectHandle) -> Result<Vec<Probe>> {
    let config = project.app.config()?;
    let mut probes = vec![sandbox(&config)];
    probes.extend(config.grants_for(&project.root).ports.into_iter().map(granted));
    probes.push(keychain(project, &config));
    if probes[0].health != Health::Failed
        && let Err(failure) = try_out(project, &config, &mut probes)
    {
        probes.push(failed(ProbeSubject::Setup, failure));
    }
    probes.extend([disk(project)?, uncommitted(project)?, power()]);
    Ok(probes)
}

/// The probes cut to their first lines, for storing. Later lines are command output, perhaps that of `services`.
pub fn without_output(probes: &[Probe]) -> Vec<Probe> {
    let first_line = |probe: &Probe| probe.summary.english().lines().next().unwrap_or_default().to_owned();
    probes.iter().map(|probe| Probe { summary: first_line(probe).into(), ..probe.clone() }).collect()
}

fn try_out(project: &ProjectHandle, config: &Config, probes: &mut Vec<Probe>) -> Result<()> {
    sereno_workspace::free_space(project);
    disk_full_error(project).map_or(Ok(()), Err)?;
    {
        let _gates = project.lock_gates();
        if project.read(|state| state.live_run().is_none()) {
            rescue_work(project);
        }
    }
    let (context, slot) = (RunContext::open(project)?, project.slot());
    context.repo.unsupported(&context.tip()?)?.map_or(Ok(()), Err)?;
    let workspace = |side| Workspace::open(&context, &slot, side, Owner::Project, &project.app.closing);
    match agents(config) {
        Ok(agents) => {
            let sessions = Sessions::open(&context, &[])?;
            let workspace = workspace(WorkspaceKind::Work)?;
            let agent_probes = agents.into_iter().map(|(role, agent)| probe_agent(&sessions, &workspace, role, agent));
            probes
                .extend(agent_probes.map(|probe| probe.unwrap_or_else(|failure| failed(ProbeSubject::Agent, failure))));
        }
        Err(failure) => probes.push(failed(ProbeSubject::Agent, failure)),
    }
    probes.extend(commands(&workspace(WorkspaceKind::Check)?)?);
    Ok(())
}

fn sandbox(config: &Config) -> Probe {
    match sereno_execution::probe() {
        Ok(()) => good(ProbeSubject::Sandbox, "Agents and checks are confined"),
        Err(failure) if config.sandbox_waived() => {
            let summary = format!("You chose to run without a sandbox: {}", failure.message);
            Probe { health: Health::Warning, summary: summary.into(), ..failed(ProbeSubject::Sandbox, failure) }
        }
        Err(failure) => failed(ProbeSubject::Sandbox, failure),
    }
}

fn granted(port: u16) -> Probe {
    let summary = format!("Port {port} is granted: agents can change its data, and features are built one at a time");
    warning(ProbeSubject::Sandbox, summary, "keep nothing there that you cannot lose")
}

fn keychain(project: &ProjectHandle, config: &Config) -> Probe {
    let agents = agents(config).ok().filter(|_| !project.read(|state| state.demo)).unwrap_or_default();
    let mut views = agents.iter().map(|(_, (name, agent))| agents::describe(&project.app, name, agent));
    let keyless = views.find(|agent| !agent.signs_in && agent.key == KeyState::Missing);
    // The failure's hint names the key that was asked for.
    match project.app.keys.get(keyless.as_ref().map_or("sereno", |agent| &agent.key_name)) {
        Ok(_) => good(ProbeSubject::Keychain, "It opens"),
        Err(failure) if keyless.is_some() => failed(ProbeSubject::Keychain, failure),
        Err(failure) if config.webhooks.values().any(|hook| hook.address_env().is_none()) => {
            let summary = format!("No webhook can be told anything: {}", failure.message);
            warning(ProbeSubject::Keychain, summary, "unlock it, or give each webhook an `address_env`")
        }
        Err(_) => good(ProbeSubject::Keychain, "None can be opened here, and no agent needs one"),
    }
}

/// Each agent that a run can call on, once, with a role that it can have.
fn agents(config: &Config) -> Result<Vec<(Role, (String, AgentConfig))>> {
    let mut all = ROLES.into_iter().map(|role| Ok((role, config.agent_for(role)?))).collect::<Result<Vec<_>>>()?;
    all.extend(
        [RoleSetting::Fallback, RoleSetting::Retry]
            .into_iter()
            .filter_map(|duty| Some((Role::Implementer, config.assigned(duty)?))),
    );
    all.sort_by(|(_, (a, _)), (_, (b, _))| a.cmp(b));
    all.dedup_by(|(_, (a, _)), (_, (b, _))| a == b);
    Ok(all)
}

fn probe_agent(sessions: &Sessions, workspace: &Workspace, role: Role, agent: (String, AgentConfig)) -> Result<Probe> {
    let (context, tip) = (workspace.context, workspace.context.tip()?);
    if context.project.read(|state| state.demo) {
        return Ok(good(ProbeSubject::Agent, "The demo's answers are recorded, so no agent is called"));
    }
    workspace.check_out(&tip, &tip)?;
    let agent_probes = sessions.run(
        workspace,
        SessionRequest {
            template: "preflight",
            ..SessionRequest::new(role, sessions.agents.create_agent(agent)?, json!({}))
        },
    )?;
    let (name, subject) = (&agent_probes.agent, ProbeSubject::Agent);
    let no_answer = |what: &str| {
        let failure = Failure::new(ErrorCode::Agent, format!("{name} started, and {what}"));
        failed(subject, failure.hint("read its output; a model must be able to call tools"))
    };
    let probe = match &agent_probes.ending {
        Ending::Finished { result: Some(_) } => good(subject, format!("{name} answers")),
        Ending::Finished { result: None } | Ending::Cancelled => no_answer("handed in no result"),
        Ending::Limit { what } => no_answer(what.english()),
        Ending::Wait { reason, .. } => {
            warning(subject, format!("{name} has to wait: {reason}"), "a run waits that out")
        }
        Ending::OutOfBudget => agent_probes
            .limit
            .and_then(|it| budget::explain(context, it))
            .map_or(no_answer("had no budget"), |it| failed(subject, it)),
        Ending::Failed(failure) | Ending::Refused(failure) => {
            failed(subject, Failure { message: format!("{name}: {}", failure.message).into(), ..failure.clone() })
        }
    };
    Ok(Probe { session: Some(agent_probes.record.id()), ..probe })
}

/// A repository's commands run only once the user has seen them.
fn commands(workspace: &Workspace) -> Result<Vec<Probe>> {
    let (context, tip) = (workspace.context, workspace.context.tip()?);
    let (setup, verify) = (ProbeSubject::Setup, ProbeSubject::Verify);
    let Ok(Some(applies)) = context.project.with_plan(|plan| plan.commands().map(|_| plan.has_foundation())) else {
        let summary = "Setup and the project's checks were not tried, since you have approved no command yet";
        return Ok(vec![warning(verify, summary, "approve a plan, then look again")]);
    };
    // A run starts the services even before the skeleton is built.
    if let Err(failure) = sereno_checks::try_services(context, &workspace.cancel) {
        return Ok(vec![failed(setup, failure)]);
    }
    if !applies || context.is_bare(&tip)? {
        return Ok(vec![good(verify, "Setup and the project's checks first apply to the skeleton's result")]);
    }
    let installed = context.commands.setup.as_ref().map(|command| good(setup, format!("`{command}` works")));
    let Some(outcome) = first_failure(workspace)? else {
        let checked = match context.commands.verify.len() {
            0 => warning(verify, "None is set, so only each feature's own check runs", "set `verify` in sereno.toml"),
            steps => good(verify, format!("{} passed", count(steps, "check"))),
        };
        return Ok(installed.into_iter().chain([checked]).collect());
    };
    let mend = "mend it and commit, or have it mended first with `sereno run --mend`";
    let failure = workspace.wait_if_refused(&outcome).err().unwrap_or(outcome.failure("before any change").hint(mend));
    let subject = if context.commands.setup.as_ref() == Some(&outcome.command) { setup } else { verify };
    let fault = Probe { session: Some(outcome.session), ..failed(subject, failure) };
    Ok(installed.filter(|_| subject == verify).into_iter().chain([fault]).collect())
}

fn disk(project: &ProjectHandle) -> Result<Probe> {
    let free = sereno_host::free_space(&project.app.machine.data_dir)?.min(sereno_host::free_space(&project.root)?);
    let summary = format!("{:.1} GB is free", free as f64 / GIB as f64);
    let short =
        warning(ProbeSubject::Disk, &summary, "free some space: each job has two checkouts with their dependencies");
    Ok(match free {
        _ if free < GIB / 2 => Probe { health: Health::Failed, ..short },
        _ if free < 5 * GIB => short,
        _ => good(ProbeSubject::Disk, summary),
    })
}

fn uncommitted(project: &ProjectHandle) -> Result<Probe> {
    let files = project.repo()?.uncommitted()?;
    if files.is_empty() {
        return Ok(good(ProbeSubject::Uncommitted, "There are none"));
    }
    let more =
        files.len().checked_sub(NAMED_FILES + 1).map(|more| format!(" and {} more", more + 1)).unwrap_or_default();
    let summary = format!("Agents will not see {}{more}", files[..files.len().min(NAMED_FILES)].join(", "));
    Ok(warning(ProbeSubject::Uncommitted, summary, "commit those that they need"))
}

/// A machine with a battery is taken to have a lid.
fn power() -> Probe {
    const LID: &str = "closing the lid can put the machine to sleep";
    match (sereno_host::battery(), sereno_host::keep_awake("A test").confirm()) {
        (Some(battery), _) if battery.discharging => {
            let summary = format!("On battery, at {}%, and {LID}", battery.percent);
            warning(ProbeSubject::Power, summary, "plug it in, and leave the lid open")
        }
        (Some(_), Ok(_)) => warning(ProbeSubject::Power, format!("Plugged in, but {LID}"), "leave the lid open"),
        (_, Err(failure)) => warning(ProbeSubject::Power, failure.message, "turn automatic sleep off for the night"),
        (None, Ok(_)) => good(ProbeSubject::Power, "The machine will be kept awake"),
    }
}

fn good(subject: ProbeSubject, summary: impl Into<sereno_protocol::Message>) -> Probe {
    Probe { subject, health: Health::Good, summary: summary.into().into(), fix: None, session: None }
}

fn warning(subject: ProbeSubject, summary: impl Into<sereno_protocol::Message>, fix: &str) -> Probe {
    Probe { health: Health::Warning, fix: Some(fix.into()), ..good(subject, summary) }
}

fn failed(subject: ProbeSubject, failure: Failure) -> Probe {
    Probe { health: Health::Failed, fix: failure.hint, ..good(subject, failure.message) }
}
