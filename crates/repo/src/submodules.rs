//! Finding each submodule's commit among the repositories that the user has. Nothing is cloned or fetched for one.

use std::collections::BTreeMap;
use std::sync::Arc;

use sereno_protocol::{CommitId, Result, TreeIsh};

use crate::Repo;
use crate::entry::Entry;
use crate::history::find_commit;
use crate::listing::Listing;
use crate::messages::RepoError;
use crate::paths::{inside, native, text};
use crate::tree::commit_id;

pub(crate) const GITMODULES: &[u8] = b".gitmodules";

#[derive(Clone, Debug)]
pub(crate) struct Submodule {
    pub path: Vec<u8>,
    /// None if `.gitmodules` does not list it.
    pub name: Option<String>,
    pub commit: CommitId,
    /// The user's repository that has `commit`. None if they have not initialised the submodule.
    pub repo: Option<Repo>,
}

impl Repo {
    pub fn submodule_paths(&self, treeish: &dyn TreeIsh) -> Result<Vec<String>> {
        Ok(self.list(treeish)?.submodules.iter().map(|path| text(path)).collect())
    }

    /// The submodules, nested ones included, that are empty folders in a worktree. Fails if the user has initialised
    /// one, and lacks its commit.
    pub fn uninitialised_submodules(&self, treeish: &dyn TreeIsh) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for Submodule { path, commit, repo, .. } in self.submodules(&*self.list(treeish)?)? {
            let path = text(&path);
            match repo {
                Some(repo) => {
                    paths.extend(repo.uninitialised_submodules(&commit)?.iter().map(|inner| format!("{path}/{inner}")))
                }
                None => paths.push(path),
            }
        }
        Ok(paths)
    }

    pub(crate) fn submodules(&self, tree: &Listing) -> Result<Vec<Submodule>> {
        let names = self.submodule_names(tree)?;
        let find = |(path, entry): (&Vec<u8>, &Entry)| {
            let name = names.get(path).cloned();
            let commit = commit_id(entry.id);
            let repo = self.submodule_repo(path, name.as_deref(), &commit)?;
            Ok(Submodule { path: path.clone(), name, commit, repo })
        };
        tree.submodules.iter().filter_map(|path| Some((path, tree.get(path)?))).map(find).collect()
    }

    /// The names that the tree's `.gitmodules` gives, by path.
    pub(crate) fn submodule_names(&self, tree: &Listing) -> Result<BTreeMap<Vec<u8>, String>> {
        let Some(file) = tree.get(GITMODULES).filter(|_| !tree.submodules.is_empty()) else {
            return Ok(BTreeMap::new());
        };
        let query = ["--blob", &file.id.to_string(), "--get-regexp", r"^submodule\..*\.path$"];
        // An agent may have left a file that git cannot read.
        let settings = self.git().config(&query).unwrap_or_default();
        let named = settings.iter().filter_map(|setting| {
            let (key, path) = setting.split_once('\n')?;
            Some((inside(path)?, key.strip_prefix("submodule.")?.strip_suffix(".path")?.to_owned()))
        });
        Ok(named.collect())
    }

    fn submodule_repo(&self, path: &[u8], name: Option<&str>, commit: &CommitId) -> Result<Option<Self>> {
        let has_commit = |repo: &Self| repo.open().is_ok_and(|git| find_commit(&git, commit).is_ok());
        let folder = self.root().join(native(path));
        let checked_out = folder.join(".git").exists().then(|| Self::discover(&folder, &self.env)).transpose()?;
        // A linked worktree or a sparse checkout may lack a submodule that the repository stores. An agent may have
        // written the name, so it must not lead out of `modules`.
        let stores = name
            .and_then(inside)
            .into_iter()
            .flat_map(|name| [&*self.own, self.git_dir()].map(|git_dir| git_dir.join("modules").join(native(&name))));
        let stored = stores.flat_map(|git_dir| Self::without_files(git_dir, Arc::clone(&self.env)));
        match checked_out.clone().into_iter().chain(stored).find(has_commit) {
            // An empty folder could let checks pass that run in the user's terminal.
            None if checked_out.is_some() => {
                Err(RepoError::SubmoduleBehind { path: &folder, commit: commit.short() }.into())
            }
            found => Ok(found),
        }
    }
}
