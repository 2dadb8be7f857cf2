//! The reviewers' sessions. They see the diff and the evidence, but nothing that an implementer said except the
//! admissions of earlier attempts.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sereno_agent::Ending;
use sereno_domain::{FeatureEvent, FeatureState, Feedback, SetupDifference, Work};
use sereno_ecosystems::{added_lines, is_generated, stubs};
use sereno_protocol::{Evidence, EvidenceKind, Result, Role, SessionId};
use sereno_repo::{Moves, listed};
use sereno_report::count;
use sereno_sessions::answers;

use crate::Job;
use crate::review_diff::{MOST_BYTES_A_FILE, ReviewDiff};

const MOST_STUBS: usize = 30;

impl Job<'_> {
    pub(crate) fn review(&self, feature_state: &FeatureState, work: &Work, role: Role) -> Result<()> {
        self.prepare_for(role, work, &work.tree)?;
        let session_result = self.call(
            self.session_request(role, feature_state.attempt(), self.review_briefing(feature_state, work)?)?,
            work,
        )?;
        let result = match &session_result.ending {
            Ending::Finished { result } => result.clone().unwrap_or_default(),
            Ending::Limit { .. } => Value::Null,
            _ => return self.handle_interruption(session_result),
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
        let feedback = Feedback::new(&summary).with(answers::listed(&findings));
        let seen = self.evidence(kind, approves == Some(true), summary, &work.tree)?;
        self.record_evidence(Evidence { findings, session: Some(session_result.record.id()), ..seen })?;
        if approves == Some(true) && role == Role::Reviewer {
            self.resolve_doubts(feature_state, work, &result, session_result.record.id())?;
        }
        self.advance(match approves {
            Some(true) => FeatureEvent::Approved { by: role },
            Some(false) => FeatureEvent::Failed { tree: work.tree.clone(), feedback, case: None },
            None => FeatureEvent::NoVerdict,
        })
    }

    /// An approval alone withdraws no admission and allows no change of set-up: the reviewer must say so.
    fn resolve_doubts(
        &self,
        feature_state: &FeatureState,
        work: &Work,
        result: &Value,
        session: SessionId,
    ) -> Result<()> {
        let named = answers::texts(result.get("resolved")).join(" ");
        let named: Vec<u32> = named.split(|c: char| !c.is_ascii_digit()).filter_map(|id| id.parse().ok()).collect();
        let gone: Vec<_> =
            feature_state.admissions.earlier().filter(|admission| named.contains(&admission.id)).collect();
        let differences = &feature_state.passed.setup_differences;
        let allows_setup = !differences.is_empty() && answers::yes(result, "allows_setup");
        let withdrawn = gone.iter().map(|gone| format!("The reviewer found that this no longer holds: {}", gone.text));
        let allowed = differences.iter().filter(|_| allows_setup).map(|SetupDifference { command, files, .. }| {
            format!("The reviewer allowed the changes to {} that `{command}` needs", listed(files))
        });
        let rulings: Vec<_> = withdrawn.chain(allowed).collect();
        for summary in rulings.iter().cloned() {
            let seen = self.evidence(EvidenceKind::Ruling, true, summary, &work.tree)?;
            self.record_evidence(Evidence { session: Some(session), ..seen })?;
        }
        let admissions = gone.iter().map(|gone| gone.id).collect();
        if rulings.is_empty() {
            Ok(())
        } else {
            self.advance(FeatureEvent::AdmissionsResolved { admissions, allows_setup })
        }
    }

    fn review_briefing(&self, feature_state: &FeatureState, work: &Work) -> Result<Value> {
        let files = self.context.repo.diff([&work.base, &work.tree], Moves::AsTwo, &|_| true, MOST_BYTES_A_FILE)?;
        let ReviewDiff { text: diff, left_out, .. } = ReviewDiff::of(&files, &self.context.tests);
        let code = files.iter().filter(|file| !self.context.tests.is_test(&file.path) && !is_generated(&file.path));
        let mut pointers =
            stubs(&code.filter_map(|file| file.patch.as_deref()).flat_map(added_lines).collect::<Vec<_>>());
        pointers.truncate(MOST_STUBS);
        // A ruling's words may repeat the implementer's, or quote held-out tests.
        let told = |seen: &&Evidence| {
            !matches!(seen.kind, EvidenceKind::Ruling | EvidenceKind::Review | EvidenceKind::Security)
        };
        let evidence = feature_state
            .proof()
            .into_iter()
            .filter(told)
            .map(|seen| format!("{}: {}", seen.kind.message(), seen.summary));

        let sent_back = feature_state.evidence.iter().rfind(|seen| {
            matches!(seen.kind, EvidenceKind::Review | EvidenceKind::Security)
                && !seen.held
                && !seen.findings.is_empty()
        });

        let mut facts = self.briefing(feature_state, work)?;
        facts["diff"] = diff.into();
        facts["left_out"] = json!(left_out);
        facts["evidence"] = evidence.collect::<Vec<_>>().into();
        facts["flags"] = json!(feature_state.passed.flags);
        facts["earlier_findings"] = json!(sent_back.map(|seen| answers::listed(&seen.findings)));
        let conflicts = work.conflicted.iter().flat_map(|merge| merge.files.iter().cloned());
        facts["conflicts"] = listed(&Vec::from_iter(BTreeSet::from_iter(conflicts))).english().into();
        facts["admissions"] = json!(feature_state.admissions.earlier().collect::<Vec<_>>());
        facts["setup_differences"] = json!(feature_state.passed.setup_differences);
        facts["amended"] = feature_state.amended.into();
        facts["stubs"] = answers::listed(&pointers).into();
        facts["delivered_by"] = json!(work.red.as_ref().and_then(|red| red.delivered_by.as_ref()));
        facts["sensitive"] = json!(feature_state.passed.sensitive);
        Ok(facts)
    }
}
