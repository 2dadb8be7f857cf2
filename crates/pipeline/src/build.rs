//! The implementer's session. The check judges only its files, not its claims.

use serde_json::json;
use sereno_agent::Ending;
use sereno_domain::{FeatureEvent, FeatureState, Work};
use sereno_protocol::{Evidence, EvidenceKind, FlagKind, Result, Role};
use sereno_report::count;
use sereno_sessions::answers;

use crate::{Job, iteration};

impl Job<'_> {
    pub(crate) fn build(&self, feature_state: &FeatureState, work: &Work) -> Result<()> {
        self.prepare_for(Role::Implementer, work, &work.tree)?;
        let mut facts = self.working_briefing(feature_state, work)?;
        self.hide_values(work, &mut facts)?;
        facts["attempt"] = json!({"number": feature_state.attempt(), "of": self.cap});
        let admitted = |kind| {
            let of_kind = feature_state.admissions.standing.iter().filter(|admission| admission.kind == kind);
            of_kind.map(|admission| admission.text.as_str()).collect::<Vec<_>>().join("; ")
        };
        facts["admitted"] = json!({"simulated": admitted(FlagKind::Simulated), "missing": admitted(FlagKind::Missing)});
        facts["has_held_out"] = work.locks.held_out.is_some().into();
        facts["brings_runner"] = work.red.as_ref().is_some_and(|red| red.deferred).into();
        let (request, looping) =
            (self.session_request(Role::Implementer, feature_state.attempt(), facts)?, self.own_loop()?);
        let session_result =
            self.call(if let Some(looping) = &looping { iteration::brief(request, looping) } else { request }, work)?;

        let tree = self.agent_workspace.snapshot()?;
        let Ending::Finished { result } = &session_result.ending else {
            let progressed = tree != work.tree;
            self.advance(FeatureEvent::Saved { tree })?;
            return match &session_result.ending {
                Ending::Limit { what } => self.advance(FeatureEvent::SessionLimitReached {
                    progressed,
                    limit: what.clone(),
                    notes: session_result.last_message.clone(),
                }),
                _ => self.handle_interruption(session_result),
            };
        };
        let result = result.clone().unwrap_or_default();
        let account = answers::account(&result);
        if account.simulated.is_some() || account.missing.is_some() {
            // The admission is recorded even if the session ends with a question, a dispute or no change.
            self.advance(FeatureEvent::Admitted { report: account.clone() })?;
        }
        if let Some(question) = self.questions(Role::Implementer, feature_state, &result)? {
            self.advance(FeatureEvent::Saved { tree })?;
            return self.advance(question);
        }
        if let Some(looping) = &looping {
            let unchanged = tree == self.context.repo.tree_of(&work.base)?;
            let report = iteration::report(looping, &result, session_result.last_message.as_deref());
            self.advance(if unchanged { self.try_promise(work, report)? } else { report })?;
            if unchanged {
                return self.advance(FeatureEvent::Unchanged);
            }
        }

        let objection = answers::text(&result, "dispute");
        let summary = match &objection {
            Some(objection) => format!("The implementer disputes a test: {objection}"),
            None => {
                format!(
                    "The implementer changed {}",
                    count(self.context.repo.changes(&work.tree, &tree)?.len(), "file")
                )
            }
        };
        let seen = self.evidence(EvidenceKind::Build, objection.is_none(), summary, &tree)?;
        self.record_evidence(Evidence { session: Some(session_result.record.id()), ..seen })?;
        self.advance(match objection {
            Some(objection) => FeatureEvent::Disputed { tree, objection },
            None => FeatureEvent::Built { tree, report: account, tips: answers::text(&result, "notes") },
        })
    }
}
