//! A run that one click starts keeps to what the user chose for the last one.

use sereno_domain::{LogEvent, Project};
use sereno_protocol::{Mode, RerunPurpose, RunLimits, RunOptions, Scope, StopReason, Time, Usd};

const DEADLINE: Time = Time(100);

fn after_run(features: &[&str], ended: StopReason) -> Project {
    let limits = RunLimits {
        jobs: 3,
        automatic_jobs: false,
        max_features: Some(1),
        deadline: DEADLINE,
        budget: Usd(7.0),
        feature_budget: Usd(1.0),
        attempts: 2,
        guided: true,
        mode: Mode::Supervised,
        sandboxed: true,
        exclusive: false,
        mend: false,
        scope: Scope::Only { features: features.iter().map(|&id| id.into()).collect() },
        nightly: None,
        qa: None,
    };
    let mut project = Project::default();
    project.apply(Time(0), &LogEvent::RunStarted { limits });
    project.apply(Time(1), &LogEvent::RunEnded { reason: ended, failure: None });
    project
}

fn options(ended: StopReason, purpose: RerunPurpose, now: Time) -> RunOptions {
    after_run(&["4"], ended).rerun_options(purpose, now).unwrap()
}

fn kept() -> RunOptions {
    RunOptions { jobs: Some(3), budget: Some(Usd(7.0)), supervised: true, ..RunOptions::default() }
}

#[test]
fn building_named_features_ignores_the_last_cap_and_stop_time() {
    let only = vec!["1".into(), "2".into()];
    let options = options(StopReason::Done, RerunPurpose::Build { only: only.clone() }, Time(2));
    assert_eq!(options, RunOptions { only, unattended: true, ..kept() });
}

#[test]
fn fixing_the_checks_repeats_the_last_run() {
    let same = RunOptions { max_features: Some(1), deadline: Some(DEADLINE), only: vec!["4".into()], ..kept() };
    assert_eq!(options(StopReason::Baseline, RerunPurpose::FixChecks, Time(2)), RunOptions { mend: true, ..same });
}

#[test]
fn a_run_of_some_features_is_resumed_if_it_can_be_and_never_widens_to_the_plan() {
    let resumed = |ended, now| {
        let options = options(ended, RerunPurpose::Resume, now);
        (options.only, options.deadline)
    };
    assert_eq!(resumed(StopReason::Interrupted, Time(2)), (Vec::new(), Some(DEADLINE)));
    assert_eq!(resumed(StopReason::Interrupted, DEADLINE), (vec!["4".into()], None));
    assert_eq!(resumed(StopReason::Stopped, Time(2)), (vec!["4".into()], Some(DEADLINE)));
}

#[test]
fn a_run_that_only_used_the_product_is_repeated_as_that() {
    let reruns_qa = |features, ended| after_run(features, ended).reruns_qa(&RerunPurpose::Resume, Time(2));
    assert!(reruns_qa(&[], StopReason::Stopped));
    assert!(!reruns_qa(&[], StopReason::Interrupted) && !reruns_qa(&["4"], StopReason::Stopped));
}
