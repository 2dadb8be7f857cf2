//! How a project's night stands.

use sereno_protocol::{Language, ProjectView, RunState, RunView, Snapshot, Status, Time};

use crate::action::Action;
use crate::draft::{Draft, Step, tag, title};
use crate::messages::{Label, Text};

/// A message for each project that has anything going or waiting.
pub(crate) fn of_all(language: Language, snapshot: &Snapshot) -> Vec<Draft> {
    let is_active = |view: &&ProjectView| {
        let summary = &view.summary;
        view.run_state() != RunState::Idle
            || summary.run.as_ref().is_some_and(can_resume)
            || summary.needs_user > 0
            || summary.schedule.is_some()
            || view.features.iter().any(|feature| feature.awaits_review)
    };
    let drafts: Vec<_> = snapshot.projects.iter().filter(is_active).map(|view| of_project(language, view)).collect();
    if drafts.is_empty() { vec![Draft::of(language, Text::NothingGoing)] } else { drafts }
}

pub(crate) fn of_project(language: Language, view: &ProjectView) -> Draft {
    let mut draft = Draft::about(language, view);
    if let Some(machine) = &view.summary.machine {
        draft.line(Text::RunsElsewhere { machine: &machine.name });
        return draft;
    }
    if let Some(run) = &view.summary.run {
        add_run(&mut draft, view, run);
    }
    let count = |status| view.features.iter().filter(|feature| feature.status == status).count();
    draft.line(Text::Tally {
        built: count(Status::Completed),
        all: view.features.len(),
        proven: view.features.iter().filter(|feature| feature.proven).count(),
        blocked: count(Status::Blocked),
    });
    if let Some(schedule) = &view.summary.schedule {
        draft.line(Text::NextRun { left: time_until(schedule.start).into() });
    }
    let qa = view.summary.plan.as_ref().map(|plan| &plan.qa).filter(|qa| qa.rounds > 0);
    if let Some(qa) = qa {
        draft.line(Text::Journeys { working: qa.working, failing: qa.failing });
    }
    let n = view.summary.needs_user;
    draft.buttons((n > 0).then_some((Label::Needs { n }, Step::ShowNeeds)));
    let n = view.features.iter().filter(|feature| feature.awaits_review).count();
    let results = (n > 0).then_some((Label::Results { n }, Step::ShowResults { from: 0 }));
    draft.buttons(results.into_iter().chain(qa.map(|_| (Label::Journeys, Step::ShowJourneys))));
    draft
}

fn add_run(draft: &mut Draft, view: &ProjectView, run: &RunView) {
    draft.sentence(&run.headline);
    if let Some(wait) = &run.wait {
        draft.sentence(&wait.reason).line(Text::WaitEnds { left: time_until(wait.until).into() });
    }
    if let Some(failure) = &run.failure {
        draft.failure(failure);
    }
    let (spent, budget) = (run.cost.usd, run.limits.budget);
    let is_partial = run.cost.partly_unknown || run.cost.unpriced_tokens > 0 || run.cost.subscription_tokens > 0;
    draft.line(if is_partial { Text::SpentAndUnpriced { spent, budget } } else { Text::Spent { spent, budget } });

    let number = run.number;
    let resume = (Label::Resume, Step::Act(Action::Resume { run: number }));
    if run.state == RunState::Idle {
        draft.buttons(can_resume(run).then_some(resume));
        return;
    }
    draft.line(Text::StopsIn { left: time_until(run.limits.deadline).into() });
    let pause = (Label::Pause, Step::Act(Action::Pause { run: number }));
    let first = if run.state == RunState::Paused { resume } else { pause };
    draft.buttons([first, (Label::Stop, Step::ConfirmStop { run: number })]);
    for feature in view.features.iter().filter(|feature| feature.status == Status::InProgress) {
        let id = &feature.brief.id;
        draft.line(Text::Building { feature: &title(feature), attempt: feature.attempt.max(1) });
        draft.buttons([(Label::Skip { tag: tag(id) }, Step::Act(Action::Skip { feature: id.clone(), run: number }))]);
    }
}

fn can_resume(run: &RunView) -> bool {
    run.resume_by > Some(Time::now())
}

/// A span, because the machine's time zone need not be the user's.
fn time_until(time: Time) -> Text<'static> {
    let minutes = time.since(Time::now()).as_secs().div_ceil(60);
    Text::Span { hours: minutes / 60, minutes: minutes % 60 }
}
