//! The event that leads from one view of a project to another.

use sereno_protocol::{Event, Numbered, ProjectView};

/// A `Changed` that is empty if the two are the same, or `Project` if the list of features is not.
pub(crate) fn change(before: Option<&ProjectView>, now: ProjectView) -> Event {
    let has_same_ids = |before: &&ProjectView| {
        before.features.iter().map(|card| &card.brief.id).eq(now.features.iter().map(|card| &card.brief.id))
    };
    let Some(before) = before.filter(has_same_ids) else { return Event::Project { project: Box::new(now) } };
    let changed = now.features.into_iter().zip(&before.features).filter(|(new, old)| new != *old);
    change_of_part(before, ProjectView { summary: now.summary, features: changed.map(|(new, _)| new).collect() })
}

/// For a view that has only the cards that have changed.
pub(crate) fn change_of_part(before: &ProjectView, ProjectView { summary, features }: ProjectView) -> Event {
    Event::Changed { project: summary.id, summary: (summary != before.summary).then(|| Box::new(summary)), features }
}

/// One update that does what these two do in turn.
pub(crate) fn merged(first: Option<Numbered>, Numbered { seq, event }: Numbered) -> Numbered {
    let event = match (first.map(|first| first.event), event) {
        (Some(Event::Project { mut project }), Event::Changed { summary, features, .. }) => {
            project.apply(summary.as_deref(), &features);
            Event::Project { project }
        }
        (
            Some(Event::Changed { summary: old, features: mut all, .. }),
            Event::Changed { project, summary, features },
        ) => {
            all.extend(features);
            Event::Changed { project, summary: summary.or(old), features: all }
        }
        (_, event) => event,
    };
    Numbered { seq, event }
}

pub(crate) fn is_empty(event: &Event) -> bool {
    matches!(event, Event::Changed { summary: None, features, .. } if features.is_empty())
}
