//! The planner's sessions: calling it until its answer can be used, and handing that to a gate.

use std::time::Duration;

use serde_json::{Value, json};
use sereno_agent::Ending;
use sereno_domain::{BudgetLimit, Owner};
use sereno_execution::{package_hosts, sleep_until};
use sereno_plan::Plan;
use sereno_project::cancelled;
use sereno_project::plan_files::{CONSTITUTION_FILE, is_managed};
use sereno_protocol::{Commands, ErrorCode, Failure, Result, Role, Target, Time};
use sereno_sessions::{SessionRequest, Sessions, answers, budget, project_notes};
use sereno_workspace::{RunContext, Workspace};

/// The first answer, and two chances to repair it.
const TRIES: u32 = 3;
const LISTED_FILES: usize = 200;
/// The user is waiting for the planner, so a longer provider wait is reported as an error.
const LONGEST_WAIT: Duration = Duration::from_mins(10);

/// An answer that can be used, or its faults.
pub type Read<T> = std::result::Result<T, Vec<String>>;

pub struct Request<'a> {
    pub template: &'static str,
    /// What it is to write. For the demo, also the cue of its recorded session.
    pub what: &'a str,
    pub facts: Value,
    pub open_web: bool,
}

/// Calls the planner until `read` accepts its answer. `read` is told whether this is the last try.
pub fn ask<T>(
    sessions: &Sessions,
    workspace: &Workspace,
    request: Request,
    read: impl Fn(&Value, bool) -> Read<T>,
) -> Result<T> {
    let Request { template, what, mut facts, open_web } = request;
    let (context, tip, mut faults) = (workspace.context, workspace.context.tip()?, Vec::new());
    for tried in 1..=TRIES {
        workspace.check_out(&tip, &tip)?;
        let assigned = sessions.agents.agent_for(Role::Planner, false, what)?;
        let session_result = sessions.run(
            workspace,
            SessionRequest { template, open_web, ..SessionRequest::new(Role::Planner, assigned, facts.clone()) },
        )?;
        let result = match session_result.ending {
            Ending::Finished { result } => result.unwrap_or_default(),
            Ending::Failed(failure) | Ending::Refused(failure) => return Err(failure),
            Ending::Cancelled => return Err(cancelled()),
            Ending::Wait { until, reason } => {
                wait_out(workspace, sessions.agents.rest(&session_result.agent, until), reason.english())?;
                faults = vec![reason.to_string()];
                continue;
            }
            Ending::Limit { what } => {
                return Err(Failure::new(ErrorCode::Agent, format!("the planner stopped: {what}")));
            }
            Ending::OutOfBudget => {
                return Err(budget::explain(context, session_result.limit.unwrap_or(BudgetLimit::FeatureBudget))
                    .unwrap_or_else(cancelled));
            }
        };
        match read(&result, tried == TRIES) {
            Ok(answer) => return Ok(answer),
            Err(found) => faults = found,
        }
        facts["rejected"] = json!({"answer": (!result.is_null()).then(|| result.to_string()), "faults": faults});
    }
    let again = if workspace.owner == Owner::Planner { "try again with `sereno redraft`" } else { "try again" };
    let message = format!("the planner gave no usable {what} in {TRIES} tries: {}", faults.join("; "));
    Err(Failure::new(ErrorCode::BadPlan, message)
        .hint(format!("nothing was lost; {again}, perhaps with a stronger model")))
}

fn wait_out(workspace: &Workspace, until: Option<Time>, reason: &str) -> Result<()> {
    match until.map(|until| (until, until.since(Time::now()))) {
        Some((_, wait)) if wait > LONGEST_WAIT => {
            let hint =
                format!("try again in {} minutes, or set a `fallback` under [roles]", wait.as_secs().div_ceil(60));
            Err(Failure::new(ErrorCode::Agent, format!("the planner has to wait: {reason}")).hint(hint))
        }
        Some((until, _)) if !sleep_until(until, &workspace.cancel) => Err(cancelled()),
        _ => Ok(()),
    }
}

/// What every planner is told of the repository.
pub fn repository(context: &RunContext, own_commands: Option<&Commands>) -> Result<Value> {
    let (tip, machine) = (context.tip()?, &context.project.app.machine);
    let paths = context.repo.paths(&tip)?.into_iter();
    let files: Vec<_> = paths.filter(|path| !is_managed(&context.origin.folder, path)).collect();
    let constitution =
        files.iter().find(|path| *path == CONSTITUTION_FILE || path.to_lowercase().ends_with("constitution.md"));
    Ok(json!({
        "is_new": context.is_bare(&tip)?,
        "files": files.iter().take(LISTED_FILES).collect::<Vec<_>>(),
        "more_files": files.len().saturating_sub(LISTED_FILES),
        "instructions": project_notes::instructions(context, &tip)?,
        "constitution_file": constitution,
        "decisions": project_notes::decisions(context),
        "own_commands": own_commands,
        "known_hosts": package_hosts(&machine.home, &machine.env),
    }))
}

pub fn read_features(result: &Value) -> Read<Plan> {
    if result["features"].as_array().is_none_or(Vec::is_empty) {
        return Err(vec!["the result is missing, is not valid JSON, or has no `features` array".to_owned()]);
    }
    Plan::from_json(&json!({"features": result["features"]})).map_err(|failure| vec![failure.message.to_string()])
}

pub fn read_commands(result: &Value) -> Commands {
    let target =
        |one: &Value| Some(Target { name: answers::text(one, "name")?, command: answers::text(one, "command")? });
    Commands {
        setup: answers::text(result, "setup"),
        verify: answers::texts(result.get("verify")),
        targets: result["targets"].as_array().into_iter().flatten().filter_map(target).collect(),
        ..Commands::default()
    }
}
