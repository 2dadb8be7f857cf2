#![allow(clippy::unwrap_used)]

mod cargo;
mod declared;
mod diffs;
mod files;
mod go;
mod inline;
mod javascript;
mod project;
mod python;
mod reports;
mod robustness;
mod tampering;
