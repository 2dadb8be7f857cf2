//! The `.git` folder that an agent sees. It borrows the user's objects, and has no remote's address.

use std::fs;
use std::path::{Path, PathBuf};

use sereno_protocol::{CommitId, ErrorCode, OrFail, Result, Time};

use super::Worktree;
use super::submodules::Nested;
use crate::Repo;
use crate::error::present;
use crate::folder::{Folder, copy_index};
use crate::messages::Doing;
use crate::paths::native;

const DOING: Doing = Doing::WriteWorktree;

impl Worktree {
    /// Opening a worktree replaces its `.git` folder. If a person has stored something there, such as a commit or a
    /// stash, this moves the folder to `git-TIME` in `dir` to preserve it.
    pub fn preserve_history(dir: &Path) -> Result<()> {
        let view = Self::path_in(dir).join(".git");
        if !view.join("objects").read_dir().is_ok_and(|folders| folders.count() > 1) {
            return Ok(());
        }
        fs::rename(view, dir.join(format!("git-{}", Time::now().0))).or_fail(ErrorCode::Io, Doing::KeepYourCommits)
    }

    pub(super) fn write_view(&self, head: Option<&CommitId>, nested: &[Nested]) -> Result<()> {
        let scratch = self.scratch()?;
        let view = scratch.path().join("view");
        let write = || {
            for folder in ["refs/heads", "objects/info", "info"] {
                fs::create_dir_all(view.join(folder))?;
            }
            copy_index(&self.dir.join("index"), &view.join("index"))?;
            self.settings.write(&view, &fs::read(self.dir.join("exclude"))?, nested)?;
            let lines = self.objects.iter().flat_map(|folder| [folder.as_os_str().as_encoded_bytes(), b"\n"].concat());
            fs::write(view.join("objects/info/alternates"), lines.collect::<Vec<_>>())?;
            present(fs::copy(self.repo.git_dir().join("shallow"), view.join("shallow")))?;
            self.refs.write(&view, head)
        };
        write().or_fail(ErrorCode::Io, DOING)?;
        Folder::open(&self.tree)?.remove(b".git")?;
        fs::rename(view, self.tree.join(".git")).or_fail(ErrorCode::Io, DOING)
    }
}

/// The repository's object folder, and those that it borrows from.
pub(super) fn object_folders(repo: &Repo) -> Result<Vec<PathBuf>> {
    let doing = Doing::FindObjects;
    let mut folders = Vec::new();
    let mut pending = vec![repo.git_dir().join("objects")];
    while let Some(folder) = pending.pop() {
        let folder = present(dunce::canonicalize(folder)).or_fail(ErrorCode::Io, doing)?;
        let Some(folder) = folder.filter(|folder| !folders.contains(folder)) else { continue };
        let alternates = present(fs::read(folder.join("info/alternates"))).or_fail(ErrorCode::Io, doing)?;
        let lines = alternates.iter().flat_map(|alternates| alternates.split(|byte| *byte == b'\n'));
        pending.extend(lines.filter(|line| !line.is_empty()).map(|line| folder.join(native(line))));
        folders.push(folder);
    }
    Ok(folders)
}
