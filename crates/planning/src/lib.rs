//! From a PRD, a list or a task to approved features: the planner and the first two gates. Builds nothing.

mod clarify;
mod committed;
mod documents;
mod drafting;
mod drafts;
mod earlier;
mod gates;
mod messages;
mod pdf;
mod plan;
mod planner;
mod prd;
mod proposing;
mod repair;
mod repo_commands;
mod requests;
pub mod shown;
mod source;
mod spec;
mod spec_edits;
mod spec_review;
mod start;
pub mod tasks;
mod watched;

pub use clarify::clarify;
pub use committed::{require_decided_setup, require_same_commands};
pub use documents::documents;
pub use drafts::{load_edits, load_readable_edits};
pub use gates::{approve, redraft, retry, save_plan, save_spec, split};
pub use prd::{Prd, is_mock_up};
pub use proposing::Proposing;
pub use repair::BrokenFile;
pub use source::{Input, read_path};
pub use start::{SourceContent, inspect, read_source, start, start_for_tasks, start_from};
pub use watched::Watched;
