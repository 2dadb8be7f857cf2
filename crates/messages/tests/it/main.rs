#![allow(clippy::unwrap_used)]

mod catalogue;
mod message;
mod wording;
