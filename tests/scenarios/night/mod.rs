//! Limits, waits and steering.
