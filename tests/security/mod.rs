//! What an agent cannot reach, and where a key never goes.

mod approvals;
mod confinement;
mod grants;
mod keys;
