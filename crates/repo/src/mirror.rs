//! A mirror: the copy of a user's repository on the machine where their plans run. It stands in for their checkout,
//! and holds nothing of their own, so it is simply overwritten.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use git2::Config;
use serde::{Deserialize, Serialize};
use sereno_protocol::{CommitId, ErrorCode, FileAction, OrFail, Result};

use crate::Repo;
use crate::error::{OrGit, found, present};
use crate::folder::Folder;
use crate::git::Git;
use crate::head::DETACHED;
use crate::messages::{Doing, RepoError};
use crate::paths::{inside, native, not_inside, text};
use crate::refs::branch_ref;

/// The hooks that checks run.
pub(crate) const HOOKS: [&str; 2] = ["pre-commit", "commit-msg"];
/// Lists the files that were last put in the checkout beside the committed ones.
const EXTRA_FILES: &str = "sereno-extra-files";
const LFS_SETTINGS: [(&str, &str); 5] = [
    ("filter.lfs.clean", "git-lfs clean -- %f"),
    ("filter.lfs.smudge", "git-lfs smudge -- %f"),
    ("filter.lfs.process", "git-lfs filter-process"),
    ("filter.lfs.required", "true"),
    // A file that the user has never fetched stays a pointer, as it is for them.
    ("lfs.skipdownloaderrors", "true"),
];

/// The few of the user's git settings that decide what a commit holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MirrorSettings {
    /// As `Name <address>`.
    pub author: Option<String>,
    pub excludes: String,
    /// Set if it is a folder of the repository.
    pub hooks_path: Option<String>,
    pub hooks: BTreeMap<String, String>,
    pub uses_lfs: bool,
}

impl MirrorSettings {
    /// The files of the checkout that hooks in `hooks_path` may need. Husky has git ignore its own.
    pub fn hook_files(&self) -> Vec<String> {
        let names = HOOKS.into_iter().chain(["h", "husky.sh", "_/husky.sh"]);
        names.filter_map(|name| Some(text(&inside(&format!("{}/{name}", self.hooks_path.as_ref()?))?))).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MirrorRefs {
    /// The branch that is checked out, or `DETACHED`.
    pub head: String,
    /// That branch, and the plan's base. One with no commit is left out.
    pub branches: BTreeMap<String, CommitId>,
    /// The old and the new name of the plan's base.
    pub renamed: Option<(String, String)>,
    /// The work branches that the user has already. A new one must get another name.
    pub taken: Vec<String>,
}

impl Repo {
    /// Opens the mirror at `root`, or makes an empty one.
    pub fn mirror(root: &Path, sha256: bool, env: &BTreeMap<String, String>) -> Result<Self> {
        init(root, &root.join(".git"), sha256, env)?;
        Self::discover(root, env)
    }

    /// Opens or makes the store of a submodule, which `names` gives as `StoredSubmodule` does.
    pub fn mirrored_submodule(&self, names: &[String], sha256: bool) -> Result<Self> {
        let mut git_dir = self.git_dir().to_owned();
        for name in names {
            git_dir = git_dir.join("modules").join(native(&inside(name).ok_or_else(|| not_inside(name))?));
        }
        init(&git_dir, &git_dir, sha256, &self.env)?;
        Self::without_files(git_dir, Arc::clone(&self.env))
    }

    /// Commits that the user's machine is likely to know, and that it need not send again.
    pub fn mirrored_tips(&self) -> Result<Vec<CommitId>> {
        let list = ["for-each-ref", "--format=%(objectname)", "refs/heads", "refs/tags", "refs/sereno/received"];
        let lines = text(&self.git().args(list).run(Doing::ListBranches)?);
        Ok(lines.lines().map(|id| CommitId(id.to_owned())).collect())
    }

    /// Call before storing a pack from a shallow clone.
    pub fn add_shallow_commits(&self, commits: &[String]) -> Result<()> {
        let before = BTreeSet::from_iter(self.shallow_commits()?);
        let all: BTreeSet<_> = before.iter().chain(commits).collect();
        if all.len() == before.len() {
            return Ok(());
        }
        let lines: String = all.into_iter().map(|id| format!("{id}\n")).collect();
        let (draft, path) = (self.git_dir().join("shallow.new"), &self.git_dir().join("shallow"));
        let write = fs::write(&draft, lines).and_then(|()| fs::rename(draft, path));
        write.or_fail(ErrorCode::Io, FileAction::Write { path })
    }

    /// Keeps a commit that was received, until the next one is.
    pub fn note_received(&self, commit: &CommitId) -> Result<()> {
        self.update_refs(format!("update refs/sereno/received {commit}\n"))
    }

    pub fn apply_settings(&self, settings: &MirrorSettings) -> Result<()> {
        if settings.uses_lfs && !self.git().args(["lfs", "version"]).output()?.status.success() {
            return Err(RepoError::LfsMissing.into());
        }
        let (name, email) = settings.author.as_deref().and_then(|it| it.strip_suffix('>')?.split_once(" <")).unzip();
        let own_hooks = self.git_dir().join("hooks");
        let hooks_path = settings.hooks_path.as_deref().or(own_hooks.to_str());
        // The user's own machine signs what they accept.
        let fixed = [("commit.gpgsign", Some("false")), ("gc.auto", Some("0")), ("core.hooksPath", hooks_path)];
        let lfs = LFS_SETTINGS.map(|(key, value)| (key, settings.uses_lfs.then_some(value)));
        let write = || {
            let mut config = Config::open(&self.git_dir().join("config"))?;
            for (key, value) in [("user.name", name), ("user.email", email)].into_iter().chain(fixed).chain(lfs) {
                match value {
                    Some(value) if config.get_string(key).is_ok_and(|old| old == value) => {}
                    Some(value) => config.set_str(key, value)?,
                    None => _ = found(config.remove(key))?,
                }
            }
            Ok(())
        };
        write().or_git(Doing::UpdateMirror)?;

        let git_dir = Folder::open(self.git_dir())?;
        git_dir.write(b"info/exclude", settings.excludes.as_bytes())?;
        for name in HOOKS {
            let path = format!("hooks/{name}");
            match settings.hooks.get(name) {
                Some(script) => git_dir.write(path.as_bytes(), script.as_bytes())?,
                None => git_dir.remove(path.as_bytes())?,
            }
            make_executable(&own_hooks.join(name))?;
        }
        Ok(())
    }

    /// Sets the user's branches and tags, and checks out their HEAD. `files` are put on top: None keeps one as it is.
    /// Only one call at a time may run.
    pub fn apply_checkout(
        &self,
        refs: &MirrorRefs,
        tags: &[(String, CommitId)],
        files: &BTreeMap<String, Option<Vec<u8>>>,
    ) -> Result<()> {
        let git = |args: &[&str]| {
            self.git_without_hooks().env("GIT_LFS_SKIP_SMUDGE", "1").args(args).run(Doing::UpdateMirror).map(drop)
        };
        let (root, git_dir) = (Folder::open(self.root())?, Folder::open(self.git_dir())?);
        git_dir.remove(b"index.lock")?;
        let mut existing = self.branches()?;
        if let Some((old, new)) = refs.renamed.as_ref().filter(|(old, _)| existing.contains(old)) {
            git(&["branch", "-M", "--", old, new])?;
            existing = self.branches()?;
        }

        let is_ours = |name: &str| name.starts_with("sereno/") || name.starts_with("sereno-backup/");
        let gone = existing.iter().filter(|name| !is_ours(name) && !refs.branches.contains_key(*name));
        self.update_refs(gone.map(|name| format!("delete refs/heads/{name}\n")).collect())?;
        let head = refs.branches.get(&refs.head);
        let mut updates = String::new();
        for (name, tip) in refs.branches.iter().filter(|(name, _)| **name != refs.head && *name != DETACHED) {
            updates += &format!("update {} {tip}\n", branch_ref(name)?);
        }
        for name in refs.taken.iter().filter(|name| !existing.contains(name) && !refs.branches.contains_key(*name)) {
            updates.extend(head.map(|tip| format!("create refs/heads/{name} {tip}\n")));
        }
        updates.extend(tags.iter().map(|(name, id)| format!("update refs/tags/{name} {id}\n")));
        self.update_refs(updates)?;

        let listed = present(fs::read(self.git_dir().join(EXTRA_FILES))).or_fail(ErrorCode::Io, Doing::UpdateMirror)?;
        let earlier = text(&listed.unwrap_or_default());
        earlier
            .split('\0')
            .filter(|path| !files.contains_key(*path))
            .filter_map(inside)
            .try_for_each(|it| root.remove(&it))?;
        git_dir.write(EXTRA_FILES.as_bytes(), Vec::from_iter(files.keys().cloned()).join("\0").as_bytes())?;
        match head {
            Some(tip) if refs.head == DETACHED => git(&["checkout", "--quiet", "--force", "--detach", &tip.0, "--"]),
            Some(tip) => git(&["checkout", "--quiet", "--force", "-B", &refs.head, &tip.0, "--"]),
            None => git(&["symbolic-ref", "HEAD", &branch_ref(&refs.head)?]),
        }?;
        for (path, bytes) in files.iter().filter_map(|(path, bytes)| Some((path, bytes.as_ref()?))) {
            root.write(&inside(path).ok_or_else(|| not_inside(path))?, bytes)?;
            if HOOKS.iter().any(|hook| Path::new(path).ends_with(hook)) {
                make_executable(&self.root().join(path))?;
            }
        }
        Ok(())
    }

    fn update_refs(&self, commands: String) -> Result<()> {
        if commands.is_empty() {
            return Ok(());
        }
        let update = self.git_without_hooks().args(["update-ref", "--stdin"]);
        update.input(commands.into_bytes()).run(Doing::UpdateMirror).map(drop)
    }
}

/// The repository is bare if `folder` is its `git_dir`.
fn init(folder: &Path, git_dir: &Path, sha256: bool, env: &BTreeMap<String, String>) -> Result<()> {
    if git_dir.join("objects/pack").is_dir() {
        return Ok(());
    }
    let doing = FileAction::Make { path: folder };
    fs::create_dir_all(folder).or_fail(ErrorCode::Io, doing)?;
    let format = format!("--object-format={}", if sha256 { "sha256" } else { "sha1" });
    let init = Git::plain(folder, env).args(["init", "--quiet", "--template=", &format]);
    init.args((folder == git_dir).then_some("--bare")).run(doing).map(drop)
}

fn make_executable(path: &Path) -> Result<()> {
    #[cfg(unix)]
    let made = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755));
    #[cfg(not(unix))]
    let made = Ok(());
    present(made).map(drop).or_fail(ErrorCode::Io, FileAction::Write { path })
}
