//! Reviewing, sending back and accepting.

mod accepting;
mod hands;
mod sending_back;
