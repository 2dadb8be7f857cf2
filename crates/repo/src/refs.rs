//! Reading and moving branches.

use git2::{Reference, Repository};
use sereno_protocol::{CommitId, ErrorCode, Failure, Result};

use crate::Repo;
use crate::checkout::head_branch;
use crate::git::text;
use crate::history::{find_commit, sereno};
use crate::kept::dropped_from;
use crate::locks::Locks;
use crate::objects::new_objects;
use crate::repo::{OrGit, found};
use crate::tree::commit_id;

impl Repo {
    /// The branch of the user's checkout, which may have no commit yet.
    pub fn current_branch(&self) -> Result<String> {
        head_branch(&self.own)?.ok_or_else(|| {
            Failure::new(ErrorCode::WrongState, format!("{} is on no branch: HEAD is detached", self.root().display()))
                .hint("finish any rebase, then run `git switch BRANCH`, or `git switch -c NAME` to start one here")
        })
    }

    pub fn branches(&self) -> Result<Vec<String>> {
        let names = ref_names(&self.open()?)?;
        Ok(names.iter().filter_map(|name| name.strip_prefix("refs/heads/")).map(str::to_owned).collect())
    }

    pub fn tip(&self, branch: &str) -> Result<Option<CommitId>> {
        Ok(target(&self.open()?, &branch_ref(branch)?)?.map(commit_id))
    }

    /// Moves a branch that is checked out nowhere, if it is still at `from`. Commits that it drops stay under
    /// `refs/sereno/`.
    pub fn move_branch(&self, branch: &str, from: Option<&CommitId>, to: &CommitId) -> Result<()> {
        self.require_not_checked_out(branch)?;
        if let Some(from) = from
            && !self.contains(to, from)?
        {
            self.keep(&dropped_from(branch), from)?;
        }
        self.swap_branch(branch, from, Some(to), |_| Ok(()))
    }

    /// Deletes a branch that is checked out nowhere, if it is still at `tip`.
    pub fn delete_branch(&self, branch: &str, tip: &CommitId) -> Result<()> {
        self.require_not_checked_out(branch)?;
        self.swap_branch(branch, Some(tip), None, |_| Ok(()))
    }

    fn require_not_checked_out(&self, branch: &str) -> Result<()> {
        let checkouts = self.checkouts_of(branch)?;
        let Some(checkout) = checkouts.first() else { return Ok(()) };
        let message = format!("the branch {branch} is checked out in {}", checkout.root.display());
        Err(Failure::new(ErrorCode::WrongState, message).hint("switch to another branch there, and try again"))
    }

    /// Runs `meanwhile` with the branch locked at `from`. Moves it only if that succeeds and `to` lacks no object.
    pub(crate) fn swap_branch(
        &self,
        branch: &str,
        from: Option<&CommitId>,
        to: Option<&CommitId>,
        meanwhile: impl FnOnce(&mut Locks) -> Result<()>,
    ) -> Result<()> {
        let git = self.open()?;
        let to = to.map(|to| find_commit(&git, to)).transpose()?.map(|commit| commit.id());
        self.locks()?.update_ref(&git, &branch_ref(branch)?, |locks, now| {
            if now.map(commit_id).as_ref() != from {
                return Err(Failure::new(ErrorCode::Stale, format!("the branch {branch} has moved in the meantime"))
                    .hint("try again"));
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
        let doing = format!("update {name}");
        if target(git, name)?.is_none() {
            refuse_nesting(git, name)?;
        }
        let mut transaction = self.lock_ref(git, name)?;
        let before = target(git, name)?;
        match next(self, before)? {
            same if same == before => Ok(()),
            Some(id) => {
                sereno().and_then(|by| transaction.set_target(name, id, Some(&by), "sereno")).or_git(&doing)?;
                transaction.commit().or_git(&doing)
            }
            None => {
                self.with_packed_refs(|| transaction.remove(name).and_then(|()| transaction.commit()).or_git(&doing))
            }
        }
    }
}

pub(crate) fn branch_ref(branch: &str) -> Result<String> {
    let name = format!("refs/heads/{branch}");
    if branch.contains('\0') || !Reference::is_valid_name(&name) {
        return Err(Failure::new(ErrorCode::BadInput, format!("{branch:?} is not a valid name for a branch")));
    }
    Ok(name)
}

pub(crate) fn target(git: &Repository, name: &str) -> Result<Option<git2::Oid>> {
    found(git.refname_to_id(name)).or_git(format_args!("read {name}"))
}

pub(crate) fn ref_names(git: &Repository) -> Result<Vec<String>> {
    let names = git.references().and_then(|all| all.map(|one| Ok(text(one?.name_bytes()))).collect());
    let mut names: Vec<_> = names.or_git("list the branches")?;
    names.sort();
    Ok(names)
}

/// Git cannot hold both `sereno` and `sereno/calc`.
fn refuse_nesting(git: &Repository, name: &str) -> Result<()> {
    let within = |outer: &str, inner: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
    let short = |name: &str| name.trim_start_matches("refs/heads/").to_owned();
    match ref_names(git)?.iter().find(|other| within(other, name) || within(name, other)) {
        None => Ok(()),
        Some(other) => {
            let message = format!("git cannot create {} while {} exists", short(name), short(other));
            Err(Failure::new(ErrorCode::Conflict, message).hint("rename the existing one with `git branch -m`"))
        }
    }
}
