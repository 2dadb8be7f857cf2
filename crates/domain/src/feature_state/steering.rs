//! Changes to a feature's state from outside its pipeline: the user's commands, and rewrites of the branch.

use sereno_protocol::{Kind, Size};

use super::{FeatureState, RefusedHosts, Step, TesterJob, Usage, Work};
use crate::messages::{BlockedReason, FeedbackSummary};
use crate::{FeatureEvent, Feedback, Removal};

impl FeatureState {
    pub(super) fn steer(&mut self, kind: Kind, event: &FeatureEvent) {
        match event {
            FeatureEvent::Retried { note, same_budget } => self.try_again(note.as_ref(), *same_budget),
            FeatureEvent::AcceptedOnPhone { commit } => self.accepted_on_phone = Some(commit.clone()),
            FeatureEvent::QuestionAnswered { answer, same_budget } => {
                let question = self.question.take().map(|asked| asked.question).unwrap_or_default();
                self.try_again(Some(&format!("Asked: {question}\nAnswer: {answer}")), *same_budget);
            }
            FeatureEvent::Skipped => {
                self.blocked = Some(BlockedReason::Skipped.into());
                self.refused_hosts = RefusedHosts::default();
            }
            FeatureEvent::NoteAdded { note } => self.notes.push(note.clone()),
            FeatureEvent::Released => self.released = true,
            FeatureEvent::AdmissionsCleared => self.admissions.standing.clear(),
            FeatureEvent::TakenOver { folder } => self.hand_over(folder),
            FeatureEvent::HandedBack { locks, tree } => {
                self.reset_usage(None);
                let Some(mut work) = self.work.take() else { return };
                if work.tree != *tree {
                    self.report = None;
                    self.admissions.latest.clear();
                }
                (work.tree, work.built) = (tree.clone(), true);
                work.withdraw_proof();
                (self.feedback, self.handover) = (None, None);
                match locks {
                    Some(locks) => self.relock(&mut work, kind, locks, tree),
                    None if !matches!(self.next, Step::Test(TesterJob::Write) | Step::Red) => self.next = Step::Check,
                    None => {}
                }
                if self.next == Step::Check && kind.starts_red() && work.red.is_none() {
                    self.next = Step::Red;
                }
                self.work = Some(work);
            }
            _ => {}
        }
    }

    pub fn is_skipped(&self) -> bool {
        self.blocked == Some(BlockedReason::Skipped.into())
    }

    fn hand_over(&mut self, folder: &str) {
        self.blocked = Some(BlockedReason::TakenOver.into());
        self.refused_hosts = RefusedHosts::default();
        (self.manual_checkout, self.question) = (Some(folder.to_owned()), None);
    }

    fn try_again(&mut self, note: Option<&String>, same_budget: bool) {
        let had_failed = self.used.has_failed();
        self.start_over(note, same_budget);
        self.used.had_failed = had_failed;
    }

    fn start_over(&mut self, note: Option<&String>, same_budget: bool) {
        let spent = self.used.usd;
        self.reset_usage(note);
        if same_budget {
            self.used.usd = spent;
        }
    }

    fn reset_usage(&mut self, note: Option<&String>) {
        (self.blocked, self.question, self.manual_checkout) = (None, None, None);
        self.used = Usage::default();
        self.refused_hosts = RefusedHosts::default();
        self.notes.extend(note.cloned());
    }

    /// The user changed the feature's definition, so its tests must be updated.
    pub(crate) fn redefine(&mut self, kind: Kind) {
        if self.manual_checkout.is_none() {
            self.reset_usage(None);
        }
        self.revision += 1;
        let Some(mut work) = self.work.take() else { return };
        self.rebuild(&mut work);
        // The criteria's ids may now mean others.
        (work.red, work.criteria) = (None, None);
        if kind.starts_red() {
            self.next = Step::Test(TesterJob::Rewrite(Feedback::new(FeedbackSummary::Redefined)));
        }
        self.work = Some(work);
    }

    pub(crate) fn amend_by_hand(&mut self, size: Size, files: &[String]) {
        self.work.iter_mut().for_each(Work::withdraw_proof);
        if let Some(landing) = &mut self.landing {
            (landing.size, landing.files) = (size, files.to_vec());
        }
        self.revision += 1;
    }

    /// After an amendment by hand, its tests must be seen to fail again.
    pub(crate) fn prove_again(&mut self, kind: Kind) {
        let Some(work) = &mut self.work else { return };
        work.red = None;
        if kind.starts_red() && !matches!(self.next, Step::Test(_)) {
            self.next = Step::Red;
        }
    }

    pub(crate) fn remove_from_branch(&mut self, kind: Kind, removal: &Removal) {
        let commit = self.landing.take().map(|landing| landing.commit);
        (self.regressed, self.released, self.recovered) = (false, false, None);
        self.revision += 1;
        match removal {
            Removal::Displaced if self.work.is_some() => self.next = Step::Check,
            Removal::Displaced => {}
            Removal::Rewound => {
                let Self { evidence, sessions, cost, revision, notes, failed_attempts, .. } = std::mem::take(self);
                *self = Self { evidence, sessions, cost, revision, notes, failed_attempts, ..Self::default() };
            }
            Removal::Rejected { note, comments, same_budget } => {
                self.start_over(note.as_ref(), *same_budget);
                (self.comments, self.reviewed_commit) = (comments.clone(), commit);
                self.send_back_note.clone_from(note);
                self.feedback = Some(Feedback::new(FeedbackSummary::SentBack));
            }
            Removal::TakenOver { folder } => {
                self.hand_over(folder);
                self.reviewed_commit = commit;
            }
            Removal::FailedExample { feedback } => self.use_attempt(feedback.clone()),
            Removal::Culprit { feedback } => {
                self.blocked = Some(feedback.summary.clone());
                self.use_attempt(feedback.clone());
            }
        }
        if let Some(mut work) = self.work.take_if(|_| *removal != Removal::Displaced) {
            self.rebuild(&mut work);
            self.work = Some(work);
            if let Removal::Rejected { note, comments, .. } = removal
                && kind.starts_red()
                && (note.is_some() || !comments.is_empty())
            {
                self.next = Step::Test(TesterJob::Complaint);
            }
        }
        if std::mem::take(&mut self.outdated) && self.blocked.is_none() {
            self.redefine(kind);
        }
    }
}
