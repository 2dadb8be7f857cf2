//! Finds or starts the executor and talks to it. Knows the protocol and nothing of what a command does.

mod client;
mod endpoint;
mod follower;
mod json_lines;
mod launch;
mod system;

pub use client::Client;
pub use endpoint::Endpoint;
pub use follower::{Follower, Update};
pub use json_lines::JsonLines;
pub use system::{Listener, Stream};
