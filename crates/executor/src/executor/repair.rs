//! Correcting a `sereno.toml` or a draft. The user's checkout is on this machine even if its plans run on another.

use std::sync::Arc;

use sereno_planning::BrokenFile;
use sereno_project::ProjectHandle;
use sereno_protocol::Result;
use sereno_repo::Repo;

use super::Executor;

impl Executor {
    pub(super) fn commands_file(&self, folder: &str, file: &str) -> Result<BrokenFile> {
        let repo = self.repo_holding(folder)?;
        BrokenFile::find(&self.0.app.machine.data_dir, repo.root(), &self.projects_of_repo(&repo), file)
    }

    pub(super) fn repair_commands(&self, folder: &str, file: &str, old: &str, text: &str) -> Result<()> {
        self.commands_file(folder, file)?.save(old, text)?;
        // No watch covers the repository's own file, so its plan would go on showing the mistake.
        for project in self.projects_of_repo(&self.repo_holding(folder)?) {
            sereno_planning::load_readable_edits(&project.lock_gates());
        }
        Ok(())
    }

    fn projects_of_repo(&self, repo: &Repo) -> Vec<Arc<ProjectHandle>> {
        self.projects().into_iter().filter(|project| project.root == repo.root()).collect()
    }

    fn repo_holding(&self, folder: &str) -> Result<Repo> {
        Repo::discover(&self.full_path(folder.as_ref())?, &self.0.app.machine.env)
    }
}
