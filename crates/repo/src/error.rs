//! Turning the errors of git2 and of the file system into failures.

pub(crate) use sereno_disk::present;
use sereno_protocol::{Failure, Message, Result};

use crate::messages::RepoError;

pub(crate) fn could_not(doing: impl Into<Message>, cause: Message) -> Failure {
    Failure::from(RepoError::CouldNot { doing: doing.into(), cause })
}

/// `OrFail` for git2, whose errors would print their class and code as well.
pub(crate) trait OrGit<T> {
    fn or_git(self, doing: impl Into<Message>) -> Result<T>;
}

impl<T> OrGit<T> for Result<T, git2::Error> {
    fn or_git(self, doing: impl Into<Message>) -> Result<T> {
        self.map_err(|error| could_not(doing, Message::text(error.message())).caused_by(error))
    }
}

/// Turns "not found" into None, and keeps other errors.
pub(crate) fn found<T>(result: Result<T, git2::Error>) -> Result<Option<T>, git2::Error> {
    match result {
        Err(error) if error.code() == git2::ErrorCode::NotFound => Ok(None),
        other => other.map(Some),
    }
}
