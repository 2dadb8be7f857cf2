//! Correcting a `sereno.toml`. The user's checkout is on this machine even if its plans run on another.

use sereno_planning::CommandsFile;
use sereno_protocol::Result;
use sereno_repo::Repo;

use super::Executor;

impl Executor {
    pub(super) fn commands_file(&self, folder: &str, file: &str) -> Result<CommandsFile> {
        CommandsFile::find(&self.0.app.machine.data_dir, self.repo_holding(folder)?.root(), file)
    }

    pub(super) fn repair_commands(&self, folder: &str, file: &str, old: &str, text: &str) -> Result<()> {
        self.commands_file(folder, file)?.save(old, text)?;
        let repo = self.repo_holding(folder)?;
        // No watch covers the repository's own file, so its plan would go on showing the mistake.
        for project in self.projects().iter().filter(|project| project.root == repo.root()) {
            sereno_planning::load_readable_edits(&project.lock_gates());
        }
        Ok(())
    }

    fn repo_holding(&self, folder: &str) -> Result<Repo> {
        Repo::discover(&self.full_path(folder.as_ref())?, &self.0.app.machine.env)
    }
}
