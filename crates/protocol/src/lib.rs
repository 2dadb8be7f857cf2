//! What the executor and its clients say to each other. Types only: no I/O and no decisions.

mod action;
mod command;
mod event;
mod evidence;
mod failure;
mod feature;
mod project;
mod question;
mod session;
mod settings;
mod units;
mod wire;

pub use action::*;
pub use command::*;
pub use event::*;
pub use evidence::*;
pub use failure::*;
pub use feature::*;
pub use project::*;
pub use question::*;
pub use session::*;
pub use settings::*;
pub use units::*;
pub use wire::*;
