//! Ids, quantities and plain values that mean the same in the store and on the wire. No I/O and no decisions.
//!
//! Stored events hold these types, so a change to one needs a new format of the store. See `sereno-events`.

mod action;
mod cost;
mod error_code;
mod evidence;
mod feature;
mod folder;
mod journey;
mod packages;
mod plan;
mod run;
mod session;
mod toolchain;
mod units;

pub use action::*;
pub use cost::*;
pub use error_code::*;
pub use evidence::*;
pub use feature::*;
pub use folder::*;
pub use journey::*;
pub use plan::*;
pub use run::*;
pub use sereno_messages::{
    Argument, Coded, Interface, Language, Message, ToArgument, Wording, displayed_arguments, messages,
};
pub use session::*;
pub use toolchain::Toolchain;
pub use units::*;
