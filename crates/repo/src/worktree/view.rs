//! The `.git` folder that an agent sees. It borrows the user's objects, and has none of their settings, remotes or refs.

use std::fs;
use std::path::PathBuf;

use sereno_protocol::{ErrorCode, Oid, OrFail, Result};

use super::{EXCLUDE, Worktree};
use crate::Repo;
use crate::checkout::present;
use crate::folder::Folder;
use crate::git::native;

const CONFIG: &str = "[core]\n\trepositoryformatversion = 0\n\tbare = false\n\tquotePath = false\n[gc]\n\tauto = 0\n";

impl Worktree {
    pub(super) fn write_view(&self, head: Option<&Oid>, tree: &Oid) -> Result<()> {
        const DOING: &str = "write the worktree's .git folder";
        let (scratch, index) = self.scratch()?;
        let committed = head.map_or_else(|| self.repo.empty_tree(), |head| self.repo.tree_of(head))?;
        if committed != *tree {
            self.git().env("GIT_INDEX_FILE", &index).args(["read-tree", "--reset", &committed.0]).run(DOING)?;
        }
        let view = scratch.path().join("view");
        let write = || {
            for folder in ["refs/heads", "objects/info", "info"] {
                fs::create_dir_all(view.join(folder))?;
            }
            fs::rename(&index, view.join("index"))?;
            fs::write(view.join("HEAD"), "ref: refs/heads/work\n")?;
            fs::write(view.join("config"), CONFIG)?;
            fs::write(view.join("info/exclude"), EXCLUDE)?;
            let lines = self.objects.iter().flat_map(|folder| [folder.as_os_str().as_encoded_bytes(), b"\n"].concat());
            fs::write(view.join("objects/info/alternates"), lines.collect::<Vec<_>>())?;
            present(fs::copy(self.repo.git_dir().join("shallow"), view.join("shallow")))?;
            head.map_or(Ok(()), |head| fs::write(view.join("refs/heads/work"), format!("{head}\n")))
        };
        write().or_fail(ErrorCode::Io, DOING)?;
        Folder::open(&self.tree)?.remove(b".git")?;
        fs::rename(view, self.tree.join(".git")).or_fail(ErrorCode::Io, DOING)
    }
}

/// The repository's object folder, and those that it borrows from.
pub(super) fn object_folders(repo: &Repo) -> Result<Vec<PathBuf>> {
    const DOING: &str = "find the repository's objects";
    let mut folders = Vec::new();
    let mut pending = vec![repo.git_dir().join("objects")];
    while let Some(folder) = pending.pop() {
        let folder = present(folder.canonicalize()).or_fail(ErrorCode::Io, DOING)?;
        let Some(folder) = folder.filter(|folder| !folders.contains(folder)) else { continue };
        let alternates = present(fs::read(folder.join("info/alternates"))).or_fail(ErrorCode::Io, DOING)?;
        let lines = alternates.iter().flat_map(|alternates| alternates.split(|byte| *byte == b'\n'));
        pending.extend(lines.filter(|line| !line.is_empty()).map(|line| folder.join(native(line))));
        folders.push(folder);
    }
    Ok(folders)
}
