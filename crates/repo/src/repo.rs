//! Finding a repository, and reading its settings.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use git2::{Config, Index, ObjectFormat, Repository};
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::error::OrGit;
use crate::folder::is_executable;
use crate::git::{Git, git_failure};
use crate::head::open_git_dir;
use crate::listing::Listings;
use crate::messages::{Doing, RepoError};
use crate::partial::PartialClone;
use crate::paths::native;

#[derive(Clone)]
pub struct Repo {
    root: PathBuf,
    /// The git directory of this checkout, which differs from `common` in a linked worktree.
    pub(crate) own: PathBuf,
    common: PathBuf,
    pub(crate) env: Arc<BTreeMap<String, String>>,
    pub(crate) listings: Listings,
    pub(crate) format: ObjectFormat,
    pub(crate) has_reftable: bool,
    pub(crate) partial: Option<Arc<PartialClone>>,
}

/// A repository as libgit2 has opened it.
pub(crate) struct OpenRepo<'a> {
    git: Repository,
    pub repo: &'a Repo,
}

impl Deref for OpenRepo<'_> {
    type Target = Repository;

    fn deref(&self) -> &Repository {
        &self.git
    }
}

// The environment holds secrets, so it is left out.
impl fmt::Debug for Repo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Repo").field(&self.root).finish()
    }
}

impl Repo {
    /// Finds the repository that holds `path`. `env` is the user's environment, for `git`.
    pub fn discover(path: &Path, env: &BTreeMap<String, String>) -> Result<Self> {
        if !path.is_dir() {
            return Err(RepoError::NotAFolder { path }.into());
        }
        let output = Git::plain(path, env)
            .args(["rev-parse", "--is-bare-repository", "--path-format=absolute"])
            .args(["--git-dir", "--git-common-dir", "--show-toplevel"])
            .output()?;
        let lines: Vec<_> = output.stdout.split(|byte| *byte == b'\n').collect();
        match lines[..] {
            [b"false", own, common, root, b""] if output.status.success() => {
                Self::at(native(root), native(own), native(common), env.clone().into())
            }
            [b"true", ..] => Err(RepoError::Bare { path }.into()),
            _ if output.status.success() => Err(RepoError::LineBreakInPath { path }.into()),
            _ if output.stderr.starts_with(b"fatal: not a git repository (or any") => {
                Err(RepoError::NotInARepository { path }.into())
            }
            _ => Err(git_failure(Doing::OpenRepository { path }, &output)),
        }
    }

    /// Creates a repository at `path`, unless `path` is a repository's root or a non-empty folder inside one.
    pub fn create(path: &Path, env: &BTreeMap<String, String>) -> Result<Self> {
        let doing = FileAction::Make { path };
        fs::create_dir_all(path).or_fail(ErrorCode::Io, doing)?;
        if fs::read_dir(path).or_fail(ErrorCode::Io, doing)?.next().is_some() {
            match Self::discover(path, env) {
                Err(failure) if failure.code == ErrorCode::NotARepository => {}
                found => return found,
            }
        }
        Git::plain(path, env).args(["init", "--quiet"]).run(doing)?;
        Self::discover(path, env)
    }

    /// A repository of which only the objects and refs are used, as for a submodule that is not checked out.
    pub(crate) fn without_files(git_dir: PathBuf, env: Arc<BTreeMap<String, String>>) -> Result<Self> {
        Self::at(git_dir.clone(), git_dir.clone(), git_dir, env)
    }

    pub(crate) fn at(root: PathBuf, own: PathBuf, common: PathBuf, env: Arc<BTreeMap<String, String>>) -> Result<Self> {
        let config = Config::open(&common.join("config")).or_git(Doing::ReadGitSettings)?;
        let is = |key, value| config.get_string(key).is_ok_and(|found| found == value);
        Ok(Self {
            root,
            own,
            common,
            env,
            listings: Listings::default(),
            format: if is("extensions.objectformat", "sha256") { ObjectFormat::Sha256 } else { ObjectFormat::Sha1 },
            has_reftable: is("extensions.refstorage", "reftable"),
            partial: PartialClone::of(&config).or_git(Doing::ReadGitSettings)?.map(Arc::new),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The git directory that all of the repository's checkouts share.
    pub fn git_dir(&self) -> &Path {
        &self.common
    }

    /// The hook that git would run under this name.
    pub fn hook(&self, name: &str) -> Result<Option<PathBuf>> {
        let path = self.git().args(["rev-parse", "--git-path", &format!("hooks/{name}")]).run(Doing::FindHooks)?;
        let path = self.root.join(native(path.trim_ascii_end()));
        Ok(path.metadata().is_ok_and(|file| file.is_file() && is_executable(&file)).then_some(path))
    }

    pub(crate) fn git(&self) -> Git {
        if self.root == self.own { self.git_without_hooks() } else { Git::plain(&self.root, &self.env) }
    }

    pub(crate) fn git_without_hooks(&self) -> Git {
        Git::on_files(&self.own, &self.root, &self.env)
    }

    pub(crate) fn open(&self) -> Result<OpenRepo<'_>> {
        let open = || {
            let git = open_git_dir(&self.common)?;
            // libgit2 would look for attributes in the user's index, and cannot read a split or sparse one.
            git.set_index(&mut Index::new_ext(self.format)?)?;
            Ok(OpenRepo { git, repo: self })
        };
        open().or_git(Doing::OpenRepository { path: &self.root })
    }
}
