//! The files that Sereno writes by itself, and that no feature's diff shows. A remote may change these unseen, so the
//! list holds no source code, which a test runner here might pick up.

use sereno_project::plan_files::{LIST_FILE, PRETTIER_FILE, PROGRESS_FILE, folder_of_commands_file};
use sereno_workspace::is_only_proposed;

/// The records of the plan with this number: its list, its progress and the documents in its folder.
pub(super) fn is_record(number: u32, path: &str) -> bool {
    let is_progress = |name: &str| [LIST_FILE, PROGRESS_FILE].contains(&name.trim_start_matches("earlier-"));
    match path.split('/').collect::<Vec<_>>()[..] {
        [name] => [LIST_FILE, PROGRESS_FILE].contains(&name),
        ["specs", _, name] if is_progress(name) => true,
        ["specs", folder, ref rest @ ..] if folder.starts_with(&format!("{number:03}-")) => match rest {
            [name] => name.ends_with(".md") || *name == PRETTIER_FILE,
            [.., name] => sereno_planning::is_mock_up(name.as_ref()),
            [] => false,
        },
        _ => false,
    }
}

/// Those, and the files that the user has seen at a gate.
pub(super) fn is_own(number: u32, path: &str) -> bool {
    is_record(number, path) || is_only_proposed(path) || folder_of_commands_file(path).is_some()
}

#[cfg(test)]
mod tests {
    use super::is_own;

    #[test]
    fn code_in_a_plans_folder_is_not_taken_for_one_of_its_records() {
        for path in ["PROGRESS.md", "specs/002-calc/spec.md", "specs/002-calc/mock-ups/a.png", "web/sereno.toml"] {
            assert!(is_own(2, path), "{path}");
        }
        for path in ["specs/002-calc/conftest.py", "specs/002-calc/x/a_test.go", "specs/001-old/spec.md", "a.md"] {
            assert!(!is_own(2, path), "{path}");
        }
    }
}
