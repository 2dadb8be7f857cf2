//! Replaces a `sereno.toml` that has a mistake with text that the user has corrected in the app.

use std::fs;
use std::path::{Path, PathBuf};

use sereno_host::Repair;
use sereno_plan::{read_commands, read_settings};
use sereno_project::plan_files::{COMMANDS_FILE, commands_file};
use sereno_protocol::{BrokenSettings, Failure, Result};

use crate::messages::PlanningError;

/// In the data folder, so that no copy is left among the repository's files.
const COPIES: &str = "repaired";

/// A `sereno.toml` in the user's checkout, or a draft's copy.
pub struct CommandsFile {
    path: PathBuf,
    kind: Kind,
    copy_name: PathBuf,
}

enum Kind {
    Root,
    Package,
    Draft,
}

impl CommandsFile {
    /// `name` is relative to `root`, or the full path of a draft.
    pub fn find(data_dir: &Path, root: &Path, name: &str) -> Result<Self> {
        let (kind, within) = match name {
            COMMANDS_FILE => (Kind::Root, root),
            _ if Path::new(name).is_absolute() => (Kind::Draft, data_dir),
            _ => (Kind::Package, root),
        };
        // A repository could link that name to any file of the user's, which must be neither shown nor replaced.
        let is_own = |path: &PathBuf| path.ends_with(COMMANDS_FILE) && path.starts_with(sereno_host::real_path(within));
        let path = dunce::canonicalize(root.join(name)).ok().filter(is_own);
        let path = path.ok_or(PlanningError::NothingToRepair { file: name })?;
        Ok(Self { path, kind, copy_name: data_dir.join(COPIES).join(COMMANDS_FILE) })
    }

    pub fn broken(&self) -> Result<BrokenSettings> {
        self.repair().describe(self.fault()?)
    }

    /// `old` is the text that the user was shown.
    pub fn save(&self, old: &str, text: &str) -> Result<()> {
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
            Kind::Draft => read_commands(bytes).map(drop),
            Kind::Package => read_settings(bytes).map(drop),
            Kind::Root => {
                let mut listed = read_settings(bytes)?.1.included.into_iter().map(|folder| commands_file(&folder));
                let missing = listed.find(|file| !self.path.with_file_name(file).exists());
                missing.map_or(Ok(()), |file| Err(PlanningError::NoSuchPackage { file: &file }.into()))
            }
        }
    }
}
