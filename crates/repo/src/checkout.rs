//! The user's own checkouts, which change only when a branch is advanced.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use git2::Repository;
use sereno_protocol::{CommitId, ErrorCode, Failure, OrFail, Result, TreeId};

use crate::Repo;
use crate::diff::deltas;
use crate::folder::copy_index;
use crate::git::{Git, native, records, text};
use crate::overlap::{Staged, Uncommitted};
use crate::repo::OrGit;
use crate::tree::{Entry, TreeBuilder, find_tree, listed};
use crate::update::CheckoutUpdate;

/// What git leaves in its directory during an operation that the user has yet to finish.
const UNFINISHED: [(&str, &str); 5] = [
    ("MERGE_HEAD", "merge"),
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
];

pub(crate) struct Checkout<'a> {
    pub repo: &'a Repo,
    pub git_dir: PathBuf,
    pub root: PathBuf,
}

impl Repo {
    /// What `git status` lists in the user's checkout. It takes no lock there.
    pub fn uncommitted(&self) -> Result<Vec<String>> {
        let status = Git::on_files(&self.own, self.root(), &self.env).env("GIT_OPTIONAL_LOCKS", "0");
        let listed = status.args(["status", "--porcelain", "-z", "--no-renames"]).run("list uncommitted files")?;
        Ok(records(&listed).map(|line| text(line.get(3..).unwrap_or_default())).collect())
    }

    /// Whether any of the repository's worktrees is on `branch`, or is rebasing it.
    pub fn is_checked_out(&self, branch: &str) -> Result<bool> {
        Ok(!self.checkouts_of(branch)?.is_empty())
    }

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
            let message = format!("{} does not follow from the branch {branch}", to.short());
            return Err(Failure::new(ErrorCode::Conflict, message));
        }
        let before = self.tree_or_empty(from)?;
        let _only_one = self.lock_updates()?;
        self.clean_up_updates()?;
        let advance = || {
            // Filters can take long, so the new files are made before any of git's locks is taken.
            let checkouts = self.checkouts_of(branch)?;
            let updates = checkouts.iter().map(|checkout| CheckoutUpdate::prepare(checkout, branch, &before, to));
            let mut updates = updates.collect::<Result<Vec<_>>>()?;
            self.swap_branch(branch, from, Some(to), |locks| {
                checkouts.iter().try_for_each(|checkout| locks.lock_index(&checkout.git_dir))?;
                if !self.checkouts_of(branch)?.iter().map(|now| &now.root).eq(checkouts.iter().map(|then| &then.root)) {
                    let message = format!("the branch {branch} has moved in the meantime");
                    return Err(Failure::new(ErrorCode::Stale, message).hint("try again"));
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

    pub(crate) fn checkouts_of(&self, branch: &str) -> Result<Vec<Checkout<'_>>> {
        let mut on_branch = Vec::new();
        for checkout in self.checkouts()? {
            let mut branches = vec![head_branch(&checkout.git_dir)?];
            for rebasing in ["rebase-merge/head-name", "rebase-apply/head-name"] {
                branches.push(branch_in(&checkout.git_dir.join(rebasing), "refs/heads/")?);
            }
            if branches.iter().flatten().any(|name| name == branch) {
                on_branch.push(checkout);
            }
        }
        Ok(on_branch)
    }

    pub(crate) fn checkouts(&self) -> Result<Vec<Checkout<'_>>> {
        const DOING: &str = "list the repository's worktrees";
        let mut roots = BTreeMap::from([(self.own.clone(), self.root().to_owned())]);
        if self.own != self.git_dir() {
            let main = Repository::open(self.git_dir()).or_git(DOING)?;
            roots.extend(main.workdir().map(|root| (self.git_dir().to_owned(), root.to_owned())));
        }
        let linked = present(fs::read_dir(self.git_dir().join("worktrees"))).or_fail(ErrorCode::Io, DOING)?;
        for git_dir in linked.into_iter().flatten() {
            let git_dir = git_dir.or_fail(ErrorCode::Io, DOING)?.path();
            let Some(pointer) = present(fs::read(git_dir.join("gitdir"))).or_fail(ErrorCode::Io, DOING)? else {
                continue;
            };
            let pointer = git_dir.join(native(pointer.trim_ascii_end()));
            // A locked worktree may be on a disk that is unplugged; any other missing one was deleted.
            if let Some(root) = pointer.parent().filter(|_| pointer.exists() || git_dir.join("locked").exists()) {
                roots.entry(git_dir).or_insert_with(|| root.to_owned());
            }
        }
        Ok(roots.into_iter().map(|(git_dir, root)| Checkout { repo: self, git_dir, root }).collect())
    }
}

impl Checkout<'_> {
    /// A dry run: fails on anything that would stop the update, and changes nothing. Returns the index's entries.
    fn dry_run(
        &self,
        from: &TreeId,
        to: &CommitId,
        replaceable: &[(String, Vec<u8>)],
    ) -> Result<BTreeMap<Vec<u8>, Staged>> {
        let root = self.root.display();
        let staged = self.staged(None)?;
        let unmerged: Vec<_> = staged.iter().filter(|(_, file)| file.unmerged).map(|(path, _)| text(path)).collect();
        let unfinished = UNFINISHED.iter().find(|(marker, _)| self.git_dir.join(marker).exists());
        if unfinished.is_some() || !unmerged.is_empty() {
            let operation = unfinished.map_or("merge", |(_, operation)| operation);
            let files = if unmerged.is_empty() { String::new() } else { format!(": {}", listed(&unmerged)) };
            return Err(Failure::new(
                ErrorCode::Uncommitted,
                format!("{root} is in the middle of a {operation}{files}"),
            )
            .hint("finish or abort it, and try again"));
        }

        let git = self.repo.open()?;
        let incoming = deltas(&git, &find_tree(&git, from)?, &find_tree(&git, to)?)?;
        let uncommitted = Uncommitted::among(&incoming, self, &staged, replaceable)?;
        let in_the_way = |cause: String| {
            Failure::new(ErrorCode::Uncommitted, cause).hint("commit those changes or move them away, and try again")
        };
        if !uncommitted.in_the_way.is_empty() {
            let names: Vec<_> = uncommitted.in_the_way.iter().map(|path| text(path)).collect();
            return Err(in_the_way(format!("uncommitted work in {root} would be overwritten: {}", listed(&names))));
        }

        let scratch = tempfile::tempdir().or_fail(ErrorCode::Io, "create a temporary folder")?;
        let index = scratch.path().join("index");
        present(copy_index(&self.git_dir.join("index"), &index)).or_fail(ErrorCode::Io, "copy git's index")?;
        self.ask_git(&index, from, to, &uncommitted.replaced)
            .map_err(|failure| in_the_way(failure.message.to_string()))?;
        Ok(staged)
    }

    /// Fails if git itself would refuse. It works on `index`, a copy, and writes no file of the user's.
    fn ask_git(&self, index: &Path, from: &TreeId, to: &CommitId, replaced: &[Vec<u8>]) -> Result<()> {
        let trial = Some(index);
        let doing = format!("update the files in {}", self.root.display());
        let git = self.repo.open()?;
        let mut before = TreeBuilder::of(&find_tree(&git, from)?);
        self.git(trial).args(["update-index", "-q", "--ignore-submodules", "--refresh"]).run(&doing)?;
        // Git overwrites only files that match both the index and the old tree, so both are made to match.
        if !replaced.is_empty() {
            self.git(trial)
                .args(["update-index", "--add", "--replace", "-z", "--stdin"])
                .records(replaced)
                .run(&doing)?;
            let staged = self.staged(trial)?;
            for path in replaced {
                before.set(&git, path, staged.get(path).map(|file| file.entry))?;
            }
        }
        let trees = [before.write(&git)?.to_string(), to.0.clone()];
        self.git(trial).args(["read-tree", "-m", "-u", "--dry-run"]).args(trees).run(&doing).map(drop)
    }

    pub(crate) fn staged(&self, trial: Option<&Path>) -> Result<BTreeMap<Vec<u8>, Staged>> {
        let listing = self.git(trial).args(["ls-files", "--stage", "-t", "-z"]).run("read git's index")?;
        let parse = |record: &[u8]| {
            let tab = record.iter().position(|byte| *byte == b'\t')?;
            let fields = text(&record[..tab]);
            let [tag, mode, id, stage] = fields.split(' ').collect::<Vec<_>>()[..] else { return None };
            let entry = Entry { mode: i32::from_str_radix(mode, 8).ok()?, id: git2::Oid::from_str(id).ok()? };
            Some((record[tab + 1..].to_vec(), Staged { entry, sparse: tag == "S", unmerged: stage != "0" }))
        };
        let staged: Option<_> = records(&listing).map(parse).collect();
        staged.ok_or_else(|| Failure::new(ErrorCode::Git, "git listed its index in an unknown form"))
    }

    pub(crate) fn git(&self, trial: Option<&Path>) -> Git {
        let git = Git::on_files(&self.git_dir, &self.root, &self.repo.env).settings(["core.safecrlf=false"]);
        match trial {
            Some(index) => git.env("GIT_INDEX_FILE", index).settings(["core.splitIndex=false"]),
            None => git,
        }
    }
}

pub(crate) fn head_branch(git_dir: &Path) -> Result<Option<String>> {
    branch_in(&git_dir.join("HEAD"), "ref: refs/heads/")
}

fn branch_in(file: &Path, prefix: &str) -> Result<Option<String>> {
    let content = present(fs::read(file)).or_fail(ErrorCode::Io, format_args!("read {}", file.display()))?;
    Ok(content.and_then(|content| text(content.trim_ascii_end()).strip_prefix(prefix).map(str::to_owned)))
}

/// Turns "no such file" into None, and keeps other errors.
pub(crate) fn present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}
