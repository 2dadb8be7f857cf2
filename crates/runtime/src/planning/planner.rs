//! The planner's sessions: a spec from the PRD, then a plan from the spec.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use sereno_agent::Ending;
use sereno_domain::{Draft, Fact, Owner, PlanState};
use sereno_execution::{Cancel, package_hosts, sleep_until};
use sereno_plan::Plan;
use sereno_protocol::{Commands, ErrorCode, Failure, Gate, Result, Role, Status, Time};

use super::gates::hash_at;
use super::{drafts, name};
use crate::answers;
use crate::bench::{Bench, Side};
use crate::session::consult;
use crate::site::{Site, cancelled, contain};
use crate::workshop::Workshop;

/// The first answer, and two chances to repair it.
const TRIES: u32 = 3;
const LISTED_FILES: usize = 200;
const PATIENCE: Duration = Duration::from_millis(100);

/// Has the planner write the document for `gate` in the background. The caller holds `site.gates`.
pub fn launch(site: &Arc<Site>, gate: Gate, note: Option<String>) -> Result<()> {
    site.record(Fact::DraftingStarted)?;
    site.launch(move |site, stop| {
        let trouble = contain(|| draft(site, gate, note.as_deref(), stop)).err();
        let trouble = trouble.map(|failure| match failure.code {
            ErrorCode::Cancelled => Failure { message: "the planner was stopped".to_owned(), ..failure },
            _ => failure,
        });
        let again = |failure: Failure| Failure {
            hint: failure.hint.or(Some("try again with `sereno redraft`".to_owned())),
            ..failure
        };
        site.record_regardless(Fact::DraftingEnded { trouble: trouble.map(again) });
    });
    Ok(())
}

fn draft(site: &Arc<Site>, gate: Gate, note: Option<&str>, stop: &Cancel) -> Result<()> {
    let (shop, plan) = (Workshop::open(site, &[Role::Planner])?, site.with_plan(PlanState::clone)?);
    let (slot, tip) = (site.slot(), shop.tip()?);
    let bench = Bench::open(&shop, &slot, Side::Work, Owner::Planner, stop)?;
    let inherited = drafts::inherited_commands(site, &shop.repo, &plan.origin.base)?;
    let mut facts = briefing(&shop, &plan, gate, note, inherited.as_ref())?;
    let mut faults = Vec::new();
    for tried in 1..=TRIES {
        bench.lay(&tip, &tip)?;
        let result = match consult(&bench, Role::Planner, name(gate), facts.clone())?.ending {
            Ending::Finished { result } => result.unwrap_or_default(),
            Ending::Failed(failure) | Ending::Refused(failure) => return Err(failure),
            Ending::Wait { until, .. } if sleep_until(until.max(Time::now().plus(PATIENCE)), stop) => {
                faults = vec!["the provider asked for a wait".to_owned()];
                continue;
            }
            Ending::Wait { .. } | Ending::Cancelled => return Err(cancelled()),
            Ending::Limit { what } => {
                return Err(Failure::new(ErrorCode::Agent, format!("the planner stopped: {what}")));
            }
            Ending::OutOfBudget => {
                return Err(Failure::new(ErrorCode::Agent, "the planner's next step could pass its budget")
                    .hint("raise `feature_budget` under [limits] in config.toml, then use `sereno redraft`"));
            }
        };
        let read = match gate {
            Gate::Spec => read_spec(&result),
            Gate::Plan => read_plan(&plan, &result, note.is_some(), inherited.clone(), tried == TRIES),
        };
        match read {
            Ok(fact) => return deliver(site, &plan, gate, fact, stop),
            Err(found) => faults = found,
        }
        facts["rejected"] = json!({"answer": (!result.is_null()).then(|| result.to_string()), "faults": faults});
    }
    let message = format!("the planner gave no usable {} in {TRIES} tries: {}", name(gate), faults.join("; "));
    Err(Failure::new(ErrorCode::BadPlan, message)
        .hint("nothing was lost; use `sereno redraft`, perhaps with a stronger model"))
}

/// Never overwrites an edit that the user made while the planner worked.
fn deliver(site: &Site, before: &PlanState, gate: Gate, fact: Fact, stop: &Cancel) -> Result<()> {
    // Whoever stops the planner holds `gates` until it has ended.
    let _gates = loop {
        match site.gates.try_lock_for(PATIENCE) {
            _ if stop.is_cancelled() => return Err(cancelled()),
            Some(gates) => break gates,
            None => {}
        }
    };
    drafts::take_in_edits(site)?;
    if site.with_plan(|plan| hash_at(plan, gate))? != hash_at(before, gate) {
        return Err(Failure::new(
            ErrorCode::Stale,
            format!("you edited the {} while the planner worked, so your edit was kept", name(gate)),
        ));
    }
    drafts::record(site, fact)
}

fn briefing(
    shop: &Workshop,
    plan: &PlanState,
    gate: Gate,
    note: Option<&str>,
    inherited: Option<&Commands>,
) -> Result<Value> {
    let (tip, machine) = (shop.tip()?, &shop.site.common.machine);
    let paths = shop.repo.entries(&tip)?.into_iter().map(|(path, _)| path);
    let files: Vec<_> = paths.filter(|path| !crate::branch::files::is_managed(&plan.origin.folder, path)).collect();
    Ok(json!({
        "task": name(gate),
        "prd": plan.origin.prd,
        "spec": plan.spec.as_ref().map(|spec| &spec.text),
        "current_plan": plan.shown().map(|draft| draft.list.to_feature_list()),
        "current_commands": plan.shown().map(|draft| &draft.commands),
        "built": plan.landed().map(|(feature, ..)| &feature.id).collect::<Vec<_>>(),
        "only_checks": note.is_none() && plan.origin.prd.is_none(),
        "note": note,
        "is_new": shop.is_bare(&tip)?,
        "files": files.iter().take(LISTED_FILES).collect::<Vec<_>>(),
        "more_files": files.len().saturating_sub(LISTED_FILES),
        "instructions": shop.instructions(&tip)?,
        "own_commands": inherited,
        "known_hosts": package_hosts(&machine.home, &machine.env),
    }))
}

type Read = std::result::Result<Fact, Vec<String>>;

fn read_spec(result: &Value) -> Read {
    let Some(text) = result["spec"].as_str().filter(|text| !text.trim().is_empty()) else {
        return Err(vec!["the result is missing, is not valid JSON, or has no `spec` text".to_owned()]);
    };
    if sereno_plan::requirements(text).is_empty() {
        return Err(vec!["the spec has no numbered requirement, such as `### RF-1 Name`".to_owned()]);
    }
    Ok(Fact::SpecWritten { text: drafts::tidy(text) })
}

/// On the last try, uncovered requirements are left for the user to see at the gate.
fn read_plan(
    plan: &PlanState,
    result: &Value,
    asked_for_change: bool,
    inherited: Option<Commands>,
    last_try: bool,
) -> Read {
    if !result["features"].is_array() {
        return Err(vec!["the result is missing, is not valid JSON, or has no `features` array".to_owned()]);
    }
    let answer = Plan::from_json("the plan", &json!({"features": result["features"]}))
        .map_err(|failure| vec![failure.message])?;
    let list = merge(plan, answer, asked_for_change);
    let mut faults: Vec<_> = plan.problems(&list).into_iter().map(|problem| problem.message).collect();
    let uncovered = plan.uncovered(&list);
    if !uncovered.is_empty() && !last_try && !asked_for_change {
        faults.push(format!("no feature covers {}", uncovered.join(", ")));
    }
    if !faults.is_empty() {
        return Err(faults);
    }

    let proposed = Commands {
        setup: answers::text(result, "setup"),
        verify: answers::texts(result.get("verify")),
        ..Commands::default()
    };
    let edited = plan.shown().map(|draft| draft.commands.clone()).filter(|commands| *commands != Commands::default());
    let commands = match (edited, &inherited) {
        (Some(edited), None) if asked_for_change => {
            Commands { setup: proposed.setup, verify: proposed.verify, ..edited }
        }
        (edited, _) => edited.or(inherited.clone()).unwrap_or(proposed),
    };
    let mut hosts = [commands.hosts.clone(), answers::texts(result.get("hosts"))].concat();
    hosts.sort();
    hosts.dedup();
    Ok(Fact::PlanDrafted { draft: Box::new(Draft { list, commands: Commands { hosts, ..commands }, inherited }) })
}

/// An imported list is taken as it is, and gets only the checks that it lacks. In any plan, what is
/// completed and the user's own fields are not the planner's to change.
fn merge(plan: &PlanState, mut answer: Plan, asked_for_change: bool) -> Plan {
    let current = plan.shown().map(|draft| draft.list.clone());
    if let Some(mut list) = current.clone().filter(|_| plan.origin.prd.is_none() && !asked_for_change) {
        for feature in list.features.iter_mut().filter(|feature| feature.verification.is_empty()) {
            if let Some(proposed) = answer.feature(&feature.id) {
                (feature.verification, feature.kind) = (proposed.verification.clone(), proposed.kind);
            }
        }
        return list;
    }
    for feature in &mut answer.features {
        match current.as_ref().and_then(|list| list.feature(&feature.id)) {
            Some(old) if plan.status(old) == Status::Completed => *feature = old.clone(),
            old => {
                feature.status = Status::Pending;
                for (field, value) in old.iter().flat_map(|old| &old.extra) {
                    feature.extra.entry(field).or_insert(value.clone());
                }
            }
        }
    }
    Plan {
        project: Some(plan.origin.title.clone()),
        extra: current.map(|list| list.extra).unwrap_or_default(),
        ..answer
    }
}
