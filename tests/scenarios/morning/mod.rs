//! Reviewing, sending back and accepting.
