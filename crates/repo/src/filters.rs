//! Git runs the user's filters outside the sandbox, so this keeps them from using anything that an agent has written.

use sereno_protocol::Result;

use crate::Repo;

/// Runs a filter in the user's checkout. In the worktree, `./clean.sh` or `python -m strip` would be an agent's code.
const IN_THE_CHECKOUT: &str = r#"cd "$SERENO_CHECKOUT" || exit; unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; "#;
/// Git LFS truncates its input to the size of the same path under its root, and fetches from any server that
/// `.lfsconfig` there names. So that root is the worktree for storing, and the user's checkout for writing files out.
const FROM_ITS_ROOT: &str = r#"unset GIT_INDEX_FILE; GIT_WORK_TREE="$SERENO_LFS_ROOT" "#;
pub(crate) const LFS_ROOT: &str = "SERENO_LFS_ROOT";

/// The user's filter settings, each as its key and its rewritten command.
pub(crate) fn filters(repo: &Repo) -> Result<Vec<(String, String)>> {
    let settings = repo.git().config(&["--get-regexp", r"^filter\..*\.(clean|smudge|process)$"])?;
    let confined = settings.iter().filter_map(|setting| setting.split_once('\n')).map(|(key, command)| {
        let prefix = match command {
            "" => "",
            _ if command.starts_with("git-lfs ") => FROM_ITS_ROOT,
            _ => IN_THE_CHECKOUT,
        };
        (key.to_owned(), format!("{prefix}{command}"))
    });
    Ok(confined.collect())
}
