//! One worktree in its sandbox: laying a tree in it, installing its dependencies, taking its snapshot.

mod command;
mod setup;
mod snapshot;
mod strays;

use std::path::PathBuf;

use sereno_domain::Owner;
use sereno_execution::{Cancel, Limits, Network, Sandbox, package_hosts};
use sereno_protocol::{ErrorCode, Oid, OrFail, Result};
use sereno_repo::Worktree;
use tempfile::TempDir;

pub use command::{Invocation, Outcome};
pub use snapshot::{MOST_FILE_BYTES, OVERLAP_BYTES, REMOVED_SECRET, read_in_pieces, snapshot};

use crate::site::Slot;
use crate::workshop::Workshop;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// Where agents work.
    Work,
    /// Where the executor checks. No agent enters it, or shares its package caches.
    Check,
}

impl Side {
    pub fn folder(self) -> &'static str {
        match self {
            Self::Work => "work",
            Self::Check => "check",
        }
    }
}

pub struct Bench<'a> {
    pub shop: &'a Workshop,
    pub worktree: Worktree,
    pub owner: Owner,
    pub slot: u32,
    pub cancel: Cancel,
    side: Side,
    dir: PathBuf,
}

impl<'a> Bench<'a> {
    pub fn open(shop: &'a Workshop, slot: &Slot, side: Side, owner: Owner, cancel: &Cancel) -> Result<Self> {
        let dir = shop.site.slot_dir(slot.number).join(side.folder());
        Ok(Self {
            shop,
            worktree: shop.job_worktree(&dir)?,
            owner,
            slot: slot.number,
            cancel: cancel.clone(),
            side,
            dir,
        })
    }

    /// In a folder that belongs to no job.
    pub fn at(shop: &'a Workshop, dir: PathBuf, side: Side, owner: Owner, cancel: &Cancel) -> Result<Self> {
        Ok(Self { shop, worktree: shop.repo.worktree(&dir)?, owner, slot: 0, cancel: cancel.clone(), side, dir })
    }

    /// Makes the files exactly `treeish`, as uncommitted work on `head`. Ignored files stay where agents work; a check
    /// keeps only caches and what `setup` installed.
    pub fn lay(&self, head: &Oid, treeish: &Oid) -> Result<()> {
        let treeish = if self.side == Side::Check { &self.shop.as_delivered(treeish)? } else { treeish };
        let ignored = self.worktree.reset(head, treeish)?;
        if self.side == Side::Check {
            self.clear_strays(&ignored)?;
        }
        self.shop.copies.iter().try_for_each(|(path, bytes)| self.worktree.put_file(path, bytes))
    }

    pub fn sandbox(&self) -> Sandbox {
        let Workshop { site, repo, grants, commands, .. } = self.shop;
        let machine = &site.common.machine;
        let answered = site.read(|state| state.permissions.hosts());
        Sandbox {
            tree: self.worktree.path().to_owned(),
            read: [grants.read.clone(), self.worktree.readable()].concat(),
            write: grants.write.clone(),
            hide: vec![
                machine.data_dir.clone(),
                machine.config_dir.clone(),
                site.root.clone(),
                repo.git_dir().to_owned(),
            ],
            home: machine.home.clone(),
            caches: self.caches(),
            user_env: machine.env.clone(),
            network: Network {
                hosts: [commands.hosts.clone(), answered].concat(),
                trusted_hosts: [grants.hosts.clone(), package_hosts(&machine.home, &machine.env)].concat(),
                ports: grants.ports.clone(),
                open_web: false,
            },
            bridge: site.common.binary.clone(),
            unconfined: !self.shop.sandboxed,
            limits: Limits { memory: grants.memory, disk: grants.disk, processes: grants.processes },
            disposable: self.side == Side::Check,
        }
    }

    fn caches(&self) -> PathBuf {
        self.shop.site.dir.join("caches").join(self.side.folder())
    }

    /// An empty folder outside the tree, for one session.
    pub fn scratch(&self) -> Result<TempDir> {
        tempfile::Builder::new()
            .prefix("scratch-")
            .tempdir_in(&self.dir)
            .or_fail(ErrorCode::Io, "make a scratch folder")
    }
}

/// Whether `command` has `path` as one of its words.
pub fn names(command: &str, path: &str) -> bool {
    command
        .split(|c: char| c.is_whitespace() || ";&|()<>\"'".contains(c))
        .any(|word| word.trim_start_matches("./") == path)
}
