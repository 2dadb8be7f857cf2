//! A project's `copy` in `config.toml`. It names files of the user's machine, so it is set there, and the mirror's
//! setting only follows it.

use std::path::Path;

use sereno_host::Form;
use sereno_project::AppContext;
use sereno_protocol::{ProjectId, Result, SettingsTable};

pub(crate) const FIELD: &str = "copy";

/// A path on each line.
pub(crate) fn read(app: &AppContext, id: ProjectId, root: &Path) -> Result<String> {
    let form = Form::read(&app.machine.config_file(), SettingsTable::Sandbox { project: Some(id) }, Some(root))?.view();
    Ok(form.fields.into_iter().find(|field| field.key == FIELD).map(|field| field.value).unwrap_or_default())
}

pub(crate) fn write(app: &AppContext, id: ProjectId, root: &Path, lines: String) -> Result<()> {
    if read(app, id, root)? == lines {
        return Ok(());
    }
    let file = app.machine.config_file();
    let form = Form::read(&file, SettingsTable::Sandbox { project: Some(id) }, Some(root))?;
    form.edit(&[(FIELD.to_owned(), lines)].into())?.save()
}
