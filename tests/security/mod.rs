//! What an agent cannot reach, and where a key never goes.
