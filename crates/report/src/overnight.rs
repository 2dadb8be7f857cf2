//! The report that the user reads after a run. What needs them comes first.

use sereno_domain::{FeatureState, Landing, OwnFiles, PlanState, Project, RefusedBy, Run};
use sereno_plan::Feature;
use sereno_protocol::{EvidenceKind, FlagKind, IdlePeriod, Permission, Scope, Status, Time};

use crate::validation;
use crate::wording::{count, document, inline, result_text, span, stamp, title};

pub fn overnight(project: &Project, plan: &PlanState, run: &Run, now: Time) -> String {
    let is_finished = plan.approved_spec.is_some() && plan.open_in(&Scope::Plan).next().is_none();
    let sections = [
        ("Your examples that fail", failed_examples(plan)),
        ("Needs you", needs(project, plan, run)),
        ("Built", built(plan, run)),
        ("Simulated, missing or not fully proven", caveats(plan, run, true)),
        ("Worth a look", [caveats(plan, run, false), reviewers_notes(plan, run)].concat()),
        ("Files that stay on the work branch", left_out(plan)),
        ("Requirements not met", if is_finished { validation::requirements(plan, false) } else { Vec::new() }),
        ("Targets", if !plan.measurements.is_empty() { validation::targets(plan) } else { Vec::new() }),
        ("Still to build", left(plan)),
        ("Waits", waits(run, now)),
    ];
    document(format!("# {}: run {}\n\n{}\n", inline(&plan.origin.title), run.number, summary(plan, run, now)), sections)
}

fn left_out(plan: &PlanState) -> Vec<String> {
    let line = |(files, refused_by): (&OwnFiles, &RefusedBy)| {
        let names = match files {
            OwnFiles::Plan => "feature_list.json, PROGRESS.md, specs/",
            OwnFiles::AgentsFile => "AGENTS.md",
            OwnFiles::ClaudeFile => "CLAUDE.md",
            OwnFiles::CommandsFile => "sereno.toml",
        };
        let why = match refused_by {
            RefusedBy::Check { command } => format!("`{}` fails on what Sereno writes there.", inline(command)),
            RefusedBy::IgnoreRule => "Your ignore rules exclude what Sereno writes there.".to_owned(),
        };
        format!("- {names}: {why} The checks run without it, and `accept` and `push` leave it out.")
    };
    plan.delivery.left_out.iter().map(line).collect()
}

fn waits(run: &Run, now: Time) -> Vec<String> {
    let line = |period: &IdlePeriod| {
        format!(
            "- {}, for {}: {}",
            stamp(period.from),
            span(period.to.unwrap_or(now).since(period.from)),
            inline(period.reason.english())
        )
    };
    run.lulls.iter().map(line).collect()
}

fn summary(plan: &PlanState, run: &Run, now: Time) -> String {
    let state = run.stop_reason.map_or("The run is going", |reason| reason.sentence());
    let took = span(run.ended.unwrap_or(now).since(run.started));
    let sandbox = if run.limits.sandboxed { "" } else { " **It ran without a sandbox.**" };
    let (tally, started, branch) = (tally(plan, run), stamp(run.started), &plan.origin.branch);
    format!("{state}. {tally}. Started {started}, {took}, {}. The work is on `{branch}`.{sandbox}", run.cost)
}

/// `6 features built, 5 proven, 1 blocked`.
pub(crate) fn tally(plan: &PlanState, run: &Run) -> String {
    let built: Vec<_> = plan.landed().filter(|(feature, ..)| run.landed.contains(&feature.id)).collect();
    let proven = built.iter().filter(|(feature, ..)| plan.is_proven(feature)).count();
    let blocked = plan.features().iter().filter(|feature| plan.status(feature) == Status::Blocked).count();
    let blocked = if blocked > 0 { format!(", {blocked} blocked") } else { String::new() };
    format!("{} built, {proven} proven{blocked}", count(built.len(), "feature"))
}

fn failed_examples(plan: &PlanState) -> Vec<String> {
    let failed = plan.examples.iter().filter(|attached| attached.result.is_some_and(|result| !result.passed));
    failed
        .map(|attached| {
            let [requirement, command, expect] =
                [&attached.example.requirement, &attached.example.command, &attached.example.expect].map(|t| inline(t));
            format!("- Example {} for {requirement}: {command} should give: {expect}", attached.id)
        })
        .collect()
}

fn needs(project: &Project, plan: &PlanState, run: &Run) -> Vec<String> {
    let mut lines: Vec<_> = run.trouble.iter().map(|trouble| format!("- {}", inline(&trouble.to_string()))).collect();
    for question in &project.permissions.open {
        let asked = question.permissions.iter().map(|permission| match permission {
            Permission::Host { host } => format!("reach {}", inline(host)),
            Permission::Action { .. } => "take an action".to_owned(),
        });
        let asked = asked.collect::<Vec<_>>().join(", ");
        lines.push(format!("- Question {}: may an agent {asked}? Answer with `sereno answer`.", question.id));
    }
    for feature in plan.features() {
        let feature_state = &plan.feature_states[&feature.id];
        if let Some(inquiry) = &feature_state.inquiry {
            let suggestion = inquiry.suggested.as_ref().map(|answer| format!(" It suggests: {}", inline(answer)));
            lines.push(format!(
                "- {} is blocked until you answer with `sereno answer --feature`. {}{}",
                title(feature),
                inline(&inquiry.question),
                suggestion.unwrap_or_default()
            ));
        } else if let Some(reason) = &feature_state.blocked {
            lines.push(format!("- {} is blocked. {}", title(feature), inline(reason)));
        } else if plan.holds_dependants(feature) && plan.with_dependants([feature.id.clone()]).len() > 1 {
            lines.push(format!(
                "- {} is partly simulated, so its dependants wait: accept, release or reject it.",
                title(feature)
            ));
        }
    }
    lines
}

fn built(plan: &PlanState, run: &Run) -> Vec<String> {
    let mut lines = Vec::new();
    for (feature, feature_state, landing) in to_review(plan, run) {
        let (size, attempts) = (landing.size, count(feature_state.used.attempts as usize + 1, "attempt"));
        let (result, commit) = (result_text(plan, feature, feature_state), landing.commit.short());
        lines.push(format!(
            "- **{}**: {result}. `{commit}`, +{} −{}, {attempts}, {}",
            title(feature),
            size.added,
            size.removed,
            feature_state.cost
        ));
        // These read much the same for every feature, and would bury the test results.
        use EvidenceKind::{Earlier, Hook, Locks, Merge, Secrets, Tests};
        let (routine, notable): (Vec<_>, Vec<_>) = (feature_state.proof().into_iter())
            .partition(|seen| matches!(seen.kind, Tests | Locks | Hook | Earlier | Secrets | Merge));
        lines.extend(
            notable.iter().map(|seen| format!("  - {}: {}", seen.kind.label(), inline(seen.summary.english()))),
        );
        let mut routine: Vec<_> = routine.iter().map(|seen| seen.kind.label().to_lowercase()).collect();
        routine.dedup();
        lines.extend((!routine.is_empty()).then(|| format!("  - Also held: {}", routine.join(", "))));
    }
    lines
}

/// What this run landed, and whatever else the user has yet to accept.
fn to_review<'a>(plan: &'a PlanState, run: &Run) -> impl Iterator<Item = (&'a Feature, &'a FeatureState, &'a Landing)> {
    plan.landed().filter(|(_, _, landing)| !landing.accepted || landing.run == run.number)
}

/// The findings that came with an approval.
fn reviewers_notes(plan: &PlanState, run: &Run) -> Vec<String> {
    let mut lines = Vec::new();
    for (feature, feature_state, _) in to_review(plan, run) {
        for finding in feature_state.proof().into_iter().flat_map(|seen| &seen.findings) {
            let place = finding.file.as_ref().map(|file| format!(" on {}", inline(file))).unwrap_or_default();
            lines.push(format!("- {}, a reviewer's note{place}: {}", title(feature), inline(finding.text.english())));
        }
    }
    lines
}

fn caveats(plan: &PlanState, run: &Run, denying_proof: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for (feature, feature_state, _) in to_review(plan, run) {
        for flag in plan.flags(feature, feature_state) {
            if flag.kind.denies_proof() == denying_proof && flag.kind != FlagKind::ExampleFailed {
                lines.push(format!(
                    "- {}, {}: {}",
                    title(feature),
                    flag.kind.label().to_lowercase(),
                    inline(flag.text.english())
                ));
            }
        }
    }
    lines
}

fn left(plan: &PlanState) -> Vec<String> {
    let pending = plan.features().iter().filter(|f| matches!(plan.status(f), Status::Pending | Status::InProgress));
    pending
        .map(|feature| {
            let waits: Vec<_> = plan.waits_for(feature).iter().map(|id| inline(&format!("#{id}"))).collect();
            let after = if waits.is_empty() { String::new() } else { format!(", after {}", waits.join(", ")) };
            format!("- {}{after}", title(feature))
        })
        .collect()
}
