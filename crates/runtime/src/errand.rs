//! Work that passes no gate but the last: a task, a list of bugs, a loop, a requirement's gap.

use std::sync::Arc;

use serde_json::Value;
use sereno_domain::{Fact, Owner, PlanState};
use sereno_plan::{Feature, Plan, headline};
use sereno_protocol::{
    Commands, Errand, ErrorCode, Failure, FeatureId, Fulfilment, Kind, LoopBrief, Proposal, Result, RunOptions, Scope,
};

use crate::bench::{Bench, Side};
use crate::planning::{self, drafts, planner};
use crate::site::Site;
use crate::workshop::Workshop;
use crate::{answers, run};

const MOST_CHARS: usize = 200_000;

/// Calls the planner only to tell bugs apart, or where nobody has said how the project is checked.
pub fn propose(site: &Arc<Site>, errand: Errand) -> Result<Proposal> {
    let (Errand::Task { text } | Errand::Bugs { text } | Errand::Loop { brief: LoopBrief { prompt: text, .. } }) =
        &errand;
    if text.trim().is_empty() || text.len() > MOST_CHARS {
        return Err(Failure::new(ErrorCode::BadInput, "the text is empty, or longer than 200,000 characters"));
    }
    let shop = Workshop::open(site, &[])?;
    let agreed = site.with_plan(|plan| plan.commands().cloned()).ok().flatten();
    let known = known_commands(&shop, agreed.as_ref())?;
    let is_bugs = matches!(errand, Errand::Bugs { .. });
    let (bugs, proposed) = match is_bugs || known.is_none() && !shop.is_bare(&shop.tip()?)? {
        true => ask_planner(&shop, text, is_bugs, known.as_ref())?,
        false => Default::default(),
    };
    let commands = known.unwrap_or(proposed);
    let (features, looping) = match errand {
        Errand::Bugs { .. } => (bugs, None),
        Errand::Task { text } => {
            (vec![Feature { name: headline(&text), description: text, ..Feature::default() }], None)
        }
        Errand::Loop { .. } if commands.verify.is_empty() => {
            return Err(Failure::new(ErrorCode::Settings, "a loop needs the project's own checks, and none is set")
                .hint("set `verify` in sereno.toml"));
        }
        Errand::Loop { brief } => (Vec::new(), Some(brief)),
    };
    Ok(Proposal {
        features: numbered(site, features).iter().map(Feature::brief).collect(),
        needs_confirmation: is_bugs || commands != agreed.unwrap_or_default(),
        looping,
        commands,
    })
}

/// An approved plan's commands, else the repository's own as they are now, else those confirmed before.
fn known_commands(shop: &Workshop, agreed: Option<&Commands>) -> Result<Option<Commands>> {
    if shop.site.with_plan(|plan| plan.approved.is_some()).unwrap_or(false) {
        return Ok(agreed.cloned());
    }
    let own = drafts::inherited_commands(&shop.site, &shop.repo, &shop.origin.base)?;
    let hosts = agreed.map(|commands| commands.hosts.clone()).unwrap_or_default();
    Ok(own.map(|own| Commands { hosts, ..own }).or(agreed.cloned()))
}

fn ask_planner(
    shop: &Workshop,
    text: &str,
    is_bugs: bool,
    known: Option<&Commands>,
) -> Result<(Vec<Feature>, Commands)> {
    let (site, slot) = (&shop.site, shop.site.slot());
    let bench = Bench::open(shop, &slot, Side::Work, Owner::Project, &site.common.closing)?;
    let mut facts = planner::repository(shop, known)?;
    facts[if is_bugs { "bugs" } else { "task" }] = text.into();
    let read = |result: &Value, _| {
        let bugs = if is_bugs { planner::read_features(result)?.features } else { Vec::new() };
        let bugs = bugs.into_iter().map(|bug| Feature {
            kind: Kind::Fix,
            dependencies: Vec::new(),
            requirements: Vec::new(),
            ..bug
        });
        Ok((bugs.collect(), Commands { hosts: answers::texts(result.get("hosts")), ..planner::read_commands(result) }))
    };
    planner::ask(&bench, planner::Request { template: "errand", what: "list of bugs", facts, open_web: false }, read)
}

pub fn start(site: &Arc<Site>, proposal: Proposal, options: &RunOptions) -> Result<()> {
    let _gates = site.gates.lock();
    let going = site.read(|state| state.live_run().map(|run| run.limits.scope.clone()));
    if going.is_none() || going == Some(Scope::Loop) || proposal.looping.is_some() {
        planning::require_idle(site)?;
    }
    // Whatever keeps a run from starting is found before the errand is added.
    let shop = Workshop::open(site, &run::ROLES)?;
    let elsewhere = |plan: &PlanState| shop.repo.current_branch().is_ok_and(|current| current != plan.origin.base);
    if site.with_plan(|plan| is_over(plan) && elsewhere(plan)).unwrap_or(true) {
        planning::start_for_errands(site)?;
    }
    if going.is_none() && site.with_plan(|plan| plan.approved.is_none())? {
        site.record(Fact::CommandsConfirmed { commands: proposal.commands })?;
    }
    let scope = match proposal.looping {
        Some(brief) => site.record(Fact::LoopStarted { brief }).map(|()| Scope::Loop)?,
        None => Scope::Only { features: add(site, Plan::default().edited(proposal.features).features)? },
    };
    if going.is_some() { Ok(()) } else { run::start_errand(site, options, &scope) }
}

fn is_over(plan: &PlanState) -> bool {
    plan.gate().is_none()
        && plan.open_in(&Scope::Plan).next().is_none()
        && plan.landed().all(|(.., landing)| landing.accepted)
}

pub fn close_gap(site: &Site, requirement: &str) -> Result<Vec<FeatureId>> {
    let _gates = site.gates.lock();
    let results = site.with_plan(|plan| plan.validation().requirements)?;
    let found = results.into_iter().find(|result| result.requirement.id.eq_ignore_ascii_case(requirement));
    let found =
        found.ok_or_else(|| Failure::new(ErrorCode::NotFound, format!("there is no requirement {requirement}")))?;
    let (id, state) = (found.requirement.id, found.fulfilment);
    if matches!(state, Fulfilment::Met | Fulfilment::Pending) {
        return Err(Failure::new(ErrorCode::WrongState, format!("{id} is {}, so it has no gap", state.label())));
    }
    let (landed, asked) = site.with_plan(|plan| {
        let landed = found.features.iter().filter(|id| plan.landing(id).is_some()).cloned().collect();
        (landed, plan.feature(&FeatureId(id.clone())).map(|feature| feature.description.clone()).unwrap_or_default())
    })?;
    // What an example holds is for no agent to see, and a gap names it only by number.
    let description = format!("Meet {id} in full, for real. {asked}\n\nWhat it lacks today: {}", found.gaps.join(" "));
    let name = format!("Close the gap in {id}");
    add(site, vec![Feature { name, description, requirements: vec![id], dependencies: landed, ..Feature::default() }])
}

fn add(site: &Site, features: Vec<Feature>) -> Result<Vec<FeatureId>> {
    let features = numbered(site, features);
    let ids = features.iter().map(|feature| feature.id.clone()).collect();
    site.record(Fact::ErrandsAdded { features }).map(|()| ids)
}

/// All of `features` are of one sort.
fn numbered(site: &Site, mut features: Vec<Feature>) -> Vec<Feature> {
    let stem = match features.first() {
        Some(Feature { kind: Kind::Fix, .. }) => "fix",
        Some(feature) if !feature.requirements.is_empty() => "gap",
        _ => "task",
    };
    let free = |plan: &PlanState| plan.free_ids(stem).take(features.len()).collect::<Vec<_>>();
    let ids = site.with_plan(free).unwrap_or_else(|_| free(&PlanState::default()));
    features.iter_mut().zip(ids).for_each(|(feature, id)| feature.id = id);
    features
}
