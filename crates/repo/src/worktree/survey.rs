//! What has changed on disk since the last reset.

use std::collections::{BTreeMap, BTreeSet};

use sereno_protocol::{ErrorCode, Failure, Oid, Result};

use super::reset::{folders_of, name};
use super::{Base, Worktree};
use crate::folder::{Folder, Shape};
use crate::git::{Git, parents, records, text};
use crate::tree::{Entry, SUBMODULE, find_tree, inside, leaves};

/// Files by which Cargo's build folder, a Python environment and the like declare themselves, whatever their name.
const CACHE_MARKS: [&[u8]; 2] = [b"CACHEDIR.TAG", b"pyvenv.cfg"];
const EMPTY_BLOB: &str = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

pub(super) struct Survey {
    base: Oid,
    pub tracked: BTreeMap<Vec<u8>, Entry>,
    /// Files that are new or changed.
    pub present: BTreeSet<Vec<u8>>,
    gone: BTreeSet<Vec<u8>>,
}

impl Worktree {
    /// The paths that differ from the last reset, ignored ones aside. Stores no object.
    pub fn changed(&self) -> Result<Vec<String>> {
        let survey = self.survey()?;
        Ok(survey.present.union(&survey.gone).map(|path| text(path)).collect())
    }

    /// Stores the files as they are now, ignored ones aside. The files and folders in `never` stay as at the last reset.
    pub fn snapshot(&self, never: &[String]) -> Result<Oid> {
        const DOING: &str = "save the worktree's files";
        let Survey { base, mut present, mut gone, .. } = self.survey()?;
        let never: BTreeSet<_> = never.iter().filter_map(|path| inside(path)).collect();
        present.retain(|path| !is_within(path, &never));
        gone.retain(|path| !is_within(path, &never));
        if present.is_empty() && gone.is_empty() {
            return Ok(base);
        }
        let folder = Folder::open(&self.tree)?;
        present.iter().try_for_each(|path| folder.unlock(path))?;
        let (_scratch, index) = self.scratch()?;
        let git = || self.git().env("GIT_INDEX_FILE", &index);
        for (paths, options) in [(gone, &["--force-remove"][..]), (present, &["--add", "--remove", "--replace"])] {
            if !paths.is_empty() {
                git().args(["update-index"]).args(options).args(["-z", "--stdin"]).records(paths).run(DOING)?;
            }
        }
        Ok(Oid(text(git().args(["write-tree"]).run(DOING)?.trim_ascii())))
    }

    pub(super) fn survey(&self) -> Result<Survey> {
        let folder = Folder::open(&self.tree)?;
        let Base { tree: base, finished: true, .. } = self.base()? else {
            return Err(
                Failure::new(ErrorCode::WrongState, "the worktree's last reset did not finish").hint("try again")
            );
        };
        let git = self.repo.open()?;
        let tracked = leaves(&git, &find_tree(&git, &base)?)?;
        let tracked_folders = folders_of(tracked.keys().map(Vec::as_slice));

        // Git looks through a link that has taken a folder's place, and counts what it cannot enter as unchanged.
        let mut lost = BTreeSet::new();
        for path in &tracked_folders {
            if folder.shape(path)? == Some(Shape::Folder) {
                folder.unlock(path)?;
            } else {
                lost.insert(path.to_vec());
            }
        }
        let mut gone: BTreeSet<_> = tracked.keys().filter(|path| is_within(path, &lost)).cloned().collect();

        let (modified, others): (Vec<_>, _) =
            self.untracked(self.git(), &["--modified"])?.into_iter().partition(|path| tracked.contains_key(path));
        let mut present = BTreeSet::new();
        let mut now_folders = Vec::new();
        for path in modified {
            match folder.shape(&path)? {
                Some(Shape::File | Shape::Link) => present.insert(path),
                Some(Shape::Folder) if tracked[&path].mode == SUBMODULE => continue,
                shape => {
                    now_folders.extend((shape == Some(Shape::Folder)).then(|| [&path[..], b"/"].concat()));
                    gone.insert(path)
                }
            };
        }
        let others = self.enter_repositories(others, now_folders)?;
        let caches = caches(&others, |path| !tracked_folders.contains(path));
        present.extend(others.into_iter().filter(|path| !is_within(path, &caches)));
        Ok(Survey { base, tracked, present, gone })
    }

    /// Git lists a nested repository as `folder/` and will not look inside, unless the index has an entry there.
    fn enter_repositories(&self, mut others: Vec<Vec<u8>>, mut closed: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        let is_folder = |path: &Vec<u8>| path.ends_with(b"/");
        closed.extend(others.extract_if(.., |path| is_folder(path)));
        if closed.is_empty() {
            return Ok(others);
        }
        let (_scratch, index) = self.scratch()?;
        let git = || self.git().env("GIT_INDEX_FILE", &index);
        let mut entered = BTreeSet::new();
        while !closed.is_empty() {
            let entry = format!("100644 {EMPTY_BLOB}\t");
            let entries = closed.iter().map(|folder| [entry.as_bytes(), folder, b".sereno-entry"].concat());
            git().args(["update-index", "-z", "--index-info"]).records(entries).run("list the worktree's files")?;
            entered.extend(closed);
            others = self.untracked(git(), &[])?;
            closed = others.extract_if(.., |path| is_folder(path)).filter(|path| !entered.contains(path)).collect();
        }
        Ok(others)
    }

    pub(super) fn untracked(&self, git: Git, options: &[&str]) -> Result<Vec<Vec<u8>>> {
        let list = git.args(["ls-files", "-z", "--others", "--exclude-from"]).args([self.dir.join("exclude")]);
        let listing = list.args(["--exclude-standard"]).args(options).run("list the worktree's files")?;
        Ok(records(&listing).map(Vec::from).collect())
    }
}

/// The folders among untracked `files` that count as ignored because they say that they are caches.
pub(super) fn caches(files: &[Vec<u8>], is_untracked: impl Fn(&[u8]) -> bool) -> BTreeSet<Vec<u8>> {
    let marks = files.iter().filter(|path| CACHE_MARKS.contains(&name(path)));
    marks.filter_map(|mark| parents(mark).next_back()).filter(|folder| is_untracked(folder)).map(Vec::from).collect()
}

pub(super) fn is_within(path: &[u8], places: &BTreeSet<Vec<u8>>) -> bool {
    !places.is_empty() && parents(path).chain([path]).any(|step| places.contains(step))
}
