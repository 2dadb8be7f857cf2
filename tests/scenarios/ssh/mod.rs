//! Another machine, behind a real OpenSSH server.

mod night;
mod server;
mod setup;
mod systemd;
