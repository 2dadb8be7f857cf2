//! The phone that is paired with an executor.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Failure, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct PhoneView {
    pub state: PhoneState,
    /// The bot's token is lost when the executor exits.
    pub token_in_memory: bool,
    /// Why messages do not get through now.
    pub problem: Option<Failure>,
}

/// `bot` is the bot's user name, without the `@`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PhoneState {
    Unpaired,
    /// Whoever opens `link` first is paired. `qr` is its QR code with the margin, by rows; true is dark.
    Pairing {
        bot: String,
        link: String,
        qr: Vec<Vec<bool>>,
        expires: Time,
    },
    /// The token is stored, and the code was not used.
    Expired {
        bot: String,
    },
    Paired {
        bot: String,
        user: String,
        user_id: String,
    },
}
