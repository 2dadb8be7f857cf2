//! The reviewers' sessions. They see the diff and the evidence, and of the implementers' words only
//! what earlier attempts admitted.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sereno_agent::Ending;
use sereno_domain::{Advance, Setback, SetupDifference, Track, Work};
use sereno_proof::{added_lines, is_generated, stubs};
use sereno_protocol::{Evidence, EvidenceKind, Result, Role, SessionId};
use sereno_repo::{Moves, listed};
use sereno_report::count;

use super::Job;
use super::review_diff::{MOST_BYTES_A_FILE, ReviewDiff};
use crate::answers;

const MOST_STUBS: usize = 30;

impl Job<'_> {
    pub(super) fn review(&self, track: &Track, work: &Work, role: Role) -> Result<()> {
        self.make_ready(role, work, &work.tree)?;
        let heard = self.call(self.summons(role, track.attempt(), self.review_briefing(track, work)?)?, work)?;
        let result = match &heard.ending {
            Ending::Finished { result } => result.clone().unwrap_or_default(),
            Ending::Limit { .. } => Value::Null,
            _ => return self.stand_down(heard),
        };
        let (approves, findings) = (answers::approves(&result), answers::findings(&result));
        let (kind, who) = match role {
            Role::Security => (EvidenceKind::Security, "The security reviewer"),
            _ => (EvidenceKind::Review, "The reviewer"),
        };
        let summary = match (approves, findings.len()) {
            (Some(true), 0) => format!("{who} approved"),
            (Some(true), notes) => format!("{who} approved, with {}", count(notes, "note")),
            (Some(false), _) => {
                let first = findings.first().map(|finding| format!(": {}", finding.text)).unwrap_or(".".to_owned());
                format!("{who} asked for changes{first}")
            }
            (None, _) => format!("{who} gave no verdict"),
        };
        let setback = Setback::new(&summary).with(answers::listed(&findings));
        let seen = self.evidence(kind, approves == Some(true), summary, &work.tree)?;
        self.saw(Evidence { findings, session: Some(heard.record.id()), ..seen })?;
        if approves == Some(true) && role == Role::Reviewer {
            self.resolve_doubts(track, work, &result, heard.record.id())?;
        }
        self.advance(match approves {
            Some(true) => Advance::Approved { by: role },
            Some(false) => Advance::Failed { tree: work.tree.clone(), setback, case: None },
            None => Advance::NoVerdict,
        })
    }

    /// An approval alone withdraws no admission and allows no change of set-up: the reviewer must say so.
    fn resolve_doubts(&self, track: &Track, work: &Work, result: &Value, session: SessionId) -> Result<()> {
        let named = answers::texts(result.get("resolved")).join(" ");
        let named: Vec<u32> = named.split(|c: char| !c.is_ascii_digit()).filter_map(|id| id.parse().ok()).collect();
        let gone: Vec<_> = track.admissions.earlier().filter(|admission| named.contains(&admission.id)).collect();
        let differences = &track.passed.setup_differences;
        let allows_setup = !differences.is_empty() && answers::yes(result, "allows_setup");
        let withdrawn = gone.iter().map(|gone| format!("The reviewer found that this no longer holds: {}", gone.text));
        let allowed = differences.iter().filter(|_| allows_setup).map(|SetupDifference { command, files, .. }| {
            format!("The reviewer allowed the changes to {} that `{command}` needs", listed(files))
        });
        let rulings: Vec<_> = withdrawn.chain(allowed).collect();
        for summary in rulings.iter().cloned() {
            let seen = self.evidence(EvidenceKind::Ruling, true, summary, &work.tree)?;
            self.saw(Evidence { session: Some(session), ..seen })?;
        }
        let admissions = gone.iter().map(|gone| gone.id).collect();
        if rulings.is_empty() { Ok(()) } else { self.advance(Advance::Resolved { admissions, allows_setup }) }
    }

    fn review_briefing(&self, track: &Track, work: &Work) -> Result<Value> {
        let files = self.shop.repo.diff([&work.base, &work.tree], Moves::AsTwo, &|_| true, MOST_BYTES_A_FILE)?;
        let ReviewDiff { text: diff, left_out, .. } = ReviewDiff::of(&files, &self.shop.tests);
        let code = files.iter().filter(|file| !self.shop.tests.is_test(&file.path) && !is_generated(&file.path));
        let mut pointers =
            stubs(&code.filter_map(|file| file.patch.as_deref()).flat_map(added_lines).collect::<Vec<_>>());
        pointers.truncate(MOST_STUBS);
        // A ruling's words may repeat the implementer's, or quote held-out tests.
        let told = |seen: &&Evidence| {
            !matches!(seen.kind, EvidenceKind::Ruling | EvidenceKind::Review | EvidenceKind::Security)
        };
        let evidence =
            track.proof().into_iter().filter(told).map(|seen| format!("{}: {}", seen.kind.label(), seen.summary));

        let sent_back = track.evidence.iter().rfind(|seen| {
            matches!(seen.kind, EvidenceKind::Review | EvidenceKind::Security)
                && !seen.held
                && !seen.findings.is_empty()
        });

        let mut facts = self.briefing(track, work)?;
        facts["diff"] = diff.into();
        facts["left_out"] = json!(left_out);
        facts["evidence"] = evidence.collect::<Vec<_>>().into();
        facts["flags"] = json!(track.passed.flags);
        facts["earlier_findings"] = json!(sent_back.map(|seen| answers::listed(&seen.findings)));
        let conflicts = work.conflicted.iter().flat_map(|merge| merge.files.iter().cloned());
        facts["conflicts"] = listed(&Vec::from_iter(BTreeSet::from_iter(conflicts))).into();
        facts["admissions"] = json!(track.admissions.earlier().collect::<Vec<_>>());
        facts["setup_differences"] = json!(track.passed.setup_differences);
        facts["amended"] = track.amended.into();
        facts["stubs"] = answers::listed(&pointers).into();
        facts["delivered_by"] = json!(work.red.as_ref().and_then(|red| red.delivered_by.as_ref()));
        facts["sensitive"] = json!(track.passed.sensitive);
        Ok(facts)
    }
}
