//! Reading refs, and changing one under its lock.

use std::path::Path;

use git2::{Reference, Repository};
use sereno_protocol::{CommitId, Failure, FileAction, Result};

use crate::Repo;
use crate::error::{OrGit, found};
use crate::history::{find_commit, sereno};
use crate::locks::Locks;
use crate::messages::{Doing, RepoError};
use crate::objects::new_objects;
use crate::paths::text;
use crate::tree::commit_id;

impl Repo {
    pub fn tip(&self, branch: &str) -> Result<Option<CommitId>> {
        Ok(target(&self.open()?, &branch_ref(branch)?)?.map(commit_id))
    }

    /// Runs `meanwhile` with the branch locked at `from`. Moves it only if that succeeds and `to` lacks no object.
    pub(crate) fn swap_branch(
        &self,
        mut locks: Locks,
        branch: &str,
        from: Option<&CommitId>,
        to: Option<&CommitId>,
        meanwhile: impl FnOnce(&mut Locks) -> Result<()>,
    ) -> Result<()> {
        let git = self.open()?;
        let to = to.map(|to| find_commit(&git, to)).transpose()?.map(|commit| commit.id());
        locks.update_ref(&git, &branch_ref(branch)?, |locks, now| {
            if now.map(commit_id).as_ref() != from {
                return Err(moved_meanwhile(branch));
            }
            to.map(|to| new_objects(&git, to, now)).transpose()?;
            meanwhile(locks).map(|()| to)
        })
    }
}

impl Locks {
    /// Sets the ref to `next(its current target)`. None, in either position, means that the ref does not exist.
    pub(crate) fn update_ref(
        &mut self,
        git: &Repository,
        name: &str,
        next: impl FnOnce(&mut Self, Option<git2::Oid>) -> Result<Option<git2::Oid>>,
    ) -> Result<()> {
        let doing = Doing::Update { name };
        if target(git, name)?.is_none() {
            refuse_nesting(git, name)?;
        }
        let mut transaction = self.lock_ref(git, name)?;
        let before = target(git, name)?;
        match next(self, before)? {
            same if same == before => Ok(()),
            Some(id) => {
                sereno().and_then(|by| transaction.set_target(name, id, Some(&by), "sereno")).or_git(doing)?;
                transaction.commit().or_git(doing)
            }
            None => {
                self.with_packed_refs(|| transaction.remove(name).and_then(|()| transaction.commit()).or_git(doing))
            }
        }
    }
}

/// As `Repo::tip`, for a caller that has only the git directory.
pub fn tips_in(git_dir: &Path, [one, other]: &[String; 2]) -> Result<[Option<CommitId>; 2]> {
    let git = Repository::open_bare(git_dir).or_git(Doing::OpenRepository { path: git_dir })?;
    Ok([target(&git, &branch_ref(one)?)?, target(&git, &branch_ref(other)?)?].map(|tip| tip.map(commit_id)))
}

pub(crate) fn moved_meanwhile(branch: &str) -> Failure {
    Failure::from(RepoError::BranchMoved { branch })
}

pub(crate) fn branch_ref(branch: &str) -> Result<String> {
    let name = format!("refs/heads/{branch}");
    if branch.contains('\0') || !Reference::is_valid_name(&name) {
        return Err(RepoError::BadBranchName { name: format!("{branch:?}") }.into());
    }
    Ok(name)
}

pub(crate) fn target(git: &Repository, name: &str) -> Result<Option<git2::Oid>> {
    found(git.refname_to_id(name)).or_git(FileAction::Read { path: name.as_ref() })
}

pub(crate) fn ref_names(git: &Repository) -> Result<Vec<String>> {
    let names = git.references().and_then(|all| all.map(|one| Ok(text(one?.name_bytes()))).collect());
    let mut names: Vec<_> = names.or_git(Doing::ListBranches)?;
    names.sort();
    Ok(names)
}

/// Git cannot hold both `sereno` and `sereno/calc`.
fn refuse_nesting(git: &Repository, name: &str) -> Result<()> {
    let within = |outer: &str, inner: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
    let short = |name: &str| name.trim_start_matches("refs/heads/").to_owned();
    match ref_names(git)?.iter().find(|other| within(other, name) || within(name, other)) {
        None => Ok(()),
        Some(other) => Err(RepoError::NestedRef { name: &short(name), other: &short(other) }.into()),
    }
}
