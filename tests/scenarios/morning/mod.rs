//! Reviewing, sending back and accepting.

mod accepting;
mod by_hand;
mod hands;
mod pushing;
mod repositories;
mod sending_back;
mod work_branch;
