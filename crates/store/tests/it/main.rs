#![allow(clippy::unwrap_used)]

mod log;
mod migration;
mod summary;
mod transcript;
