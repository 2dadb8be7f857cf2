//! Real HTTP, files, processes and sandbox. Only the model is scripted.
#![cfg(test)]

mod builtin;
mod cli;
mod command;
mod contract;
mod conversation;
mod provider_errors;
mod server;
mod tools;
mod wire;
mod world;
