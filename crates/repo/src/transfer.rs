//! Sending objects to a copy of the repository on another machine, and taking them from it, as git's packs.

use std::fs;
use std::io::{Read, Write};

use git2::ObjectFormat;
use sereno_protocol::{CommitId, ErrorCode, OrFail, Result};

use crate::Repo;
use crate::entry::{parse_id, zero_id};
use crate::error::present;
use crate::messages::Doing;
use crate::paths::{quoted, text};

/// The largest object that git may hold in memory for a pack that is not trusted.
pub(crate) const LARGEST_OBJECT: u64 = 512 << 20;

impl Repo {
    pub fn uses_sha256(&self) -> bool {
        self.format == ObjectFormat::Sha256
    }

    /// Whether `id` is spelled as a whole id, so that git cannot take it for an option or a name.
    pub fn is_whole_id(&self, id: &CommitId) -> bool {
        id.0.len() == zero_id(self.format).to_string().len() && id.0.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// Those of `ids` that are objects here. None is loaded, or fetched for a partial clone.
    pub fn stored(&self, ids: &[CommitId]) -> Result<Vec<CommitId>> {
        let git = self.open()?;
        let is_stored = |id: &CommitId| git.odb().is_ok_and(|all| parse_id(&id.0).is_ok_and(|id| all.exists(id)));
        Ok(ids.iter().filter(|id| self.is_whole_id(id) && is_stored(id)).cloned().collect())
    }

    /// Writes what `wants` reach and `haves` do not. Any of `haves` that is not here is ignored.
    pub fn write_pack(&self, wants: &[CommitId], haves: &[CommitId], to: &mut dyn Write) -> Result<()> {
        let hidden = self.stored(haves)?.into_iter().map(|id| format!("^{id}\n"));
        let revisions: String = wants.iter().map(|id| format!("{id}\n")).chain(hidden).collect();
        let mut pack = self.git_without_hooks().args(["pack-objects", "--revs", "--thin", "--delta-base-offset"]);
        if self.partial.is_some() {
            // This fetches the files of the tips. Those of older commits stay missing on both machines.
            wants.iter().for_each(|id| _ = self.tree_of(id));
            pack = pack.args(["--missing=allow-promisor"]);
        }
        pack.args(["--stdout", "--quiet"]).input(revisions.into_bytes()).run_into(to, Doing::SendObjects)
    }

    /// Stores a pack that the user's own machine has sent.
    pub fn store_pack(&self, pack: &mut dyn Read) -> Result<()> {
        self.git_without_hooks().args(["index-pack", "--stdin", "--fix-thin"]).run_from(pack, Doing::ReceiveObjects)
    }

    /// Stores nothing unless git finds every object sound. That rules out `.git` and `..` in any spelling, and a
    /// `.gitmodules` whose names or addresses could lead out of the repository or be read as options.
    pub fn store_untrusted_pack(&self, pack: &mut dyn Read, most_bytes: u64) -> Result<()> {
        const DOING: Doing = Doing::ReceiveObjects;
        let objects = self.git_dir().join("objects");
        // `git gc` removes folders with this prefix that a crash has left.
        let held = tempfile::Builder::new().prefix("tmp_objdir-sereno-").tempdir_in(&objects);
        let held = held.or_fail(ErrorCode::Io, DOING)?;
        let prepare = || {
            ["pack", "info"].iter().try_for_each(|name| fs::create_dir(held.path().join(name)))?;
            fs::write(held.path().join("info/alternates"), quoted(objects.as_os_str().as_encoded_bytes()))
        };
        prepare().or_fail(ErrorCode::Io, DOING)?;
        self.git_without_hooks()
            .env("GIT_OBJECT_DIRECTORY", held.path())
            .env("GIT_ALLOC_LIMIT", LARGEST_OBJECT.to_string())
            .args(["index-pack", "--stdin", "--fix-thin", "--strict", "--threads=1"])
            .args([format!("--max-input-size={}", most_bytes.max(1))])
            .run_from(pack, DOING)?;
        let admit = || {
            let mut files: Vec<_> = fs::read_dir(held.path().join("pack"))?.flatten().map(|file| file.path()).collect();
            // Git sees a pack once its index is there.
            files.sort_by_key(|file| file.extension().is_some_and(|ending| ending == "idx"));
            fs::create_dir_all(objects.join("pack"))?;
            let place = |file: &std::path::Path| objects.join("pack").join(file.file_name().unwrap_or_default());
            files.iter().filter(|file| !place(file).exists()).try_for_each(|file| fs::rename(file, place(file)))
        };
        admit().or_fail(ErrorCode::Io, DOING)
    }

    /// The commits whose parents a shallow clone lacks.
    pub fn shallow_commits(&self) -> Result<Vec<String>> {
        let file = present(fs::read(self.git_dir().join("shallow"))).or_fail(ErrorCode::Io, Doing::ReadHistory)?;
        Ok(text(&file.unwrap_or_default()).lines().map(str::to_owned).collect())
    }
}
