#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod advance;
mod discovery;
mod garbage;
mod history;
mod refs;
mod trees;
mod user;
mod worktree;
