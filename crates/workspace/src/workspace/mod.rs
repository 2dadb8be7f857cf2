//! One worktree in its sandbox: checking out a tree, installing its dependencies, taking its snapshot.

mod access;
mod command;
mod ignored_files;
mod live_edits;
mod refused_files;
mod reports;
mod setup;
mod snapshot;
mod submodules;

use std::path::PathBuf;
use std::sync::Arc;

use sereno_domain::Owner;
use sereno_execution::{Cancel, HostRules, Limits, Network, Sandbox, Scratch, package_hosts};
use sereno_host::Grants;
use sereno_project::Slot;
use sereno_protocol::{CommitId, ErrorCode, Message, OrFail, Result, TreeIsh};
use sereno_repo::Worktree;

use crate::context::{FileContents, RunContext};
use crate::disposable::{SCRATCH_PREFIX, SETUP_STAMP, WorkspaceKind, discard_worktree, holds_unsaved_work};
use crate::hosts::OtherHosts;
use crate::messages::Doing;

pub use command::{Invocation, MutantRun, Outcome};
pub use snapshot::{MOST_FILE_BYTES, OVERLAP_BYTES, REMOVED_SECRET, encoded_forms, read_in_pieces, snapshot};
pub use submodules::{keep_submodule_edits, set_aside_submodule_edits};

pub struct Workspace<'a> {
    pub context: &'a RunContext,
    pub worktree: Worktree,
    pub owner: Owner,
    pub slot: u32,
    pub cancel: Cancel,
    kind: WorkspaceKind,
    dir: PathBuf,
    /// It belongs to a job and not to the user, so it can be deleted.
    is_of_job: bool,
}

impl<'a> Workspace<'a> {
    pub fn open(
        context: &'a RunContext,
        slot: &Slot,
        kind: WorkspaceKind,
        owner: Owner,
        cancel: &Cancel,
    ) -> Result<Self> {
        let dir = context.project.slot_dir(slot.number).join(kind.folder());
        let worktree = context.job_worktree(&dir).or_else(|failure| {
            if kind == WorkspaceKind::Work && holds_unsaved_work(&context.project, slot.number) {
                return Err(failure);
            }
            tracing::warn!(%failure, "a worktree could not be opened, and is made anew");
            discard_worktree(&dir).and_then(|()| context.job_worktree(&dir))
        })?;
        let worktree = if kind == WorkspaceKind::Check { worktree.disposable() } else { worktree }.watched();
        Ok(Self { context, worktree, owner, slot: slot.number, cancel: cancel.clone(), kind, dir, is_of_job: true })
    }

    /// Opens a workspace in a folder that belongs to no job.
    pub fn at(
        context: &'a RunContext,
        dir: PathBuf,
        kind: WorkspaceKind,
        owner: Owner,
        cancel: &Cancel,
    ) -> Result<Self> {
        Ok(Self {
            context,
            worktree: context.open_worktree(&dir)?,
            owner,
            slot: 0,
            cancel: cancel.clone(),
            kind,
            dir,
            is_of_job: false,
        })
    }

    /// Makes the files exactly `treeish`, as uncommitted work on `head`. Ignored files stay where agents work; a check
    /// keeps only caches and what `setup` installed. A job's tree that cannot be cleaned is thrown away and made anew.
    pub fn check_out(&self, head: &CommitId, treeish: &dyn TreeIsh) -> Result<()> {
        match self.check_out_in_place(head, treeish) {
            Err(failure) if self.is_of_job && failure.code != ErrorCode::NotFound => {
                tracing::warn!(code = ?failure.code, "a worktree could not be cleaned, and is made anew");
            }
            checked_out => return checked_out,
        }
        let was_set_up = self.dir.join(SETUP_STAMP).metadata().is_ok_and(|stamp| stamp.len() > 0);
        discard_worktree(&self.dir)?;
        self.context.open_worktree(&self.dir)?;
        self.check_out_in_place(head, treeish).map_err(|failure| self.worktree.about_files(failure))?;
        // The caller needs the dependencies. If `setup` fails now, the command that needs them will fail too.
        if was_set_up { self.prepare(head, treeish).map(drop) } else { Ok(()) }
    }

    fn check_out_in_place(&self, head: &CommitId, treeish: &dyn TreeIsh) -> Result<()> {
        let delivered =
            (self.kind == WorkspaceKind::Check).then(|| self.context.as_delivered(head, treeish)).transpose()?;
        let (head, treeish) = delivered.as_ref().map_or((head, treeish), |(head, tree)| (head, tree as &dyn TreeIsh));
        let ignored = self.worktree.reset(head, treeish)?;
        if self.kind == WorkspaceKind::Check {
            self.clear_ignored(&ignored)?;
        }
        self.put_files(&self.context.copies)
    }

    pub fn put_files(&self, files: &FileContents) -> Result<()> {
        files.iter().try_for_each(|(path, bytes)| self.worktree.put_file(path, bytes))
    }

    pub fn sandbox(&self) -> Sandbox {
        let RunContext { project, repo, grants, commands, machine, .. } = self.context;
        let Grants { read, write, .. } = self.context.current_grants();
        Sandbox {
            tree: self.worktree.path().to_owned(),
            checkout: Some(project.root.clone()),
            writes_git: false,
            read: [read, self.worktree.readable()].concat(),
            write,
            hide: vec![
                machine.data_dir.clone(),
                machine.config_dir.clone(),
                project.root.clone(),
                repo.git_dir().to_owned(),
            ],
            home: machine.home.clone(),
            caches: self.caches(),
            user_env: machine.env.clone(),
            env: self.context.granted_variables(),
            logins: self.context.granted_logins(),
            toolchains: sereno_ecosystems::toolchains(),
            network: Network {
                hosts: commands.hosts.clone(),
                trusted_hosts: [grants.hosts.clone(), package_hosts(&machine.home, &machine.env)].concat(),
                ports: grants.ports.clone(),
                open_web: false,
                other_hosts: None,
                publish: None,
            },
            bridge: project.app.binary.clone(),
            unconfined: !self.context.sandboxed,
            limits: Limits { memory: grants.memory, disk: grants.disk, processes: grants.processes },
            disposable: self.kind == WorkspaceKind::Check,
        }
    }

    /// For `Network::other_hosts`. A question about a host gives `why` as its reason.
    pub fn other_hosts(&self, why: impl Into<Message>) -> Arc<dyn HostRules> {
        Arc::new(OtherHosts::new(self.context, &self.owner, why.into()))
    }

    fn caches(&self) -> PathBuf {
        self.context.project.dir.join("caches").join(self.kind.folder())
    }

    /// An empty folder outside the tree, for one session.
    pub fn scratch(&self) -> Result<Scratch> {
        Scratch::new(&self.dir, SCRATCH_PREFIX).or_fail(ErrorCode::Io, Doing::MakeScratch)
    }
}
