//! What the lines of a change hold: secrets, signs of stubs, reasons for a security review, and held-out values.

mod diff;
mod hidden;
mod secrets;
mod security;
mod stubs;

pub use diff::{Added, added_lines, is_import, loses_line, removed_lines};
pub use hidden::{HiddenValues, is_leftover};
pub use secrets::secrets;
pub use security::touches_security;
pub use stubs::stubs;
