#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod child;
mod config;
mod keys;
mod machine;
mod sizes;
mod watch;
