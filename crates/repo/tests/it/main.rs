#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod advance;
mod clones;
mod discovery;
mod garbage;
mod history;
mod pushing;
mod refs;
mod search;
mod settings;
mod transfer;
mod trees;
mod user;
mod worktree;
