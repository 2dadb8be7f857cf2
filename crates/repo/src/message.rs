//! Reading and replacing a commit's whole message.

use sereno_protocol::{CommitId, Result};

use crate::Repo;
use crate::git::text;
use crate::history::find_commit;
use crate::repo::OrGit;
use crate::tree::commit_id;

impl Repo {
    pub fn message(&self, commit: &CommitId) -> Result<String> {
        Ok(text(find_commit(&self.open()?, commit)?.message_raw_bytes()))
    }

    /// An unsigned copy of `commit` with another message. It moves no ref.
    pub fn reword(&self, commit: &CommitId, message: &str) -> Result<CommitId> {
        let git = self.open()?;
        let reworded = find_commit(&git, commit)?.amend(None, None, None, None, Some(message), None);
        reworded.map(commit_id).or_git("write a commit")
    }
}
