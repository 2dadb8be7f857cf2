#![allow(clippy::unwrap_used)]

mod migration;
mod schema;
