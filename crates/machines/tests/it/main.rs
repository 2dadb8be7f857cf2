#![cfg(test)]

mod prompts;
mod scratch;
mod service;
mod ssh_line;
mod survey;
