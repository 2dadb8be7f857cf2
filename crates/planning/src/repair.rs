//! Replaces a `sereno.toml` or a draft that has a mistake with text that the user has corrected in the app.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sereno_domain::PlanState;
use sereno_host::Repair;
use sereno_plan::{decode_plain, read_commands, read_settings, read_text};
use sereno_project::plan_files::{COMMANDS_FILE, commands_file};
use sereno_project::{DraftFiles, ProjectHandle};
use sereno_protocol::{BrokenSettings, Failure, Result};

use crate::drafts;
use crate::messages::PlanningError;

/// In the data folder, so that no copy is left among the repository's files.
const COPIES: &str = "repaired";

/// A `sereno.toml` in the user's checkout, or one of the draft files of its plan.
pub struct BrokenFile {
    path: PathBuf,
    kind: Kind,
    /// A draft's text before the edit that broke it.
    last_read: Option<String>,
    copy_name: PathBuf,
}

enum Kind {
    Root,
    Package,
    DraftSpec,
    DraftList,
    DraftCommands,
}

fn draft_at(project: &ProjectHandle, path: &Path) -> Option<(PathBuf, Kind, Option<String>)> {
    let find = |plan: &PlanState| {
        let files = DraftFiles::of(&project.dir, plan);
        let kinds = [Kind::DraftSpec, Kind::DraftList, Kind::DraftCommands];
        let mut each = kinds.into_iter().zip(drafts::texts(&files, plan));
        each.find(|(_, (file, _))| *file == path).map(|(kind, (file, text))| (file.to_owned(), kind, text))
    };
    project.with_plan(find).ok()?
}

impl BrokenFile {
    /// `name` is relative to `root`, or the full path of a draft of one of `projects`.
    pub fn find(data_dir: &Path, root: &Path, projects: &[Arc<ProjectHandle>], name: &str) -> Result<Self> {
        let found = if Path::new(name).is_absolute() {
            projects.iter().find_map(|project| draft_at(project, Path::new(name)))
        } else {
            // A repository could link that name to any file of the user's, which must be neither shown nor replaced.
            let real_root = sereno_host::real_path(root);
            let is_own = |path: &PathBuf| path.ends_with(COMMANDS_FILE) && path.starts_with(&real_root);
            let kind = if name == COMMANDS_FILE { Kind::Root } else { Kind::Package };
            dunce::canonicalize(root.join(name)).ok().filter(is_own).map(|path| (path, kind, None))
        };
        let found = found.filter(|(path, ..)| path.is_file());
        let (path, kind, last_read) = found.ok_or(PlanningError::NothingToRepair { file: name })?;
        let copy_name = data_dir.join(COPIES).join(path.file_name().unwrap_or_default());
        Ok(Self { path, kind, last_read, copy_name })
    }

    pub fn broken(&self) -> Result<BrokenSettings> {
        self.repair().describe(self.fault()?)
    }

    /// `old` is the text that the user was shown. An empty `text` drops their edit of a draft.
    pub fn save(&self, old: &str, text: &str) -> Result<()> {
        let text = self.last_read.as_deref().filter(|_| text.is_empty()).unwrap_or(text);
        self.repair().save(old, text, |text| self.fault().and_then(|_| self.check(text.as_bytes())))
    }

    fn repair(&self) -> Repair<'_> {
        Repair { file: &self.path, copy_name: &self.copy_name }
    }

    /// Fails if it has none.
    fn fault(&self) -> Result<Failure> {
        let fault = fs::read(&self.path).ok().and_then(|bytes| self.check(&bytes).err());
        Ok(fault.ok_or(PlanningError::NothingToRepair { file: &self.path.to_string_lossy() })?)
    }

    fn check(&self, bytes: &[u8]) -> Result<()> {
        match self.kind {
            Kind::DraftSpec => decode_plain(&self.path, bytes).map(drop),
            Kind::DraftList => {
                let document = read_text(&self.path.to_string_lossy(), &decode_plain(&self.path, bytes)?)?;
                drafts::list_in(&self.path, document).map(drop)
            }
            Kind::DraftCommands => read_commands(bytes).map(drop),
            Kind::Package => read_settings(bytes).map(drop),
            Kind::Root => {
                let mut listed = read_settings(bytes)?.1.included.into_iter().map(|folder| commands_file(&folder));
                let missing = listed.find(|file| !self.path.with_file_name(file).exists());
                missing.map_or(Ok(()), |file| Err(PlanningError::NoSuchPackage { file: &file }.into()))
            }
        }
    }
}
