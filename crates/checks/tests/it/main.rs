#![allow(clippy::unwrap_used)]

mod scan;
