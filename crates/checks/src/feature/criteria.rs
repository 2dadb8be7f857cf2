//! The tests that the tester named for each acceptance criterion ran and passed. None of it takes "proven" away.

use sereno_domain::{StoredEvidence, untested_criterion};
use sereno_ecosystems::declared_tests;
use sereno_protocol::{EvidenceKind, Finding};

use super::prelude::*;
use crate::evidence::{evidence, record_evidence};
use crate::messages::CriteriaMessage;

pub fn confirm(run: &mut CheckRun) -> Result<()> {
    let mut criteria = run.context.project.with_plan(|plan| plan.criteria_of(run.feature))?;
    if criteria.is_empty() || run.red.is_none() {
        return Ok(());
    }
    let record = |summary: CriteriaMessage, findings| {
        let seen = evidence(EvidenceKind::Criteria, true, summary, run.tree);
        record_evidence(run.context, &run.feature.id, StoredEvidence { findings, ..seen })
    };
    let Some(map) = &run.work.criteria else { return record(CriteriaMessage::NotMapped, Vec::new()) };
    // The other steps' reports are of the base.
    let of_verify = run.test_reports().map(|(_, report)| report);
    let reports: Vec<_> = run.own_reports.iter().chain(of_verify).collect();
    if reports.is_empty() {
        return record(CriteriaMessage::NoTestNames, Vec::new());
    }
    let mut declared = run.new_tests.to_vec();
    declared
        .extend(run.held_out.iter().flat_map(|(path, bytes)| declared_tests(path, &String::from_utf8_lossy(bytes))));
    for criterion in &mut criteria {
        let named = map.tests.get(&criterion.id).into_iter().flatten();
        criterion.tests = named.filter(|name| reports.iter().any(|it| it.passes(name, &declared))).cloned().collect();
        criterion.why_untested = map.why_untested.get(&criterion.id).filter(|_| criterion.tests.is_empty()).cloned();
    }
    let covered = run.context.project.with_plan(|plan| plan.criteria_covered_by_others(run.feature))?;
    criteria.retain(|criterion| !criterion.tests.is_empty() || !covered.contains(&criterion.id));
    let untested = criteria.iter().filter(|criterion| criterion.tests.is_empty());
    let findings: Vec<_> =
        untested.map(|it| Finding { file: None, line: None, text: untested_criterion(it) }).collect();
    if !criteria.is_empty() {
        record(CriteriaMessage::Covered { covered: criteria.len() - findings.len(), n: criteria.len() }, findings)?;
    }
    run.report.criteria = Some(criteria);
    Ok(())
}
