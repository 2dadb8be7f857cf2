#![allow(clippy::unwrap_used)]

mod english_strings;
mod generated;
