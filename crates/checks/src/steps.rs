//! Which `verify` steps a feature has to pass before it lands. The end of a run checks every package.

use sereno_project::plan_files::is_managed;
use sereno_protocol::{Result, TreeId};

use crate::checker::FeatureChecker;

impl FeatureChecker<'_> {
    /// The root's steps, and those of the packages that `tree` touches or that depend on them.
    pub(crate) fn steps_for(&self, tree: &TreeId) -> Result<Vec<String>> {
        let Self { context, feature, work, .. } = *self;
        let approved = &context.approved;
        // The foundation's job is to make all the checks pass.
        if approved.packages.is_empty()
            || context.project.with_plan(|plan| plan.foundation == Some(feature.id.clone()))?
        {
            return Ok(context.commands.verify.clone());
        }
        let mut changed = context.changed_paths(&work.base, tree)?;
        changed.retain(|path| !is_managed(&context.origin.folder, path));
        let works = self.batch.iter().map(|member| &member.work).chain([work]);
        changed.extend(works.flat_map(|work| &work.locks.held_out).flat_map(|held| held.files.clone()));
        let affected = context.affected_packages.of(&context.repo, approved, &work.base, &changed)?;
        // No manifest shows every dependency. A package that this feature has broken once is checked from then on.
        let own = context.project.feature(&feature.id)?.1;
        let evidence = self.batch.iter().map(|member| &member.state).chain([&own]).flat_map(|state| &state.evidence);
        let failed: Vec<_> = evidence.filter(|seen| !seen.held).filter_map(|seen| seen.command.as_ref()).collect();
        let was_broken = |folder: &str| {
            approved.steps(&|other| other == folder).iter().any(|step| failed.iter().any(|run| run.command == *step))
        };
        Ok(approved.steps(&|folder| folder.is_empty() || affected.contains(folder) || was_broken(folder)))
    }
}
