#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod child;
mod config;
mod forms;
mod keys;
mod machine;
mod repair;
mod sizes;
mod watch;
