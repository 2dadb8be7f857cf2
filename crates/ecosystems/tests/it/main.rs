#![allow(clippy::unwrap_used)]

mod cargo;
mod declared;
mod failures;
mod files;
mod formats;
mod go;
mod helpers;
mod hosts;
mod inline;
mod javascript;
mod javascript_runners;
mod minitest;
mod mutants;
mod new_source;
mod packages;
mod project;
mod python;
mod rare;
mod reports;
mod robustness;
mod ruby;
mod selection;
mod setup;
mod tampering;
