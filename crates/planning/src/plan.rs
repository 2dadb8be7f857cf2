//! The plan as the planner writes it, merged with the user's own edits and fields.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value;
use sereno_domain::{Draft, LogEvent, PlanState, Storable};
use sereno_plan::Plan;
use sereno_protocol::{Commands, FeatureId, Kind, Message, Result, Status, command_in};
use sereno_sessions::answers;

use crate::messages::{Output, PlanningMessage};
use crate::planner::{self, Planner, Read};
use crate::repo_commands::{settles, targets_in, with_proposed};
use crate::requests::DraftRequest;

#[derive(Serialize)]
struct PlanVariables<'a> {
    spec: Option<&'a String>,
    note: &'a Option<String>,
    findings: Option<&'a String>,
    current_plan: Option<String>,
    current_commands: Option<Commands>,
    built: Vec<&'a FeatureId>,
    first_id: u32,
    /// The plan is the user's own, and only lacks verifications.
    only_checks: bool,
    web: bool,
}

pub(crate) fn draft(
    planner: &Planner,
    plan: &PlanState,
    inherited: Option<Commands>,
    asked: &DraftRequest,
) -> Result<LogEvent> {
    let asked_for_change = asked.note.is_some();
    let variables = PlanVariables {
        spec: plan.spec.as_ref().map(|spec| &spec.text),
        note: &asked.note,
        findings: plan.discovery.as_ref().and_then(|found| found.findings.as_ref()),
        current_plan: plan.shown().map(|draft| draft.list.to_feature_list()),
        current_commands: plan.shown().map(|draft| draft.commands.flattened()),
        built: plan.landed().map(|(feature, ..)| &feature.id).filter(|id| !plan.is_task(id)).collect(),
        first_id: if plan.origin.prd.is_some() { plan.last_number("") + 1 } else { 1 },
        only_checks: !asked_for_change && plan.origin.prd.is_none(),
        web: asked.web,
    };
    let drafted = |draft: Draft| LogEvent::PlanDrafted { draft: draft.begun_in(&plan.origin.subfolder).to_stored() };
    planner.ask(Output::Plan, &variables, |result, last_try| {
        if let (Some(id), Some(shown)) = (&asked.split, plan.shown()) {
            let list = shown.list.split(id, read_features(plan, result)?.features).map_err(|fault| vec![fault])?;
            let known = faults(plan, &shown.list);
            let new_faults = faults(plan, &list).into_iter().filter(|fault| !known.contains(fault)).collect();
            return unless(new_faults, drafted(Draft { list: list.into(), ..shown.clone() }));
        }
        let list = read_list(plan, result, asked_for_change, last_try)?;
        let commands = commands(plan, result, asked_for_change, inherited.as_ref());
        Ok(drafted(Draft { list: list.into(), commands, inherited: inherited.clone() }))
    })
}

/// On the last try, weak checks and uncovered requirements are left for the user to see at the gate.
fn read_list(plan: &PlanState, result: &Value, asked_for_change: bool, last_try: bool) -> Read<Plan> {
    let list = merge(plan, read_features(plan, result)?, asked_for_change);
    let mut faults = faults(plan, &list);
    if !last_try && !asked_for_change && plan.origin.prd.is_some() {
        faults.extend(plan.warnings(&list).into_iter().map(|warning| warning.message));
        faults.extend(plan.uncovered(&list).into_iter().map(|id| PlanningMessage::Uncovered { id: &id }.into()));
    }
    unless(faults, list)
}

/// An imported plan keeps its own ids. Any other goes on from the numbers of earlier plans, whatever the planner gave.
fn read_features(plan: &PlanState, result: &Value) -> Read<Plan> {
    let mut answer = planner::read_features(result)?;
    if plan.origin.prd.is_some() {
        answer.number_after(plan.last_number(""), plan.shown().map_or(&[], |draft| &draft.list.features));
    }
    Ok(answer)
}

fn faults(plan: &PlanState, list: &Plan) -> Vec<Message> {
    plan.problems(list).into_iter().map(|problem| problem.message).collect()
}

fn unless<T>(faults: Vec<Message>, answer: T) -> Read<T> {
    if faults.is_empty() { Ok(answer) } else { Err(faults) }
}

/// Keeps the repository's own commands. Keeps the user's edits too, unless the user asked for a change.
fn commands(plan: &PlanState, result: &Value, asked_for_change: bool, inherited: Option<&Commands>) -> Commands {
    let subfolder = &plan.origin.subfolder;
    let proposed = planner::read_commands(result, subfolder);
    let is_settled = inherited.is_some_and(|own| settles(own, subfolder));
    let edited = plan.shown().map(|draft| draft.commands.clone()).filter(|commands| *commands != Commands::default());
    let mut commands = match edited.filter(|edited| is_settled || Some(edited) != inherited) {
        Some(mut edited) if !is_settled && asked_for_change && !proposed.verify.is_empty() => {
            let own = edited.of_folder_mut(subfolder);
            (own.setup, own.verify) = (proposed.setup.clone(), proposed.verify.clone());
            edited
        }
        Some(edited) => edited,
        None if is_settled => inherited.cloned().unwrap_or_default(),
        None => with_proposed(inherited.cloned().unwrap_or_default(), subfolder, &proposed),
    };
    let unknown = |name: &str| commands.targets.iter().all(|known| known.name != name);
    let more: Vec<_> = targets_in(subfolder, &proposed).into_iter().filter(|target| unknown(&target.name)).collect();
    commands.targets.extend(more);
    if commands.flattened().start.is_none() {
        commands.start = proposed.start.as_ref().map(|start| command_in(subfolder, start));
    }
    commands.hosts.extend(answers::texts(result.get("hosts")));
    commands.hosts.sort();
    commands.hosts.dedup();
    commands
}

/// An imported list is taken as it is, and gets only the checks and citations that it lacks. In any plan, what is
/// completed and the user's own fields are not the planner's to change.
fn merge(plan: &PlanState, mut answer: Plan, asked_for_change: bool) -> Plan {
    let current = plan.shown().map(|draft| Plan::clone(&draft.list));
    if let Some(mut list) = current.clone().filter(|_| plan.origin.prd.is_none() && !asked_for_change) {
        let (unchecked, answered) = (HashSet::<_>::from_iter(list.without_checks()), answer.by_id());
        for feature in list.features.iter_mut().filter(|feature| unchecked.contains(&feature.id)) {
            if let Some(proposed) = answered.get(&feature.id) {
                feature.verification = proposed.verification.clone();
                if feature.requirements.is_empty() {
                    let known = plan.spec.iter().flat_map(|spec| &spec.requirements).map(|known| &known.id);
                    feature.requirements = known.filter(|id| proposed.requirements.contains(id)).cloned().collect();
                }
                if feature.kind == Kind::default() {
                    feature.kind = proposed.kind;
                }
            }
        }
        return list;
    }
    let current = current.unwrap_or_default();
    let before = current.by_id();
    for feature in &mut answer.features {
        match before.get(&feature.id).copied() {
            Some(old) if plan.status(old) == Status::Completed => *feature = old.clone(),
            Some(old) => {
                feature.status = Status::Pending;
                if feature.criteria.is_empty() {
                    feature.criteria = old.criteria.clone();
                }
                for (field, value) in &old.extra {
                    feature.extra.entry(field).or_insert(value.clone());
                }
            }
            None => feature.status = Status::Pending,
        }
    }
    // A list that relied on its order stays ordered, even though the planner adds `dependencies` to each feature.
    let ordered = answer.ordered || current.ordered;
    Plan { project: Some(plan.origin.title.clone()), ordered, extra: current.extra, ..answer }
}
