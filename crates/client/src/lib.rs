//! Finds or starts the executor and talks to it. Knows the protocol and nothing of what a command does.

mod client;
mod endpoint;
mod json_lines;
mod local_socket;
mod messages;
mod system;
mod transport;

pub use client::{Client, Follower, Update};
pub use endpoint::Endpoint;
pub use json_lines::JsonLines;
pub use local_socket::LocalSocket;
pub use system::{Listener, Stream};
pub use transport::{Connection, Transport};
