//! One feature's way from pending to landed: which step follows which, and what each uses up.

mod steering;

use sereno_protocol::{
    Account, Cost, Evidence, Finding, Inquiry, Kind, Oid, Role, SessionView, Size, Stage, Time, Usd,
};

use crate::{Advance, Locks, Passed, Red, Setback};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    pub next: Step,
    pub work: Option<Work>,
    pub used: Tally,
    /// Why the work last went back to the implementer.
    pub setback: Option<Setback>,
    /// Where a session that ran out left off.
    pub handover: Option<String>,
    /// From the user, for every agent on this feature.
    pub notes: Vec<String>,
    /// The user's comments on lines, from when they last sent it back.
    pub comments: Vec<Finding>,
    /// The commit that they sent back.
    pub last_look: Option<Oid>,
    pub assumptions: Vec<String>,
    pub account: Option<Account>,
    /// What its implementer left for the agents of later features.
    pub tips: Option<String>,
    pub passed: Passed,
    pub amended: bool,
    pub regressed: bool,
    pub released: bool,
    pub outdated: bool,
    /// What its commit says of its result, when all else about it was lost.
    pub recovered: Option<String>,
    pub blocked: Option<String>,
    pub inquiry: Option<Inquiry>,
    /// The folder in which the user works on it.
    pub in_hand: Option<String>,
    /// Every failure that has used an attempt, fresh starts or not.
    pub failed_attempts: u32,
    pub landing: Option<Landing>,
    /// A job is working on it.
    pub active: bool,
    pub started: Option<Time>,
    pub evidence: Vec<Evidence>,
    pub sessions: Vec<SessionView>,
    pub cost: Cost,
    pub revision: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    /// The commit that it sits on.
    pub base: Oid,
    pub locks: Locks,
    /// All the work so far, without the held-out tests.
    pub tree: Oid,
    pub red: Option<Red>,
    /// Files in which a merge left conflict markers.
    pub conflicts: Vec<String>,
    /// An implementer has called `tree` finished.
    built: bool,
    /// The reviewers have approved it, and it has only been merged cleanly since.
    approved: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Landing {
    pub commit: Oid,
    pub at: Time,
    pub run: u32,
    pub size: Size,
    pub files: Vec<String>,
    pub accepted: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Step {
    #[default]
    Begin,
    Test(TesterJob),
    Red,
    Build,
    Check,
    Review(Role),
    Land,
}

/// What a tester is called for.
#[derive(Clone, Debug, PartialEq)]
pub enum TesterJob {
    Write,
    Rewrite(Setback),
    Ruling { case: String },
    Conflict { files: Vec<String> },
}

/// What a feature has used since the user last gave it a fresh start. Each count is capped at `attempts`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub attempts: u32,
    pub rulings: u32,
    pub empty_checks: u32,
    pub conflicts: u32,
    pub continuations: u32,
    pub missing_verdicts: u32,
    pub questions: u32,
    pub usd: Usd,
}

impl Track {
    pub fn stage(&self) -> Option<Stage> {
        match self.next {
            _ if self.landing.is_some() => None,
            // Whether a tester comes first depends on the feature's kind, and the next step says so at once.
            Step::Begin => None,
            Step::Test(_) => Some(Stage::Test),
            Step::Red => Some(Stage::Red),
            Step::Build => Some(Stage::Build),
            Step::Check => Some(Stage::Check),
            Step::Review(_) => Some(Stage::Review),
            Step::Land => Some(Stage::Land),
        }
    }

    /// The build attempt under way, from 1; 0 before the first.
    pub fn attempt(&self) -> u32 {
        match self.next {
            Step::Begin | Step::Test(_) | Step::Red => self.used.attempts,
            _ if self.blocked.is_some() => self.used.attempts.max(1),
            _ => self.used.attempts + 1,
        }
    }

    /// Why the next step may not be taken, once a cap is reached.
    pub fn exhausted(&self, kind: Kind, cap: u32) -> Option<String> {
        let used = self.used;
        let last = self.setback.as_ref().map_or("", |setback| &setback.summary);
        let times = |n: u32| if n == 1 { "once".to_owned() } else { format!("{n} times") };
        match &self.next {
            _ if used.conflicts > cap => Some(format!("It conflicted with other work {}.", times(used.conflicts))),
            _ if used.continuations > cap => {
                Some(format!("Its agents ran out of time or turns {}. Split it up.", times(used.continuations)))
            }
            Step::Test(TesterJob::Rewrite(setback)) if used.empty_checks >= cap => {
                let what =
                    if kind == Kind::Fix { "It could not be reproduced" } else { "No failing test could be had" };
                Some(format!("{what}. {}", setback.summary))
            }
            Step::Test(TesterJob::Ruling { .. }) if used.rulings >= cap => {
                Some(format!("Its tests were ruled on {} and are still in doubt. {last}", times(used.rulings)))
            }
            Step::Test(_) if used.empty_checks >= cap => Some("The tester changed nothing in its time.".to_owned()),
            Step::Build if used.attempts >= cap => Some(format!("It failed {}. {last}", times(used.attempts))),
            Step::Review(role) if used.missing_verdicts >= cap => Some(format!("The {role} agent gave no verdict.")),
            _ => None,
        }
    }

    pub(crate) fn advance(&mut self, at: Time, kind: Kind, run: u32, advance: &Advance) {
        self.revision += 1;
        match advance {
            Advance::Taken => {
                self.active = true;
                self.started = Some(at);
            }
            Advance::Left => self.active = false,
            Advance::Began { base, tree } => {
                let locks = Locks { tree: tree.clone(), files: Vec::new(), held_out: None };
                let (base, tree) = (base.clone(), tree.clone());
                self.work =
                    Some(Work { base, locks, tree, red: None, conflicts: Vec::new(), built: false, approved: false });
                self.next = if kind.starts_red() { Step::Test(TesterJob::Write) } else { Step::Build };
            }
            Advance::Saw { evidence } => self.evidence.push((**evidence).clone()),
            Advance::RanOut { progressed, what, notes } => self.run_out(*progressed, what, notes),
            Advance::Untestable => self.next = Step::Build,
            Advance::NoVerdict => self.used.missing_verdicts += 1,
            Advance::Landed { commit, size, files } => {
                let (commit, files) = (commit.clone(), files.clone());
                self.landing = Some(Landing { commit, at, run, size: *size, files, accepted: false });
                (self.setback, self.blocked) = (None, None);
            }
            Advance::Recovered { commit, size, files, result } => {
                let (commit, files) = (commit.clone(), files.clone());
                self.landing = Some(Landing { commit, at, run, size: *size, files, accepted: false });
                self.recovered = Some(result.clone());
                (self.work, self.blocked, self.inquiry) = (None, None, None);
            }
            Advance::Assumed { text, asked } => {
                self.used.questions += u32::from(*asked);
                if !self.assumptions.contains(text) {
                    self.assumptions.push(text.clone());
                }
            }
            Advance::Inquired { by, inquiry } => {
                self.blocked = Some(format!("The {by} asks: {}", inquiry.question));
                self.inquiry = Some(inquiry.clone());
            }
            Advance::Blocked { reason } => self.blocked = Some(reason.clone()),
            Advance::Retried { .. }
            | Advance::Decided { .. }
            | Advance::Skipped
            | Advance::Told { .. }
            | Advance::Released
            | Advance::TakenOver { .. }
            | Advance::HandedBack { .. } => self.steer(kind, advance),
            _ => {
                if let Some(mut work) = self.work.take() {
                    self.advance_work(&mut work, kind, advance);
                    self.work = Some(work);
                }
            }
        }
    }

    fn advance_work(&mut self, work: &mut Work, kind: Kind, advance: &Advance) {
        match advance {
            Advance::Tested { locks, tree } => self.relock(work, kind, locks, tree),
            Advance::SeenRed { red } => {
                work.built |= red.delivered_by.is_some();
                work.red = Some(red.clone());
                self.next = work.after_tests();
            }
            Advance::Empty { setback } => {
                self.used.empty_checks += 1;
                self.next = Step::Test(TesterJob::Rewrite(setback.clone()));
            }
            Advance::Upheld { reasoning } => {
                self.used.rulings += 1;
                self.handover = Some(match reasoning {
                    Some(reasoning) => format!("A tester looked again and upheld the tests: {reasoning}"),
                    None => "A tester looked again and upheld the tests.".to_owned(),
                });
                self.rebuild(work);
            }
            Advance::Amended { locks, tree } => {
                self.used.rulings += 1;
                self.used.attempts = self.used.attempts.saturating_sub(1);
                self.amended = true;
                self.relock(work, kind, locks, tree);
                self.handover = Some("A tester has since amended the tests. Read them again.".to_owned());
            }
            Advance::Saved { tree } => work.tree = tree.clone(),
            Advance::Built { tree, account, tips } => {
                (work.tree, work.built) = (tree.clone(), true);
                self.account = Some(account.clone());
                self.tips = tips.clone().or(self.tips.take());
                self.handover = None;
                self.next = Step::Check;
            }
            Advance::Failed { tree, setback, case } => {
                (work.tree, work.approved) = (tree.clone(), false);
                self.use_attempt(setback.clone());
                match case {
                    Some(case) => self.next = Step::Test(TesterJob::Ruling { case: case.clone() }),
                    None => self.rebuild(work),
                }
            }
            Advance::Disputed { tree, objection } => {
                work.tree = tree.clone();
                self.use_attempt(Setback::new(format!("The implementer disputed the tests: {objection}")));
                self.next = Step::Test(TesterJob::Ruling { case: "The implementer disputes a test.".to_owned() });
            }
            Advance::Checked { tree, passed } => {
                work.tree = tree.clone();
                work.conflicts.clear();
                self.passed = passed.clone();
                self.next = if work.approved { Step::Land } else { Step::Review(Role::Reviewer) };
            }
            Advance::Approved { by: Role::Reviewer } if self.passed.sensitive.is_some() => {
                self.next = Step::Review(Role::Security);
            }
            Advance::Approved { .. } => {
                work.approved = true;
                self.next = Step::Land;
            }
            Advance::Rebased { base, locked, tree, in_tests, in_code } => {
                (work.base, work.locks.tree, work.tree) = (base.clone(), locked.clone(), tree.clone());
                self.rebase(work, in_tests, in_code);
            }
            _ => {}
        }
    }

    fn relock(&mut self, work: &mut Work, kind: Kind, locks: &Locks, tree: &Oid) {
        (work.locks, work.tree, work.red, work.approved) = (locks.clone(), tree.clone(), None, false);
        self.handover = None;
        self.next = if kind.starts_red() { Step::Red } else { work.after_tests() };
    }

    fn rebuild(&mut self, work: &mut Work) {
        (work.built, work.approved) = (false, false);
        self.next = Step::Build;
    }

    fn use_attempt(&mut self, setback: Setback) {
        self.used.attempts += 1;
        self.failed_attempts += 1;
        self.setback = Some(setback);
    }

    fn run_out(&mut self, progressed: bool, what: &str, notes: &Option<String>) {
        match self.next {
            _ if progressed => {
                self.used.continuations += 1;
                let notes = notes.as_deref().map(|notes| format!(" Its last words:\n\n{notes}")).unwrap_or_default();
                self.handover = Some(format!("An earlier session stopped ({what}). Its work is in the tree.{notes}"));
            }
            Step::Test(_) => self.used.empty_checks += 1,
            _ => self.use_attempt(Setback::new(format!("The session stopped with nothing changed: {what}."))),
        }
    }

    fn rebase(&mut self, work: &mut Work, in_tests: &[String], in_code: &[String]) {
        work.conflicts.extend(in_tests.iter().chain(in_code).cloned());
        if !in_code.is_empty() {
            let summary = format!("Merging onto newer work left conflicts in {}.", in_code.join(", "));
            self.setback =
                Some(Setback::new(summary).with("Resolve the conflict markers, keeping what both sides do."));
            (work.built, work.approved) = (false, false);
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
    fn after_tests(&self) -> Step {
        if self.built { Step::Check } else { Step::Build }
    }
}
