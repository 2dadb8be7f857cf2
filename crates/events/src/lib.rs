//! The stored types. Knows nothing of the wire, performs no I/O, and gives no event its meaning.

mod delivery;
mod evidence;
mod feature_event;
mod log_event;
mod plan;
mod run;

pub use delivery::*;
pub use evidence::*;
pub use feature_event::*;
pub use log_event::*;
pub use plan::*;
pub use run::*;
