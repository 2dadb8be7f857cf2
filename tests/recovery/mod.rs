//! Kills, full disks and damaged stores.
