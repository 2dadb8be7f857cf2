//! Lines on stderr while the executor works.

use std::collections::{BTreeMap, HashMap};

use sereno_client::Update;
use sereno_protocol::{
    ErrorCode, Event, Failure, FeatureId, FeatureView, ProjectSummary, ProjectView, Result, SessionId, Stage, Status,
    Time, messages,
};

use crate::messages::{CliError, DoctorText, QaText, RunText, localized};
use crate::print::{hanging, note, one_line, tag};
use crate::project::Project;
use crate::session::SessionReader;
use crate::ticker::Ticker;
use crate::{clock, describe};

messages! {
    #[catalogue = "remote-cli"]
    enum LinkText<'a> {
        Lost { name: &'a str },
        Back { name: &'a str },
    }
}

/// Reports changes since `project`'s view until `is_over`, and returns the updated project. If the executor exits
/// meanwhile, that is an error, and no other is started.
pub fn watch(project: Project, with_activity: bool, is_over: impl Fn(&ProjectView) -> bool) -> Result<Project> {
    if is_over(&project.view) {
        return Ok(project);
    }
    let watched = Project { client: project.client.without_starting(), ..project };
    let mut follower = watched.client.follow()?;
    let mut progress = Progress::new(watched, with_activity)?;
    let ticker = Ticker::start();
    let mut update = Update::Renewed;
    loop {
        ticker.hide();
        match &update {
            Update::Event(numbered) if let Event::Progress { session } = numbered.event => {
                progress.activity(session)?
            }
            Update::Event(numbered) if let Event::Changed { project: id, summary, features } = &numbered.event => {
                if *id == project.id {
                    progress.report_changes(summary.as_deref(), features)?;
                }
            }
            _ => progress.report_view(follower.snapshot().project(project.id).ok_or(CliError::ProjectGone)?)?,
        }
        if is_over(&progress.project.view) {
            return Ok(Project { client: project.client, ..progress.project });
        }
        ticker.show(&progress.project.view);
        update = follower.wait()?;
    }
}

struct Progress {
    /// Its view is what has been reported.
    project: Project,
    /// How much of each feature's evidence has been reported, or is from before this watch.
    evidence: HashMap<FeatureId, usize>,
    began: Time,
    /// The start of a round of `qa` has been reported, and its end has not.
    is_in_qa: bool,
    /// The sessions whose activity is shown, with their labels. None when no activity is.
    sessions: Option<HashMap<SessionId, (String, SessionReader)>>,
}

impl Progress {
    fn new(project: Project, with_activity: bool) -> Result<Self> {
        let now = project.view.clone();
        let mut progress = Self {
            project,
            evidence: HashMap::new(),
            began: Time::now(),
            is_in_qa: false,
            sessions: with_activity.then(HashMap::new),
        };
        // Clear these from the known view, so that work in progress and open questions are reported on joining.
        let known = &mut progress.project.view;
        known.summary.questions.clear();
        for feature in known.features.iter_mut().filter(|feature| feature.status == Status::InProgress) {
            (feature.status, feature.stage) = (Status::Pending, None);
        }
        if let Some(run) = &mut known.summary.run {
            (run.wait, run.session) = (None, None);
            run.notes.clear();
        }
        progress.report_view(&now).map(|()| progress)
    }

    fn report_view(&mut self, now: &ProjectView) -> Result<()> {
        self.report_changes(Some(&now.summary), &now.features)?;
        self.project.view.features.clone_from(&now.features);
        Ok(())
    }

    fn report_changes(&mut self, summary: Option<&ProjectSummary>, features: &[FeatureView]) -> Result<()> {
        let view = &mut self.project.view;
        let by_id: BTreeMap<_, _> = features.iter().map(|feature| (&feature.brief.id, feature)).collect();
        let changed: Vec<_> = (view.features.iter())
            .filter_map(|was| by_id.get(&was.brief.id).filter(|now| **now != was).map(|now| (was.clone(), *now)))
            .collect();
        let before = view.summary.clone();
        let now = summary.unwrap_or(&before);
        view.apply(summary, features);
        match (&before.machine, &now.machine) {
            (Some(was), Some(machine)) if was.online != machine.online => {
                let name = &machine.name;
                line(
                    "",
                    localized(&if machine.online { LinkText::Back { name } } else { LinkText::Lost { name } }.into()),
                );
            }
            _ => {}
        }
        changed.iter().try_for_each(|(was, now)| self.feature(was, now))?;
        if let Some(run) = &now.run {
            let was = before.run.as_ref();
            if let Some(wait) = run.wait.as_ref().filter(|&wait| was.and_then(|was| was.wait.as_ref()) != Some(wait)) {
                line("", RunText::WaitingUntil { until: &clock::countdown(wait.until), reason: &wait.reason });
            }
            for note in run.notes.iter().filter(|note| was.is_none_or(|was| !was.notes.contains(note))) {
                line("", localized(&note.text));
                note.hint.iter().for_each(|fix| line("", DoctorText::Fix { fix: &localized(fix) }));
            }
            if run.session.is_some() && was.is_none_or(|was| was.session.is_none()) {
                line("", RunText::ProjectCommands);
            }
        }
        if let Some((was, qa)) = before.plan.as_ref().zip(now.plan.as_ref()).map(|(a, b)| (&a.qa, &b.qa)) {
            if qa.rounds > was.rounds {
                self.is_in_qa = false;
                line("qa", QaText::Ended { working: qa.working, failing: qa.failing });
            }
            if qa.session.is_some() && !std::mem::replace(&mut self.is_in_qa, true) {
                line("qa", QaText::Working);
            }
        }
        for question in now.questions.iter().filter(|&question| !before.questions.contains(question)) {
            note(describe::question(question));
        }

        let planner = now.plan.as_ref().and_then(|plan| plan.drafting.as_ref()?.session);
        let working = features.iter().filter_map(|feature| Some((feature.session?, tag(&feature.brief.id))));
        let qa = now.plan.as_ref().and_then(|plan| Some((plan.qa.session?, "qa".to_owned())));
        for (session, label) in working.chain(planner.map(|session| (session, String::new()))).chain(qa) {
            if let Some(sessions) = self.sessions.as_mut().filter(|sessions| !sessions.contains_key(&session)) {
                sessions.insert(session, (label, SessionReader::of(session)));
                self.activity(session)?;
            }
        }
        Ok(())
    }

    fn feature(&mut self, was: &FeatureView, now: &FeatureView) -> Result<()> {
        let id = &now.brief.id;
        let name = one_line(&now.brief.name);
        let label = tag(id);
        if now.status == Status::InProgress && was.status != now.status {
            line(&label, &name);
        }
        if now.revision != was.revision {
            let evidence = match self.project.detail(id) {
                // A loop's iteration that changed nothing is dropped at once.
                Err(failure) if failure.code == ErrorCode::NotFound => return Ok(()),
                Err(failure) if self.is_link_down(&failure) => return Ok(()),
                detail => detail?.evidence,
            };
            let reported = self.evidence.insert(id.clone(), evidence.len()).unwrap_or(0);
            for evidence in evidence.iter().skip(reported).filter(|evidence| evidence.at >= self.began) {
                line(&label, format_args!("  {}", describe::evidence(evidence)));
            }
        }
        let attempts = self.project.view.summary.run.as_ref().map_or(u32::MAX, |run| run.limits.attempts);
        match (now.status, now.stage) {
            // It is about to be blocked.
            (Status::InProgress, Some(Stage::Build)) if now.attempt > attempts => {}
            (Status::InProgress, Some(stage)) if (was.stage, was.attempt) != (now.stage, now.attempt) => {
                let doing = describe::stage(stage).to_string();
                match now.attempt > 1 && stage == Stage::Build {
                    true => line(&label, RunText::StageAgain { stage: &doing, attempt: now.attempt }),
                    false => line(&label, doing),
                }
            }
            (Status::InProgress, _) => {}
            _ if was.status != now.status => line(&label, format_args!("{name}: {}", describe::status(now))),
            _ => {}
        }
        Ok(())
    }

    fn activity(&mut self, session: SessionId) -> Result<()> {
        let Some((label, reader)) = self.sessions.as_mut().and_then(|sessions| sessions.get_mut(&session)) else {
            return Ok(());
        };
        let read = reader.activity(&self.project.client, |text| {
            line(label, format_args!("    {text}"));
            Ok(())
        });
        read.or_else(|failure| if self.is_link_down(&failure) { Ok(()) } else { Err(failure) })
    }

    /// A remote's run goes on meanwhile, and so does watching it.
    fn is_link_down(&self, failure: &Failure) -> bool {
        failure.code == ErrorCode::Unreachable && self.project.view.summary.machine.is_some()
    }
}

fn line(label: &str, text: impl std::fmt::Display) {
    note(format_args!("{} {label:<4} {}", clock::to_the_second(Time::now()), hanging(&text.to_string(), 20)));
}
