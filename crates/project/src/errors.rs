//! The errors that end work early.

use sereno_protocol::{Failure, Result};

use crate::messages::ProjectError;

/// The error that ends work early without counting as a failure.
pub fn cancelled() -> Failure {
    Failure::from(ProjectError::Stopped)
}

/// Turns a panic into an error, so that a bug in one job does not leave the run waiting for ever.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|_| Err(ProjectError::OwnBug.into()))
}
