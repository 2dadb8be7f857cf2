//! The tester's sessions: writing a feature's tests, fixing them, and ruling on those in doubt.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;
use sereno_agent::Ending;
use sereno_checks::evidence;
use sereno_domain::{BudgetLimit, FeatureEvent, FeatureState, HeldOut, Locks, TesterJob, Work};
use sereno_protocol::{Criterion, EvidenceKind, Kind, Message, Result, Role, each_from_root, is_within};
use sereno_sessions::answers;

use crate::briefing::{FeedbackBriefing, WorkingBriefing};
use crate::job::Job;
use crate::locks::TestersEdits;
use crate::messages::TesterMessage;
use crate::more_tests::TestersWork;

#[derive(Serialize)]
struct TesterPrompt<'a> {
    #[serde(flatten)]
    briefing: WorkingBriefing<'a>,
    held_out: &'a Option<HeldOut>,
    criteria: Vec<Criterion>,
    covered_by_others: BTreeSet<String>,
    job: JobBriefing<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum JobBriefing<'a> {
    Write,
    Rewrite {
        #[serde(rename = "setback")]
        feedback: FeedbackBriefing<'a>,
    },
    Ruling {
        case: &'a str,
        /// What the verification prints, where the feedback does not say.
        output: Option<String>,
    },
    Conflict {
        files: &'a [String],
    },
    Strengthen {
        survivors: String,
        untested: Vec<&'a String>,
    },
    Complaint,
}

impl Job<'_> {
    pub fn test(&self, state: &FeatureState, work: &Work, job: &TesterJob) -> Result<()> {
        let id = &self.feature.id;
        // With conflict markers in the code, any test would fail.
        if *job == TesterJob::Complaint && !work.conflicts.is_empty() {
            return self.advance(FeatureEvent::TestsKept);
        }
        if *job == TesterJob::Strengthen && self.cannot_afford_more_tests(state) {
            return self.keep_tests(work, TesterMessage::NoMoneyForMoreTests);
        }
        let checked_out = self.checker(work).enforce_locks(&work.tree)?.tree;
        let run_tester = || {
            self.prepare_for(Role::Tester, work, &checked_out)?;
            self.agent_workspace.put_files(&self.checker(work).held_out_files()?)?;
            self.agent_workspace.put_files(&self.vault.unfinished(id)?)?;
            let request = self.session_request(Role::Tester, state, self.tester_prompt(state, work, job)?)?;
            let live_edits = self.agent_workspace.offer_live_edits(id);
            Ok((self.run_session(request, work)?, live_edits))
        };
        let (session, _live_edits) = match job {
            TesterJob::Write => self.checker(work).prepare_during(self.slot, run_tester),
            _ => run_tester(),
        }?;
        let Ending::Finished { result } = &session.ending else {
            let gave_up = matches!(session.ending, Ending::Limit { .. } | Ending::Declined(_))
                || *job == TesterJob::Strengthen && session.limit == Some(BudgetLimit::FeatureBudget);
            if job.is_optional() && gave_up {
                self.agent_workspace.check_out(&work.base, &checked_out)?;
                self.vault.clear_unfinished(id)?;
                return self.advance(FeatureEvent::TestsKept);
            }
            return self.handle_unfinished(session, self.vault.save_unfinished(id, &self.agent_workspace.worktree)?);
        };
        let result = result.clone().unwrap_or_default();
        if let Some(question) = self.questions(Role::Tester, state, &result)?.filter(|_| !job.is_optional()) {
            self.vault.save_unfinished(id, &self.agent_workspace.worktree)?;
            return self.advance(question);
        }
        if matches!(job, TesterJob::Write | TesterJob::Rewrite(_)) {
            if let Some(without_tests) = self.without_tests(&result)? {
                return self.advance(without_tests);
            }
            self.name_verification(&result)?;
        }

        let held_out = self.hold_out(&result["held_out"], work, &checked_out)?;
        let is_ruling = matches!(job, TesterJob::Ruling { .. });
        let edits = TestersEdits {
            is_before_build: checked_out == work.locks.tree && !is_ruling && !job.is_optional(),
            written: self.context.put_back_plan(&checked_out, &self.agent_workspace.snapshot()?)?,
            checked_out,
            stubs: self.paths_in_tree(result.get("stubs")),
            held_out,
        };
        let (locks, tree) = edits.relock(self.context, work)?;
        let (locks, tree) = self.checker(work).format_tests(locks, tree)?;
        if *job != TesterJob::Complaint {
            self.map_criteria(work, &result)?;
        }
        let done = TestersWork { session: session.record.id(), result: &result, locks, tree };
        match job {
            TesterJob::Ruling { .. } => self.rule(work, done)?,
            TesterJob::Strengthen => self.strengthen(work, done)?,
            TesterJob::Complaint => self.test_complaint(work, done)?,
            _ => {
                let TestersWork { session, locks, tree, .. } = done;
                self.record_from(
                    session,
                    evidence(EvidenceKind::Tests, true, self.locked(work, &locks)?, &locks.tree),
                )?;
                self.advance(FeatureEvent::TestsWritten { locks, tree })?;
            }
        }
        self.vault.clear_unfinished(id)
    }

    fn tester_prompt<'a>(
        &'a self,
        state: &'a FeatureState,
        work: &'a Work,
        job: &'a TesterJob,
    ) -> Result<TesterPrompt<'a>> {
        Ok(TesterPrompt {
            briefing: self.working_briefing(state, work)?,
            held_out: &work.locks.held_out,
            criteria: self.criteria()?,
            covered_by_others: self.context.project.with_plan(|plan| plan.criteria_covered_by_others(&self.feature))?,
            job: self.job_briefing(state, work, job)?,
        })
    }

    fn job_briefing<'a>(&self, state: &'a FeatureState, work: &Work, job: &'a TesterJob) -> Result<JobBriefing<'a>> {
        let report = &state.check_report;
        Ok(match job {
            TesterJob::Write => JobBriefing::Write,
            TesterJob::Rewrite(feedback) => JobBriefing::Rewrite { feedback: feedback.into() },
            TesterJob::Ruling { case } => {
                let has_output = state.feedback.as_ref().is_some_and(|feedback| feedback.detail.is_some());
                let output = if has_output { None } else { self.checker(work).failing_output()? };
                JobBriefing::Ruling { case, output }
            }
            TesterJob::Conflict { files } => JobBriefing::Conflict { files },
            TesterJob::Strengthen => JobBriefing::Strengthen {
                survivors: self.survivors_text(report, work)?,
                untested: report.criteria_lacking_tests().map(|criterion| &criterion.id).collect(),
            },
            TesterJob::Complaint => JobBriefing::Complaint,
        })
    }

    /// The event for a tester that wrote no test, because the bug does not reproduce or the task is untestable.
    fn without_tests(&self, result: &Value) -> Result<Option<FeatureEvent>> {
        if let Some(why) = &answers::text(result, "not_reproduced").filter(|_| self.feature.kind == Kind::Fix) {
            return Ok(Some(FeatureEvent::Blocked { reason: TesterMessage::NotReproduced { why }.into() }));
        }
        let untestable =
            answers::text(result, "no_test").is_some() && self.feature.kind == Kind::Feature && self.is_task()?;
        Ok(untestable.then_some(FeatureEvent::Untestable))
    }

    /// A task has no verification from a plan. Unless its tester names one, the project's checks are used.
    fn name_verification(&self, result: &Value) -> Result<()> {
        let approved = &self.context.approved;
        let subfolder = &self.context.subfolder_of(&self.feature)?;
        let steps = approved.steps(&|folder| is_within(folder, subfolder) || is_within(subfolder, folder));
        let whole_project = || self.feature.verification.is_empty().then(|| each_from_root(&steps));
        let named = answers::text(result, "verification").map(|command| approved.begun_in(subfolder, &command));
        match named.or_else(whole_project) {
            Some(command) if self.is_task()? => self.advance(FeatureEvent::VerificationNamed { command }),
            _ => Ok(()),
        }
    }

    pub fn locked(&self, work: &Work, locks: &Locks) -> Result<Message> {
        let tests = self.context.new_tests(&work.base, &locks.tree, &locks.files)?.len();
        let locked = Message::from(match locks.files.len() {
            0 => TesterMessage::ChangedNoTest,
            files if tests == 0 => TesterMessage::Changed { files },
            files => TesterMessage::Wrote { tests, files },
        });
        Ok(match &locks.held_out {
            Some(held) => TesterMessage::AlsoHeldOut { locked, files: held.files.len() }.into(),
            None => locked,
        })
    }

    fn rule(&self, work: &Work, TestersWork { session, result, locks, tree }: TestersWork) -> Result<()> {
        let old = &work.locks;
        let mut files = self.context.test_changes(&old.tree, &locks.tree)?;
        let helpers = old.helpers.iter().chain(&locks.helpers);
        files.extend(helpers.filter(|path| old.helpers.contains(path) != locks.helpers.contains(path)).cloned());
        files.extend(locks.freed.iter().filter(|path| !old.freed.contains(path)).cloned());
        files.dedup();
        let mut changed: Vec<_> = files.into_iter().map(Message::text).collect();
        changed.extend((locks.held_out != old.held_out).then(|| TesterMessage::HeldOutTests.into()));
        let is_amended = locks != *old;
        let ruling = Message::from(if is_amended { TesterMessage::Amended { changed } } else { TesterMessage::Upheld });
        let reasoning = answers::text(result, "reasoning");
        let summary = match &reasoning {
            Some(reasoning) => TesterMessage::Reasoned { ruling, reasoning }.into(),
            None => ruling,
        };
        self.record_from(session, evidence(EvidenceKind::Ruling, true, summary, &locks.tree))?;
        // This tester has read the held-out tests, so the implementer gets none of its words if there are any.
        let reasoning = reasoning.filter(|_| locks.held_out.is_none());
        self.advance(if is_amended {
            FeatureEvent::TestsAmended { locks, tree }
        } else {
            FeatureEvent::TestsUpheld { reasoning }
        })
    }
}
