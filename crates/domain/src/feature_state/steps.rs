//! The pipeline's state machine: which step follows which, and what each counts against the limits.

use sereno_protocol::{CommitId, Evidence, Kind, Message, Role, Size, Time, TreeId};

use super::{ConflictedMerge, FeatureState, Landing, RefusedHosts, Step, TesterJob, Work};
use crate::messages::{BlockedReason, FeedbackSummary};
use crate::{FeatureEvent, Feedback, Locks, Storable};

impl FeatureState {
    pub(crate) fn apply(&mut self, at: Time, kind: Kind, run: u32, event: &FeatureEvent) {
        self.revision += 1;
        let landing = |commit: &CommitId, size: &Size, files: &[String]| {
            Some(Landing { commit: commit.clone(), at, run, size: *size, files: files.to_vec(), accepted: false })
        };
        match event {
            FeatureEvent::JobStarted => {
                self.active = true;
                self.started = Some(at);
            }
            FeatureEvent::JobEnded => self.active = false,
            FeatureEvent::WorkStarted { base, tree } => {
                self.work = Some(Work {
                    base: base.clone(),
                    locks: Locks {
                        tree: tree.clone(),
                        files: Vec::new(),
                        helpers: Vec::new(),
                        freed: Vec::new(),
                        held_out: None,
                    },
                    tree: tree.clone(),
                    red: None,
                    criteria: None,
                    conflicts: Vec::new(),
                    conflicted: Vec::new(),
                    built: false,
                    has_unseen_tests: false,
                    checked: None,
                    approvals: Vec::new(),
                });
                self.next = if kind.starts_red() { Step::Test(TesterJob::Write) } else { Step::Build };
            }
            FeatureEvent::EvidenceAdded { evidence } => self.evidence.push(Evidence::from_stored(evidence)),
            FeatureEvent::SessionLimitReached { progressed, limit, notes } => {
                self.reach_session_limit(*progressed, limit, notes)
            }
            FeatureEvent::Untestable => self.next = Step::Build,
            FeatureEvent::Labelled { label } => self.label = Some(label.clone()),
            FeatureEvent::Admitted { report } => self.admissions.admit(report),
            FeatureEvent::AdmissionsResolved { admissions, allows_setup } => {
                self.admissions.resolve(admissions);
                let differences = self.check_report.setup_differences.iter().filter(|_| *allows_setup);
                self.allowed_setup = differences.map(|difference| difference.command.clone()).collect();
            }
            FeatureEvent::SubmoduleEditSetAside { text } => self.submodule_edits.push(text.clone()),
            FeatureEvent::Flagged { flag } => self.check_report.flags.push(flag.clone()),
            FeatureEvent::NoVerdict => self.used.missing_verdicts += 1,
            FeatureEvent::Landed { commit, size, files } => {
                self.landing = landing(commit, size, files);
                (self.feedback, self.blocked) = (None, None);
                self.refused_hosts = RefusedHosts::default();
            }
            FeatureEvent::Recovered { commit, size, files, result } => {
                self.landing = landing(commit, size, files);
                self.recovered = Some(result.clone());
                (self.work, self.blocked, self.question) = (None, None, None);
            }
            FeatureEvent::Assumed { text, asked } => {
                self.used.questions += u32::from(*asked);
                if !self.assumptions.contains(text) {
                    self.assumptions.push(text.clone());
                }
            }
            FeatureEvent::QuestionAsked { by, question } => {
                let reason = BlockedReason::AgentAsks { role: *by, question: &question.question };
                self.blocked = Some(self.with_submodule_edit(reason.into()));
                self.question = Some(question.clone());
            }
            FeatureEvent::Blocked { reason } => self.blocked = Some(reason.clone()),
            FeatureEvent::HostRefused { host } => self.refuse_host(host),
            FeatureEvent::HostAllowed { host } => self.allow_host(host),
            FeatureEvent::Retried { .. }
            | FeatureEvent::QuestionAnswered { .. }
            | FeatureEvent::AcceptedOnPhone { .. }
            | FeatureEvent::Skipped
            | FeatureEvent::NoteAdded { .. }
            | FeatureEvent::Released
            | FeatureEvent::AdmissionsCleared
            | FeatureEvent::TakenOver { .. }
            | FeatureEvent::HandedBack { .. } => self.steer(kind, event),
            _ => {
                if let Some(mut work) = self.work.take() {
                    self.apply_to_work(&mut work, kind, event);
                    self.work = Some(work);
                }
            }
        }
    }

    fn apply_to_work(&mut self, work: &mut Work, kind: Kind, event: &FeatureEvent) {
        match event {
            FeatureEvent::TestsWritten { locks, tree } => self.relock(work, kind, locks, tree),
            FeatureEvent::SeenRed { red } => {
                work.built |= red.delivered_by.is_some();
                work.red = Some(red.clone());
                self.next = work.after_tests();
            }
            FeatureEvent::TestsRejected { feedback } => {
                self.used.empty_checks += 1;
                self.next = Step::Test(TesterJob::Rewrite(feedback.clone()));
            }
            FeatureEvent::TestsUpheld { reasoning } => {
                self.used.rulings += 1;
                self.handover = Some(match reasoning {
                    Some(reasoning) => format!("A tester looked again and upheld the tests: {reasoning}"),
                    None => "A tester looked again and upheld the tests.".to_owned(),
                });
                self.rebuild(work);
            }
            FeatureEvent::TestsAmended { locks, tree } => {
                self.used.rulings += 1;
                self.used.attempts = self.used.attempts.saturating_sub(1);
                self.amended = true;
                self.relock(work, kind, locks, tree);
                self.handover = Some("A tester has since amended the tests. Read them again.".to_owned());
            }
            FeatureEvent::TestsStrengthened { locks, tree, is_amended } => {
                (self.used.strengthened, work.has_unseen_tests) = (true, true);
                self.amended |= is_amended;
                self.relock(work, kind, locks, tree);
                self.handover = Some("A tester has since added tests from the requirements. Read them.".to_owned());
            }
            FeatureEvent::TestsKept => {
                self.used.strengthened |= self.next == Step::Test(TesterJob::Strengthen);
                self.next = if work.checked.is_some() { self.after_check(work) } else { work.after_tests() };
            }
            FeatureEvent::CriteriaMapped { map } => (work.criteria, work.checked) = (Some(map.clone()), None),
            FeatureEvent::Saved { tree } => work.tree = tree.clone(),
            FeatureEvent::Built { tree, report, tips } => {
                (work.tree, work.built, work.has_unseen_tests) = (tree.clone(), true, false);
                self.report = Some(report.clone());
                self.admissions.admit(report);
                self.tips = tips.clone().or(self.tips.take());
                self.handover = None;
                self.next = Step::Check;
            }
            FeatureEvent::Failed { tree, feedback, case } => {
                work.tree = tree.clone();
                work.withdraw_proof();
                if std::mem::take(&mut work.has_unseen_tests) {
                    self.feedback = Some(feedback.clone());
                } else {
                    self.use_attempt(feedback.clone());
                }
                match case {
                    Some(case) => self.next = Step::Test(TesterJob::Ruling { case: case.clone() }),
                    None => self.rebuild(work),
                }
            }
            FeatureEvent::Disputed { tree, objection } => {
                work.tree = tree.clone();
                self.use_attempt(Feedback::new(FeedbackSummary::Disputed { objection }));
                self.next = Step::Test(TesterJob::Ruling { case: "The implementer disputes a test.".to_owned() });
            }
            FeatureEvent::Checked { tree, report } => {
                work.keep_approvals_for(tree);
                work.checked = Some(tree.clone());
                work.conflicts.clear();
                if std::mem::take(&mut work.has_unseen_tests) {
                    self.handover = None;
                }
                self.check_report = report.clone();
                self.allowed_setup.retain(|_| work.is_approved_by(Role::Reviewer));
                self.next = self.after_check(work);
            }
            FeatureEvent::Approved { by } => {
                work.approvals.push((*by, work.tree.clone()));
                self.next = self.after_check(work);
            }
            FeatureEvent::Rebased { base, locked, tree, in_tests, in_code } => {
                let files = [in_tests.as_slice(), in_code].concat();
                work.conflicted.extend((!files.is_empty()).then(|| ConflictedMerge { from: work.base.clone(), files }));
                (work.base, work.locks.tree, work.checked) = (base.clone(), locked.clone(), None);
                work.keep_approvals_for(tree);
                self.rebase(work, in_tests, in_code);
            }
            _ => {}
        }
    }

    /// The reviews that the checked change needs, in order.
    pub(crate) fn required_reviews(&self) -> impl Iterator<Item = Role> + use<> {
        [Role::Reviewer].into_iter().chain(self.check_report.sensitive.as_ref().map(|_| Role::Security))
    }

    fn after_check(&self, work: &Work) -> Step {
        let report = &self.check_report;
        let lacks_tests = report.strength.as_ref().is_some_and(|strength| strength.needs_tester)
            || report.criteria_lacking_tests().next().is_some();
        if lacks_tests && !self.used.strengthened {
            return Step::Test(TesterJob::Strengthen);
        }
        self.required_reviews().find(|role| !work.is_approved_by(*role)).map_or(Step::Land, Step::Review)
    }

    pub(super) fn relock(&mut self, work: &mut Work, kind: Kind, locks: &Locks, tree: &TreeId) {
        (work.locks, work.tree, work.red) = (locks.clone(), tree.clone(), None);
        work.withdraw_proof();
        self.handover = None;
        self.next = if kind.starts_red() { Step::Red } else { work.after_tests() };
    }

    pub(super) fn rebuild(&mut self, work: &mut Work) {
        work.built = false;
        work.withdraw_proof();
        self.next = Step::Build;
    }

    pub(super) fn use_attempt(&mut self, feedback: Feedback) {
        self.used.attempts += 1;
        self.failed_attempts += 1;
        self.feedback = Some(feedback);
    }

    fn reach_session_limit(&mut self, progressed: bool, limit: &Message, notes: &Option<String>) {
        match self.next {
            _ if progressed => {
                self.used.continuations += 1;
                let notes = notes.as_deref().map(|notes| format!(" Its last words:\n\n{notes}")).unwrap_or_default();
                self.handover = Some(format!("An earlier session stopped ({limit}). Its work is in the tree.{notes}"));
            }
            Step::Test(_) => self.used.empty_checks += 1,
            _ => self.use_attempt(Feedback::new(FeedbackSummary::StoppedUnchanged { limit })),
        }
    }

    fn rebase(&mut self, work: &mut Work, in_tests: &[String], in_code: &[String]) {
        work.conflicts.extend(in_tests.iter().chain(in_code).cloned());
        if !in_code.is_empty() {
            self.feedback = Some(Feedback::new(FeedbackSummary::Conflicts { files: in_code }).with(
                "Resolve the conflict markers, keeping what both sides do. Where a file can hold no markers, one \
                 side's version lies beside it as NAME~feature or NAME~branch. Leave no file of such a name.",
            ));
            work.built = false;
            work.withdraw_proof();
        }
        if !in_tests.is_empty() || !in_code.is_empty() {
            self.used.conflicts += 1;
        }
        if !in_tests.is_empty() {
            self.next = Step::Test(TesterJob::Conflict { files: in_tests.to_vec() });
        } else if !matches!(self.next, Step::Test(_) | Step::Red) {
            self.next = work.after_tests();
        }
    }
}

impl Work {
    pub(crate) fn is_approved_by(&self, role: Role) -> bool {
        self.approvals.iter().any(|(by, tree)| *by == role && *tree == self.tree)
    }

    /// Moves the work to a tree that holds the same change.
    fn keep_approvals_for(&mut self, tree: &TreeId) {
        self.approvals.retain(|(_, approved)| *approved == self.tree);
        self.approvals.iter_mut().for_each(|(_, approved)| approved.clone_from(tree));
        self.tree = tree.clone();
    }

    /// It must be checked and reviewed again, even if its tree stays the same.
    pub(super) fn withdraw_proof(&mut self) {
        self.checked = None;
        self.approvals.clear();
    }

    pub(super) fn after_tests(&self) -> Step {
        if self.built { Step::Check } else { Step::Build }
    }
}
