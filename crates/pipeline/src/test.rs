//! The tester's sessions: writing a feature's tests, fixing them, and ruling on those in doubt.

use serde_json::{Value, json};
use sereno_agent::Ending;
use sereno_domain::{FeatureEvent, FeatureState, HeldOut, Locks, TesterJob, Work};
use sereno_ecosystems::{is_helper, is_named_as_helper};
use sereno_protocol::{Change, Evidence, EvidenceKind, Kind, Result, Role, SessionId, TreeId, with_english_strings};
use sereno_report::count;
use sereno_sessions::answers;

use crate::Job;
use crate::test_data::files_with_new_data;

impl Job<'_> {
    pub(crate) fn test(&self, feature_state: &FeatureState, work: &Work, job: &TesterJob) -> Result<()> {
        let (id, worktree) = (&self.feature.id, &self.agent_workspace.worktree);
        let checked_out = self.enforce_locks(work)?.tree;
        self.prepare_for(Role::Tester, work, &checked_out)?;
        for (path, bytes) in self.vault.held(work.locks.held_out.as_ref())?.iter().chain(&self.vault.unfinished(id)?) {
            worktree.put_file(path, bytes)?;
        }

        let mut facts = self.working_briefing(feature_state, work)?;
        facts["held_out"] = json!(work.locks.held_out);
        facts["job"] = match job {
            TesterJob::Write => json!({"type": "write"}),
            TesterJob::Rewrite(feedback) => with_english_strings(json!({"type": "rewrite", "setback": feedback})),
            TesterJob::Ruling { case } => json!({"type": "ruling", "case": case}),
            TesterJob::Conflict { files } => json!({"type": "conflict", "files": files}),
        };
        let session_result = self.call(self.session_request(Role::Tester, feature_state.attempt(), facts)?, work)?;
        let Ending::Finished { result } = &session_result.ending else {
            let progressed = self.vault.save_unfinished(id, worktree)?;
            return match &session_result.ending {
                // Its last message may quote held-out tests, so only the next tester sees it.
                Ending::Limit { what } => self.advance(FeatureEvent::SessionLimitReached {
                    progressed,
                    limit: what.clone(),
                    notes: session_result.last_message.clone(),
                }),
                _ => self.handle_interruption(session_result),
            };
        };
        let result = result.clone().unwrap_or_default();
        if let Some(question) = self.questions(Role::Tester, feature_state, &result)? {
            self.vault.save_unfinished(id, worktree)?;
            return self.advance(question);
        }
        if matches!(job, TesterJob::Write | TesterJob::Rewrite(_)) {
            if let Some(without_tests) = self.without_tests(&result)? {
                return self.advance(without_tests);
            }
            self.name_verification(&result)?;
        }

        let held_out = self.hold_out(&result["held_out"], work, &checked_out)?;
        let written = self.context.put_back_plan(&checked_out, &self.agent_workspace.snapshot()?)?;
        let (locks, tree) = self.relock(work, job, [&checked_out, &written], &result, held_out)?;
        match job {
            TesterJob::Ruling { .. } => self.rule(work, locks, tree, &result, session_result.record.id())?,
            _ => self.lock(work, locks, tree, session_result.record.id())?,
        }
        self.vault.clear_unfinished(id)
    }

    /// The event for a tester that wrote no test, because the bug does not reproduce or the task is untestable.
    fn without_tests(&self, result: &Value) -> Result<Option<FeatureEvent>> {
        let unreproduced = answers::text(result, "not_reproduced").filter(|_| self.feature.kind == Kind::Fix);
        let untestable =
            answers::text(result, "no_test").is_some() && self.feature.kind == Kind::Feature && self.is_task()?;
        let blocked = unreproduced
            .map(|why| FeatureEvent::Blocked { reason: format!("It could not be reproduced. {why}").into() });
        Ok(blocked.or(untestable.then_some(FeatureEvent::Untestable)))
    }

    /// A task has no verification from a plan. Unless its tester names one, the project's checks are used.
    fn name_verification(&self, result: &Value) -> Result<()> {
        let whole_project = || self.feature.verification.is_empty().then(|| self.context.commands.verify.join(" && "));
        match answers::text(result, "verification").or_else(whole_project) {
            Some(command) if self.is_task()? => self.advance(FeatureEvent::VerificationNamed { command }),
            _ => Ok(()),
        }
    }

    pub(crate) fn is_task(&self) -> Result<bool> {
        self.context.project.with_plan(|plan| plan.is_task(&self.feature.id))
    }

    /// Before the build, all that the tester did stays, stubs and runner included. Once there is an
    /// implementation, only its changes to tests and their helpers count.
    fn relock(
        &self,
        work: &Work,
        job: &TesterJob,
        [checked_out, written]: [&TreeId; 2],
        result: &Value,
        held_out: Option<HeldOut>,
    ) -> Result<(Locks, TreeId)> {
        let (context, stubs) = (self.context, self.named_stubs(result));
        let is_before_build = *checked_out == work.locks.tree && !matches!(job, TesterJob::Ruling { .. });
        let mut helpers = work.locks.helpers.clone();
        let mut tests = String::new();
        for path in context.test_changes(checked_out, written)? {
            tests += &context.source(written, &path)?;
        }
        for (path, change) in context.repo.changes(checked_out, written)? {
            let is_new =
                if is_before_build { context.repo.read(&work.base, &path)?.is_none() } else { change == Change::Added };
            let may_be_helper = (is_new || is_named_as_helper(&path)) && !context.is_locked(&path);
            if change == Change::Deleted {
                helpers.retain(|helper| *helper != path);
            } else if may_be_helper && is_helper(&path, &context.source(written, &path)?, &tests) {
                helpers.push(path);
            }
        }
        helpers.retain(|helper| !stubs.contains(helper));

        let (locked, tree) = if is_before_build {
            (written.clone(), written.clone())
        } else {
            let changed = context.test_changes(checked_out, written)?;
            let with_changes =
                |onto| context.with_files(&context.with_tests(onto, written, &changed)?, written, &helpers);
            let data = files_with_new_data(context, checked_out, written, &[&changed[..], &work.locks.files].concat())?;
            let (locked, tree) = (with_changes(&work.locks.tree)?, with_changes(checked_out)?);
            // A merge keeps the implementer's edits to those files out of the locked tree.
            let with_data = context.with_files(&tree, written, &data)?;
            let merged = context.repo.merge(&tree, &locked, &with_data)?;
            (context.with_files(&merged.tree, written, &merged.conflicts)?, with_data)
        };
        let mut files = context.test_changes(&work.base, &locked)?;
        files.retain(|path| !helpers.contains(path));
        files.retain(|path| !(stubs.contains(path) && work.locks.helpers.contains(path)));
        files.extend(helpers.iter().cloned());
        let mut freed = work.locks.freed.clone();
        let data = files_with_new_data(context, &work.base, &locked, &files)?;
        let is_of_other_feature = |path: &String| context.is_helper(path) && !work.locks.helpers.contains(path);
        freed.extend(stubs.into_iter().filter(|path| data.contains(path) || is_of_other_feature(path)));
        files.retain(|path| !freed.contains(path) || data.contains(path));
        Ok((Locks { files, helpers, freed, tree: locked, held_out }, tree))
    }

    fn named_stubs(&self, result: &Value) -> Vec<String> {
        answers::texts(result.get("stubs")).iter().map(|path| self.in_tree(path)).collect()
    }

    /// Makes a path that an agent wrote relative to the root of the tree.
    pub(crate) fn in_tree(&self, path: &str) -> String {
        let top = format!("{}/", self.agent_workspace.worktree.path().display());
        path.trim_start_matches(&top).trim_start_matches("./").trim_end_matches('/').to_owned()
    }

    fn lock(&self, work: &Work, locks: Locks, tree: TreeId, session: SessionId) -> Result<()> {
        let written = self.context.new_tests(&work.base, &locks.tree, &locks.files)?.len();
        let held = locks.held_out.as_ref().map(|held| format!(", and {} held out", count(held.files.len(), "file")));
        let summary = match (locks.files.len(), written) {
            (0, _) => "The tester changed no test, so the existing ones serve".to_owned(),
            (files, 0) => format!("{} changed and locked", count(files, "test file")),
            (files, _) => format!("{} written and locked in {}", count(written, "test"), count(files, "file")),
        } + &held.unwrap_or_default();
        self.record_evidence(Evidence {
            session: Some(session),
            ..self.evidence(EvidenceKind::Tests, true, summary, &locks.tree)?
        })?;
        self.advance(FeatureEvent::TestsWritten { locks, tree })
    }

    fn rule(&self, work: &Work, locks: Locks, tree: TreeId, result: &Value, session: SessionId) -> Result<()> {
        let amended = locks != work.locks;
        let reasoning = answers::text(result, "reasoning");
        let mut changed = self.context.test_changes(&work.locks.tree, &locks.tree)?;
        let (old, new) = (&work.locks.helpers, &locks.helpers);
        changed.extend(old.iter().chain(new).filter(|path| old.contains(path) != new.contains(path)).cloned());
        changed.extend(locks.freed.iter().filter(|path| !work.locks.freed.contains(path)).cloned());
        changed.dedup();
        changed.extend((locks.held_out != work.locks.held_out).then(|| "the held-out tests".to_owned()));
        let verdict = if amended { format!("Amended {}", changed.join(", ")) } else { "Upheld the tests".to_owned() };
        let summary = reasoning.as_ref().map_or(verdict.clone(), |reasoning| format!("{verdict}: {reasoning}"));
        self.record_evidence(Evidence {
            session: Some(session),
            ..self.evidence(EvidenceKind::Ruling, true, summary, &locks.tree)?
        })?;
        // This tester has read the held-out tests, so the implementer gets none of its words if there are any.
        let reasoning = reasoning.filter(|_| locks.held_out.is_none());
        self.advance(if amended {
            FeatureEvent::TestsAmended { locks, tree }
        } else {
            FeatureEvent::TestsUpheld { reasoning }
        })
    }
}
