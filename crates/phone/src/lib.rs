//! The user's Telegram bot: pairing, what the chat shows, and its buttons. It reaches the executor only through
//! `Projects`, so it can ask for nothing that `Action` does not list.

mod action;
mod api;
mod bot;
mod conversation;
mod draft;
mod messages;
mod needs;
mod pairing;
mod plain_text;
mod polling;
mod record;
mod results;
mod sending;
mod status;
mod watching;
mod without_code;

pub use action::{Action, Landed, Outcome, Projects, Target};
pub use api::SERVER_VARIABLE;
pub use bot::Timing;
pub use messages::Refusal;
pub use pairing::Phone;
