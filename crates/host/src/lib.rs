//! The user's machine: its folders, environment, settings and keychain. It knows nothing of projects or runs, and
//! never writes a key to a file unencrypted.

mod config;
mod encrypted_keys;
mod keys;
mod machine;
mod messages;
mod ollama;
mod power;
mod servers;
mod system;
mod watch;
mod webhook;

pub use config::*;
pub use encrypted_keys::allow_encrypted_keys;
pub use keys::Keys;
pub use machine::{Machine, has_own_toolchain, private_folder};
pub use messages::FieldProblem;
pub use ollama::{OllamaContext, ollama_context};
pub use power::{Awake, Battery, battery, keep_awake};
pub use secrecy::{ExposeSecret, SecretString};
pub use servers::local_servers;
pub use system::{find_program, free_space, give_back_memory, keep_one_heap};
pub use watch::{Watch, watch};
pub use webhook::{check_address, post};
