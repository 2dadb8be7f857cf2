//! From a PRD, a list or an errand to work that can run.
