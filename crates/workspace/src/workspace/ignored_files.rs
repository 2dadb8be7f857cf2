//! Cleans up ignored files, which survive a reset. None may help a check pass, or reveal held-out tests.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use sereno_ecosystems::{Traces, is_installed_package, toolchains};
use sereno_execution::read_untrusted_file;
use sereno_project::save;
use sereno_protocol::{ErrorCode, OrFail, Result, Time, TreeIsh};

use super::Workspace;
use crate::disk_walk::{Found, Places, is_cache, unless_gone, walk};
use crate::messages::Doing;

/// Lists what `setup` left in the check tree.
const INSTALLED: &str = "installed-files";
const MOST_SEARCHED_BYTES: u64 = 1 << 30;

impl Workspace<'_> {
    /// Removes what earlier commands left under `places`, such as the built form of a source file that is gone.
    pub(super) fn clear_ignored(&self, places: &[String]) -> Result<()> {
        let cleared = self.context.caches.with_clean_folders(&self.dir, |clean| {
            clean.remove_strays(self.worktree.path(), places, &self.dir.join(INSTALLED))
        });
        cleared.or_fail(ErrorCode::Git, Doing::ClearCheckTree)
    }

    pub(super) fn note_installed(&self, treeish: &dyn TreeIsh) -> Result<()> {
        let (is_tracked, top) = (self.tracked(treeish)?, self.worktree.path());
        let mut installed = String::new();
        let walked = walk(top, &|folder| is_cache(&folder.path), &mut |found| {
            installed.extend((!is_tracked(&found.name)).then_some([&found.name, "\0"]).into_iter().flatten());
            Ok(())
        });
        walked.or_fail(ErrorCode::Git, Doing::Search { path: top })?;
        save(&self.dir.join(INSTALLED), installed.as_bytes())
    }

    pub(super) fn forget_installed(&self) -> Result<()> {
        save(&self.dir.join(INSTALLED), b"")
    }

    /// Removes files derived from held-out tests `since` a tester first had them. `treeish` is what is checked out.
    pub fn remove_traces(&self, traces: &Traces, since: Time, treeish: &dyn TreeIsh) -> Result<()> {
        let is_tracked = self.tracked(treeish)?;
        let is_recent = |found: &Found| {
            let written = found.metadata.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
            written.is_none_or(|written| Time(0).plus(written) >= since)
        };
        let remove_in = |top: &Path, is_elsewhere: &dyn Fn(&str) -> bool| {
            let closed = |folder: &Found| is_elsewhere(&folder.name) || is_installed_package(&folder.name);
            let removed = walk(top, &closed, &mut |found| {
                let content = || read_untrusted_file(top, &found.name, MOST_SEARCHED_BYTES).ok().flatten();
                let is_trace = || traces.in_path(&found.name) || content().is_some_and(|has| traces.in_content(&has));
                if !found.metadata.is_dir() && is_recent(found) && !is_tracked(&found.name) && is_trace() {
                    unless_gone(fs::remove_file(&found.path))?;
                }
                Ok(())
            });
            removed.or_fail(ErrorCode::Git, Doing::HideHeldOut)
        };
        let mut build_caches = toolchains().into_iter().flat_map(|toolchain| toolchain.build_caches);
        build_caches.try_for_each(|folder| remove_in(&self.caches().join(folder), &|_| false))?;
        let places = self.worktree.outside_tree()?;
        let places = Places::new(places.iter().map(String::as_str).collect());
        remove_in(self.worktree.path(), &|folder| !places.has(folder) && !places.is_below(folder))
    }

    fn tracked(&self, treeish: &dyn TreeIsh) -> Result<impl Fn(&str) -> bool> {
        let (own, in_submodules) =
            (self.context.repo.files(treeish)?, BTreeSet::from_iter(self.worktree.submodule_files()?));
        Ok(move |path: &str| own.contains(path) || in_submodules.contains(path))
    }
}
