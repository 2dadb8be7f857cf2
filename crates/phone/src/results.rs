//! The morning: each feature's result, the journeys, and what accepting or sending back would do.

use std::collections::BTreeSet;

use sereno_protocol::{FeatureId, FeatureView, FlagKind, Journeys, Language, Message, ProjectView, Result, Snapshot};
use sereno_report::flag_words;

use crate::action::{Action, Landed, runs_here};
use crate::draft::{Draft, Step, name, tag, tags, title};
use crate::messages::{Label, Text};

const PAGE: usize = 20;
const BUTTONS_IN_A_ROW: usize = 5;

pub(crate) fn of_all(language: Language, snapshot: &Snapshot) -> Vec<Draft> {
    let waiting = snapshot.projects.iter().filter(|view| runs_here(view) && awaiting_review(view).next().is_some());
    let drafts: Vec<_> = waiting.map(|view| list(language, view, 0)).collect();
    if drafts.is_empty() { vec![Draft::of(language, Text::NothingToReview)] } else { drafts }
}

fn awaiting_review(view: &ProjectView) -> impl Iterator<Item = (&FeatureView, Landed)> {
    view.features.iter().filter_map(|feature| Some((feature, Landed::of(feature)?)))
}

pub(crate) fn list(language: Language, view: &ProjectView, from: usize) -> Draft {
    let mut draft = Draft::about(language, view);
    let all: Vec<_> = awaiting_review(view).collect();
    let page: Vec<_> = all.iter().skip(from).take(PAGE).collect();
    if page.is_empty() {
        draft.line(Text::NothingToReview);
        return draft;
    }
    for (feature, _) in &page {
        draft.line(result(feature));
    }
    for row in page.chunks(BUTTONS_IN_A_ROW) {
        draft.buttons(row.iter().map(|(_, it)| (Label::Feature { tag: tag(&it.id) }, Step::ShowFeature(it.clone()))));
    }
    let next = from + PAGE;
    draft.buttons((next < all.len()).then(|| (Label::More { n: all.len() - next }, Step::ShowResults { from: next })));
    let has_journeys = view.summary.plan.as_ref().is_some_and(|plan| plan.qa.rounds > 0);
    draft.buttons(has_journeys.then_some((Label::Journeys, Step::ShowJourneys)));
    draft.buttons([(Label::AcceptAll, Step::ConfirmAccept(all.into_iter().map(|(_, landed)| landed).collect()))]);
    draft
}

fn result(feature: &FeatureView) -> Message {
    let title = &title(feature);
    let flags = feature.flags.iter().map(|flag| flag.kind).collect::<BTreeSet<_>>();
    let flags: Vec<_> = flags.into_iter().map(|kind| flag_words(kind, feature.brief.kind)).collect();
    let result = match feature.proven {
        true if flags.is_empty() => Text::Proven { feature: title },
        true => Text::ProvenWithFlags { feature: title, flags },
        false => Text::NotProven { feature: title, flags },
    };
    let waits = feature.awaits_confirmation.then(|| Text::WaitsForConfirmation.message());
    Message::sentences([result.message()].into_iter().chain(waits))
}

pub(crate) fn feature(language: Language, view: &ProjectView, landed: Landed) -> Result<Draft> {
    let feature = landed.find(view)?;
    let mut draft = Draft::about(language, view);
    let size = feature.size.unwrap_or_default();
    draft.line(result(feature));
    draft.line(Text::Commit { commit: landed.commit.short(), added: size.added, removed: size.removed });
    if let Some(n) = feature.tests {
        draft.line(Text::Tests { n });
    }
    for flag in &feature.flags {
        draft.gap().line(flag.kind);
        match (&flag.text, flag.kind) {
            (Message::Text(words), FlagKind::Simulated | FlagKind::Missing | FlagKind::Assumption) => {
                draft.quote(words)
            }
            (text, _) => draft.sentence(text),
        };
    }
    if !feature.reviewer_notes.is_empty() {
        draft.gap().line(Text::ReviewerNotes);
    }
    for note in &feature.reviewer_notes {
        draft.quote(&note.in_language(language));
    }
    draft.buttons([
        (Label::Accept, Step::ConfirmAccept(vec![landed.clone()])),
        (Label::SendBack, Step::ConfirmSendBack(landed.clone())),
    ]);
    draft.buttons([(Label::Diff, Step::ShowDiff(landed))]);
    Ok(draft)
}

/// Lists all that accepting `chosen` would bring, and binds its button to those commits.
pub(crate) fn confirm_accept(language: Language, view: &ProjectView, chosen: &[Landed]) -> Result<Draft> {
    let mut pending = chosen.iter().map(|landed| landed.find(view)).collect::<Result<Vec<_>>>()?;
    let mut going = BTreeSet::new();
    while let Some(next) = pending.pop() {
        if going.insert(&next.brief.id) {
            pending.extend(view.features.iter().filter(|other| next.prerequisites.contains(&other.brief.id)));
        }
    }
    let all: Vec<_> = awaiting_review(view).filter(|(_, landed)| going.contains(&landed.id)).collect();
    let (named, along): (Vec<_>, Vec<_>) = all.iter().partition(|(_, landed)| chosen.contains(landed));
    let mut draft = Draft::about(language, view);
    let base = view.summary.plan.as_ref().map(|plan| name(&plan.base)).unwrap_or_default();
    for (heading, features) in [(Text::AcceptInto { base: &base }, named), (Text::BringsAlong, along)] {
        if !features.is_empty() {
            features.iter().fold(draft.line(heading), |draft, (feature, _)| draft.line(result(feature)));
        }
    }
    let features: Vec<_> = all.into_iter().map(|(_, landed)| landed).collect();
    draft.buttons([(Label::AcceptThese { n: features.len() }, Step::Act(Action::Accept { features }))]);
    Ok(draft)
}

pub(crate) fn confirm_send_back(
    language: Language,
    view: &ProjectView,
    feature: Landed,
    dependants: Vec<FeatureId>,
) -> Draft {
    let mut draft = Draft::about(language, view);
    if !dependants.is_empty() {
        draft.line(Text::TakesAlong { features: &tags(&dependants) });
    }
    draft.line(Text::AskForSendBackNote { tag: &tag(&feature.id) });
    draft.on_reply = Some(Action::SendBack { feature, dependants, note: None });
    draft
}

/// The message, and each screenshot's `image` with its caption.
pub(crate) fn journeys(language: Language, view: &ProjectView, found: &Journeys) -> (Draft, Vec<(String, String)>) {
    let mut draft = Draft::about(language, view);
    let mut screenshots = Vec::new();
    if found.journeys.is_empty() {
        draft.line(Text::NoJourneys);
    }
    if found.is_outdated {
        draft.line(Text::JourneysOutdated);
    }
    if let Some(failure) = &found.failure {
        draft.sentence(failure);
    }
    for seen in &found.journeys {
        let heading = Text::Journey { name: &name(&seen.journey.name), state: seen.state.into() }.message();
        let caption = heading.in_language(language);
        screenshots.extend(seen.journey.screenshots.iter().map(|picture| (picture.image.clone(), caption.clone())));
        draft.line(heading);
        if let Some(saw) = seen.journey.saw.as_ref().filter(|_| !seen.journey.works) {
            draft.quote(saw);
        }
    }
    screenshots.extend(found.screenshots.iter().map(|picture| (picture.image.clone(), name(&picture.name))));
    (draft, screenshots)
}
