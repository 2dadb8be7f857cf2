//! Telling that the user's branch or the work branch has moved, without starting git.

use std::path::PathBuf;

use sereno_protocol::Result;
use sereno_repo::tips_in;

use super::ProjectHandle;

impl ProjectHandle {
    /// Calls `compare` unless it has returned true for the tips as they are now. Other callers wait for it.
    pub fn when_tips_change(&self, compare: impl FnOnce() -> Result<bool>) -> Result<()> {
        let has_landed = self.with_plan(|plan| plan.landed().next().is_some()).unwrap_or(false);
        let (true, Some(git_dir), Some(branches)) = (has_landed, self.git_dir.get(), self.branch_names()) else {
            return Ok(());
        };
        let mut compared = self.compared_tips.lock();
        let tips = tips_in(git_dir, &branches)?;
        if tips != *compared && compare()? {
            *compared = tips;
        }
        Ok(())
    }

    /// The files that change when git moves either branch.
    pub fn branch_files(&self) -> Vec<PathBuf> {
        let file = |branch| Some(self.git_dir.get()?.join("refs/heads").join(branch));
        self.branch_names().into_iter().flatten().filter_map(file).collect()
    }

    fn branch_names(&self) -> Option<[String; 2]> {
        self.with_plan(|plan| [plan.origin.base.clone(), plan.origin.branch.clone()]).ok()
    }
}
