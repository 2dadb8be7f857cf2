//! What is decided about the user's git operations, whatever they were.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sereno_domain::{
    Amendment, BranchAction, FeatureEvent, LogEvent, ObservedBranches, ObservedFeature, OnBase, Purpose, Refusal,
    Rewrite, reconcile,
};
use sereno_plan::Feature;
use sereno_protocol::{CommitId, FeatureId, Size};

use crate::simulation::Simulation;

/// What the log says of a feature, and what git shows.
#[derive(Clone, Debug)]
struct Case {
    accepted: bool,
    /// `landed` is the commit in the log.
    work_commit: Option<&'static str>,
    amended: bool,
    on_base: OnBase,
}

fn commit(name: &str) -> CommitId {
    CommitId(name.to_owned())
}

fn case() -> impl Strategy<Value = Case> {
    let work_commit = select(vec![Some("landed"), Some("landed"), Some("altered"), Some("altered"), None]);
    let on_base =
        select(vec![OnBase::Absent, OnBase::Absent, OnBase::Present { commit: commit("copy") }, OnBase::Reverted]);
    (any::<bool>(), work_commit, any::<bool>(), on_base).prop_map(|(accepted, work_commit, amended, on_base)| Case {
        accepted,
        work_commit,
        amended,
        on_base,
    })
}

/// A log in which each case has landed, and the branches as the user has left them.
fn set_up(
    cases: &[Case],
    [moved, base_is_rewritten, work_has_base_commits]: [bool; 3],
) -> (Simulation, ObservedBranches) {
    let ids: Vec<_> = (1..=cases.len()).map(|n| FeatureId(n.to_string())).collect();
    let mut log = Simulation::default();
    log.approve(ids.iter().map(|id| Feature { id: id.clone(), ..Feature::default() }).collect());
    log.record(LogEvent::Rewritten { rewrite: Rewrite { onto: Some(commit("start")), ..Rewrite::default() } });
    let mut features = Vec::new();
    for (id, case) in ids.into_iter().zip(cases) {
        log.record_for(
            &id,
            FeatureEvent::Landed { commit: commit("landed"), size: Size::default(), files: Vec::new() },
        );
        if case.accepted {
            log.record(LogEvent::Accepted { commits: vec![(id.clone(), commit("landed"))] });
        }
        let amendment = case.amended.then(|| Amendment { size: Size::default(), files: vec!["mine".into()] });
        let work_commit = case.work_commit.map(commit);
        features.push(ObservedFeature { id, work_commit, amendment, on_base: case.on_base.clone() });
    }
    let is_off_unmoved_base =
        |case: &Case| case.on_base == OnBase::Absent && (!case.accepted || case.work_commit.is_some());
    let moved = moved || base_is_rewritten || work_has_base_commits || !cases.iter().all(is_off_unmoved_base);
    let base = Some(commit(if moved { "moved" } else { "start" }));
    (log, ObservedBranches { base, base_is_rewritten, work_has_base_commits, features })
}

/// Changes the log and the branches as `sereno-branches` does. Returns the refusal.
fn apply(actions: Vec<BranchAction>, log: &mut Simulation, observed: &mut ObservedBranches) -> Option<Refusal> {
    let mut refusal = None;
    for action in actions {
        assert_eq!(refusal, None, "nothing follows a refusal");
        match action {
            BranchAction::Record(event) => log.record(event),
            BranchAction::SaveAmendment { .. } => {}
            BranchAction::Refuse(why) => refusal = Some(why),
            BranchAction::Replay { onto, returning } => {
                let mut commits = Vec::new();
                for feature in &mut observed.features {
                    let is_returning = returning.iter().any(|(id, _)| *id == feature.id);
                    if is_returning || feature.work_commit.is_some() && log.plan().awaits_review(&feature.id) {
                        feature.work_commit = Some(commit("replayed"));
                        feature.on_base = OnBase::Absent;
                        commits.push((feature.id.clone(), commit("replayed")));
                    }
                }
                if onto == observed.base {
                    (observed.base_is_rewritten, observed.work_has_base_commits) = (false, false);
                }
                log.record(LogEvent::Rewritten { rewrite: Rewrite { onto, commits, ..Rewrite::default() } });
            }
        }
    }
    refusal
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_log_follows_git_and_deciding_again_gives_nothing(
        cases in vec(case(), 1..5),
        flags in any::<[bool; 3]>(),
        purpose in select(vec![Purpose::Show, Purpose::Withdraw, Purpose::Accept, Purpose::Push, Purpose::Follow]),
    ) {
        let (mut log, mut observed) = set_up(&cases, flags);
        let actions = reconcile(&observed, log.plan(), purpose);
        let only_records = actions.iter().all(|action| matches!(action, BranchAction::Record(_)));
        prop_assert!(only_records || purpose != Purpose::Show);
        let refusal = apply(actions, &mut log, &mut observed);
        let plan = log.plan();

        let is_missing = |case: &Case| !case.accepted && case.work_commit.is_none() && case.on_base == OnBase::Absent;
        let is_stuck = purpose != Purpose::Show && cases.iter().any(is_missing);
        prop_assert_eq!(matches!(refusal, Some(Refusal::CommitMissing { .. })), is_stuck);
        let may_replay = purpose != Purpose::Show && !is_stuck;
        for (case, ObservedFeature { id, .. }) in cases.iter().zip(&observed.features) {
            prop_assert_eq!(plan.delivery.amended_by_hand.contains(id), case.amended);
            // Only a replay can bring back an accepted feature that the work branch lacks, or that was reverted.
            let needs_replay = case.accepted && (case.work_commit.is_none() || case.on_base == OnBase::Reverted);
            let is_on_base = matches!(case.on_base, OnBase::Present { .. });
            prop_assert_eq!(!plan.awaits_review(id), is_on_base || needs_replay && !may_replay);
        }

        let is_as_shown = |case: &Case| match case.on_base {
            OnBase::Present { .. } => true,
            OnBase::Absent => !case.accepted && case.work_commit == Some("landed"),
            OnBase::Reverted => false,
        };
        if matches!(purpose, Purpose::Accept | Purpose::Push) {
            prop_assert_eq!(refusal.is_none(), cases.iter().all(is_as_shown));
        }
        if may_replay && (purpose == Purpose::Follow || flags[2] || purpose == Purpose::Push && flags[1]) {
            prop_assert_eq!(&plan.merge_base, &observed.base);
        }

        let mut again = reconcile(&observed, plan, purpose);
        // Withdrawing leaves altered commits to its own replay.
        again.retain(|action| purpose != Purpose::Withdraw || !matches!(action, BranchAction::SaveAmendment { .. }));
        prop_assert_eq!(again, Vec::from_iter(refusal.filter(|_| is_stuck).map(BranchAction::Refuse)));
    }
}
