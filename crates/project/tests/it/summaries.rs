//! Whatever runs and the user do, each summary describes the cards that are shown beside it.

use std::collections::BTreeMap;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sereno_domain::{FeatureEvent, IdleReason, LogEvent, Owner, Project, QaRound, Removal, Rewrite, Storable};
use sereno_plan::Feature;
use sereno_project::view::{self, ProjectPaths};
use sereno_protocol::{
    Cost, Event, FeatureId, FeatureView, Journey, ProjectId, ProjectSummary, ProjectView, Role, RunRecord, RunState,
    SessionId, Status, StopReason, Time, Usd, Wording,
};

use crate::simulation::Simulation;

fn features() -> impl Strategy<Value = Vec<Feature>> {
    vec(0..6_usize, 1..5).prop_map(|needs| {
        let feature = |(at, needs): (usize, usize)| Feature {
            id: FeatureId(at.to_string()),
            dependencies: Vec::from_iter((needs < at).then(|| FeatureId(needs.to_string()))),
            ..Feature::default()
        };
        needs.into_iter().enumerate().map(feature).collect()
    })
}

/// One of the things that a user does between runs, to the feature at `pick`.
fn act(live: &mut Simulation, action: u8, pick: usize) {
    let plan = live.plan().clone();
    let feature = &plan.features()[pick % plan.features().len()];
    let (id, status) = (&feature.id, plan.status(feature));
    let remove = |own: Removal, others: Removal| {
        let leaving = plan.with_dependants([id.clone()]).into_iter().filter(|it| plan.landing(it).is_some());
        let removed = leaving.map(|it| (it.clone(), if it == *id { own.clone() } else { others.clone() })).collect();
        LogEvent::Rewritten { rewrite: Rewrite { removed, ..Rewrite::default() } }
    };
    match (action, status) {
        (0 | 1, _) if plan.landing(id).is_some_and(|landing| landing.accepted) => {}
        (0 | 1, Status::Blocked) => live.record_for(id, FeatureEvent::Retried { note: None, same_budget: false }),
        (0, Status::Pending) => live.record_for(id, FeatureEvent::Skipped),
        (0, _) => live.record(remove(
            Removal::Rejected { note: None, comments: Vec::new(), same_budget: false },
            Removal::Displaced,
        )),
        (1, Status::Completed) => live.record(remove(Removal::Rewound, Removal::Rewound)),
        (2, _) => {
            let task = Feature { id: plan.free_ids("task").next().unwrap(), ..Feature::default() };
            live.record(LogEvent::TasksAdded { features: vec![task.to_stored()] });
        }
        (3, _) => live.run(1, Some(1)),
        (4, _) => {
            let commits = plan.landed().map(|(feature, _, landing)| (feature.id.clone(), landing.commit.clone()));
            live.record(LogEvent::Accepted { commits: commits.collect() });
        }
        (5, _) => {
            let mut draft = plan.shown().unwrap().clone();
            let id = FeatureId(draft.list.features.len().to_string());
            let mut list = (*draft.list).clone();
            list.features.push(Feature { id, ..Feature::default() });
            draft.list = list.into();
            live.record(LogEvent::PlanDrafted { draft: draft.to_stored() });
            live.record(LogEvent::PlanApproved { foundation: None });
        }
        _ => live.run(2, None),
    }
}

fn pay_for_planning(live: &mut Simulation) {
    let (session, role) = (SessionId(u32::MAX), Some(Role::Planner));
    // The planner reads a list of bugs on behalf of the project.
    for owner in [Owner::Planner, Owner::Project] {
        live.record(LogEvent::SessionStarted { session, owner, role, title: String::new(), slot: None });
        live.record(LogEvent::Spent { session, cost: Cost { usd: Usd(0.2), ..Cost::default() } });
        live.record(LogEvent::SessionEnded { session, agent_failed: false });
    }
}

const QA_ROUND_COST: f64 = 0.125;

/// The log with a paid session before each end of `qa`, which finds up to three journeys, of which some fail.
fn with_journeys(log: Vec<LogEvent>) -> impl Iterator<Item = LogEvent> {
    log.into_iter().enumerate().flat_map(|(at, event)| {
        let LogEvent::QaEnded { fixes, .. } = event else { return vec![event] };
        let (session, role) = (SessionId(u32::MAX - 1 - at as u32), Some(Role::Qa));
        let journey =
            |n: usize| Journey { name: format!("Journey {n}"), works: at >> n & 4 == 0, ..Journey::default() };
        let round = QaRound { journeys: (0..at % 4).map(journey).collect(), ..QaRound::default() };
        vec![
            LogEvent::SessionStarted { session, owner: Owner::Qa, role, title: String::new(), slot: None },
            LogEvent::Spent { session, cost: Cost { usd: Usd(QA_ROUND_COST), ..Cost::default() } },
            LogEvent::SessionEnded { session, agent_failed: false },
            LogEvent::QaEnded { round, fixes },
        ]
    })
}

/// What a client that had `shown` has once it is told of the change.
fn follow(state: &Project, shown: Option<ProjectView>, only: Option<&view::Reach>) -> ProjectView {
    let paths = ProjectPaths { id: ProjectId(1), root: Path::new("shop"), dir: Path::new("data") };
    match (view::change(&paths, state, shown.as_ref(), only), shown) {
        (Some(Event::Project { project }), _) => *project,
        (Some(Event::Changed { summary, features, .. }), Some(mut shown)) => {
            shown.apply(summary.as_deref(), &features);
            shown
        }
        (_, shown) => shown.unwrap(),
    }
}

fn is_at_gate(summary: &ProjectSummary) -> bool {
    summary.plan.as_ref().is_some_and(|plan| plan.gate.is_some())
}

fn assert_headline_is_true(ProjectView { summary, features }: &ProjectView) {
    let Some(run) = &summary.run else { return };
    let unbuilt: Vec<_> = features.iter().filter(|card| card.status != Status::Completed).collect();
    let can_start = |card: &&FeatureView| card.needs_user.is_none() && card.waits_for.is_empty();
    let headline = run.headline.english().to_string();
    assert!(!headline.contains("is going") || run.state == RunState::Running, "{headline}");
    assert!(!headline.contains("is paused") || run.state == RunState::Paused, "{headline}");
    assert!(run.headline != StopReason::Done.message() || unbuilt.is_empty());
    if is_at_gate(summary) {
        // The cards are then those of the draft, and the other headlines count approved features.
        return;
    }
    if run.headline == StopReason::Blocked.message() {
        assert!(summary.needs_user > 0 && !unbuilt.iter().any(can_start));
    }
    if headline.contains("still to build") {
        assert!(headline.contains(&format!("and {} feature", unbuilt.len())), "{headline}");
        assert!(unbuilt.iter().any(can_start));
    }
    assert_eq!(summary.needs_user as usize, features.iter().filter(|card| card.needs_user.is_some()).count());
}

/// Whatever once landed and could be built now is rework, and a run of the rework can build all of it.
fn assert_rework_is_whole(state: &Project, ProjectView { summary, features }: &ProjectView, log: &[LogEvent]) {
    let has_left = |id: &FeatureId| {
        log.iter().any(
            |event| matches!(event, LogEvent::Rewritten { rewrite } if rewrite.removed.iter().any(|(it, _)| it == id)),
        )
    };
    for card in features.iter().filter(|_| state.live_run().is_none()) {
        let id = &card.brief.id;
        let can_be_built =
            card.status == Status::Pending && card.waits_for.iter().all(|it| summary.rework.contains(it));
        assert_eq!(summary.rework.contains(id), has_left(id) && can_be_built, "#{id}");
    }
}

/// The estimate counts the cards that are not built, at the mean cost of those that are.
fn assert_estimate_fits_the_cards(ProjectView { summary, features }: &ProjectView) {
    let Some(plan) = &summary.plan else { return };
    let (built, left): (Vec<_>, Vec<_>) = features.iter().partition(|card| card.status == Status::Completed);
    assert_eq!(plan.estimate.as_ref().map_or(0, |estimate| estimate.features as usize), left.len());
    let Some(estimate) = &plan.estimate else { return };
    assert_eq!((estimate.basis as usize, estimate.cost.is_some()), (built.len(), !built.is_empty()));
    match estimate.cost {
        None => assert_eq!(estimate.seconds as usize, left.len() * 25 * 60),
        Some(cost) => {
            let mean = built.iter().map(|card| card.cost.usd.0).sum::<f64>() / built.len() as f64;
            assert!((cost.usd.0 - mean * left.len() as f64).abs() < 1e-9, "{estimate:?}");
        }
    }
}

/// The figures of `qa` follow from its events, and count the journeys that Review and the report list.
fn assert_qa_figures_are_true(state: &Project, summary: &ProjectSummary, log: &[LogEvent]) {
    let (Some(plan), Some(shown)) = (&state.plan, &summary.plan) else { return };
    let (mut run, mut rounds, mut session, mut usd) = (0, 0, None, 0.0);
    let mut latest = BTreeMap::new();
    for event in log {
        match event {
            LogEvent::RunStarted { .. } => run += 1,
            LogEvent::SessionStarted { session: begun, owner: Owner::Qa, .. } => session = Some(*begun),
            LogEvent::Spent { session: paid, cost } if session == Some(*paid) => usd += cost.usd.0,
            LogEvent::SessionEnded { session: ended, .. } if session == Some(*ended) => session = None,
            LogEvent::QaEnded { round, .. } => {
                rounds += 1;
                latest.extend(round.journeys.iter().map(|journey| (&journey.name, (journey.works, run))));
            }
            _ => {}
        }
    }
    let last_run = latest.values().map(|(_, run)| *run).max();
    let working = latest.values().filter(|(works, run)| *works && Some(*run) == last_run).count();
    let failing = latest.values().filter(|(works, _)| !works).count();
    let qa = &shown.qa;
    assert_eq!((qa.rounds, qa.working as usize, qa.failing as usize), (rounds, working, failing));
    assert!(qa.session == session && (qa.cost.usd.0 - usd).abs() < 1e-9, "{qa:?}");

    let Some(run) = state.run.as_ref().filter(|run| run.ended.is_some()) else { return };
    let report = sereno_report::overnight(state, plan, run, Time(0), Wording::default());
    let listed = |state: &str| report.lines().filter(|it| it.starts_with("- **Journey") && it.ends_with(state)).count();
    assert_eq!((listed(": Works"), listed(": Fails")), (working, failing), "{report}");
}

fn cents(text: &str) -> Option<u32> {
    let amount: String = text.split_once('$')?.1.chars().take_while(|c| c.is_ascii_digit() || *c == '.').collect();
    Some((amount.trim_end_matches('.').parse::<f64>().ok()? * 100.0).round() as u32)
}

/// The report's first amount is its total.
fn assert_tables_add_up(report: &str) {
    let total = cents(report).unwrap();
    for table in report.split("\n\n").filter(|block| block.starts_with('|')) {
        assert_eq!(table.lines().filter_map(cents).sum::<u32>(), total, "{report}");
        let cells = table.split('|').filter_map(|cell| cell.trim().strip_suffix('%')?.parse::<u32>().ok());
        assert!([0, 100].contains(&cells.sum()), "{report}");
    }
}

/// The run's report is also the text of the pull request.
fn assert_counts_agree(report: &str, whole: &str, cards: &[FeatureView]) {
    let count = |wanted: fn(&FeatureView) -> bool| cards.iter().filter(|card| wanted(card)).count();
    let number_after = |text: &str, words: &str| text.split_once(words)?.1.split(' ').next()?.parse::<usize>().ok();
    assert_eq!(number_after(report, "Review the ").unwrap_or(0), count(|card| card.awaits_review), "{report}");

    let to_build = report.split("\n## ").find(|section| section.starts_with("Still to build")).unwrap_or_default();
    let open = count(|card| matches!(card.status, Status::Pending | Status::InProgress));
    assert_eq!(to_build.lines().filter(|line| line.starts_with("- ")).count(), open, "{report}");

    let (built, proven) = (count(|card| card.status == Status::Completed), count(|card| card.proven));
    assert!(whole.contains(&format!("{built} of {} feature", cards.len())), "{whole}");
    assert_eq!(number_after(whole, " built, "), Some(proven), "{whole}");
}

fn assert_reports_agree(state: &Project, shown: &ProjectView) {
    let (Some(plan), Some(run), Some(seen)) = (&state.plan, &state.run, &shown.summary.run) else { return };
    let report = sereno_report::overnight(state, plan, run, Time(0), Wording::default());
    let built = shown.features.iter().filter(|card| card.commit.is_some() && seen.landed.contains(&card.brief.id));
    assert!(report.contains(&format!("{}. {} feature", seen.headline.english(), built.count())), "{report}");
    for card in shown.features.iter().filter(|card| card.awaits_review) {
        let line = report.lines().find(|line| line.starts_with(&format!("- **#{}", card.brief.id))).unwrap();
        let failures = plan.feature_states[&card.brief.id].failed_attempts;
        assert!(line.contains(&format!(", {} attempt", failures + 1)), "{line}");
    }
    let whole = sereno_report::whole(state, plan, Time(0), Wording::default());
    if !is_at_gate(&shown.summary) {
        assert_counts_agree(&report, &whole, &shown.features);
    }
    assert_tables_add_up(&report);
    assert_tables_add_up(&whole);
}

/// Without what describes the present.
fn kept(record: RunRecord) -> impl PartialEq + std::fmt::Debug {
    let RunRecord { run, proven, blocked, work_intervals, idle_periods, costs } = record;
    (run.landed, run.cost, proven, blocked, work_intervals, idle_periods, costs)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn after_every_event_each_summary_describes_the_state_and_ended_runs_stay_as_they_were(
        features in features(),
        dice in vec(any::<u8>(), 0..150),
        actions in vec((0..8_u8, 0..8_usize), 1..8),
    ) {
        let mut live = Simulation { dice, ..Simulation::default() };
        live.approve(features);
        pay_for_planning(&mut live);
        live.run(2, None);
        actions.into_iter().for_each(|(action, pick)| act(&mut live, action, pick));

        let (mut replayed, mut shown, mut ended) = (Simulation::default(), None, BTreeMap::new());
        for mut event in with_journeys(live.log) {
            if let LogEvent::Spent { session, cost } = &mut event {
                // Fractions of a cent, so that rounding each row by itself would not do.
                cost.usd.0 += f64::from(session.0 % 7) * 0.0013;
            }
            let only = view::reach(&replayed.state, &event);
            let kept_backup = (!replayed.state.changes_backup(&event)).then(|| replayed.state.backup_events());
            replayed.record(event);
            prop_assert!(kept_backup.is_none_or(|kept| kept == replayed.state.backup_events()));
            let Simulation { state, log, .. } = &replayed;
            let (followed, fresh) = (follow(state, shown.take(), only.as_ref()), follow(state, None, None));
            prop_assert_eq!(&followed.summary, &fresh.summary);
            prop_assert_eq!(&followed.features, &fresh.features);
            assert_headline_is_true(&followed);
            assert_rework_is_whole(state, &followed, log);
            assert_estimate_fits_the_cards(&followed);
            assert_qa_figures_are_true(state, &followed.summary, log);
            if state.live_run().is_none_or(|run| run.paused) {
                assert_reports_agree(state, &followed);
            }
            for run in state.runs().filter(|run| run.ended.is_some()) {
                let record = || kept(view::run_record(state, run));
                prop_assert_eq!(&*ended.entry(run.number).or_insert_with(record), &record());
            }
            shown = Some(followed);
        }
    }
}

/// The first run of a one-feature plan, cut off while its first agent works.
fn killed_mid_session() -> Simulation {
    let mut whole = Simulation::default();
    whole.approve(vec![Feature { id: "1".into(), ..Feature::default() }]);
    whole.run(1, None);
    let mut killed = Simulation::default();
    let cut = whole.log.iter().position(|event| matches!(event, LogEvent::Spent { .. })).unwrap();
    whole.log.into_iter().take(cut).for_each(|event| killed.record(event));
    killed
}

#[test]
fn an_outage_is_one_interruption_from_the_last_sign_of_life_and_no_agents_work() {
    let mut killed = killed_mid_session();
    let (from, recovered, resumed) = (Time(5_000), Time(105_000), Time(200_000));
    let (id, logged) = (FeatureId::from("1"), killed.log.len());
    killed.record(LogEvent::Outage { from });
    let tree = killed.plan().feature_states[&id].work.clone().unwrap().tree;
    killed.record_for(&id, FeatureEvent::Saved { tree });
    killed.recover(false);

    let mut state = killed_mid_session().state;
    killed.log[logged..].iter().for_each(|event| state.apply(recovered, event));
    let limits = state.run.clone().unwrap().limits;
    state.apply(resumed, &LogEvent::RunResumed { limits });
    let record = view::run_record(&state, state.run.as_ref().unwrap());
    assert_eq!(Vec::from_iter(record.work_intervals.iter().map(|it| it.to)), [Some(from)]);
    let idle = record.idle_periods.into_iter().map(|it| (it.reason, it.from, it.to));
    assert_eq!(Vec::from_iter(idle), [(IdleReason::Outage.message(), from, Some(resumed))]);
    assert_eq!(state.plan.unwrap().feature_states[&id].sessions.last().unwrap().ended, Some(from));
}
