//! The report that the user reads after a run. What needs them comes first, and then what now works.

use sereno_domain::{AttachedExample, FeatureState, Landing, OwnFiles, PlanState, Project, RefusedBy, Run};
use sereno_plan::Feature;
use sereno_protocol::{
    Evidence, EvidenceKind, Finding, FlagKind, IdlePeriod, Message, Permission, Scope, Status, Time, Wording,
};

use crate::costs::{costs_of_run, saving_items, tables};
use crate::markdown::{Writer, duration, feature_title, first_sentence, inline, inline_with_code, timestamp};
use crate::messages::{CostText, Heading, Line};
use crate::outcome::{feature_result, tally};
use crate::{journeys, validation};

pub fn overnight(project: &Project, plan: &PlanState, run: &Run, now: Time, wording: Wording) -> String {
    let writer = Writer(wording);
    let report = RunReport { writer, project, plan, run, now };
    let is_finished = plan.approved_spec.is_some() && plan.open_in(&Scope::Plan).next().is_none();
    let costs = costs_of_run(project, run);
    let lists = [
        (CostText::ByRole, costs.by_role.as_slice()),
        (CostText::ByOutcome, &costs.by_outcome),
        (CostText::ByKind, &costs.by_kind),
    ];
    let sections = [
        (Heading::FailedExamples, report.failed_examples()),
        (Heading::NeedsYou, report.needs_user()),
        (Heading::Built, report.proven()),
        (Heading::NotProven, report.not_proven()),
        (Heading::Journeys, journeys::journeys(writer, plan)),
        (Heading::Unmet, if is_finished { validation::requirements(writer, plan, false) } else { Vec::new() }),
        (Heading::WorthReading, [report.minor_flags(), report.reviewers_notes(), report.notable_evidence()].concat()),
        (Heading::LeftOut, report.left_out()),
        (Heading::Targets, if plan.measurements.is_empty() { Vec::new() } else { validation::targets(writer, plan) }),
        (Heading::StillToBuild, report.still_to_build()),
        (Heading::Costs, tables(writer, &lists, run.cost.usd)),
        (Heading::Savings, saving_items(writer, &costs)),
        (Heading::Waits, report.waits()),
    ];
    writer.document(Line::RunTitle { plan: &inline(&plan.origin.title), run: run.number }, &report.summary(), sections)
}

struct RunReport<'a> {
    writer: Writer,
    project: &'a Project,
    plan: &'a PlanState,
    run: &'a Run,
    now: Time,
}

impl RunReport<'_> {
    fn summary(&self) -> String {
        let Self { writer, project, plan, run, now } = *self;
        let mut summary = writer.text(Line::RunSummary {
            state: project.headline(run),
            tally: tally(plan, run),
            started: timestamp(run.started),
            took: duration(run.ended.unwrap_or(now).since(run.started)),
            cost: run.cost,
            branch: &plan.origin.branch,
        });
        if plan.landed().next().is_some() && plan.landed().all(|(.., landing)| landing.accepted) {
            summary += &format!(" {}", writer.text(Line::AllAccepted { base: &plan.origin.base }));
        }
        let removed = run.landed.iter().filter(|id| plan.landing(id).is_none());
        let features: Vec<_> = removed.map(|id| inline(&format!("#{id}"))).collect();
        if !features.is_empty() {
            summary += &format!(" {}", writer.text(Line::TakenBack { features }));
        }
        if run.limits.sandboxed { summary } else { format!("{summary} **{}**", writer.text(Line::NoSandbox)) }
    }

    fn failed_examples(&self) -> Vec<String> {
        let line = |AttachedExample { id, example, .. }: &AttachedExample| {
            let [requirement, command, expect] =
                [&example.requirement, &example.command, &example.expect].map(|text| inline(text));
            self.writer.item(Line::FailedExample { id: *id, requirement, command, expect })
        };
        let failed = self.plan.examples.iter().filter(|attached| attached.result.is_some_and(|result| !result.passed));
        failed.map(line).collect()
    }

    fn needs_user(&self) -> Vec<String> {
        let failure = self.run.failure.iter().map(|failure| self.writer.escaped(&failure.in_full()));
        let mut lines: Vec<_> = failure.map(|failure| format!("- {failure}")).collect();
        for question in &self.project.permissions.open {
            let permissions = question.permissions.iter().map(|permission| match permission {
                Permission::Host { host } => Line::ReachHost { host: inline(host) }.into(),
                Permission::Access { access } => access.message().map_text(&|text| inline(text)),
                Permission::Action { .. } => Line::TakeAction.into(),
            });
            lines.push(self.writer.item(Line::Question { id: question.id, permissions: permissions.collect() }));
        }
        let proposal = self.plan.setup_proposal.iter().filter(|_| self.plan.commands_on_trial().is_some());
        lines.extend(proposal.map(|it| self.writer.item(Line::SetupOnTrial { command: inline(&it.command) })));
        let features = self.plan.features().iter().filter_map(|feature| self.what_holds_up(feature));
        lines.extend(features.map(|message| self.writer.item(message)));
        let n = self.plan.landed().filter(|(_, _, landing)| !landing.accepted).count();
        lines.extend((n > 0).then(|| self.writer.item(Line::AwaitsReview { n, base: &self.plan.origin.base })));
        lines
    }

    fn what_holds_up(&self, feature: &Feature) -> Option<Message> {
        let Self { writer, plan, .. } = *self;
        let title = || feature_title(feature);
        match &plan.feature_states[&feature.id] {
            FeatureState { question: Some(asked), .. } => {
                let question = Line::AwaitsAnswer { feature: title(), question: inline(&asked.question) };
                let suggestion = asked.suggested.iter().map(|answer| Line::Suggestion { answer: inline(answer) });
                Some(Message::sentences([question].into_iter().chain(suggestion)))
            }
            FeatureState { blocked: Some(reason), .. } => {
                Some(Line::Blocked { feature: title(), reason: writer.escaped(reason) }.into())
            }
            _ => (plan.holds_dependants(feature) && plan.with_dependants([feature.id.clone()]).len() > 1)
                .then(|| Line::HoldsDependants { feature: title() }.into()),
        }
    }

    /// What this run landed, and whatever else the user has yet to accept.
    fn to_review(&self) -> impl Iterator<Item = (&Feature, &FeatureState, &Landing)> {
        self.plan.landed().filter(|(_, _, landing)| !landing.accepted || landing.run == self.run.number)
    }

    fn feature_line(&self, feature: &Feature, feature_state: &FeatureState, landing: &Landing) -> String {
        format!(
            "- **{}**: {}. `{}`, +{} −{}, {}, {}",
            feature_title(feature),
            self.writer.text(feature_result(self.plan, feature, feature_state)),
            landing.commit.short(),
            landing.size.added,
            landing.size.removed,
            self.writer.text(Line::Attempts { n: feature_state.failed_attempts + 1 }),
            self.writer.text(feature_state.cost.message()),
        )
    }

    /// Each passed the same checks, so those are told once, at the end.
    fn proven(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (feature, feature_state, landing) in self.to_review().filter(|(it, ..)| self.plan.is_proven(it)) {
            lines.push(self.feature_line(feature, feature_state, landing));
            let does = first_sentence(&feature.description);
            lines.extend((!does.is_empty() && does != feature.name).then(|| format!("  - {}", inline(&does))));
        }
        if !lines.is_empty() {
            lines.extend([String::new(), self.writer.text(Line::MeaningOfProven)]);
        }
        lines
    }

    /// Failed examples have a section of their own.
    fn not_proven(&self) -> Vec<String> {
        let writer = self.writer;
        let mut lines = Vec::new();
        for (feature, feature_state, landing) in self.to_review().filter(|(it, ..)| !self.plan.is_proven(it)) {
            lines.push(self.feature_line(feature, feature_state, landing));
            let flags = self.plan.flags(feature, feature_state).into_iter();
            let reasons = flags.filter(|flag| flag.kind.denies_proof() && flag.kind != FlagKind::ExampleFailed);
            lines.extend(reasons.map(|flag| format!("  - {}: {}", writer.text(flag.kind), writer.escaped(&flag.text))));
        }
        lines
    }

    /// The flags that leave a feature proven.
    fn minor_flags(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (feature, feature_state, _) in self.to_review() {
            for flag in self.plan.flags(feature, feature_state).into_iter().filter(|flag| !flag.kind.denies_proof()) {
                let kind = self.writer.text(flag.kind).to_lowercase();
                lines.push(format!("- {}, {kind}: {}", feature_title(feature), self.writer.escaped(&flag.text)));
            }
        }
        lines
    }

    /// The evidence that says more than that a check passed. Features with the same to say share a line.
    fn notable_evidence(&self) -> Vec<String> {
        let writer = self.writer;
        let mut entries: Vec<(Vec<String>, String)> = Vec::new();
        for (feature, feature_state, _) in self.to_review() {
            for seen in feature_state.proof().into_iter().filter(|seen| is_notable(seen)) {
                let subject = writer.text(seen.subject()).to_lowercase();
                let mut text = format!("{subject}: {}", writer.escaped(&seen.summary));
                for Finding { file, line, text: finding } in &seen.findings {
                    let place: String = file.iter().zip(*line).map(|(file, line)| format!("{file}:{line}: ")).collect();
                    text += &format!("\n  - {}", inline_with_code(&(place + &writer.text(finding.clone()))));
                }
                let id = inline(&format!("#{}", feature.id));
                match entries.iter_mut().find(|(_, other)| *other == text) {
                    Some((ids, _)) => ids.push(id),
                    None => entries.push((vec![id], text)),
                }
            }
        }
        entries.into_iter().map(|(ids, text)| format!("- {}, {text}", ids.join(", "))).collect()
    }

    /// The findings that came with an approval.
    fn reviewers_notes(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (feature, feature_state, _) in self.to_review() {
            for finding in
                feature_state.proof().into_iter().filter(|it| it.kind.is_review()).flat_map(|it| &it.findings)
            {
                let feature = feature_title(feature);
                let note = self.writer.escaped(&finding.text);
                lines.push(self.writer.item(match &finding.file {
                    Some(file) => Line::NoteOnFile { feature, file: inline(file), note },
                    None => Line::Note { feature, note },
                }));
            }
        }
        lines
    }

    fn left_out(&self) -> Vec<String> {
        let line = |(files, refused_by): (&OwnFiles, &RefusedBy)| {
            let files = match files {
                OwnFiles::Plan => "feature_list.json, PROGRESS.md, specs/",
                OwnFiles::AgentsFile => "AGENTS.md",
                OwnFiles::ClaudeFile => "CLAUDE.md",
                OwnFiles::CommandsFile => "sereno.toml",
            };
            let why = match refused_by {
                RefusedBy::Check { command } => Line::RefusedByCheck { command: inline(command) },
                RefusedBy::IgnoreRule => Line::RefusedByIgnoreRule,
            };
            self.writer.item(Line::LeftOut { files, why: why.into() })
        };
        self.plan.delivery.left_out.iter().map(line).collect()
    }

    fn still_to_build(&self) -> Vec<String> {
        let line = |feature: &Feature| {
            let dependencies: Vec<_> =
                self.plan.waits_for(feature).iter().map(|id| inline(&format!("#{id}"))).collect();
            let feature = match &self.plan.feature_states[&feature.id] {
                FeatureState { work: Some(_), cost, .. } => {
                    self.writer.text(Line::Begun { feature: feature_title(feature), cost: *cost })
                }
                _ => feature_title(feature),
            };
            if dependencies.is_empty() {
                format!("- {feature}")
            } else {
                self.writer.item(Line::After { feature, dependencies })
            }
        };
        let is_open = |feature: &&Feature| matches!(self.plan.status(feature), Status::Pending | Status::InProgress);
        self.plan.features().iter().filter(is_open).map(line).collect()
    }

    fn waits(&self) -> Vec<String> {
        let line = |IdlePeriod { reason, from, to }: &IdlePeriod| {
            let took = duration(to.unwrap_or(self.now).since(*from));
            self.writer.item(Line::Wait { from: timestamp(*from), took, reason: self.writer.escaped(reason) })
        };
        self.run.idle_periods.iter().map(line).collect()
    }
}

/// Whether it found something, was a judgement, or could not be measured. Reviews have lines of their own.
fn is_notable(Evidence { kind, summary, findings, session, .. }: &Evidence) -> bool {
    let has_argument = |name: &str| matches!(summary, Message::Coded(coded) if coded.args.contains_key(name));
    match kind {
        EvidenceKind::Review | EvidenceKind::Security => false,
        EvidenceKind::Ruling | EvidenceKind::Complaint => true,
        EvidenceKind::Strength if session.is_none() => true,
        EvidenceKind::Criteria if !has_argument("covered") => true,
        _ => !findings.is_empty(),
    }
}
