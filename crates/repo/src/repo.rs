//! Finding a repository, and reading its settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use git2::{Config, Index, Repository, RepositoryOpenFlags};
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::entry::Listings;
use crate::error::OrGit;
use crate::folder::is_executable;
use crate::git::{Git, git_failure};
use crate::messages::{Doing, RepoError};
use crate::paths::native;

#[derive(Clone)]
pub struct Repo {
    root: PathBuf,
    /// The git directory of this checkout, which differs from `common` in a linked worktree.
    pub(crate) own: PathBuf,
    common: PathBuf,
    pub(crate) env: Arc<BTreeMap<String, String>>,
    pub(crate) listings: Listings,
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
                let (root, own, common) = (native(root), native(own), native(common));
                let repo = Self { root, own, common, env: env.clone().into(), listings: Listings::default() };
                repo.refuse_other_formats()?;
                Ok(repo)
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
        Git::plain(path, env)
            .settings(["init.defaultRefFormat=files"])
            .args(["init", "--quiet", "--object-format=sha1"])
            .run(doing)?;
        Self::discover(path, env)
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
        Git::plain(&self.root, &self.env)
    }

    pub(crate) fn open(&self) -> Result<Repository> {
        let open = || {
            // `open_bare` would not notice that a clone is shallow.
            let flags = RepositoryOpenFlags::NO_SEARCH | RepositoryOpenFlags::NO_DOTGIT | RepositoryOpenFlags::BARE;
            let git = Repository::open_ext(&self.common, flags, None::<&Path>)?;
            // libgit2 would look for attributes in the user's index, and cannot read a split or sparse one.
            git.set_index(&mut Index::new()?)?;
            Ok(git)
        };
        open().or_git(Doing::OpenRepository { path: &self.root })
    }

    fn refuse_other_formats(&self) -> Result<()> {
        let config = Config::open(&self.common.join("config")).or_git(Doing::ReadGitSettings)?;
        let differs = |key, usual| config.get_string(key).ok().filter(|format| format != usual);
        if let Some(format) = differs("extensions.objectformat", "sha1") {
            return Err(RepoError::ObjectFormat { path: &self.root, format: &format }.into());
        }
        if let Some(format) = differs("extensions.refstorage", "files") {
            return Err(RepoError::RefFormat { path: &self.root, format: &format }.into());
        }
        Ok(())
    }
}
