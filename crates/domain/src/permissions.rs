//! Open questions, and what the user has allowed or denied.

use serde::{Deserialize, Serialize};
use sereno_protocol::{Action, Answer, FeatureId, Grant, Permission, Question, QuestionId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Permissions {
    pub open: Vec<Question>,
    pub grants: Vec<Grant>,
    /// Not asked again until a run ends.
    denied: Vec<Permission>,
    asked: u32,
    granted: u32,
}

impl Permissions {
    pub fn next_question(&self) -> QuestionId {
        QuestionId(self.asked + 1)
    }

    pub fn grant_of(&self, permission: &Permission) -> Option<&Grant> {
        self.grants.iter().find(|grant| grant.permission == *permission)
    }

    pub fn is_denied(&self, permission: &Permission) -> bool {
        self.denied.contains(permission)
    }

    pub fn question_on(&self, permission: &Permission) -> Option<&Question> {
        self.open.iter().find(|question| question.permissions.contains(permission))
    }

    pub fn holds_back(&self, feature: &FeatureId) -> bool {
        self.open.iter().any(|question| question.parks && question.feature.as_ref() == Some(feature))
    }

    pub fn hosts(&self) -> Vec<String> {
        let host = |grant: &Grant| match &grant.permission {
            Permission::Host { host } => Some(host.clone()),
            Permission::Action { .. } => None,
        };
        self.grants.iter().filter_map(host).collect()
    }

    pub fn actions(&self) -> Vec<Action> {
        let action = |grant: &Grant| match &grant.permission {
            Permission::Action { action } => Some(action.clone()),
            Permission::Host { .. } => None,
        };
        self.grants.iter().filter_map(action).collect()
    }

    pub(crate) fn ask(&mut self, question: &Question) {
        self.asked = question.id.0;
        self.open.push(question.clone());
    }

    pub(crate) fn answer(&mut self, id: QuestionId, answer: Answer, only: Option<&[u32]>) {
        let Some(at) = self.open.iter().position(|question| question.id == id) else { return };
        for (position, permission) in (0..).zip(self.open.remove(at).permissions) {
            // The answer also applies to other features that wait on the same host.
            if matches!(permission, Permission::Host { .. }) {
                self.open.iter_mut().for_each(|other| other.permissions.retain(|asked| *asked != permission));
            }
            if answer == Answer::Deny || only.is_some_and(|only| !only.contains(&position)) {
                self.denied.push(permission);
            } else {
                self.denied.retain(|denied| *denied != permission);
                self.granted += 1;
                self.grants.push(Grant { id: self.granted, permission, once: answer == Answer::Once });
            }
        }
        self.open.retain(|question| !question.permissions.is_empty());
    }

    /// Removes `hosts` from the open questions, since the user has allowed them with the plan.
    pub(crate) fn close_for(&mut self, hosts: &[String]) {
        let is_allowed = |asked: &Permission| matches!(asked, Permission::Host { host } if hosts.contains(host));
        self.open.iter_mut().for_each(|question| question.permissions.retain(|asked| !is_allowed(asked)));
        self.open.retain(|question| !question.permissions.is_empty());
    }

    pub(crate) fn end_run(&mut self) {
        self.denied.clear();
        self.grants.retain(|grant| !(grant.once && matches!(grant.permission, Permission::Host { .. })));
    }
}
