//! Says what tests, diffs and a runner's output mean. Runs no process and reads no file.
//!
//! It stops shortcuts without trapping honest work; it is no defence against code written to forge a runner's output.
//! Paths are relative to the repository and use `/`.

#[macro_use]
mod patterns;

mod absent;
mod canary;
mod complaints;
mod declared;
mod diff;
mod failure;
mod helpers;
mod hidden;
pub mod inline;
mod instrument;
mod items;
mod paths;
mod recipes;
mod report;
mod scripts;
mod secrets;
mod security;
mod setup;
mod stubs;
mod support;
mod text;
mod tokens;
mod tripwire;

pub use absent::{Absent, absent};
pub use canary::{may_tamper, with_canaries};
pub use complaints::complaints;
pub use declared::{Declared, added_tests, declared_tests};
pub use diff::{Added, added_lines, removed_lines};
pub use failure::{first_error, shows_refusal, unloadable_helper, was_killed};
pub use helpers::{is_helper, is_named_as_helper, shadows};
pub use hidden::{HiddenValues, Traces, is_leftover};
pub use instrument::{Instrumented, instrument};
pub use paths::{TestPaths, is_generated, is_source};
pub use patterns::forget_patterns;
pub use report::{Report, Shortfall, names_a_test};
pub use scripts::{is_under_test, loaded_by_settings, preloaded_files, scripts_behind};
pub use secrets::secrets;
pub use security::touches_security;
pub use setup::{is_check_setup, is_dependency_file, is_runner_setup, runner_changed, with_old_setup};
pub use stubs::stubs;
pub use support::{is_check_script, is_test_program, may_affect_other_tests};
pub use tripwire::{shows_tripwire, trip};
