//! Real HTTP, files, processes and sandbox. Only the model is scripted.
#![cfg(test)]

mod builtin;
mod cli;
mod command;
mod contract;
mod conversation;
mod server;
mod tools;
mod trouble;
mod wire;
mod world;
