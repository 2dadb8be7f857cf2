#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod advance;
mod discovery;
mod history;
mod refs;
mod trees;
mod user;
mod worktree;
