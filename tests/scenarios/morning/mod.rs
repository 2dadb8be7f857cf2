//! Reviewing, sending back and accepting.

mod accepting;
mod by_hand;
mod checked_trees;
mod hands;
mod noticing;
mod plan_files;
mod prettier;
mod pushing;
mod replays;
mod repositories;
mod results;
mod rework;
mod sending_back;
mod work_branch;
