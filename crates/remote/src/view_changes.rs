//! The event that leads from one view of a project to another.

use sereno_protocol::{Event, ProjectView};

/// A `Changed` that is empty if the two are the same, or `Project` if the list of features is not.
pub(crate) fn change(before: Option<&ProjectView>, now: &ProjectView) -> Event {
    let has_same_ids = |before: &&ProjectView| {
        before.features.iter().map(|card| &card.brief.id).eq(now.features.iter().map(|card| &card.brief.id))
    };
    let Some(before) = before.filter(has_same_ids) else { return Event::Project { project: Box::new(now.clone()) } };
    let changed = now.features.iter().zip(&before.features).filter(|(new, old)| new != old);
    Event::Changed {
        project: now.summary.id,
        summary: (now.summary != before.summary).then(|| Box::new(now.summary.clone())),
        features: changed.map(|(new, _)| new.clone()).collect(),
    }
}

pub(crate) fn is_empty(event: &Event) -> bool {
    matches!(event, Event::Changed { summary: None, features, .. } if features.is_empty())
}
