//! Every conflict is resolved. A resolution that does not keep what the other side did is flagged.

use std::collections::HashMap;

use sereno_protocol::{CommitId, TreeId};
use sereno_repo::{Moves, is_set_aside};

use super::prelude::*;
use crate::checker::FeatureChecker;
use crate::scan::{added_lines, removed_lines};

pub fn check(run: &mut CheckRun) -> Checked {
    let Some(first) = run.work.conflicted.first() else { return not_applicable(NotApplicable::NoConflict) };
    for path in run.diff.iter().map(|file| &file.path).filter(|path| run.work.conflicts.contains(path)) {
        let why = if has_new_markers(run, run.tree, path)? {
            CheckMessage::MarkersRemain { path }
        } else if is_set_aside(path) {
            CheckMessage::ConflictSideRemains { path }
        } else {
            continue;
        };
        return refuse(Refusal::new(why).for_ruling_if(run.context.is_locked(path)));
    }
    let files = files_with_dropped_lines(run, &first.from)?;
    if !files.is_empty() {
        run.flag(FlagKind::LinesDropped, FlagMessage::LinesDropped { files: listed(&files) });
    }
    Ok(CheckResult::Passed)
}

pub fn has_new_markers(checker: &FeatureChecker, tree: &TreeId, path: &str) -> Result<bool> {
    let FeatureChecker { context, work, .. } = checker;
    Ok(markers(&context.source(tree, path)?) > markers(&context.source(&work.base, path)?))
}

fn markers(text: &str) -> usize {
    text.lines().filter(|line| line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ")).count()
}

/// The files in which the work undoes what the user or another feature has done on the branch `since` a commit.
fn files_with_dropped_lines(run: &CheckRun, since: &CommitId) -> Result<Vec<String>> {
    let repo = &run.context.repo;
    let conflicted = |path: &String| run.work.conflicted.iter().any(|merge| merge.files.contains(path));
    let is_changed = |path: &str| run.diff.iter().any(|file| file.path == path);
    // If that commit is gone, every line on the branch counts as new.
    let since = repo.tree_of(since).or_else(|_| repo.empty_tree())?;
    let mut files = Vec::new();
    for theirs in repo.diff([&since, &run.work.base], Moves::AsTwo, &is_changed, usize::MAX)? {
        let on_branch = count_lines(&run.context.source(&run.work.base, &theirs.path)?);
        let resolved = count_lines(&run.context.source(run.tree, &theirs.path)?);
        let is_dropped = |line: &str| resolved.get(line.trim()) < on_branch.get(line.trim());
        let is_back = |line: &str| resolved.contains_key(line.trim()) && !on_branch.contains_key(line.trim());
        let drops = theirs.patch.as_deref().filter(|_| !theirs.binary).is_none_or(|patch| {
            added_lines(patch).iter().any(|line| is_dropped(line.text))
                || conflicted(&theirs.path) && removed_lines(patch).into_iter().any(is_back)
        });
        files.extend(drops.then_some(theirs.path));
    }
    Ok(files)
}

/// How often each line occurs in `text`, ignoring indentation and lines that are only punctuation.
fn count_lines(text: &str) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    let lines = text.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric));
    lines.for_each(|line| *counts.entry(line.to_owned()).or_default() += 1);
    counts
}
