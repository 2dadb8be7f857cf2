//! Where git found a repository, so that it need not be asked again while nothing that decided its answer has changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use sereno_protocol::Result;

use crate::Repo;

/// By root.
#[derive(Default)]
pub struct LocationCache(Mutex<BTreeMap<PathBuf, Location>>);

#[derive(Clone)]
struct Location {
    own: PathBuf,
    common: PathBuf,
    env: BTreeMap<String, String>,
    evidence: Evidence,
}

/// Where `.git` really is, and of each file that git has read, whether it is there and its last change.
type Evidence = (Option<PathBuf>, Vec<Option<Option<(u64, SystemTime)>>>);

impl LocationCache {
    /// As `Repo::discover`. Only an answer that has `root` as its root is remembered.
    pub fn discover(&self, root: &Path, env: &BTreeMap<String, String>) -> Result<Repo> {
        let cached = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cached().get(root).cloned();
        if let Some(known) = known.filter(|it| it.env == *env && it.evidence == evidence(root, &it.own, &it.common)) {
            return Repo::at(root.to_owned(), known.own, known.common, known.env.into());
        }
        let repo = Repo::discover(root, env)?;
        if repo.root() == root {
            let (own, common) = (repo.own.clone(), repo.git_dir().to_owned());
            let evidence = evidence(root, &own, &common);
            cached().insert(root.to_owned(), Location { own, common, env: env.clone(), evidence });
        }
        Ok(repo)
    }
}

fn evidence(root: &Path, own: &Path, common: &Path) -> Evidence {
    let in_own = ["HEAD", "commondir", "config.worktree"].map(|name| own.join(name));
    let in_common = ["config", "objects", "refs"].map(|name| common.join(name));
    let last_change = |path: PathBuf| {
        // A folder's time changes with every lock file.
        let found = path.metadata().ok()?;
        Some(found.modified().ok().filter(|_| found.is_file()).map(|modified| (found.len(), modified)))
    };
    let paths = [root.join(".git")].into_iter().chain(in_own).chain(in_common);
    (dunce::canonicalize(root.join(".git")).ok(), paths.map(last_change).collect())
}
