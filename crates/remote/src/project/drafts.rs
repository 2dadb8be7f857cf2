//! The copies of the draft files that the user edits here. An edit goes to the remote, and a new draft comes from it.
//! If both have changed a file the user's version wins, and the other is kept beside it.

use std::fs;
use std::path::PathBuf;

use sereno_project::plan_files::{COMMANDS_FILE, LIST_FILE};
use sereno_project::{digest, save};
use sereno_protocol::Result;

use super::RemoteProject;
use crate::calls::{Bytes, DraftState, Drafts, MirrorCall};
use crate::machine::Connection;

/// The plan's number, and the hashes of its spec and its list.
pub(super) type DraftsVersion = (u32, Option<String>, Option<String>);

impl RemoteProject {
    pub(super) fn drafts_dir(&self, number: u32) -> PathBuf {
        self.dir.join("drafts").join(format!("{number:03}"))
    }

    pub(super) fn draft_files(&self, number: u32) -> [PathBuf; 3] {
        ["spec.md", LIST_FILE, COMMANDS_FILE].map(|name| self.drafts_dir(number).join(name))
    }

    /// Takes no round trip unless either side has changed.
    pub(super) fn sync_drafts(&self, connection: &Connection) -> Result<()> {
        let mut copied = self.drafts.lock();
        let version = self.with_received(|view| {
            view.summary.plan.as_ref().map(|plan| (plan.number, plan.spec_hash.clone(), plan.plan_hash.clone()))
        });
        let (number, mut agreed) = self.record.lock().drafts.clone();
        let here = self.draft_files(number).map(|file| fs::read(file).ok());
        let files = [0, 1, 2].map(|at| DraftState {
            agreed: agreed[at].clone().filter(|_| here[at].is_some()),
            edited: here[at].clone().filter(|bytes| Some(digest(bytes)) != agreed[at]).map(Bytes),
        });
        if version.is_none() || version == *copied && files.iter().all(|file| file.edited.is_none()) {
            return Ok(());
        }

        let drafts: Drafts = self.ask(connection, MirrorCall::Drafts { number, files })?;
        let files = drafts.newer.iter().chain(&drafts.replaced).flatten();
        self.count_unasked(files.map(|file| file.0.len() as u64).sum());
        let is_same_plan = drafts.number == number;
        for (at, file) in self.draft_files(drafts.number).iter().enumerate() {
            let sent = here[at].as_ref().filter(|_| is_same_plan);
            agreed[at] = sent.map(|bytes| digest(bytes));
            if let Some(Bytes(replaced)) = &drafts.replaced[at] {
                save(&file.with_added_extension("earlier"), replaced)?;
            }
            let Some(Bytes(newer)) = &drafts.newer[at] else { continue };
            match fs::read(file).ok().filter(|now| Some(now) != sent && now != newer) {
                // The user has saved it meanwhile, so it goes there next time.
                Some(_) if is_same_plan => continue,
                // The remote has begun a plan under a number that it had used before.
                Some(older) => save(&file.with_added_extension("earlier"), &older)?,
                None => {}
            }
            save(file, newer)?;
            agreed[at] = Some(digest(newer));
        }
        self.change_record(|record| record.drafts = (drafts.number, agreed))?;
        *copied = version;
        if !is_same_plan {
            self.chores.wake();
        }
        Ok(())
    }
}
