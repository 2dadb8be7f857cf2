//! The user's own examples. They live in the log alone, so no agent can read them or fit its code to them.

use sereno_domain::{AttachedExample, Fact, Removal, Setback};
use sereno_execution::Cancel;
use sereno_protocol::{ErrorCode, EvidenceKind, Example, Failure, Result};

use super::sweep::Examiner;
use crate::bench::{Bench, Invocation, Outcome};
use crate::branch::{self, take_off, update_messages};
use crate::site::Site;
use crate::workshop::Workshop;

pub fn add(site: &Site, example: Example) -> Result<()> {
    let requirement = example.requirement.trim().trim_start_matches('#').to_owned();
    let known = site.with_plan(|plan| {
        let in_spec = plan.spec.iter().flat_map(|spec| &spec.requirements).map(|known| &known.id);
        let features = plan.shown().into_iter().flat_map(|draft| &draft.list.features);
        let mut names = in_spec.chain(features.flat_map(|feature| feature.requirements.iter().chain([&feature.id.0])));
        names.find(|name| name.eq_ignore_ascii_case(&requirement)).cloned()
    })?;
    let requirement = known.ok_or_else(|| {
        Failure::new(ErrorCode::NotFound, format!("the plan has no requirement or feature {requirement}"))
            .hint("name one as the spec or `sereno status` spells it")
    })?;
    if example.command.trim().is_empty() {
        return Err(Failure::new(ErrorCode::BadInput, "the example has no command"));
    }
    change_examples(site, Fact::ExampleAdded { example: Example { requirement, ..example } })
}

pub fn remove(site: &Site, id: u32) -> Result<()> {
    find(site, id)?.ok_or_else(|| Failure::new(ErrorCode::NotFound, format!("there is no example {id}")))?;
    change_examples(site, Fact::ExampleRemoved { id })
}

fn change_examples(site: &Site, fact: Fact) -> Result<()> {
    site.record(fact).map(|()| branch::update_messages_unless_busy(site))
}

/// A failure sends the requirement's latest feature back while it has an attempt left. After that the
/// feature stays, and is not proven.
pub fn run(shop: &Workshop, id: u32, cancel: &Cancel) -> Result<()> {
    let (site, _branches) = (&shop.site, crate::branch::lock(&shop.site, cancel)?);
    let Some(AttachedExample { example, .. }) = find(site, id)? else { return Ok(()) };
    let (passed, outcome) = try_out(&Examiner::open(shop, cancel)?.bench, id, &example)?;
    let cap = site.read(|state| state.run.as_ref().map_or(0, |run| run.limits.attempts));
    let latest = site.with_plan(|plan| {
        let landed =
            plan.covering(&example.requirement).filter_map(|feature| Some((&feature.id, plan.landing(&feature.id)?)));
        let (id, landing) = landed.max_by_key(|(_, landing)| landing.at)?;
        Some((id.clone(), !landing.accepted && plan.tracks[id].attempt() < cap))
    })?;
    if let Some((feature, may_go_back)) = latest {
        let result = if passed { "gives the expected result" } else { "gives another result" };
        let summary = format!("Example {id} for {} {result}", example.requirement);
        shop.saw_after_landing(&feature, EvidenceKind::Example, passed, summary, &outcome)?;
        if !passed && may_go_back {
            let summary =
                format!("The tests passed, but a real example that the user gave for {} fails.", example.requirement);
            let detail =
                "You cannot see the example. Look for what the requirement asks and the code does not do in general.";
            let removal = Removal::FailedExample { setback: Setback::new(summary).with(detail) };
            take_off(site, Some(shop), vec![(feature, removal)], cancel)?;
        }
    }
    site.record(Fact::ExampleRan { id, passed, session: outcome.session })?;
    // New messages change no tree, so `verify` need not run again for the next feature to start from its reports.
    let reports = shop.reports_on(&shop.tip()?);
    update_messages(site);
    let tip = shop.tip()?;
    reports.into_iter().for_each(|reports| shop.keep_reports(&tip, reports));
    Ok(())
}

/// Later features may have broken an example that passed.
pub fn run_again(bench: &Bench) -> Result<()> {
    let site = &bench.shop.site;
    let shown = site.with_plan(|plan| {
        plan.examples
            .iter()
            .filter(|attached| plan.can_show(&attached.example.requirement))
            .cloned()
            .collect::<Vec<_>>()
    })?;
    for AttachedExample { id, example, .. } in shown {
        let (passed, outcome) = try_out(bench, id, &example)?;
        site.record(Fact::ExampleRan { id, passed, session: outcome.session })?;
    }
    Ok(())
}

/// An example may run a program that only the project's checks build, so one that fails is tried again after them.
fn try_out(bench: &Bench, id: u32, example: &Example) -> Result<(bool, Outcome)> {
    let (tip, verify) = (bench.shop.tip()?, &bench.shop.commands.verify);
    if let Some(failed) = bench.prepare(&tip, &tip)? {
        return Ok((false, failed));
    }
    let (passed, outcome) = compare(bench, id, example)?;
    if passed || outcome.exit.is_none() {
        return Ok((passed, outcome));
    }
    bench.lay(&tip, &tip)?;
    verify.iter().try_for_each(|step| bench.check(step).map(drop))?;
    compare(bench, id, example)
}

fn compare(bench: &Bench, id: u32, example: &Example) -> Result<(bool, Outcome)> {
    let title = format!("example {id}");
    let mut invocation = Invocation::plain(&example.command);
    (invocation.title, invocation.input) = (&title, example.input.as_deref());
    let outcome = bench.run(invocation)?;
    let same = outcome.stdout.trim().lines().map(str::trim_end).eq(example.expect.trim().lines().map(str::trim_end));
    Ok((outcome.passed() && same, outcome))
}

fn find(site: &Site, id: u32) -> Result<Option<AttachedExample>> {
    site.with_plan(|plan| plan.examples.iter().find(|attached| attached.id == id).cloned())
}
