//! Bringing a copy of a project's view up to date.

use std::path::Path;

use sereno_domain::{FeatureEvent, LogEvent, Storable};
use sereno_plan::Feature;
use sereno_project::Feed;
use sereno_project::view::{self, ProjectPaths};
use sereno_protocol::{Event, Numbered, ProjectId};

use crate::simulation::Simulation;

const ID: ProjectId = ProjectId(1);

fn feature(id: &str) -> Feature {
    Feature { id: id.into(), ..Feature::default() }
}

#[test]
fn a_copy_gets_only_the_cards_that_changed_since_it_was_taken_until_the_list_changes() {
    let (feed, mut live) = (Feed::start(), Simulation::default());
    let publish = |live: &Simulation| {
        let paths = ProjectPaths { id: ID, root: Path::new("shop"), dir: Path::new("data") };
        feed.update(ID, |shown| view::change(&paths, &live.state, shown, None));
        (feed.snapshot().seq, feed.project(ID).unwrap())
    };
    live.approve(["1", "2", "3"].map(feature).into());
    let mut copies = vec![publish(&live)];
    for id in ["3", "1"] {
        live.record_for(&id.into(), FeatureEvent::Skipped);
        copies.push(publish(&live));
    }

    for ((seq, mut copy), changed) in copies.iter().cloned().zip([&["1", "3"][..], &["1"], &[]]) {
        let Some(Numbered { event: Event::Changed { summary, features, .. }, .. }) = feed.changes_since(ID, Some(seq))
        else {
            panic!("the whole view was given after event {seq}");
        };
        assert_eq!(Vec::from_iter(features.iter().map(|card| &card.brief.id.0)), changed);
        copy.apply(summary.as_deref(), &features);
        assert_eq!(Some(copy), feed.project(ID));
    }

    live.record(LogEvent::TasksAdded { features: vec![feature("task-1").to_stored()] });
    let (seq, view) = publish(&live);
    let whole = Numbered { seq, event: Event::Project { project: Box::new(view) } };
    assert_eq!(feed.changes_since(ID, Some(copies[2].0)), Some(whole));
}
