//! Listing, moving and deleting branches.

use sereno_protocol::{CommitId, Failure, Result};

use crate::Repo;
use crate::checkout::head_branch;
use crate::kept::dropped_from;
use crate::messages::RepoError;
use crate::refs::ref_names;

impl Repo {
    /// The branch of the user's checkout, which may have no commit yet.
    pub fn current_branch(&self) -> Result<String> {
        head_branch(&self.own)?.ok_or_else(|| Failure::from(RepoError::DetachedHead { path: self.root() }))
    }

    pub fn branches(&self) -> Result<Vec<String>> {
        let names = ref_names(&self.open()?)?;
        Ok(names.iter().filter_map(|name| name.strip_prefix("refs/heads/")).map(str::to_owned).collect())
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
        self.swap_branch(self.locks()?, branch, from, Some(to), |_| Ok(()))
    }

    /// Deletes a branch that is checked out nowhere, if it is still at `tip`.
    pub fn delete_branch(&self, branch: &str, tip: &CommitId) -> Result<()> {
        self.require_not_checked_out(branch)?;
        self.swap_branch(self.locks()?, branch, Some(tip), None, |_| Ok(()))
    }

    fn require_not_checked_out(&self, branch: &str) -> Result<()> {
        let checkouts = self.checkouts_of(branch)?;
        let Some(checkout) = checkouts.first() else { return Ok(()) };
        Err(RepoError::BranchCheckedOut { branch, path: &checkout.root }.into())
    }
}
