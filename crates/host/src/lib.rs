//! The user's machine: its folders, environment, settings and keychain. The only crate that reads the
//! process's environment. It knows nothing of projects or runs, and never writes a key to a file.

mod config;
mod keys;
mod login;
mod machine;
mod watch;

pub use config::{AgentConfig, Config, Grants, Limits, Price, set_up_agent, suggestions, waive_sandbox};
pub use keys::Keys;
pub use machine::Machine;
pub use secrecy::{ExposeSecret, SecretString};
pub use watch::{Watch, watch};
