//! Trying all that a night needs, the way that the night will: in a real worktree and sandbox.

use std::sync::Arc;

use serde_json::json;
use sereno_agent::Ending;
use sereno_domain::Owner;
use sereno_host::{AgentConfig, Config};
use sereno_protocol::{Duty, ErrorCode, Failure, Health, KeyState, Probe, ProbeSubject, Result, Role};
use sereno_report::count;

use crate::bench::{Bench, Side};
use crate::run::{ROLES, baseline, services, vigil};
use crate::session::{Summons, consult};
use crate::site::Site;
use crate::workshop::Workshop;
use crate::{disposable, recovery, team};

const GIB: u64 = 1 << 30;
const NAMED_FILES: usize = 12;

pub fn examine(site: &Arc<Site>) -> Result<Vec<Probe>> {
    let config = site.common.config()?;
    let mut probes = vec![sandbox(&config)];
    probes.extend(config.grants_for(&site.root).ports.into_iter().map(granted));
    probes.push(keychain(site, &config));
    if probes[0].health != Health::Failed
        && let Err(failure) = try_out(site, &config, &mut probes)
    {
        probes.push(failed(ProbeSubject::Setup, failure));
    }
    probes.extend([disk(site)?, uncommitted(site)?, power()]);
    Ok(probes)
}

/// What may be stored of the probes. Their further lines are a command's output, which may be that of `services`.
pub fn without_output(probes: &[Probe]) -> Vec<Probe> {
    let first_line = |probe: &Probe| probe.summary.lines().next().unwrap_or_default().to_owned();
    probes.iter().map(|probe| Probe { summary: first_line(probe), ..probe.clone() }).collect()
}

fn try_out(site: &Arc<Site>, config: &Config, probes: &mut Vec<Probe>) -> Result<()> {
    disposable::free_space(site);
    vigil::disk_trouble(site).map_or(Ok(()), Err)?;
    {
        let _gates = site.gates.lock();
        if site.read(|state| state.live_run().is_none()) {
            recovery::rescue_work(site);
        }
    }
    let (shop, slot) = (Workshop::open(site, &[])?, site.slot());
    shop.repo.unsupported(&shop.tip()?)?.map_or(Ok(()), Err)?;
    let bench = |side| Bench::open(&shop, &slot, side, Owner::Project, &site.common.closing);
    match agents(config) {
        Ok(agents) => {
            let bench = bench(Side::Work)?;
            let heard = agents.into_iter().map(|(role, agent)| hear(&bench, role, agent));
            probes.extend(heard.map(|probe| probe.unwrap_or_else(|failure| failed(ProbeSubject::Agent, failure))));
        }
        Err(failure) => probes.push(failed(ProbeSubject::Agent, failure)),
    }
    probes.extend(commands(&bench(Side::Check)?)?);
    Ok(())
}

fn sandbox(config: &Config) -> Probe {
    match sereno_execution::probe() {
        Ok(()) => good(ProbeSubject::Sandbox, "Agents and checks are confined"),
        Err(failure) if config.sandbox_waived() => {
            let summary = format!("You chose to run without a sandbox: {}", failure.message);
            Probe { health: Health::Warning, summary, ..failed(ProbeSubject::Sandbox, failure) }
        }
        Err(failure) => failed(ProbeSubject::Sandbox, failure),
    }
}

fn granted(port: u16) -> Probe {
    let summary = format!("Port {port} is granted: agents can change its data, and features are built one at a time");
    warning(ProbeSubject::Sandbox, summary, "keep nothing there that you cannot lose")
}

fn keychain(site: &Site, config: &Config) -> Probe {
    let agents = agents(config).ok().filter(|_| !site.read(|state| state.demo)).unwrap_or_default();
    let mut views = agents.iter().map(|(_, (name, agent))| team::describe(&site.common, name, agent));
    let keyless = views.find(|agent| !agent.signs_in && agent.key == KeyState::Missing);
    // The failure's hint names the key that was asked for.
    match site.common.keys.get(keyless.as_ref().map_or("sereno", |agent| &agent.key_name)) {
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
        [Duty::Fallback, Duty::Retry].into_iter().filter_map(|duty| Some((Role::Implementer, config.assigned(duty)?))),
    );
    all.sort_by(|(_, (a, _)), (_, (b, _))| a.cmp(b));
    all.dedup_by(|(_, (a, _)), (_, (b, _))| a == b);
    Ok(all)
}

fn hear(bench: &Bench, role: Role, agent: (String, AgentConfig)) -> Result<Probe> {
    let (shop, tip) = (bench.shop, bench.shop.tip()?);
    if shop.site.read(|state| state.demo) {
        return Ok(good(ProbeSubject::Agent, "The demo's answers are recorded, so no agent is called"));
    }
    bench.lay(&tip, &tip)?;
    let heard =
        consult(bench, Summons { template: "preflight", ..Summons::new(role, shop.team.engage(agent)?, json!({})) })?;
    let (name, subject) = (&heard.agent, ProbeSubject::Agent);
    let mute = |what: &str| {
        let failure = Failure::new(ErrorCode::Agent, format!("{name} started, and {what}"));
        failed(subject, failure.hint("read its output; a model must be able to call tools"))
    };
    let probe = match &heard.ending {
        Ending::Finished { result: Some(_) } => good(subject, format!("{name} answers")),
        Ending::Finished { result: None } | Ending::Cancelled => mute("handed in no result"),
        Ending::Limit { what } => mute(what),
        Ending::Wait { reason, .. } => {
            warning(subject, format!("{name} has to wait: {reason}"), "a run waits that out")
        }
        Ending::OutOfBudget => {
            heard.shortage.and_then(|it| shop.explain(it)).map_or(mute("had no budget"), |it| failed(subject, it))
        }
        Ending::Failed(failure) | Ending::Refused(failure) => {
            failed(subject, Failure { message: format!("{name}: {}", failure.message), ..failure.clone() })
        }
    };
    Ok(Probe { session: Some(heard.record.id()), ..probe })
}

/// A repository's commands run only once the user has seen them.
fn commands(bench: &Bench) -> Result<Vec<Probe>> {
    let (shop, tip) = (bench.shop, bench.shop.tip()?);
    let (setup, verify) = (ProbeSubject::Setup, ProbeSubject::Verify);
    let Ok(Some(applies)) = shop.site.with_plan(|plan| plan.commands().map(|_| plan.has_foundation())) else {
        let summary = "Setup and the project's checks were not tried, since you have approved no command yet";
        return Ok(vec![warning(verify, summary, "approve a plan, then look again")]);
    };
    // A run starts them before the skeleton too.
    if let Err(failure) = services::try_services(shop, &bench.cancel) {
        return Ok(vec![failed(setup, failure)]);
    }
    if !applies || shop.is_bare(&tip)? {
        return Ok(vec![good(verify, "Setup and the project's checks first apply to the skeleton's result")]);
    }
    let installed = shop.commands.setup.as_ref().map(|command| good(setup, format!("`{command}` works")));
    let Some(outcome) = baseline::first_failure(bench)? else {
        let checked = match shop.commands.verify.len() {
            0 => warning(verify, "None is set, so only each feature's own check runs", "set `verify` in sereno.toml"),
            steps => good(verify, format!("{} passed", count(steps, "check"))),
        };
        return Ok(installed.into_iter().chain([checked]).collect());
    };
    let mend = "mend it and commit, or have it mended first with `sereno run --mend`";
    let failure = bench.wait_if_refused(&outcome).err().unwrap_or(outcome.failure("before any change").hint(mend));
    let subject = if shop.commands.setup.as_ref() == Some(&outcome.command) { setup } else { verify };
    let fault = Probe { session: Some(outcome.session), ..failed(subject, failure) };
    Ok(installed.filter(|_| subject == verify).into_iter().chain([fault]).collect())
}

fn disk(site: &Site) -> Result<Probe> {
    let free = sereno_host::free_space(&site.common.machine.data_dir)?.min(sereno_host::free_space(&site.root)?);
    let summary = format!("{:.1} GB is free", free as f64 / GIB as f64);
    let short =
        warning(ProbeSubject::Disk, &summary, "free some space: each job has two checkouts with their dependencies");
    Ok(match free {
        _ if free < GIB / 2 => Probe { health: Health::Failed, ..short },
        _ if free < 5 * GIB => short,
        _ => good(ProbeSubject::Disk, summary),
    })
}

fn uncommitted(site: &Site) -> Result<Probe> {
    let files = site.repo()?.uncommitted()?;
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

fn good(subject: ProbeSubject, summary: impl Into<String>) -> Probe {
    Probe { subject, health: Health::Good, summary: summary.into(), fix: None, session: None }
}

fn warning(subject: ProbeSubject, summary: impl Into<String>, fix: &str) -> Probe {
    Probe { health: Health::Warning, fix: Some(fix.to_owned()), ..good(subject, summary) }
}

fn failed(subject: ProbeSubject, failure: Failure) -> Probe {
    Probe { health: Health::Failed, fix: failure.hint, ..good(subject, failure.message) }
}
