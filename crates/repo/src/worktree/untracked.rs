//! The files that a tree lacks and no rule ignores. Git looks for them only where a scan has found something.

use std::collections::BTreeSet;
use std::fs;

use sereno_protocol::{ErrorCode, OrFail, Result};

use super::Worktree;
use super::temp_index::TempIndex;
use crate::git::{git_failure, records};
use crate::listing::Listing;
use crate::messages::Doing;
use crate::paths::{native, parents};

/// Git compares each path that it meets with each that it is given, and a command line has a limit.
const MOST_NAMED: usize = 100;
const MOST_NAMED_BYTES: usize = 16 << 10;

pub(super) struct Untracked<'a> {
    tree: &'a Listing,
    index: TempIndex<'a>,
    /// Where git is to look. If none, it looks everywhere.
    named: Vec<Vec<u8>>,
}

impl Worktree {
    /// For what is at or below `places`, which are directly in folders of `tree`. None if there is nothing to list.
    pub(super) fn untracked<'a>(&'a self, tree: &'a Listing, places: &[Vec<u8>]) -> Result<Option<Untracked<'a>>> {
        let are_few = |all: &[Vec<u8>]| all.len() <= MOST_NAMED && all.concat().len() <= MOST_NAMED_BYTES;
        let places = if are_few(places) { places.to_vec() } else { self.not_ignored(places)? };
        if places.is_empty() {
            return Ok(None);
        }
        let folders: BTreeSet<_> = places.iter().filter_map(|place| parents(place).next_back()).collect();
        let index = self.temp_index(tree, [].into_iter())?;
        index.track_folders(folders.into_iter())?;
        Ok(Some(Untracked { tree, index, named: if are_few(&places) { places } else { Vec::new() } }))
    }

    fn not_ignored(&self, places: &[Vec<u8>]) -> Result<Vec<Vec<u8>>> {
        const DOING: Doing = Doing::ReadIgnoreRules;
        let scratch = self.scratch()?;
        let rules = scratch.path().join("exclude");
        let own = fs::read(self.dir.join("exclude"));
        own.and_then(|own| fs::write(&rules, self.settings.exclude_after(&own))).or_fail(ErrorCode::Io, DOING)?;
        // This command takes no literal pathspecs, and `./` keeps a name from being read as magic.
        let git = self.git().setting("core.excludesFile", &rules.to_string_lossy()).env("GIT_LITERAL_PATHSPECS", "0");
        let spelled = |place: &Vec<u8>| [b"./", &place[..]].concat();
        let git = git.env("GIT_INDEX_FILE", scratch.path().join("index"));
        let output =
            git.args(["check-ignore", "--no-index", "-z", "--stdin"]).records(places.iter().map(spelled)).output()?;
        if !matches!(output.status.code(), Some(0 | 1)) {
            return Err(git_failure(DOING, &output));
        }
        let ignored: BTreeSet<_> = records(&output.stdout).collect();
        Ok(places.iter().filter(|place| !ignored.contains(&spelled(place)[..])).cloned().collect())
    }
}

impl Untracked<'_> {
    /// With `--directory`, a folder stands for its content. So does a nested repository. Their paths end with `/`.
    pub(super) fn list(&self, options: &[&str]) -> Result<Vec<Vec<u8>>> {
        let list = self.index.git().args(["ls-files", "-z", "--others", "--exclude-from"]);
        let list = list.args([self.index.worktree.dir.join("exclude")]).args(["--exclude-standard"]).args(options);
        let listed = list.args(["--"]).args(self.named.iter().map(|place| native(place))).run(Doing::ListWorktree)?;
        let is_tracked = |path: &[u8]| match path.strip_suffix(b"/") {
            Some(folder) => self.tree.has_folder(folder),
            None => self.tree.has_file(path),
        };
        Ok(records(&listed).filter(|path| !is_tracked(path)).map(Vec::from).collect())
    }

    /// The files, also those in nested repositories, which git does not enter unless the index has an entry there.
    pub(super) fn all_files(&self) -> Result<Vec<Vec<u8>>> {
        let mut entered = BTreeSet::new();
        loop {
            let mut files = self.list(&[])?;
            let folders = files.extract_if(.., |path| path.ends_with(b"/"));
            let closed: Vec<_> = folders.filter(|path| entered.insert(path.clone())).collect();
            if closed.is_empty() {
                return Ok(files);
            }
            self.index.track_folders(closed.iter().filter_map(|folder| folder.strip_suffix(b"/")))?;
        }
    }
}
