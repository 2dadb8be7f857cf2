//! The checks that the executor runs itself, a file for each. Calls no agent and moves no branch.

mod baseline;
mod branch;
mod examples;
mod landed;
mod services;
mod targets;

pub use baseline::first_failure;
pub use branch::{BranchChecker, FailedCheck, FeatureChain, has_passed};
pub use examples::{run_example, run_examples_again};
pub use landed::{LandedCheck, breaks, known_regressions, landed_checks, record_after_landing};
pub use services::{start_services, try_services};
pub use targets::measure_targets;
