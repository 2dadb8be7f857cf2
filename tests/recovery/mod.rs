//! Crashes, a full disk and a damaged store: nothing is lost, repeated or left running.

mod accepting;
mod branches;
mod damage;
mod disk;
mod kills;
mod mirror;
pub mod provider;
mod pruning;
mod races;
mod releases;
pub mod rig;
mod soak;
mod unsaved;
