//! Fast-forwards one of the user's branches, with the checkouts that are on it.

use std::collections::BTreeMap;
use std::path::Path;

use sereno_protocol::{CommitId, ErrorCode, Failure, OrFail, Result, TreeId};

use super::CheckoutUpdate;
use super::overlap::Uncommitted;
use crate::Repo;
use crate::checkout::{Checkout, Staged};
use crate::diff::deltas;
use crate::error::present;
use crate::folder::copy_index;
use crate::messages::{Doing, Hint, RepoError};
use crate::paths::text;
use crate::refs::moved_meanwhile;
use crate::tree::{TreeBuilder, find_tree, listed};

const STASH_MESSAGE: &str = "Set aside to accept features from Sereno";

type Index = BTreeMap<Vec<u8>, Staged>;

/// What git leaves in its directory during an operation that the user has yet to finish.
const UNFINISHED: [(&str, &str); 5] = [
    ("MERGE_HEAD", "merge"),
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
];

impl Repo {
    /// Fast-forwards the user's branch, and the index and files where it is checked out.
    ///
    /// Their uncommitted work, ignored files included, stays as it is. If some is in the way nothing changes, unless
    /// it equals the incoming version or the bytes that `replaceable` gives for its path. If it fails, or is killed
    /// before the branch moves, `recover` or the next call puts the index and the files back.
    pub fn advance(
        &self,
        branch: &str,
        from: Option<&CommitId>,
        to: &CommitId,
        replaceable: &[(String, Vec<u8>)],
    ) -> Result<()> {
        if let Some(from) = from
            && !self.contains(to, from)?
        {
            return Err(RepoError::NotAFastForward { commit: to.short(), branch }.into());
        }
        let before = self.tree_or_empty(from)?;
        let _only_one = self.lock_updates()?;
        self.clean_up_updates()?;
        let advance = || {
            // Filters can take long, so the new files are made before any of git's locks is taken.
            let checkouts = self.checkouts_of(branch)?;
            let updates = checkouts.iter().map(|checkout| CheckoutUpdate::prepare(checkout, branch, &before, to));
            let mut updates = updates.collect::<Result<Vec<_>>>()?;
            self.swap_branch(self.checkout_locks()?, branch, from, Some(to), |locks| {
                checkouts.iter().try_for_each(|checkout| locks.lock_index(&checkout.git_dir))?;
                if !self.checkouts_of(branch)?.iter().map(|now| &now.root).eq(checkouts.iter().map(|then| &then.root)) {
                    return Err(moved_meanwhile(branch));
                }
                for (checkout, update) in checkouts.iter().zip(&mut updates) {
                    update.write_journal(&checkout.dry_run(&before, to, replaceable)?)?;
                }
                updates.iter().try_for_each(CheckoutUpdate::apply)
            })
        };
        let advanced = advance();
        // An update that cannot be cleaned up now keeps its journal, and is retried later.
        _ = self.clean_up_updates();
        advanced
    }

    /// Moves to git's stash the uncommitted work that would stop `advance`, and no other.
    pub fn stash_what_is_in_the_way(
        &self,
        branch: &str,
        from: Option<&CommitId>,
        to: &CommitId,
        replaceable: &[(String, Vec<u8>)],
    ) -> Result<()> {
        let before = self.tree_or_empty(from)?;
        for checkout in self.checkouts_of(branch)? {
            let (_, Uncommitted { in_the_way, .. }) = checkout.uncommitted(&before, to, replaceable)?;
            if !in_the_way.is_empty() {
                let stash = checkout.git(None).args(["stash", "push", "--quiet", "--all", "--message", STASH_MESSAGE]);
                let stash = stash.args(["--pathspec-from-file=-", "--pathspec-file-nul"]).records(&in_the_way);
                stash.run(Doing::UpdateFiles { path: &checkout.root })?;
            }
        }
        Ok(())
    }
}

impl Checkout<'_> {
    /// Fails if the user is in the middle of a git operation.
    fn uncommitted(
        &self,
        from: &TreeId,
        to: &CommitId,
        replaceable: &[(String, Vec<u8>)],
    ) -> Result<(Index, Uncommitted)> {
        let path = &self.root;
        // From a linked worktree, the main one cannot be found if it was made with `--separate-git-dir`.
        if self.git_dir != self.repo.own && !path.join(".git").exists() {
            return Err(RepoError::CheckoutNotFound { git_dir: &self.git_dir }.into());
        }
        let staged = self.staged(None)?;
        let unmerged: Vec<_> = staged.iter().filter(|(_, file)| file.unmerged).map(|(path, _)| text(path)).collect();
        let unfinished = UNFINISHED.iter().find(|(marker, _)| self.git_dir.join(marker).exists());
        if unfinished.is_some() || !unmerged.is_empty() {
            let operation = unfinished.map_or("merge", |(_, operation)| operation);
            let message = match unmerged.len() {
                0 => RepoError::Unfinished { path, operation },
                _ => RepoError::UnfinishedWithConflicts { path, operation, names: listed(&unmerged) },
            };
            return Err(message.into());
        }

        let git = self.repo.open()?;
        let incoming = deltas(&git, &find_tree(&git, from)?, &find_tree(&git, to)?)?;
        let uncommitted = Uncommitted::among(&incoming, self, &staged, replaceable)?;
        Ok((staged, uncommitted))
    }

    /// A dry run: fails on anything that would stop the update, and changes nothing. Returns the index's entries.
    fn dry_run(&self, from: &TreeId, to: &CommitId, replaceable: &[(String, Vec<u8>)]) -> Result<Index> {
        let path = &self.root;
        let (staged, uncommitted) = self.uncommitted(from, to, replaceable)?;
        if !uncommitted.in_the_way.is_empty() {
            let names: Vec<_> = uncommitted.in_the_way.iter().map(|path| text(path)).collect();
            return Err(RepoError::WouldOverwrite { path, names: listed(&names) }.into());
        }

        let scratch = tempfile::tempdir().or_fail(ErrorCode::Io, Doing::CreateTemporaryFolder)?;
        let index = scratch.path().join("index");
        present(copy_index(&self.git_dir.join("index"), &index)).or_fail(ErrorCode::Io, Doing::ReadIndex)?;
        self.try_read_tree(&index, from, to, &uncommitted.replaced)
            .map_err(|failure| Failure { code: ErrorCode::Uncommitted, ..failure }.hint(Hint::CommitOrMoveAway))?;
        Ok(staged)
    }

    /// Fails if git itself would refuse. It works on `index`, a copy, and writes no file of the user's.
    fn try_read_tree(&self, index: &Path, from: &TreeId, to: &CommitId, replaced: &[Vec<u8>]) -> Result<()> {
        let trial = Some(index);
        let doing = Doing::UpdateFiles { path: &self.root };
        let git = self.repo.open()?;
        let mut before = TreeBuilder::of(&find_tree(&git, from)?);
        self.git(trial).args(["update-index", "-q", "--ignore-submodules", "--refresh"]).run(doing)?;
        // Git overwrites only files that match both the index and the old tree, so both are made to match.
        if !replaced.is_empty() {
            self.git(trial)
                .args(["update-index", "--add", "--replace", "-z", "--stdin"])
                .records(replaced)
                .run(doing)?;
            let staged = self.staged(trial)?;
            for path in replaced {
                before.set(&git, path, staged.get(path).map(|file| file.entry))?;
            }
        }
        let trees = [before.write(&git)?.to_string(), to.0.clone()];
        self.git(trial).args(["read-tree", "-m", "-u", "--dry-run"]).args(trees).run(doing).map(drop)
    }
}
