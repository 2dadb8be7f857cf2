//! The bot against a scripted Bot API on loopback, with a stand-in for the executor. `tests/scenarios/phone.rs` has the
//! real executor.

#![cfg(test)]

mod bot_api;
mod buttons;
mod outages;
mod pairing;
mod rig;
mod texts;
