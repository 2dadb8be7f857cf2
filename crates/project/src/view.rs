//! What clients see of a project's state.

use std::path::Path;

use sereno_domain::{FeatureEvent, FeatureState, LogEvent, Owner, PlanState, Project, Run, RunResult};
use sereno_plan::Feature;
use sereno_protocol::{
    Drafting, EarlierCheck, Event, EvidenceKind, ExampleView, FeatureId, FeatureView, LoopView, PlanView, ProjectId,
    ProjectSummary, ProjectView, QaView, RunRecord, RunView, Status, Wait,
};

use crate::draft_files::DraftFiles;
use crate::plan_files::{plan_hash, spec_hash};

pub struct ProjectPaths<'a> {
    pub id: ProjectId,
    pub root: &'a Path,
    pub dir: &'a Path,
}

/// Which cards an event can change.
pub enum Reach {
    /// That of one feature, and nothing of the plan.
    Card(FeatureId),
    /// None, and of the summary only the run.
    Run,
    /// None.
    Summary,
}

/// None if `event`, which is not applied yet, can change any card. Few can, so the cost of most does not grow with the
/// plan.
pub fn reach(state: &Project, event: &LogEvent) -> Option<Reach> {
    let owner = match event {
        LogEvent::Feature {
            event:
                FeatureEvent::Landed { .. }
                | FeatureEvent::Recovered { .. }
                | FeatureEvent::Released
                | FeatureEvent::AdmissionsCleared
                | FeatureEvent::Unchanged,
            ..
        } => return None,
        LogEvent::Feature { id, .. } => return Some(Reach::Card(id.clone())),
        LogEvent::TreePassed { .. }
        | LogEvent::Verified { .. }
        | LogEvent::Intended { .. }
        | LogEvent::BranchCheckDue
        | LogEvent::RunNoted { .. } => return Some(Reach::Run),
        LogEvent::RunStarted { .. }
        | LogEvent::RunResumed { .. }
        | LogEvent::RunPaused
        | LogEvent::RunWaits { .. }
        | LogEvent::RunClosing { .. }
        | LogEvent::DraftingStarted
        | LogEvent::DraftingEnded { .. }
        | LogEvent::SpecWritten { .. }
        | LogEvent::Scheduled { .. } => return Some(Reach::Summary),
        LogEvent::SessionStarted { owner, .. } => owner,
        LogEvent::Spent { session, .. } | LogEvent::SessionEnded { session, .. } => &state.sessions.get(session)?.owner,
        _ => return None,
    };
    Some(match owner {
        Owner::Feature(id) => Reach::Card(id.clone()),
        // What its agents spend counts as the planner's.
        Owner::Project if !matches!(event, LogEvent::Spent { .. }) => Reach::Run,
        _ => Reach::Summary,
    })
}

/// The event that brings `shown` up to date with `state`.
pub fn change(
    project: &ProjectPaths,
    state: &Project,
    shown: Option<&ProjectView>,
    reach: Option<&Reach>,
) -> Option<Event> {
    let whole = || Some(Event::Project { project: Box::new(whole(project, state)) });
    let Some(shown) = shown else { return whole() };
    let with_run = || ProjectSummary { run: state.run.as_ref().map(|r| run(state, r)), ..shown.summary.clone() };
    let (summary, features) = match reach {
        Some(Reach::Run) => (with_run(), Vec::new()),
        Some(Reach::Summary) => (summary(project, state), Vec::new()),
        Some(Reach::Card(id)) => {
            let own =
                Vec::from_iter(listed(state).find(|(_, it)| it.id == *id).map(|(plan, it)| card(state, plan, it)));
            let is_summary_changed = own.iter().any(|card| changes_summary(shown, card));
            (if is_summary_changed { summary(project, state) } else { with_run() }, own)
        }
        None if listed(state).map(|(_, it)| &it.id).eq(shown.features.iter().map(|card| &card.brief.id)) => {
            let cards = listed(state).map(|(plan, feature)| card(state, plan, feature)).zip(&shown.features);
            (summary(project, state), cards.filter_map(|(new, old)| (new != *old).then_some(new)).collect())
        }
        None => return whole(),
    };
    let summary = (shown.summary != summary).then(|| Box::new(summary));
    (summary.is_some() || !features.is_empty()).then_some(Event::Changed { project: project.id, summary, features })
}

fn whole(project: &ProjectPaths, state: &Project) -> ProjectView {
    let features = listed(state).map(|(plan, feature)| card(state, plan, feature)).collect();
    ProjectView { summary: summary(project, state), features }
}

/// The summary's `needs_user`, `attention` and `rework` follow from what the features wait for.
fn changes_summary(shown: &ProjectView, card: &FeatureView) -> bool {
    shown.features.iter().find(|old| old.brief.id == card.brief.id).is_some_and(|old| old.needs_user != card.needs_user)
}

fn summary(project: &ProjectPaths, state: &Project) -> ProjectSummary {
    ProjectSummary {
        id: project.id,
        name: project.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        root: project.root.display().to_string(),
        machine: None,
        demo: state.demo,
        plan: state.plan.as_ref().map(|known| plan(project, state, known)),
        run: state.run.as_ref().map(|known| run(state, known)),
        schedule: state.schedule.clone(),
        first_run: !state.has_landed,
        questions: state.permissions.open.clone(),
        grants: state.permissions.grants.clone(),
        denied_hosts: state.permissions.denied_hosts.clone(),
        can_undo: state.plan.as_ref().is_some_and(|plan| plan.undo_tip().is_some()),
        attention: state.attention(),
        needs_user: state.waiting_for_user() as u32,
        rework: state.plan.as_ref().map(PlanState::rework).unwrap_or_default(),
        displaced: state.plan.as_ref().map(PlanState::displaced).unwrap_or_default(),
    }
}

fn plan(project: &ProjectPaths, state: &Project, plan: &PlanState) -> PlanView {
    let origin = &plan.origin;
    let files = DraftFiles::of(project.dir, plan);
    let examples = plan.examples.iter().map(|attached| ExampleView {
        id: attached.id,
        example: attached.example.clone(),
        passed: attached.result.map(|result| result.passed),
        session: attached.result.map(|result| result.session),
    });
    PlanView {
        number: origin.number,
        title: origin.title.clone(),
        branch: origin.branch.clone(),
        base: origin.base.clone(),
        subfolder: origin.subfolder.clone(),
        gate: plan.gate(),
        drafting: plan.drafting.then(|| Drafting { session: state.session_of(&Owner::Planner) }),
        failure: plan.file_failure.clone().or(plan.planner_failure.clone()),
        only_tasks: origin.only_tasks,
        has_prd: origin.prd.is_some(),
        spec_hash: plan.spec.as_ref().map(|spec| spec_hash(&spec.text)),
        plan_hash: plan.shown().map(plan_hash),
        spec_file: files.spec.display().to_string(),
        plan_file: files.list.display().to_string(),
        commands: plan.shown().map(|draft| &draft.commands).or(plan.commands()).cloned().unwrap_or_default(),
        start: plan.commands().and_then(|commands| commands.flattened().start),
        earlier_checks: (plan.earlier_features().into_iter())
            .filter(|named| !named.feature.verification.is_empty())
            .map(|named| EarlierCheck { feature: named.id, command: named.feature.verification.clone() })
            .collect(),
        uncovered: plan.shown().map(|draft| plan.uncovered(&draft.list)).unwrap_or_default(),
        problems: plan.draft.as_ref().map(|draft| plan.problems(&draft.list)).unwrap_or_default(),
        warnings: plan.draft.as_ref().map(|draft| plan.warnings(&draft.list)).unwrap_or_default(),
        oversized: plan.draft.as_ref().map(|draft| plan.oversized(&draft.list)).unwrap_or_default(),
        affected: plan.gate().map(|_| plan.affected()).unwrap_or_default(),
        clarifications: plan.clarifications.clone(),
        estimate: state.estimate(),
        looping: plan.looping.as_ref().map(|known| LoopView {
            brief: known.brief.clone(),
            iterations: known.iterations,
            fulfilled: known.fulfilled,
        }),
        examples: examples.collect(),
        qa: qa(state, plan),
        cost: plan.planner_cost,
    }
}

fn qa(state: &Project, plan: &PlanState) -> QaView {
    let journeys = plan.journeys().journeys;
    let working = journeys.iter().filter(|view| view.journey.works).count();
    QaView {
        rounds: plan.qa.rounds.len() as u32,
        working: working as u32,
        failing: (journeys.len() - working) as u32,
        session: state.session_of(&Owner::Qa),
        cost: plan.qa.cost,
    }
}

pub fn run(state: &Project, run: &Run) -> RunView {
    let wait = run.wait.as_ref().filter(|_| run.ended.is_none());
    RunView {
        number: run.number,
        state: run.state(),
        started: run.started,
        ended: run.ended,
        limits: run.limits.clone(),
        cost: run.cost,
        landed: run.landed.clone(),
        notes: run.notes.clone(),
        wait: wait.map(|wait| Wait { until: wait.until, reason: wait.reason.message(), can_end: wait.can_end() }),
        session: state.last_command,
        stop_reason: run.ended.and(run.stop_reason),
        outcome: state.outcome().filter(|_| state.is_last(run)),
        headline: state.headline(run),
        resume_by: run.resume_by(),
        retry_by: run.retry_by(),
        failure: run.failure.clone(),
    }
}

pub fn run_record(state: &Project, known: &Run) -> RunRecord {
    let RunResult { proven, blocked, .. } = state.result_of(known);
    RunRecord {
        run: run(state, known),
        proven,
        blocked,
        work_intervals: known.intervals_so_far(),
        idle_periods: known.idle_periods.clone(),
        costs: sereno_report::costs_of_run(state, known),
    }
}

/// The features that have a card.
fn listed(state: &Project) -> impl Iterator<Item = (&PlanState, &Feature)> {
    state.plan.iter().flat_map(|plan| {
        let features = plan.shown().into_iter().flat_map(|draft| &draft.list.features).chain(plan.tasks());
        features.map(move |feature| (plan, feature))
    })
}

fn card(state: &Project, plan: &PlanState, feature: &Feature) -> FeatureView {
    let unstarted = FeatureState::unstarted(feature);
    let feature_state = plan.feature_states.get(&feature.id).unwrap_or(&unstarted);
    let status = plan.status(feature);
    let landing = feature_state.landing.as_ref();
    FeatureView {
        brief: feature.brief(),
        criteria: feature.criteria.clone(),
        may_simulate: feature.may_simulate.clone(),
        status,
        stage: feature_state.stage(),
        attempt: feature_state.attempt(),
        waits_for: if status == Status::Pending { plan.waits_for(feature) } else { Vec::new() },
        reason: feature_state.blocked.clone(),
        question: feature_state.question.clone(),
        manual_checkout: feature_state.manual_checkout.clone(),
        is_task: plan.is_task(&feature.id),
        foundation: plan.foundation.as_ref() == Some(&feature.id),
        proven: plan.is_proven(feature),
        flags: landing.map(|_| plan.flags(feature, feature_state)).unwrap_or_default(),
        commit: landing.map(|landing| landing.commit.clone()),
        accepted: landing.map_or(status == Status::Completed, |landing| landing.accepted),
        holds_dependants: plan.holds_dependants(feature),
        awaits_confirmation: landing
            .is_some_and(|it| !it.accepted && feature_state.accepted_on_phone.as_ref() == Some(&it.commit)),
        awaits_review: plan.awaits_review(&feature.id),
        prerequisites: plan.nearest_prerequisites(&feature.id),
        needs_user: state.user_action(feature),
        size: landing.map(|landing| landing.size),
        tests: landing.and(feature_state.check_report.tests),
        security_reviewed: landing.is_some()
            && feature_state.evidence.iter().any(|seen| seen.kind == EvidenceKind::Security),
        reviewer_notes: (landing.iter().flat_map(|_| feature_state.proof()))
            .filter(|seen| seen.kind.is_review())
            .flat_map(|seen| seen.findings.iter().map(|finding| finding.text.clone()))
            .collect(),
        reworked: landing.is_some() && feature_state.reviewed_commit.is_some(),
        left_because: plan.left_because(&feature.id).cloned(),
        started: feature_state.started,
        cost: feature_state.cost,
        session: state.session_of(&Owner::Feature(feature.id.clone())),
        revision: feature_state.revision,
    }
}
