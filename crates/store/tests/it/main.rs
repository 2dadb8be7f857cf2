#![allow(clippy::unwrap_used)]

mod checkpoint;
mod log;
mod migration;
mod summary;
mod transcript;
