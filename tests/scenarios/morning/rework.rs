//! What the executor works out for every client: prerequisites, what needs the user, the rework list and reruns.

use sereno_protocol::{
    Attention, ErrorCode, FeatureId, Interface, Language, Mode, ProjectId, ProjectView, RerunPurpose, RunState, Scope,
    UserAction, method,
};

use crate::world::{World, eventually, feature};

fn view(world: &World) -> ProjectView {
    world.client().call(method::Snapshot {}).unwrap().projects.remove(0)
}

fn ids<const N: usize>(ids: [&str; N]) -> [FeatureId; N] {
    ids.map(Into::into)
}

fn rework(world: &World) -> sereno_protocol::Result<ProjectView> {
    world.client().call(method::Rerun { project: ProjectId(1), purpose: RerunPurpose::Rework })?;
    eventually("the run ends", || view(world).summary.run.unwrap().state == RunState::Idle);
    Ok(view(world))
}

#[test]
fn the_rework_list_survives_a_restart_and_is_right_after_rework_and_rewind() {
    let world = World::new();
    (1..=4).for_each(|n| world.honest(n));
    world.plan(&[feature(1, &[]), feature(2, &[1]), feature(3, &[2]), feature(4, &[])]);
    world.sereno(&["run", "--unattended", "--max-features", "3", "--budget", "7"]).exits(0);
    let prerequisites = || Vec::from_iter(view(&world).features.into_iter().map(|feature| feature.prerequisites));
    assert_eq!(prerequisites()[1..3], [ids(["1"]), ids(["2"])]);
    world.sereno(&["accept", "1"]).exits(0);
    assert_eq!(prerequisites()[1], ids([]));
    assert_eq!(prerequisites()[2], ids(["2"]));

    world.sereno(&["reject", "2"]).exits(0);
    world.sereno(&["shutdown"]).exits(0);
    std::fs::remove_file(world.data.join("summary.json")).unwrap();
    world.executor();
    let summary = view(&world).summary;
    assert_eq!((summary.rework, summary.displaced), (ids(["2", "3"]).into(), ids(["3"]).into()));

    let summary = rework(&world).unwrap().summary;
    let limits = summary.run.unwrap().limits;
    assert_eq!(world.statuses(), ["completed", "completed", "completed", "pending"]);
    assert_eq!((limits.budget.0, limits.max_features, limits.mode), (7.0, None, Mode::Unattended));
    assert_eq!((limits.scope, summary.rework), (Scope::Only { features: ids(["2", "3"]).into() }, Vec::new()));

    assert_eq!(rework(&world).unwrap_err().code, ErrorCode::WrongState);

    world.sereno(&["reject", "3"]).exits(0);
    world.sereno(&["rewind", "--before", "2"]).exits(0);
    assert_eq!(view(&world).summary.rework, ids(["2", "3"]));
    let report = world.sereno(&["report"]).exits(0).says("3 features are still to build");
    report.says("taken back since: #2, #3");
    let earlier = world.client().call(method::EarlierReport {
        project: ProjectId(1),
        run: 1,
        language: Language::English,
        interface: Interface::App,
    });
    assert!(earlier.unwrap().contains("3 features built, 3 proven"));
    world.sereno(&["undo"]).exits(0);
    assert_eq!(view(&world).summary.rework, ids(["3"]));
}

#[test]
fn what_left_with_a_feature_that_is_taken_over_is_rework_once_that_is_handed_back() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[1])]);
    world.sereno(&["take-over", "1"]).exits(0);
    let ProjectView { summary, features } = view(&world);
    assert_eq!((summary.attention, summary.needs_user, summary.rework), (Attention::NeedsYou, 0, Vec::new()));
    assert_eq!([features[0].needs_user, features[1].needs_user], [Some(UserAction::HandBack), None]);

    world.sereno(&["hand-back", "1"]).exits(0);
    let summary = view(&world).summary;
    assert_eq!((summary.attention, summary.rework), (Attention::Idle, ids(["1", "2"]).into()));

    world.sereno(&["skip", "1"]).exits(0);
    let summary = view(&world).summary;
    assert_eq!((summary.attention, summary.needs_user, summary.rework), (Attention::NeedsYou, 1, Vec::new()));
}

#[test]
fn two_send_backs_are_undone_in_turn_and_what_an_accept_displaces_says_why() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[]), feature(3, &[2])]);
    let reasons = || {
        let features = view(&world).features.into_iter();
        Vec::from_iter(features.filter_map(|feature| Some(feature.left_because?.to_string())))
    };
    world.sereno(&["reject", "1"]).exits(0);
    world.sereno(&["reject", "2"]).exits(0);
    assert_eq!(reasons(), ["It depends on #2, which left."]);
    world.sereno(&["undo"]).exits(0).says("#2, #3");
    world.sereno(&["undo"]).exits(0).says("#1");
    assert!(reasons().is_empty() && !view(&world).summary.can_undo);

    world.commit(&[("fee2.py", "MINE = True\n")]);
    world.sereno(&["accept", "1"]).exits(0);
    assert_eq!(
        reasons(),
        ["It conflicts with the newer commits on main, in fee2.py.", "It depends on #2, which left."]
    );
}
