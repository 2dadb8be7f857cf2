//! The checks that the executor runs itself, a file for each. Calls no agent and moves no branch.

mod baseline;
mod branch;
mod candidate;
mod checker;
mod evidence;
mod examples;
mod feature;
mod hooks;
mod landed;
mod messages;
mod overlap;
mod red;
mod refusal;
mod review_diff;
mod runner_trial;
pub mod scan;
mod services;
mod steps;
mod targets;
mod unused;

pub use baseline::first_failure;
pub use branch::{BranchChecker, FailedCheck, FeatureChain, has_passed};
pub use checker::{BatchMember, FeatureChecker};
pub use evidence::{evidence, findings_text, record_after_landing, record_evidence};
pub use examples::{run_example, run_examples_again};
pub use feature::files_with_new_data;
pub use landed::{LandedCheck, breaks, known_regressions, landed_checks};
pub use review_diff::{MOST_BYTES_A_FILE, ReviewDiff};
pub use runner_trial::{runner_warning, try_runner};
pub use services::{start_services, try_services};
pub use targets::measure_targets;
pub use unused::used_only_by_tests;
