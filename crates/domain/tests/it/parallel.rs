//! Which features start together when the user has given no number of jobs.

use sereno_domain::{FeatureEvent, LogEvent, Move, RunWait};
use sereno_plan::Feature;
use sereno_protocol::{CommitId, Message, RunLimits, Time, TreeId};

use crate::simulation::Simulation;

fn feature(id: &str, files: &[&str], needs: &[&str]) -> Feature {
    let files = files.iter().map(|file| (*file).to_owned()).collect();
    Feature { id: id.into(), files, dependencies: needs.iter().map(|id| (*id).into()).collect(), ..Feature::default() }
}

fn run_of(features: Vec<Feature>) -> Simulation {
    let mut log = Simulation::default();
    log.approve(features);
    let limits = RunLimits { jobs: 4, automatic_jobs: true, deadline: Time(i64::MAX), ..RunLimits::default() };
    log.record(LogEvent::RunStarted { limits });
    log
}

fn started(log: &mut Simulation) -> Vec<String> {
    let mut ids = Vec::new();
    while let Move::Start(id) = log.state.next_move() {
        ids.push(id.to_string());
        log.record(LogEvent::Feature { id, event: FeatureEvent::JobStarted });
    }
    ids
}

#[test]
fn only_features_that_declare_separate_files_start_together() {
    let declared = [("1", &["a"][..]), ("2", &[]), ("3", &["a", "b"]), ("4", &["c"])];
    assert_eq!(started(&mut run_of(declared.map(|(id, files)| feature(id, files, &[])).into())), ["1", "4"]);
    assert_eq!(started(&mut run_of(vec![feature("1", &[], &[]), feature("2", &["a"], &[])])), ["1"]);
}

#[test]
fn the_longest_chain_starts_first_whatever_the_order_of_the_list() {
    let needs = [("5", &["4"][..]), ("1", &[]), ("2", &[]), ("3", &[]), ("4", &["3"]), ("6", &["2"]), ("7", &["2"])];
    assert_eq!(started(&mut run_of(needs.map(|(id, needs)| feature(id, &[id], needs)).into())), ["3", "2", "1"]);
}

#[test]
fn a_wait_for_the_provider_halves_the_jobs() {
    let mut log = run_of(["1", "2", "3", "4"].map(|id| feature(id, &[id], &[])).into());
    log.record(LogEvent::RunWaits { wait: Some(RunWait::new(Time(9), Message::text("rate limit"))) });
    log.record(LogEvent::RunWaits { wait: None });
    assert_eq!(started(&mut log), ["1", "2"]);
}

#[test]
fn after_a_conflict_features_in_the_same_folders_are_built_in_turn() {
    let files = [("1", "routes/a.js"), ("2", "routes/b.js"), ("3", "routes/c.js"), ("4", "docs/a.md")];
    let mut log = run_of(files.map(|(id, file)| feature(id, &[file], &[])).into());
    let (base, tree) = (CommitId("base".into()), TreeId("tree".into()));
    let in_code = vec!["router.js".to_owned()];
    for event in [
        FeatureEvent::WorkStarted { base: base.clone(), tree: tree.clone() },
        FeatureEvent::Rebased { base, locked: tree.clone(), tree, in_tests: Vec::new(), in_code },
    ] {
        log.record(LogEvent::Feature { id: "1".into(), event });
    }
    assert_eq!(started(&mut log), ["1", "4"]);
}
