//! What the user looks at and does at the third gate.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{CommitId, Size};

/// A feature's commit, or its work so far, without Sereno's own plan files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Diff {
    pub commit: Option<CommitId>,
    pub files: Vec<FileDiff>,
    /// A run would fail early.
    pub has_last_look: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct FileDiff {
    pub path: String,
    /// Its old path.
    pub renamed_from: Option<String>,
    pub change: Change,
    pub size: Size,
    /// The file's part of `git diff`, with its header. None when it is too large to send.
    pub patch: Option<String>,
    pub binary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Added,
    Modified,
    Deleted,
}

/// One side of a file in a diff.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum DiffSide {
    Before,
    After,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FileContent {
    Text {
        text: String,
    },
    /// PNG, JPEG, GIF or WebP, known by its content.
    Image {
        mime: String,
        base64: String,
    },
    /// Any other binary file, or one above 8 MB.
    Unshown {
        bytes: u32,
    },
    Absent,
}

/// The work branch, pushed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Published {
    pub remote: String,
    pub branch: String,
    pub title: String,
    /// The report, as the pull request's text.
    pub body: String,
    /// Set if the `gh` program opened the pull request, or found it open.
    pub pull_request: Option<String>,
}
