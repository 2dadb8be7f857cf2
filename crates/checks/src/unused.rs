//! New source that nothing but tests uses, and that a user may therefore never reach.

use sereno_ecosystems::{NewSource, is_generated, is_prose};
use sereno_project::plan_files::is_managed;
use sereno_protocol::{Change, Result, TreeIsh};
use sereno_workspace::RunContext;

const MOST_NEW_FILES: usize = 200;
/// A larger file is data, and not source.
const MOST_BYTES: u64 = 4 << 20;

/// Among the files that `tree` has and `before` does not.
pub fn used_only_by_tests(context: &RunContext, before: &dyn TreeIsh, tree: &dyn TreeIsh) -> Result<Vec<String>> {
    let is_product = |path: &String| {
        !is_prose(path) && !is_generated(path) && !is_managed(&context.origin.folder, path) && !context.is_locked(path)
    };
    let changes = context.repo.changes(before, tree)?.into_iter();
    let added = changes.filter(|(path, change)| *change == Change::Added && is_product(path));
    let mut unused = Vec::new();
    for (path, _) in added.take(MOST_NEW_FILES) {
        if context.repo.file_size(tree, &path)? <= MOST_BYTES {
            unused.extend(NewSource::of(&path, &context.source(tree, &path)?).map(|source| (path, source)));
        }
    }
    let words: Vec<_> = unused.iter().flat_map(|(_, source)| source.search_words()).collect();
    if !words.is_empty() {
        for other in context.repo.files_mentioning(tree, &words)?.into_iter().filter(is_product) {
            if unused.is_empty() {
                break;
            }
            let text = context.source(tree, &other)?;
            unused.retain(|(path, source)| *path == other || !source.is_used_by(&other, &text));
        }
    }
    Ok(unused.into_iter().map(|(path, _)| path).collect())
}
