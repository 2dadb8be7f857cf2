//! The index in the `.git` that an agent sees. With each file's size and times in it, git there need not read them all.

use std::ffi::OsString;

use sereno_protocol::{CommitId, Result};

use super::Worktree;
use super::scan::Seen;
use crate::diff::deltas;
use crate::entry::SUBMODULE;
use crate::folder::Folder;
use crate::git::Git;
use crate::listing::Listing;
use crate::messages::Doing;
use crate::paths::native;
use crate::tree::find_tree;

const DOING: Doing = Doing::WriteWorktree;
/// With more changed files, the index is made anew.
const MOST_UPDATED: usize = 200;

impl Seen {
    pub(super) fn note_rewritten(&mut self, paths: &[&[u8]]) {
        if self.rewritten.len() <= MOST_UPDATED {
            self.rewritten.extend(paths.iter().take(MOST_UPDATED + 1).map(|path| path.to_vec()));
        }
    }
}

impl Worktree {
    /// Makes the index that of `head`, and looks at every file.
    pub(super) fn index_at(&self, head: Option<&CommitId>) -> Result<()> {
        let tree = self.repo.tree_or_empty(head)?;
        let read_tree = || self.git_on_index().args(["read-tree", "--reset", &tree.0]).run(DOING);
        // A killed git leaves its lock file, and a power cut can leave a partial index.
        if read_tree().is_err() {
            let own = Folder::open(&self.dir)?;
            own.remove(b"index.lock").and_then(|()| own.remove(b"index")).and_then(|()| read_tree())?;
        }
        self.seen().rewritten.clear();
        self.git_on_index().args(["update-index", "-q", "--ignore-submodules", "--refresh"]).run(DOING).map(drop)
    }

    /// As `index_at`, for an index that is at `old`, and files that match `on_disk`. Looks only at those that changed.
    pub(super) fn move_index(&self, old: &CommitId, head: &CommitId, on_disk: &Listing) -> Result<()> {
        let git = self.repo.open()?;
        let deltas = deltas(&git, &find_tree(&git, old)?, &find_tree(&git, head)?)?;
        let mut outdated = std::mem::take(&mut self.seen().rewritten);
        outdated.extend(deltas.iter().map(|delta| delta.path.clone()));
        if outdated.len() > MOST_UPDATED || !self.dir.join("index").is_file() {
            return self.index_at(Some(head));
        }
        let mut update = self.git_on_index().args(["update-index", "--add", "--replace", "--info-only"]);
        for delta in &deltas {
            let with_path = |start: &str| OsString::from_iter([start.as_ref(), native(&delta.path).as_os_str()]);
            update = match delta.new {
                Some(new) => update.args(["--cacheinfo"]).args([with_path(&format!("{:o},{},", new.mode, new.id))]),
                None => update.args(["--force-remove"]).args([with_path("./")]).args(["--no-force-remove"]),
            };
        }
        let in_head = self.repo.list(head)?;
        outdated
            .retain(|path| in_head.get(path).is_some_and(|it| it.mode != SUBMODULE && on_disk.get(path) == Some(it)));
        match update.args(["-z", "--stdin"]).records(outdated).run(DOING) {
            Ok(_) => Ok(()),
            Err(_) => self.index_at(Some(head)),
        }
    }

    fn git_on_index(&self) -> Git {
        self.git().env("GIT_INDEX_FILE", self.dir.join("index"))
    }
}
