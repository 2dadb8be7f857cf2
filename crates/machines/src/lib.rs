//! Prepares a machine for runs: checks another one, installs `sereno` there and passes on what ssh asks; has this one
//! start Sereno when it boots. Knows no project, and nothing of the link that carries the protocol.

mod install;
mod messages;
mod probe;
mod program;
mod prompts;
mod reboot;
mod service;
mod shell;
mod survey;

pub use install::install;
pub use probe::unreachable_executor;
pub use prompts::{ASKPASS_VARIABLE, Attempt, Prompts};
pub use reboot::examine_reboot;
pub use service::Service;
pub use survey::{Survey, survey};
