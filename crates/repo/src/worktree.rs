//! A folder of files for an agent or a check, of which the user's repository has no record.
//!
//! | In its `dir` | Holds |
//! |---|---|
//! | `tree/` | The files. Nothing in it is trusted |
//! | `tree/.git/` | A repository for the agent to read, which Sereno only ever replaces |
//! | `base`, `stat-cache` | The last reset: its ids, and the files as it left them |
//! | `index` | The git index of the last reset's head, copied into `tree/.git/` |
//! | `exclude`, `also-ignored` | Patterns ignored beyond the project's; those of them that `setup` made |
//! | `submodules/` | The `dir` of each submodule's worktree, whose files are in `tree/` |
//! | `scratch/` | Temporary files |

mod installed;
mod reset;
mod scan;
mod status;
mod submodules;
mod temp_index;
mod untracked;
mod view;
mod view_index;
mod view_refs;
mod view_settings;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use sereno_disk::{StatCache, Watch};
use sereno_protocol::{CommitId, ErrorCode, Failure, FileAction, OrFail, Result, TreeId};
use tempfile::TempDir;

use self::scan::{Seen, SharedSeen};
use self::submodules::NestedCache;
use self::view_refs::ViewRefs;
use self::view_settings::ViewSettings;
use crate::Repo;
use crate::error::present;
use crate::filters::{LFS_ROOT, filters};
use crate::folder::{FileKind, Folder, read_at_most};
use crate::git::Git;
use crate::messages::Doing;
use crate::paths::{inside, not_inside, parents, text};

/// Overrides settings that are specific to the user's checkout, hide changes, or make an index unreadable to libgit2.
const SETTINGS: [&str; 11] = [
    "checkout.workers=0",
    "index.skipHash=false",
    "core.bare=false",
    "core.sparseCheckout=false",
    "index.sparse=false",
    "core.splitIndex=false",
    "core.untrackedCache=false",
    "core.ignoreStat=false",
    "core.trustctime=true",
    "core.checkStat=default",
    "core.safecrlf=false",
];

const MOST_BYTES_TAKEN: u64 = 64 << 20;

/// What tools leave behind, and no project means to commit.
#[derive(Clone, Debug)]
pub struct Ignored {
    /// Lines of a `.gitignore`. The project's own override them.
    pub patterns: Vec<&'static str>,
    /// Files that identify a folder as a cache, whatever its name.
    pub cache_markers: Vec<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Worktree {
    ignored: Ignored,
    repo: Repo,
    dir: PathBuf,
    tree: PathBuf,
    objects: Vec<PathBuf>,
    filters: Vec<(String, String)>,
    /// These and `settings` are as they were when it was opened.
    refs: Arc<ViewRefs>,
    settings: Arc<ViewSettings>,
    nested: NestedCache,
    seen: SharedSeen,
    is_disposable: bool,
}

/// The last reset.
struct Base {
    head: Option<CommitId>,
    tree: TreeId,
    finished: bool,
}

impl Repo {
    /// Makes or reopens the worktree in `dir`, which nothing else may be using. Files changed since its last reset are
    /// kept, and a reset that was cut short is finished.
    pub fn worktree(&self, dir: &Path, ignored: Ignored) -> Result<Worktree> {
        let doing = Doing::PrepareWorktree { path: dir };
        let dir = fs::create_dir_all(dir).and_then(|()| dunce::canonicalize(dir)).or_fail(ErrorCode::Io, doing)?;
        let worktree = Worktree::new(self, dir.clone(), Worktree::path_in(&dir), ignored)?;

        let own = Folder::open(&worktree.dir)?;
        own.remove(b"scratch")?;
        worktree.write_exclude()?;
        let had_files = worktree.make_root()?;
        let base = worktree.base()?;
        worktree.index_at(base.head.as_ref())?;
        match &base.head {
            Some(head) if !(base.finished && had_files) => _ = worktree.reset(head, &base.tree)?,
            head => worktree.write_view(head.as_ref(), &worktree.nested()?)?,
        }
        Ok(worktree)
    }
}

impl Worktree {
    fn new(repo: &Repo, dir: PathBuf, tree: PathBuf, ignored: Ignored) -> Result<Self> {
        let seen =
            Seen { stat_cache: StatCache::read(&dir), watch: Watch::new(tree.clone()), rewritten: BTreeSet::new() };
        Ok(Self {
            seen: Arc::new(Mutex::new(seen)),
            is_disposable: false,
            ignored,
            repo: repo.clone(),
            dir,
            tree,
            objects: view::object_folders(repo)?,
            filters: filters(repo)?,
            refs: ViewRefs::of(repo)?.into(),
            settings: ViewSettings::of(repo)?.into(),
            nested: NestedCache::default(),
        })
    }

    /// For one that is reset again and again. Where the system reports changes, scans then skip untouched folders.
    pub fn watched(self) -> Self {
        self.seen().watch.start();
        self
    }

    /// For one that never holds the only copy of any work. Its resets do not wait for the disk.
    pub fn disposable(self) -> Self {
        Self { is_disposable: true, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.tree
    }

    pub fn path_in(dir: &Path) -> PathBuf {
        dir.join("tree")
    }

    /// The folders that git needs to read when it runs inside.
    pub fn readable(&self) -> Vec<PathBuf> {
        [self.objects.clone(), self.readable_in_submodules()].concat()
    }

    /// Reads a file and puts its path back as at the last reset. None for anything but a regular file that is reached
    /// from the root without `..` or a link.
    pub fn take_file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let relative = Path::new(path).strip_prefix(&self.tree).ok().and_then(Path::to_str);
        let Some(path) = inside(relative.unwrap_or(path)) else { return Ok(None) };
        let folder = Folder::open(&self.tree)?;
        if folder.file_kind(&path)? != Some(FileKind::File) {
            return Ok(None);
        }
        for step in parents(&path).chain([&path[..], b""]) {
            folder.unlock(step)?;
        }
        let bytes = read_at_most(&folder, &path, MOST_BYTES_TAKEN)?;
        folder.remove(&path)?;

        let tree = self.repo.list(&self.base()?.tree)?;
        if tree.has_file(&path) {
            self.check_out(&tree, &[&path])?;
        }
        for parent in parents(&path).rev() {
            folder.remove_if_empty(parent)?;
        }
        Ok(Some(bytes))
    }

    /// Writes a file on disk only, replacing any link on the way to it. The next reset undoes it, unless the path is
    /// ignored.
    pub fn put_file(&self, path: &str, bytes: &[u8]) -> Result<()> {
        Folder::open(&self.tree)?.write(&inside(path).ok_or_else(|| not_inside(path))?, bytes)
    }

    /// Removes a file on disk only, until the next reset.
    pub fn remove_file(&self, path: &str) -> Result<()> {
        Folder::open(&self.tree)?.remove(&inside(path).ok_or_else(|| not_inside(path))?)
    }

    /// Sets a failure's place to the worktree's folder, to show that its files may be the cause.
    pub fn about_files(&self, failure: Failure) -> Failure {
        let has_other_cause = failure.place.is_some() || failure.code == ErrorCode::NotFound;
        if has_other_cause { failure } else { failure.at(self.tree.display().to_string()) }
    }

    /// A git command for the worktree. The caller must set `GIT_INDEX_FILE`.
    fn git(&self) -> Git {
        // The user's settings describe the file system of their checkout, which may differ from this one.
        let disk = [("core.fileMode=true", cfg!(unix)), ("core.symlinks=true", cfg!(unix))];
        let disk = disk.into_iter().chain([("core.ignoreCase=false", cfg!(target_os = "linux"))]);
        let git = Git::on_files(&self.repo.own, &self.tree, &self.repo.env)
            .settings(SETTINGS)
            .settings(disk.filter_map(|(setting, applies)| applies.then_some(setting)))
            .env(LFS_ROOT, &self.tree)
            .env("SERENO_CHECKOUT", self.repo.root());
        self.filters.iter().fold(git, |git, (key, command)| git.setting(key, command))
    }

    /// Creates `tree/` if needed. Returns whether it already existed.
    fn make_root(&self) -> Result<bool> {
        let own = Folder::open(&self.dir)?;
        if own.file_kind(b"tree")? == Some(FileKind::Folder) {
            return own.unlock(b"tree").map(|()| true);
        }
        own.remove(b"tree")?;
        fs::create_dir(&self.tree).or_fail(ErrorCode::Io, FileAction::Make { path: &self.tree })?;
        Ok(false)
    }

    fn scratch(&self) -> Result<TempDir> {
        let parent = self.dir.join("scratch");
        let made = fs::create_dir_all(&parent).and_then(|()| tempfile::tempdir_in(parent));
        made.or_fail(ErrorCode::Io, Doing::CreateTemporaryFolder)
    }

    /// Reads the last reset. If `git gc` has pruned its tree, uses its head's, so that the files can still be saved.
    fn base(&self) -> Result<Base> {
        let saved = present(fs::read(self.dir.join("base")))
            .or_fail(ErrorCode::Io, FileAction::Read { path: &self.dir.join("base") })?;
        let saved = text(&saved.unwrap_or_default());
        let mut words = saved.split_whitespace();
        let head = words.next().map(|id| CommitId(id.to_owned())).filter(|id| self.repo.tree_of(id).is_ok());
        let tree = words.next().and_then(|id| self.repo.tree_of(&TreeId(id.to_owned())).ok());
        if let Some(tree) = tree {
            return Ok(Base { head, tree, finished: words.next() == Some("finished") });
        }
        let tree = self.repo.tree_or_empty(head.as_ref())?;
        let base = Base { head, tree, finished: true };
        self.save_base(&base).map(|()| base)
    }

    fn save_base(&self, base: &Base) -> Result<()> {
        let head = base.head.as_ref().map_or("none", |head| &head.0);
        let write = || {
            let draft = self.dir.join("base.new");
            let mut file = File::create(&draft)?;
            writeln!(file, "{head} {} {}", base.tree, if base.finished { "finished" } else { "started" })?;
            // If a power cut left "started" on disk, the next open would reset again and discard the work done since.
            if base.finished && !self.is_disposable {
                file.sync_data()?;
            }
            fs::rename(draft, self.dir.join("base"))
        };
        write().or_fail(ErrorCode::Io, FileAction::Write { path: &self.dir.join("base") })
    }
}
