//! The texts that Sereno writes about a project: `PROGRESS.md`, commit messages, the run's report and
//! notifications. Each is a function of the state; nothing here reads or writes a file.

mod commit;
mod notice;
mod overnight;
mod prettier;
mod progress;
mod validation;
mod webhook;
mod whole;
mod wording;

pub use commit::{
    FEATURE_TRAILER, PLAN_TRAILER, RESULT_TRAILER, feature_message, message_without_proof, plan_message,
    updated_message,
};
pub use notice::{Notice, notice};
pub use overnight::overnight;
pub use prettier::{PRETTIER_FORMATS_NOTHING, ignored_by_prettier};
pub use progress::{Done, PROGRESS_MARK, feature_list, plan_document, progress, spec_with_approval};
pub use webhook::{Post, post};
pub use whole::whole;
pub use wording::{count, flag_words};
