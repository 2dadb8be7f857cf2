//! What the executor and its clients say to each other. Types only: no I/O and no decisions.

mod action;
mod command;
mod errand;
mod event;
mod evidence;
mod failure;
mod feature;
mod history;
mod planning;
mod preflight;
mod project;
mod question;
mod review;
mod run;
mod session;
mod settings;
mod units;
mod wire;

pub use action::*;
pub use command::*;
pub use errand::*;
pub use event::*;
pub use evidence::*;
pub use failure::*;
pub use feature::*;
pub use history::*;
pub use planning::*;
pub use preflight::*;
pub use project::*;
pub use question::*;
pub use review::*;
pub use run::*;
pub use session::*;
pub use settings::*;
pub use units::*;
pub use wire::*;
