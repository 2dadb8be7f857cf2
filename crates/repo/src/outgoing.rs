//! What a mirror on another machine needs to know of the user's repository, and the refs that record its work here.

use std::fs;
use std::path::PathBuf;

use sereno_protocol::{CommitId, Result};

use crate::Repo;
use crate::entry::LINK;
use crate::folder::{FileKind, Folder, read_at_most};
use crate::git::records;
use crate::history::find_commit;
use crate::messages::Doing;
use crate::mirror::{HOOKS, MirrorSettings};
use crate::paths::{inside, native, parents, text};
use crate::refs::branch_ref;
use crate::submodules::GITMODULES;
use crate::tree::find_tree;

const LARGEST_SETTINGS_FILE: u64 = 1 << 20;

/// A submodule that the user has initialised.
pub struct StoredSubmodule {
    /// Its name, after those of the submodules that hold it.
    pub names: Vec<String>,
    pub commit: CommitId,
    pub repo: Repo,
}

impl Repo {
    /// Nested ones too. Fails if the user has initialised one, and lacks its commit.
    pub fn stored_submodules(&self, commit: &CommitId) -> Result<Vec<StoredSubmodule>> {
        if self.read(commit, &text(GITMODULES))?.is_none() {
            return Ok(Vec::new());
        }
        let mut found = Vec::new();
        for submodule in self.submodules(&*self.list(commit)?)? {
            let (Some(name), Some(repo)) = (submodule.name, submodule.repo) else { continue };
            let nested = repo.stored_submodules(&submodule.commit)?;
            found.push(StoredSubmodule { names: vec![name.clone()], commit: submodule.commit, repo });
            let within =
                |inner: StoredSubmodule| StoredSubmodule { names: [vec![name.clone()], inner.names].concat(), ..inner };
            found.extend(nested.into_iter().map(within));
        }
        Ok(found)
    }

    /// The tags in the history of `commit`, from which builds often take their version, each with its object.
    pub fn tags_in(&self, commit: &CommitId) -> Result<Vec<(String, CommitId)>> {
        let list = ["for-each-ref", "--format=%(objectname) %(refname:strip=2)", "--merged", &commit.0, "refs/tags"];
        let lines = text(&self.git().args(list).run(Doing::ListBranches)?);
        let tags = lines.lines().filter_map(|line| line.split_once(' '));
        Ok(tags.map(|(id, name)| (name.to_owned(), CommitId(id.to_owned()))).collect())
    }

    pub fn settings_for_mirror(&self) -> Result<MirrorSettings> {
        let path_in = |key| self.git().config(&["--type=path", "--get", key]).map(|mut values| values.pop());
        let variable = |name: &str| self.env.get(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let usual = variable("XDG_CONFIG_HOME").or_else(|| Some(variable("HOME")?.join(".config")));
        // A relative path names a file of the checkout, which the other machine may have written.
        let global = path_in("core.excludesFile")?.map(PathBuf::from).or(usual.map(|it| it.join("git/ignore")));
        let files = global.into_iter().filter(|file| file.is_absolute()).chain([self.git_dir().join("info/exclude")]);
        let excludes: Vec<_> = files.flat_map(fs::read_to_string).collect();
        let hook = |name: &&str| {
            let script = fs::read_to_string(self.hook(name).ok()??).ok().filter(|script| script.starts_with("#!"))?;
            Some(((*name).to_owned(), script))
        };
        let hooks_path = path_in("core.hooksPath")?.filter(|path| inside(path).is_some());
        Ok(MirrorSettings {
            author: self.author()?,
            excludes: excludes.join("\n"),
            hooks: HOOKS.iter().filter(|_| hooks_path.is_none()).filter_map(hook).collect(),
            hooks_path,
            uses_lfs: false,
        })
    }

    /// The checkout's files that have this name and are not ignored, tracked or not.
    pub fn files_named(&self, name: &str) -> Result<Vec<String>> {
        let list = self.git_without_hooks().env("GIT_LITERAL_PATHSPECS", "0");
        let list = list.args(["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]);
        Ok(records(&list.args([format!(":(glob)**/{name}")]).run(Doing::ListUncommitted)?).map(text).collect())
    }

    /// A small regular file of the checkout. No link is followed, since a commit may have put it there.
    pub fn read_from_checkout(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let folder = Folder::open(self.root())?;
        match inside(path) {
            Some(path) if folder.file_kind(&path)? == Some(FileKind::File) => {
                read_at_most(&folder, &path, LARGEST_SETTINGS_FILE).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Whether `commit` has a link at `path`, or in the place of one of its folders.
    pub fn has_link_on_the_way(&self, commit: &CommitId, path: &str) -> Result<bool> {
        let (git, path) = (self.open()?, inside(path).unwrap_or_default());
        let tree = find_tree(&git, commit)?;
        let is_link = |step| tree.get_path(&native(step)).is_ok_and(|entry| entry.filemode() == LINK);
        Ok(parents(&path).chain([&path[..]]).any(is_link))
    }

    /// Notes where a work branch of another machine is. As `refs/remotes/sereno/calc`, git finds it by its own name.
    pub fn track(&self, branch: &str, tip: &CommitId) -> Result<()> {
        let git = self.open()?;
        let name = self.tracking_ref(branch)?;
        self.locks()?.update_ref(&git, &name, |_, _| Ok(Some(find_commit(&git, tip)?.id())))
    }

    pub fn tracked(&self, branch: &str) -> Result<Option<CommitId>> {
        Ok(crate::refs::target(&*self.open()?, &self.tracking_ref(branch)?)?.map(crate::tree::commit_id))
    }

    fn tracking_ref(&self, branch: &str) -> Result<String> {
        branch_ref(branch)?;
        // The refs of a git remote that the user has named `sereno` are not ours to move.
        let is_taken = self.open()?.find_remote("sereno").is_ok();
        let folder = if is_taken { "refs/sereno/remote" } else { "refs/remotes/sereno" };
        Ok(format!("{folder}/{}", branch.strip_prefix("sereno/").unwrap_or(branch)))
    }
}
