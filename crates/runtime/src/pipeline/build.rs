//! The implementer's session. Whatever it says, only its files go on to the check.

use serde_json::json;
use sereno_agent::Ending;
use sereno_domain::{Advance, Track, Work};
use sereno_protocol::{Evidence, EvidenceKind, FlagKind, Result, Role};
use sereno_report::count;

use super::{Job, iteration};
use crate::answers;

impl Job<'_> {
    pub(super) fn build(&self, track: &Track, work: &Work) -> Result<()> {
        self.make_ready(Role::Implementer, work, &work.tree)?;
        let mut facts = self.working_briefing(track, work)?;
        self.hide_values(work, &mut facts)?;
        facts["attempt"] = json!({"number": track.attempt(), "of": self.cap});
        let admitted = |kind| {
            let of_kind = track.admissions.standing.iter().filter(|admission| admission.kind == kind);
            of_kind.map(|admission| admission.text.as_str()).collect::<Vec<_>>().join("; ")
        };
        facts["admitted"] = json!({"simulated": admitted(FlagKind::Simulated), "missing": admitted(FlagKind::Missing)});
        facts["has_held_out"] = work.locks.held_out.is_some().into();
        facts["brings_runner"] = work.red.as_ref().is_some_and(|red| red.deferred).into();
        let (summons, looping) = (self.summons(Role::Implementer, track.attempt(), facts)?, self.own_loop()?);
        let heard =
            self.call(if let Some(looping) = &looping { iteration::brief(summons, looping) } else { summons }, work)?;

        let tree = self.work_bench.snapshot()?;
        let Ending::Finished { result } = &heard.ending else {
            let progressed = tree != work.tree;
            self.advance(Advance::Saved { tree })?;
            return match &heard.ending {
                Ending::Limit { what } => {
                    self.advance(Advance::RanOut { progressed, what: what.clone(), notes: heard.last_words.clone() })
                }
                _ => self.stand_down(heard),
            };
        };
        let result = result.clone().unwrap_or_default();
        let account = answers::account(&result);
        if account.simulated.is_some() || account.missing.is_some() {
            // It stands however the session ends: with a question, a dispute or no change.
            self.advance(Advance::Admitted { account: account.clone() })?;
        }
        if let Some(question) = self.questions(Role::Implementer, track, &result)? {
            self.advance(Advance::Saved { tree })?;
            return self.advance(question);
        }
        if let Some(looping) = &looping {
            let unchanged = tree == self.shop.repo.tree_of(&work.base)?;
            let report = iteration::report(looping, &result, heard.last_words.as_deref());
            self.advance(if unchanged { self.try_promise(work, report)? } else { report })?;
            if unchanged {
                return self.advance(Advance::Unchanged);
            }
        }

        let objection = answers::text(&result, "dispute");
        let summary = match &objection {
            Some(objection) => format!("The implementer disputes a test: {objection}"),
            None => {
                format!("The implementer changed {}", count(self.shop.repo.changes(&work.tree, &tree)?.len(), "file"))
            }
        };
        let seen = self.evidence(EvidenceKind::Build, objection.is_none(), summary, &tree)?;
        self.saw(Evidence { session: Some(heard.record.id()), ..seen })?;
        self.advance(match objection {
            Some(objection) => Advance::Disputed { tree, objection },
            None => Advance::Built { tree, account, tips: answers::text(&result, "notes") },
        })
    }
}
