//! The entries of trees.

use git2::{IndexEntry, ObjectFormat, Oid, TreeEntry};

pub(crate) const FOLDER: i32 = 0o040_000;
pub(crate) const FILE: i32 = 0o100_644;
pub(crate) const EXECUTABLE: i32 = 0o100_755;
pub(crate) const LINK: i32 = 0o120_000;
pub(crate) const SUBMODULE: i32 = 0o160_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub mode: i32,
    pub id: git2::Oid,
}

impl Entry {
    pub(crate) fn of(entry: &TreeEntry<'_>) -> Self {
        Self { mode: entry.filemode(), id: entry.id() }
    }

    pub(crate) fn indexed(file: &IndexEntry) -> Self {
        Self { mode: file.mode.cast_signed(), id: file.id }
    }
}

/// Reads a full id, whose length tells its format.
pub(crate) fn parse_id(hex: &str) -> Result<Oid, git2::Error> {
    Oid::from_str_ext(hex, if hex.len() == 64 { ObjectFormat::Sha256 } else { ObjectFormat::Sha1 })
}

/// The id that stands for no object.
pub(crate) fn zero_id(format: ObjectFormat) -> Oid {
    if format == ObjectFormat::Sha256 { Oid::ZERO_SHA256 } else { Oid::ZERO_SHA1 }
}
