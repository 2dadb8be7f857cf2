//! Shortcuts that must not land, and honest work that must.
