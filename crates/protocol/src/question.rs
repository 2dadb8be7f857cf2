//! Permissions that the user is asked for, and those that they have given.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{FeatureId, Message, Permission, QuestionId, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Question {
    pub id: QuestionId,
    /// The feature that asked; None for the project's set-up.
    pub feature: Option<FeatureId>,
    /// One action, or a batch of hosts.
    pub permissions: Vec<Permission>,
    pub why: Message,
    /// Its feature waits for the answer.
    pub parks: bool,
    pub asked: Time,
    /// When it counts as denied.
    pub expires: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Grant {
    pub id: u32,
    pub permission: Permission,
    pub once: bool,
}
