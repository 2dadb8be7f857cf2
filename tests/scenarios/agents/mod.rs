//! External agents, from the settings to a commit.
