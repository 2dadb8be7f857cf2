//! `log`: what was run and seen for one feature.

use std::collections::VecDeque;

use serde_json::json;
use sereno_client::{Client, Update};
use sereno_protocol::{
    CommandRun, Counts, Event, Evidence, FeatureDetail, FeatureView, Finding, FlagKind, Result, SessionId, SessionView,
    Status,
};

use crate::args::review::LogArgs;
use crate::messages::{Label, ReviewText, localized};
use crate::print::{self, hanging, note, one_line, quoted, reader_left, say, tag};
use crate::project::Project;
use crate::session::SessionReader;
use crate::{clock, describe};

const TAIL_LINES: usize = 20;

pub fn log(project: &Project, args: &LogArgs) -> Result<()> {
    let feature = project.feature(&args.id)?;
    if args.follow {
        return follow(project, feature);
    }
    let detail = project.detail(&feature.brief.id)?;
    if args.json {
        let mut all = describe::feature_json(feature);
        let FeatureDetail { requirements, criteria, evidence, proof, sessions, report, admissions, .. } = detail;
        all["requirements"] = json!(requirements);
        all["criteria"] = json!(criteria);
        all["account"] = json!(report);
        all["admissions"] = json!(admissions);
        all["evidence"] = json!(evidence);
        all["proof"] = json!(proof);
        all["sessions"] = json!(sessions);
        return print::json(&all);
    }

    say_summary(feature, &detail)?;
    let mut attempt = None;
    for evidence in &detail.evidence {
        if attempt.replace(evidence.attempt) != Some(evidence.attempt) {
            let n = evidence.attempt;
            say(format_args!("\n{}", if n == 0 { ReviewText::BeforeBuilding } else { ReviewText::Attempt { n } }))?;
        }
        say_evidence(evidence)?;
        if let Some(session) = evidence.session.filter(|_| !evidence.held && evidence.command.is_some() && !args.output)
        {
            say_tail(&project.client, session)?;
        }
    }
    for session in detail.sessions.iter().filter(|_| args.output) {
        say_heading(session)?;
        say_more(&project.client, &mut SessionReader::of(session.id), true)?;
    }
    Ok(())
}

fn say_summary(feature: &FeatureView, detail: &FeatureDetail) -> Result<()> {
    let id = tag(&feature.brief.id);
    let name = one_line(&feature.brief.name);
    say(format_args!(
        "{id} {name}: {} ({})",
        hanging(&describe::status(feature), 4),
        localized(&feature.cost.message())
    ))?;
    // A feature has its flags only once it has landed.
    for flag in feature.flags.iter().chain(detail.admissions.iter().filter(|it| !feature.flags.contains(it))) {
        say(format_args!("  ! {}: {}", localized(&flag.kind.message()), hanging(&localized(&flag.text), 4)))?;
    }
    if !detail.admissions.is_empty() {
        say(format_args!("  {}", ReviewText::HowToClear { id: &quoted(&feature.brief.id.0) }))?;
    }
    let Some(report) = &detail.report else { return Ok(()) };
    say(format_args!("\n{}", ReviewText::ImplementerReport))?;
    let row = |label: Label, text: &str| say(format_args!("  {label:<10} {}", hanging(text, 13)));
    row(Label::Works, report.works.as_deref().unwrap_or("-"))?;
    for (label, kind, latest) in [
        (Label::Simulated, FlagKind::Simulated, &report.simulated),
        (Label::Missing, FlagKind::Missing, &report.missing),
    ] {
        let admitted = detail.admissions.iter().filter(|it| it.kind == kind).map(|it| localized(&it.text));
        let mut texts: Vec<_> = admitted.collect();
        let withdrawn = latest.iter().find(|text| !texts.contains(text));
        texts.extend(withdrawn.map(|text| ReviewText::Withdrawn { text }.to_string()));
        row(label, &if texts.is_empty() { "-".to_owned() } else { texts.join("\n") })?;
    }
    Ok(())
}

fn say_evidence(evidence: &Evidence) -> Result<()> {
    use sereno_protocol::EvidenceKind::{Complaint, Red, Tripwire};
    say(format_args!("  {}", describe::evidence(evidence)))?;
    let mut details = vec![clock::moment(evidence.at)];
    details.extend(evidence.tree.iter().map(|tree| ReviewText::Tree { id: tree.short() }.to_string()));
    if let Some(CommandRun { command, exit, counts, millis }) = &evidence.command {
        say(format_args!("       $ {}", hanging(command, 9)))?;
        let is_meant_to_fail = evidence.held && matches!(evidence.kind, Red | Tripwire | Complaint);
        let ending = match *exit {
            None => ReviewText::TimedOut,
            Some(status) if status != 0 && is_meant_to_fail => ReviewText::FailedAsItHadTo { status },
            Some(status) => ReviewText::Exit { status },
        };
        details.push(ending.to_string());
        if let Some(Counts { passed, failed, skipped }) = *counts {
            details.push(ReviewText::Counts { passed, failed, skipped }.to_string());
        }
        details.push(format!("{:.1} s", f64::from(*millis) / 1000.0));
    }
    say(format_args!("       {}", details.join("; ")))?;
    evidence.findings.iter().try_for_each(|Finding { file, line, text }| {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = file.as_ref().map(|file| format!("{}{line}: ", one_line(file))).unwrap_or_default();
        say(format_args!("       - {place}{}", hanging(&localized(text), 9)))
    })
}

fn say_tail(client: &Client, session: SessionId) -> Result<()> {
    let mut tail = VecDeque::new();
    let mut cut = false;
    SessionReader::of(session).output(client, true, |line| {
        tail.push_back(line);
        cut |= tail.len() > TAIL_LINES && tail.pop_front().is_some();
        Ok(())
    })?;
    if cut {
        tail.push_front(ReviewText::OutputCut.to_string());
    }
    tail.iter().try_for_each(|line| say(format_args!("       | {line}")))
}

fn say_heading(session: &SessionView) -> Result<()> {
    let who = session.role.map_or_else(|| "$".to_owned(), |role| format!("{}:", localized(&role.message())));
    say(format_args!("\n{} {who} {}", clock::moment(session.started), hanging(&session.title, 8)))
}

fn say_more(client: &Client, reader: &mut SessionReader, to_the_end: bool) -> Result<()> {
    reader.activity(client, |text| say(format_args!("  {}", hanging(&text, 4))))?;
    reader.output(client, to_the_end, |line| say(format_args!("  | {line}")))
}

fn follow(project: &Project, feature: &FeatureView) -> Result<()> {
    let project = Project { client: project.client.without_starting(), id: project.id, view: project.view.clone() };
    let client = &project.client;
    let id = &feature.brief.id;
    let mut follower = client.follow()?;
    let mut current: Option<SessionReader> = None;
    while !reader_left() {
        let view = follower.snapshot().project(project.id);
        let Some((view, feature)) =
            view.and_then(|view| Some((view, view.features.iter().find(|one| one.brief.id == *id)?)))
        else {
            break;
        };
        if let Some(mut ended) = current.take_if(|reader| feature.session != Some(reader.session)) {
            say_more(client, &mut ended, true)?;
        }
        if let Some(session) = feature.session.filter(|_| current.is_none()) {
            project.detail(id)?.sessions.iter().filter(|one| one.id == session).try_for_each(say_heading)?;
            say_more(client, current.insert(SessionReader::of(session)), false)?;
        }
        if matches!(feature.status, Status::Completed | Status::Blocked) || !view.is_running() {
            note(format_args!("{} {}", tag(id), describe::status(feature)));
            break;
        }
        if let Update::Event(numbered) = follower.wait()?
            && let Some(reader) = &mut current
            && numbered.event == (Event::Progress { session: reader.session })
        {
            say_more(client, reader, false)?;
        }
    }
    Ok(())
}
