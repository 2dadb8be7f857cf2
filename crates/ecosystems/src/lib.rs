//! Knows languages, test runners and package managers: what is a test, what a runner reported, and which files are
//! set-up or caches. Runs no process and reads no file. Each ecosystem is a folder in `ecosystem-registry`.
//!
//! It stops shortcuts without trapping honest work; it is no defence against code written to forge a runner's output.
//! Paths are relative to the repository and use `/`.

#[macro_use]
extern crate sereno_ecosystem_types;

mod absent;
mod browsers;
mod caches;
mod canary;
mod complaints;
mod declared;
mod dependencies;
mod failure;
mod files;
mod helpers;
mod instrument;
mod mutation;
mod new_source;
mod package_managers;
mod packages;
mod report;
mod scripts;
mod selection;
mod setup;
mod support;
mod test_paths;
mod traces;
mod tripwire;

pub use absent::absent;
pub use browsers::{BrowserTraffic, browser_traffic, refusal_counts};
pub use caches::{cache_markers, is_installed_package, is_regenerated, is_reusable_cache, never_committed, toolchains};
pub use canary::{may_tamper, with_canaries};
pub use complaints::complaints;
pub use declared::{added_tests, declared_tests};
pub use dependencies::Dependencies;
pub use failure::{first_error, shows_refusal, unloadable_helper, was_killed};
pub use files::{
    is_check_setup, is_conventional_test, is_dependency_file, is_generated, is_listed_in_build, is_prose,
    is_runner_setup, is_source, lists_dependencies, usual_commands,
};
pub use helpers::{is_helper, is_named_as_helper, shadows};
pub use instrument::{RESULTS_FILE, instrument, report_paths};
pub use mutation::{Mutant, MutantKind, MutatedFunction, function_lines, mutants, unchanged_functions};
pub use new_source::NewSource;
pub use package_managers::{registry_hosts, registry_queries, wants_login};
pub use packages::{is_manifest, is_part_of_project, may_be_package, usual_commands_in};
pub use report::{Report, Shortfall, names_a_test};
pub use scripts::{is_under_test, loaded_by_settings, preloaded_files, scripts_behind};
pub use selection::only_selects_tests;
pub use sereno_ecosystem_registry::rust::inline;
pub use sereno_ecosystem_types::ecosystem::Absent;
pub use sereno_ecosystem_types::messages::Missing;
pub use sereno_ecosystem_types::outline::Declared;
pub use sereno_ecosystem_types::patterns::{compiled_pattern, forget_patterns};
pub use sereno_ecosystem_types::re;
pub use sereno_ecosystem_types::report_files::{REPORT_PREFIX, ReportFile};
pub use sereno_ecosystem_types::runner::Instrumented;
pub use setup::{runner_changed, with_old_setup};
pub use support::{is_check_script, is_test_or_hook, is_test_program, may_affect_other_tests};
pub use test_paths::TestPaths;
pub use traces::Traces;
pub use tripwire::{hides_its_tests, shows_tripwire, trip};
