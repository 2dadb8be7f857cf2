//! `forget`: drops Sereno's record of a project, after saying what goes and what stays.

use std::path::Path;

use serde_json::json;
use sereno_protocol::{Forgetting, Result, WhichProject, method};

use crate::messages::{CliError, ForgetText, localized};
use crate::print::{self, ids_json, one_line, quoted, say, tags};
use crate::project::{Project, absolute, client};

pub fn forget(folder: Option<&Path>, dry_run: bool, json: bool) -> Result<()> {
    let client = client()?;
    let project = match folder {
        Some(folder) => WhichProject::Folder { path: absolute(folder)? },
        None => WhichProject::Id { id: Project::here()?.id },
    };
    let mut forgetting = client.call(method::Forget { project, dry_run: true })?;
    if !json {
        describe(&forgetting)?;
    }
    if !dry_run {
        if !json && print::confirm(ForgetText::Confirm)? == Some(false) {
            return Err(CliError::NotForgotten.into());
        }
        let project = WhichProject::Id { id: forgetting.project };
        forgetting = client.call(method::Forget { project, dry_run })?;
    }
    if json {
        let mut all = json!(forgetting);
        all["unaccepted"] = ids_json(&forgetting.unaccepted);
        return print::json(&all);
    }
    if dry_run { Ok(()) } else { say(ForgetText::Done) }
}

fn describe(forgetting: &Forgetting) -> Result<()> {
    let Forgetting { root, gone, branch, unaccepted, kept_in, spent_this_month, on_remotes, .. } = forgetting;
    let root = &one_line(root);
    if *gone { say(ForgetText::Gone { root }) } else { say(root) }?;
    say(format_args!("\n{}", ForgetText::GoesAndStays))?;
    if let Some(branch) = branch.as_ref().filter(|_| !unaccepted.is_empty()) {
        say(format_args!("  {}", ForgetText::Unaccepted { ids: &tags(unaccepted), branch: &quoted(branch) }))?;
    }
    if let Some(folder) = kept_in {
        say(format_args!("  {}", ForgetText::KeptIn { folder: &quoted(folder) }))?;
    }
    on_remotes.iter().try_for_each(|left| say(format_args!("  {}", localized(left))))?;
    say(format_args!("  {}\n", ForgetText::Spending { spent: *spent_this_month }))
}
