//! What a channel of the link carries. It opens with one `Call` as a line of JSON, and is answered with an `Answer`.
//! A change here that an older peer could misread needs a new name for the capability `LINK`.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sereno_planning::SourceContent;
use sereno_protocol::{Command, CommitId, Failure, FeatureId, Numbered, Shown};
use sereno_repo::{LfsObject, MirrorRefs, MirrorSettings};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Call {
    /// A command that names no project. Gives its `Reply`.
    Command { key: Option<String>, command: Box<Command> },
    /// Has no `Answer`. Gives each `Progress` and `Terminal` event.
    Activity,
    /// Once it is answered, the channel is a connection to that port on the other machine's loopback.
    Port { port: u16 },
    Mirror {
        mirror: MirrorName,
        call: Box<MirrorCall>,
        /// The number of the last update that the caller has had over this link.
        seen: Option<u32>,
    },
}

/// The mirror is `mirrors/TOKEN/NAME` in the other machine's data folder.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MirrorName {
    pub token: String,
    pub name: String,
}

/// `module` names a submodule as `StoredSubmodule` does, and is empty for the repository itself.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MirrorCall {
    /// Once it is answered, gives the whole view as a `Numbered` event, and then each change.
    Follow,
    /// Gives only the view.
    View,
    /// The other machine puts in its own id for the project. Gives its `Reply`.
    Command {
        key: Option<String>,
        command: Box<Command>,
    },
    NewPlan {
        key: String,
        content: Box<SourceContent>,
        mock_ups: Vec<(String, Bytes)>,
        web: bool,
        folder: Option<String>,
    },
    /// Gives `Drafts`.
    Drafts {
        number: u32,
        files: [DraftState; 3],
    },
    /// Makes the repository if need be. Gives `Haves`.
    Haves {
        module: Vec<String>,
        sha256: bool,
        asked: Vec<CommitId>,
    },
    /// The pack follows.
    PutPack {
        module: Vec<String>,
        tip: Option<CommitId>,
        shallow: Vec<String>,
    },
    /// Gives those that are not there.
    LackingLfs {
        module: Vec<String>,
        objects: Vec<LfsObject>,
    },
    /// Their bytes follow.
    PutLfs {
        module: Vec<String>,
        objects: Vec<LfsObject>,
    },
    Checkout(Box<Checkout>),
    /// Gives the tip of the work branch, if there is one.
    WorkTip,
    /// The pack follows the answer.
    GetPack {
        wants: Vec<CommitId>,
        haves: Vec<CommitId>,
    },
    /// Gives whether each is there. The bytes of those that are follow.
    GetLfs {
        objects: Vec<LfsObject>,
    },
    /// Makes and checks the commits, and moves no branch. Gives a `Delivery`, if there is anything to accept.
    PrepareAccept {
        features: Vec<Shown>,
        only_listed: bool,
    },
    /// Sent once the mirror has the user's branch with these on it.
    FinishAccept {
        features: Vec<DeliveredFeature>,
    },
    /// Gives a `Push`.
    PreparePush,
    /// Gives `Work`.
    GetWork {
        feature: FeatureId,
    },
    /// The tree of `commit` is what the user has made of a feature that they took over.
    HandBack {
        key: String,
        feature: FeatureId,
        commit: CommitId,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Answer<T> {
    pub result: Result<T, Failure>,
    /// After a call that may have changed the project, so that no client sees its reply before its effect.
    /// It has all that changed since the call's `seen`.
    pub update: Option<Numbered>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Haves {
    /// Those of `asked` that are there.
    pub stored: Vec<CommitId>,
    pub tips: Vec<CommitId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Checkout {
    pub refs: MirrorRefs,
    pub tags: Vec<(String, CommitId)>,
    pub settings: MirrorSettings,
    /// What the checkout has beside or in place of its committed files. None for one that was sent before.
    pub files: BTreeMap<String, Option<Bytes>>,
    /// Those of `files` that the setting `copy` names.
    pub copy: Vec<String>,
}

/// The spec, the list or the commands, as the user's machine has it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct DraftState {
    /// The digest of the version on which both machines last agreed.
    pub agreed: Option<String>,
    pub edited: Option<Bytes>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Drafts {
    pub number: u32,
    /// Each file, unless the user's machine has that version.
    pub newer: [Option<Bytes>; 3],
    /// What an edit has replaced, where the user had not seen that.
    pub replaced: [Option<Bytes>; 3],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Delivery {
    pub base: String,
    pub onto: Option<CommitId>,
    pub to: CommitId,
    pub features: Vec<DeliveredFeature>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct DeliveredFeature {
    pub id: FeatureId,
    /// Its commit on the work branch.
    pub landed: CommitId,
    /// Its commit for the user's branch.
    pub commit: CommitId,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Push {
    pub tip: CommitId,
    pub branch: String,
    pub base: String,
    pub title: String,
    pub body: String,
}

/// A feature's files are the tree of `files`, as uncommitted work on `head` unless the two are the same.
#[derive(Serialize, Deserialize)]
pub(crate) struct Work {
    pub head: CommitId,
    pub files: CommitId,
}

/// Sent as Base64.
#[derive(Clone, PartialEq)]
pub(crate) struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(from)?).map(Self).map_err(serde::de::Error::custom)
    }
}
