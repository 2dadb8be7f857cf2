//! Keeps the open projects, and gives each command of the protocol to the crate that carries it out. Knows no socket.

mod demo;
mod diagnostics;
mod executor;
mod product;
mod projects_messages;
mod reading;
mod settings;
mod terminals;

pub use diagnostics::{LOG_FOLDER, diagnose};
pub use executor::Executor;
pub use sereno_planning::{Input, Prd, read_path};
pub use sereno_remote::{is_any_remote_used, serve as serve_link};
pub use sereno_workspace::clean_up_at_start;
