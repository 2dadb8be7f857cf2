//! Reading and replacing a commit's whole message.

use sereno_protocol::{Oid, Result};

use crate::Repo;
use crate::git::text;
use crate::history::find_commit;
use crate::repo::OrGit;
use crate::tree::public;

impl Repo {
    pub fn message(&self, commit: &Oid) -> Result<String> {
        Ok(text(find_commit(&self.open()?, commit)?.message_raw_bytes()))
    }

    /// An unsigned copy of `commit` with another message. It moves no ref.
    pub fn reword(&self, commit: &Oid, message: &str) -> Result<Oid> {
        let git = self.open()?;
        let reworded = find_commit(&git, commit)?.amend(None, None, None, None, Some(message), None);
        reworded.map(public).or_git("write a commit")
    }
}
