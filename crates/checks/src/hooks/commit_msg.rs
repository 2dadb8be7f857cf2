//! Finding a commit message that the repository's `prepare-commit-msg` and `commit-msg` hooks accept.

use sereno_domain::FeatureEvent;
use sereno_protocol::{Flag, FlagKind, Result};
use sereno_report::{FEATURE_TRAILER, PLAN_TRAILER, has_same_trailers};
use sereno_workspace::Outcome;

use super::output::{last_words, sign_of_not_looking, sign_of_sandbox};
use super::{Hook, left_in_git};
use crate::checker::FeatureChecker;
use crate::messages::FlagMessage;

/// Each hook's name and arguments, in the order in which git runs them.
const HOOKS: [(&str, &str); 2] =
    [("prepare-commit-msg", ".git/COMMIT_EDITMSG message"), ("commit-msg", ".git/COMMIT_EDITMSG")];

impl FeatureChecker<'_> {
    /// The first of `wordings` that the hooks accept, with their edits. If there is none, the user is told why and the
    /// first is used: no agent could fix that, and the message says nothing about the proof of the code.
    pub fn choose_message(&self, wordings: &[String]) -> Result<String> {
        let mut hooks = Vec::new();
        for (name, args) in HOOKS {
            hooks.extend(Hook::find(self.context, name)?.map(|hook| (hook, args)));
        }
        let usual = wordings[0].clone();
        if hooks.is_empty() {
            return Ok(usual);
        }
        // If `setup` fails, so will a hook that needs it.
        self.workspace.prepare(&self.work.base, &self.work.tree)?;
        self.try_plan_message(&hooks)?;
        let refusal = match self.try_message(&hooks, &usual)? {
            Ok(message) => return Ok(message),
            Err(refusal) => refusal,
        };
        for wording in wordings[1..].iter().filter(|_| !refusal.passed() && !refusal.was_ended()) {
            if let Ok(message) = self.try_message(&hooks, wording)? {
                return Ok(message);
            }
        }
        let output = &last_words(&refusal);
        let hook = &refusal.command;
        self.flag_hook(if cannot_run(&refusal) {
            FlagMessage::MessageUnchecked { hook, output }
        } else {
            FlagMessage::MessageRefused { hook, output }
        })?;
        Ok(usual)
    }

    /// The plan's commit is made before anything may run, so the feature that follows it has its message tried.
    fn try_plan_message(&self, hooks: &[(Hook, &str)]) -> Result<()> {
        let repo = &self.context.repo;
        let base = repo.show(&self.work.base)?;
        if base.trailer(PLAN_TRAILER).is_none() || base.trailer(FEATURE_TRAILER).is_some() {
            return Ok(());
        }
        match self.try_message(hooks, &repo.message(&base.id)?)? {
            Err(refusal) if !cannot_run(&refusal) => self
                .flag_hook(FlagMessage::PlanMessageRefused { hook: &refusal.command, output: &last_words(&refusal) }),
            _ => Ok(()),
        }
    }

    /// The message as the hooks leave it, or the run that did not accept it.
    fn try_message(&self, hooks: &[(Hook, &str)], message: &str) -> Result<Result<String, Outcome>> {
        let mut message = message.to_owned();
        for (hook, args) in hooks {
            self.workspace.check_out(&self.work.base, &self.work.tree)?;
            let outcome = hook.run_with(self.workspace, args, &message)?;
            if !outcome.passed() || sign_of_not_looking(&outcome).is_some() {
                return Ok(Err(outcome));
            }
            let edited = self.context.redact(&left_in_git(self.workspace, "COMMIT_EDITMSG"));
            // Git reads trailers only in the last paragraph, so what a hook appends joins ours.
            let edited = match edited.strip_prefix(&message) {
                Some(appended) => format!("{message}{}", appended.trim_start()),
                None => edited,
            };
            // A hook may run an agent's code, which must not get to say what was proven.
            if has_same_trailers(&message, &edited) {
                message = edited;
            }
        }
        Ok(Ok(message))
    }

    fn flag_hook(&self, text: FlagMessage) -> Result<()> {
        let flag = Flag { kind: FlagKind::Hook, text: text.into() };
        self.context.project.advance(&self.feature.id, FeatureEvent::Flagged { flag })
    }
}

fn cannot_run(refusal: &Outcome) -> bool {
    refusal.passed() || refusal.was_ended() || sign_of_sandbox(refusal).is_some()
}
