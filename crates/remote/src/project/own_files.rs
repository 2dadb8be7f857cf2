//! The files that Sereno writes by itself, and that no feature's diff shows.

use sereno_project::plan_files::{LIST_FILE, PRETTIER_FILE, PROGRESS_FILE, folder_of_commands_file};
use sereno_protocol::{CommitId, Result, TreeId};
use sereno_repo::Repo;
use sereno_report::PRETTIER_FORMATS_NOTHING;
use sereno_workspace::is_only_proposed;

use super::approvals::Approvals;

const PLAN_DOCUMENTS: [&str; 5] = ["prd.md", "spec.md", "plan.md", "discovery.md", PRETTIER_FILE];

/// The records of the plan with this number: its list, its progress and the documents in its folder. A remote may change
/// these unseen, so none is a file that a test runner or an agent here would pick up.
pub(super) fn is_record(number: u32, path: &str) -> bool {
    let is_progress = |name: &str| [LIST_FILE, PROGRESS_FILE].contains(&name.trim_start_matches("earlier-"));
    match path.split('/').collect::<Vec<_>>()[..] {
        [name] => [LIST_FILE, PROGRESS_FILE].contains(&name),
        ["specs", _, name] if is_progress(name) => true,
        ["specs", folder, ref rest @ ..] if folder.starts_with(&format!("{number:03}-")) => match rest {
            [name] => PLAN_DOCUMENTS.contains(name),
            ["mock-ups", .., name] => sereno_planning::is_mock_up(name.as_ref()),
            _ => false,
        },
        _ => false,
    }
}

/// Whether the record at `path` in `commit` is no link, and no Prettier settings but Sereno's: those can load plugins.
pub(super) fn is_harmless_record(repo: &Repo, commit: &CommitId, path: &str) -> Result<bool> {
    Ok(!repo.has_link_on_the_way(commit, path)?
        && (!path.ends_with(PRETTIER_FILE)
            || repo.read(commit, path)?.is_none_or(|bytes| bytes == PRETTIER_FORMATS_NOTHING.as_bytes())))
}

/// Whether the user sees it at a gate.
pub(super) fn is_approved_at_gate(path: &str) -> bool {
    is_only_proposed(path) || folder_of_commands_file(path).is_some()
}

/// Whether `commit` has that file as the user has approved it. `original` is the commit whose diff they were shown.
pub(super) fn is_as_approved(
    repo: &Repo,
    approvals: &Approvals,
    (parent, commit): (&TreeId, &CommitId),
    original: Option<&CommitId>,
    path: &str,
) -> Result<bool> {
    if repo.has_link_on_the_way(commit, path)? {
        return Ok(false);
    }
    let (before, after) = (repo.read(parent, path)?, repo.read(commit, path)?);
    let is_allowed = |bytes: &Option<Vec<u8>>| {
        *bytes == before || bytes.as_ref().is_some_and(|bytes| approvals.allow(path, before.as_deref(), bytes))
    };
    if is_allowed(&after) {
        return Ok(true);
    }
    // Where a proposed file is left out, the feature that edits it brings all of it.
    let Some(original) = original else { return Ok(false) };
    Ok(repo.read(original, path)? == after && is_allowed(&repo.read(&repo.parent_tree(original)?, path)?))
}

#[cfg(test)]
mod tests {
    use super::is_record;

    #[test]
    fn code_and_instructions_in_a_plans_folder_are_not_taken_for_its_records() {
        for path in ["PROGRESS.md", "specs/002-calc/spec.md", "specs/002-calc/mock-ups/a.png"] {
            assert!(is_record(2, path), "{path}");
        }
        for name in ["conftest.py", "x/a_test.go", "AGENTS.md", "CLAUDE.md"] {
            assert!(!is_record(2, &format!("specs/002-calc/{name}")), "{name}");
        }
        assert!(!is_record(2, "specs/001-old/spec.md") && !is_record(2, "a.md"));
    }
}
