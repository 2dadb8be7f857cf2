//! Looks over commits from another machine before anything else reads them. A few small objects can describe billions
//! of files, so this counts as it goes.

use git2::{ObjectType, Oid, Repository};
use sereno_protocol::{CommitId, Result};

use crate::Repo;
use crate::entry::{FOLDER, SUBMODULE, parse_id};
use crate::error::OrGit;
use crate::history::find_commit;
use crate::lfs::{LONGEST_POINTER, LfsObject};
use crate::messages::{Doing, RepoError};
use crate::paths::text;
use crate::transfer::LARGEST_OBJECT;

const MOST_COMMITS: usize = 20_000;
const LARGEST_COMMIT: usize = 256 << 10;
const LARGEST_TREE: usize = 16 << 20;
/// What the commits' messages and the paths that they change may take in memory: about 300,000 files.
const MOST_MEMORY: usize = 64 << 20;
const MEMORY_OF_AN_ENTRY: usize = 160;
const MOST_FILE_BYTES: u64 = 8 << 30;

/// The files that some commits add or change.
#[derive(Debug, Default)]
pub struct NewFiles {
    pub count: usize,
    pub bytes: u64,
    /// The contents of those that are LFS pointers.
    pub lfs: Vec<LfsObject>,
    memory: usize,
    is_limited: bool,
}

impl Repo {
    /// Fails unless `tip` is a whole commit whose history, back to the user's branches or `known`, is of a sane size.
    pub fn inspect_received(&self, tip: &CommitId, known: &[CommitId]) -> Result<NewFiles> {
        let too_large = || RepoError::ReceivedTooLarge { commit: tip.short() };
        let git = self.open()?;
        let header = |id: &str| git.odb()?.read_header(parse_id(id)?);
        if !self.is_whole_id(tip) || !matches!(header(&tip.0), Ok((_, ObjectType::Commit))) {
            return Err(RepoError::NotReceived { commit: tip.short() }.into());
        }
        let list = self.git_without_hooks().env("GIT_ALLOC_LIMIT", LARGEST_OBJECT.to_string());
        let list = list.args(["rev-list", &format!("--max-count={MOST_COMMITS}"), &tip.0, "--not", "--branches"]);
        let commits = text(&list.args(known.iter().map(|id| &id.0)).args(["--"]).run(Doing::ReadHistory)?);
        let mut files = NewFiles { is_limited: true, ..NewFiles::default() };
        let mut is_within_limits = || {
            for id in commits.lines() {
                let size = header(id)?.0;
                files.memory += size;
                if size > LARGEST_COMMIT || files.memory > MOST_MEMORY {
                    return Ok(false);
                }
            }
            for id in commits.lines() {
                let commit = git.find_commit(parse_id(id)?)?;
                let before = commit.parent(0).ok().map(|parent| parent.tree_id());
                if !files.add(&git, before, commit.tree_id())? {
                    return Ok(false);
                }
            }
            Ok(commits.lines().count() < MOST_COMMITS)
        };
        if is_within_limits().or_git(Doing::ReadHistory)? { Ok(files) } else { Err(too_large().into()) }
    }

    /// The LFS objects that `tip` names and `since` does not.
    pub fn lfs_objects(&self, tip: &CommitId, since: Option<&CommitId>) -> Result<Vec<LfsObject>> {
        let git = self.open()?;
        let before = since.and_then(|since| find_commit(&git, since).ok()).map(|commit| commit.tree_id());
        let mut files = NewFiles::default();
        files.add(&git, before, find_commit(&git, tip)?.tree_id()).or_git(Doing::ReadTree)?;
        Ok(files.lfs)
    }
}

impl NewFiles {
    /// Adds what the tree `after` has and `before` has not. False as soon as a limit is passed.
    fn add(&mut self, git: &Repository, before: Option<Oid>, after: Oid) -> Result<bool, git2::Error> {
        let objects = git.odb()?;
        let mut pending = vec![(before, after, 0)];
        while let Some((before, after, path_length)) = pending.pop() {
            for id in before.into_iter().chain([after]).filter(|_| self.is_limited) {
                if objects.read_header(id)?.0 > LARGEST_TREE {
                    return Ok(false);
                }
            }
            let before = before.map(|id| git.find_tree(id)).transpose()?;
            for entry in &git.find_tree(after)? {
                let old = before.as_ref().and_then(|tree| tree.get_name_bytes(entry.name_bytes()));
                if old.as_ref().is_some_and(|old| old.id() == entry.id()) {
                    continue;
                }
                let path_length = path_length + entry.name_bytes().len() + 1;
                self.memory += MEMORY_OF_AN_ENTRY + path_length;
                match entry.filemode() {
                    SUBMODULE => {}
                    FOLDER => {
                        let old = old.filter(|old| old.filemode() == FOLDER).map(|old| old.id());
                        pending.push((old, entry.id(), path_length));
                    }
                    _ => {
                        // A partial clone may lack a file that was only moved.
                        let size = objects.read_header(entry.id()).map_or(0, |(size, _)| size);
                        (self.count, self.bytes) = (self.count + 1, self.bytes + size as u64);
                        if self.is_limited && size as u64 > LARGEST_OBJECT {
                            return Ok(false);
                        }
                        if (1..LONGEST_POINTER).contains(&size) {
                            self.lfs.extend(LfsObject::of_pointer(objects.read(entry.id())?.data()));
                        }
                    }
                }
                if self.is_limited && (self.memory > MOST_MEMORY || self.bytes > MOST_FILE_BYTES) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
