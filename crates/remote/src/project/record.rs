//! What this machine must remember of a project on a remote, and cannot take the remote's word for.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sereno_project::save;
use sereno_protocol::{CommitId, ErrorCode, FeatureId, FileAction, Message, OrFail, Result};

use super::RemoteProject;
use super::approvals::Approvals;
use crate::calls::{Bytes, DeliveredFeature, MirrorName};
use crate::messages::RemoteMessage;
use crate::serving::MIRRORS;

const FILE: &str = "record.json";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub mirror: MirrorName,
    /// The branches on which the user has begun a plan or a task, each with the tip that was sent last. No other is
    /// sent beside the one that is checked out, and no other can be moved by accepting.
    pub bases: BTreeMap<String, Option<CommitId>>,
    /// The old and the new name of a base, until the mirror has been told.
    pub renamed: Option<(String, String)>,
    /// The repository's own `feature_list.json`, if the plan was read from it. Accepting may write over this version.
    pub imported: Option<(String, Bytes)>,
    /// For the repository and each submodule, a commit all of whose LFS objects have been sent.
    pub lfs_sent: BTreeMap<String, CommitId>,
    pub uses_lfs: bool,
    /// The plan's number, and the digest of each draft file as both machines last had it.
    pub drafts: (u32, [Option<String>; 3]),
    /// The commit of each feature whose diff the user has read since they last began a plan or sent work back.
    pub looked_at: BTreeMap<FeatureId, CommitId>,
    pub accept: Option<AcceptRecord>,
    #[serde(default)]
    pub approvals: Approvals,
}

/// The last accept. It is written before the branch moves, and git says whether that happened.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct AcceptRecord {
    pub key: String,
    pub base: String,
    pub to: CommitId,
    pub features: Vec<DeliveredFeature>,
    pub stage: AcceptStage,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum AcceptStage {
    Intended,
    Moved,
    /// The remote knows of it.
    Reported,
}

impl Record {
    pub(super) fn load(dir: &Path, root: &Path) -> Result<Self> {
        let path = &dir.join(FILE);
        match fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            read => {
                let bytes = read.or_fail(ErrorCode::Io, FileAction::Read { path })?;
                return serde_json::from_slice(&bytes).or_fail(ErrorCode::Damaged, FileAction::Read { path });
            }
        }
        let record = Self {
            mirror: MirrorName {
                token: uuid::Uuid::new_v4().simple().to_string()[..12].to_owned(),
                name: root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            },
            bases: BTreeMap::new(),
            renamed: None,
            imported: None,
            lfs_sent: BTreeMap::new(),
            uses_lfs: false,
            drafts: Default::default(),
            looked_at: Default::default(),
            accept: None,
            approvals: Approvals::default(),
        };
        save(path, &record.encode()).map(|()| record)
    }

    fn encode(&self) -> Vec<u8> {
        serde_json::json!(self).to_string().into_bytes()
    }
}

/// Names the mirror on each remote that the project in `project_dir` has used.
pub fn left_on_remotes(project_dir: &Path) -> Vec<Message> {
    let left = |dir: fs::DirEntry| {
        let record: Record = serde_json::from_slice(&fs::read(dir.path().join(FILE)).ok()?).ok()?;
        let folder = format!("{MIRRORS}/{}/{}", record.mirror.token, record.mirror.name);
        // With no view, that remote has never answered.
        let name = dir.file_name().into_string().ok().filter(|_| dir.path().join(super::views::FILE).exists())?;
        Some((name, folder))
    };
    let all: BTreeMap<_, _> =
        fs::read_dir(project_dir.join("remotes")).into_iter().flatten().flatten().filter_map(left).collect();
    all.iter().map(|(name, folder)| RemoteMessage::MirrorStays { name, folder }.into()).collect()
}

impl RemoteProject {
    /// The change is on the disk before it takes effect.
    pub(super) fn change_record(&self, change: impl FnOnce(&mut Record)) -> Result<()> {
        let mut record = self.record.lock();
        let mut changed = record.clone();
        change(&mut changed);
        let bytes = changed.encode();
        if bytes != record.encode() {
            save(&self.dir.join(FILE), &bytes)?;
        }
        *record = changed;
        Ok(())
    }
}
