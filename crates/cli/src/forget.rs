//! `forget`: drops Sereno's record of a project, after saying what goes and what stays.

use std::path::Path;

use serde_json::json;
use sereno_protocol::{Command, ErrorCode, Failure, Forgetting, Result, WhichProject};

use crate::print::{self, ids_json, one_line, quoted, say, tags};
use crate::project::{Project, absolute, ask, client};

pub fn forget(folder: Option<&Path>, dry_run: bool, json: bool) -> Result<()> {
    let client = client()?;
    let project = match folder {
        Some(folder) => WhichProject::Folder { path: absolute(folder)? },
        None => WhichProject::Id { id: Project::here()?.id },
    };
    let mut forgetting = ask!(client, Command::Forget { project, dry_run: true } => Forgetting)?;
    if !json {
        describe(&forgetting)?;
    }
    if !dry_run {
        if !json && print::confirm("Forget it?")? == Some(false) {
            return Err(Failure::new(ErrorCode::Cancelled, "nothing was forgotten"));
        }
        let project = WhichProject::Id { id: forgetting.project };
        forgetting = ask!(client, Command::Forget { project, dry_run } => Forgetting)?;
    }
    if json {
        let mut all = json!(forgetting);
        all["unaccepted"] = ids_json(&forgetting.unaccepted);
        return print::json(&all);
    }
    if dry_run { Ok(()) } else { say("It is forgotten.") }
}

fn describe(Forgetting { root, gone, branch, unaccepted, kept_in, spent_this_month, .. }: &Forgetting) -> Result<()> {
    say(format_args!("{}{}", one_line(root), if *gone { " (its repository is no longer there)" } else { "" }))?;
    say("\nGoes")?;
    say("  Sereno's record of it: the plan's progress, evidence, transcripts, schedule and what you allowed in runs")?;
    say("  Its package caches, its browser logins, and the worktrees whose work is in git")?;
    say("\nStays")?;
    say("  The repository with every branch and ref, and config.toml")?;
    if let Some(branch) = branch.as_ref().filter(|_| !unaccepted.is_empty()) {
        say(format_args!("  {}, not accepted: `git merge {}` brings that work in", tags(unaccepted), quoted(branch)))?;
    }
    if let Some(folder) = kept_in {
        say(format_args!("  Drafts, held-out tests, your own checkouts and any unsaved work, in {}", quoted(folder)))?;
    }
    say(format_args!("  This month's spending of {spent_this_month}, which counts towards the monthly budget\n"))
}
