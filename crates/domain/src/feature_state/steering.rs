//! Changes to a feature's state from outside its pipeline: the user's commands, and rewrites of the branch.

use sereno_protocol::{Flag, FlagKind, Kind, Size};

use super::{FeatureState, Step, TesterJob, Usage};
use crate::{FeatureEvent, Feedback, Removal};

impl FeatureState {
    pub(super) fn steer(&mut self, kind: Kind, advance: &FeatureEvent) {
        match advance {
            FeatureEvent::Retried { note } => self.reset_usage(note.as_ref()),
            FeatureEvent::Decided { answer } => {
                let question = self.inquiry.take().map(|inquiry| inquiry.question).unwrap_or_default();
                self.reset_usage(Some(&format!("Asked: {question}\nAnswer: {answer}")));
            }
            FeatureEvent::Skipped => self.blocked = Some("You skipped it.".to_owned()),
            FeatureEvent::Told { note } => self.notes.push(note.clone()),
            FeatureEvent::Released => self.released = true,
            FeatureEvent::Cleared => self.admissions.standing.clear(),
            FeatureEvent::TakenOver { folder } => self.hand_over(folder),
            FeatureEvent::HandedBack { locks, tree } => {
                self.reset_usage(None);
                let Some(mut work) = self.work.take() else { return };
                if work.tree != *tree {
                    self.account = None;
                    self.admissions.latest.clear();
                }
                (work.tree, work.built, work.approved) = (tree.clone(), true, false);
                (self.setback, self.handover) = (None, None);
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

    fn hand_over(&mut self, folder: &str) {
        self.blocked = Some("You have taken it over. Hand it back to have it checked.".to_owned());
        (self.in_hand, self.inquiry) = (Some(folder.to_owned()), None);
    }

    fn reset_usage(&mut self, note: Option<&String>) {
        (self.blocked, self.inquiry, self.in_hand) = (None, None, None);
        self.used = Usage::default();
        self.notes.extend(note.cloned());
    }

    /// The user changed the feature's definition, so its tests must be updated.
    pub(crate) fn redefine(&mut self, kind: Kind) {
        if self.in_hand.is_none() {
            self.reset_usage(None);
        }
        self.revision += 1;
        let Some(mut work) = self.work.take() else { return };
        self.rebuild(&mut work);
        work.red = None;
        if kind.starts_red() {
            let why =
                Feedback::new("The user has edited this feature or its requirements. Bring its tests up to date.");
            self.next = Step::Test(TesterJob::Rewrite(why));
        }
        self.work = Some(work);
    }

    /// The flag lasts until the feature's next check, which replaces `passed`.
    pub(crate) fn amend_by_hand(&mut self, size: Size, files: &[String]) {
        let text = "You amended its commit by hand, and the proof is of the version before. \
                    To have yours proven, take it over and hand it back.";
        let flag = Flag { kind: FlagKind::NotShown, text: text.into() };
        if !self.passed.flags.contains(&flag) {
            self.passed.flags.push(flag);
        }
        if let Some(landing) = &mut self.landing {
            (landing.size, landing.files) = (size, files.to_vec());
        }
        self.revision += 1;
    }

    /// Its tests must be seen to fail again, and its reviewers must approve it again.
    pub(crate) fn prove_again(&mut self, kind: Kind) {
        let Some(work) = &mut self.work else { return };
        (work.red, work.approved) = (None, false);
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
            Removal::Rejected { note, comments } => {
                self.reset_usage(note.as_ref());
                (self.comments, self.last_look) = (comments.clone(), commit);
                self.setback = Some(Feedback::new("The user reviewed this work and sent it back."));
            }
            Removal::TakenOver { folder } => {
                self.hand_over(folder);
                self.last_look = commit;
            }
            Removal::FailedExample { setback } => self.use_attempt(setback.clone()),
            Removal::Culprit { setback } => {
                self.blocked = Some(setback.summary.clone());
                self.use_attempt(setback.clone());
            }
        }
        if let Some(mut work) = self.work.take_if(|_| *removal != Removal::Displaced) {
            self.rebuild(&mut work);
            self.work = Some(work);
        }
        if std::mem::take(&mut self.outdated) && self.blocked.is_none() {
            self.redefine(kind);
        }
    }
}
