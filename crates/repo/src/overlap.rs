//! Finds where incoming changes overlap the user's uncommitted work.
//!
//! Git's own check is not enough: it overwrites ignored files, and brings back files that the user deleted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use git2::ObjectType;
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::checkout::Checkout;
use crate::diff::Delta;
use crate::folder::{FileKind, Folder};
use crate::git::{child, native, parents, quoted, text};
use crate::repo::OrGit;
use crate::tree::{Entry, SUBMODULE};

pub(crate) struct Staged {
    pub entry: Entry,
    /// Outside the sparse checkout, so its absence from disk is no deletion.
    pub sparse: bool,
    pub unmerged: bool,
}

#[derive(Default)]
pub(crate) struct Uncommitted {
    pub in_the_way: BTreeSet<Vec<u8>>,
    /// Uncommitted too, but nothing is lost by overwriting them.
    pub replaced: Vec<Vec<u8>>,
}

impl Uncommitted {
    pub(crate) fn among(
        incoming: &[Delta],
        checkout: &Checkout<'_>,
        staged: &BTreeMap<Vec<u8>, Staged>,
        replaceable: &[(String, Vec<u8>)],
    ) -> Result<Self> {
        let folder = Folder::open(&checkout.root)?;
        let changing: BTreeSet<&[u8]> = incoming.iter().map(|delta| &delta.path[..]).collect();
        let mut found = Self::default();
        let mut on_disk = Vec::new();
        for delta in incoming {
            let Delta { path, old, new, .. } = delta;
            let index = staged.get(path);
            let entry = index.map(|file| file.entry);
            if new.is_none() && index.is_none() {
                continue;
            }
            if new.is_some() {
                // The index cannot have a file and a folder of one name, and may hold the only copy of either.
                let inside = child(path, b"");
                let under = staged.range(inside.clone()..).map(|(other, _)| &other[..]);
                let under = under.take_while(|other| other.starts_with(&inside));
                let displaced = under.chain(parents(path).filter(|parent| staged.contains_key(*parent)));
                found.in_the_way.extend(displaced.filter(|other| !changing.contains(other)).map(<[u8]>::to_vec));
            }
            let shape = folder.shape(path)?;
            if matches!(shape, Some(FileKind::File | FileKind::Link)) {
                on_disk.push((delta, shape == Some(FileKind::Link)));
                continue;
            }
            let submodule = old.or(*new).is_some_and(|first| first.mode == SUBMODULE)
                && new.is_none_or(|last| last.mode == SUBMODULE);
            let deleted = new.is_some() && !submodule && index.is_some_and(|file| !file.sparse);
            if deleted || shape == Some(FileKind::Special) || (entry != *old && entry != *new) {
                found.in_the_way.insert(path.clone());
            }
            if new.is_some() && !submodule {
                let mut others = if shape == Some(FileKind::Folder) { folder.files_under(path)? } else { Vec::new() };
                for parent in parents(path) {
                    if staged.contains_key(parent) || folder.shape(parent)?.is_some_and(|is| is != FileKind::Folder) {
                        others.push(parent.to_vec());
                    }
                }
                let theirs = |other: &Vec<u8>| !changing.contains(&other[..]) || !staged.contains_key(other);
                found.in_the_way.extend(others.into_iter().filter(theirs));
            }
        }

        let mut filtered = hashes(checkout, on_disk.iter().filter(|(_, link)| !link).map(|(delta, _)| &delta.path))?;
        for (Delta { path, old, new, .. }, link) in on_disk {
            let file = checkout.root.join(native(path));
            let doing = format!("read {}", file.display());
            let raw = if link {
                blob_id(fs::read_link(&file).or_fail(ErrorCode::Io, doing)?.as_os_str().as_encoded_bytes())?
            } else {
                git2::Oid::hash_file(ObjectType::Blob, &file).or_git(doing)?
            };
            let disk = [Some(raw), filtered.remove(path)];
            let holds = |entry: &Option<Entry>| entry.is_some_and(|entry| disk.contains(&Some(entry.id)));
            let entry = staged.get(path).map(|file| file.entry);
            if entry == *old && holds(old) {
                continue;
            }
            let spare = replaceable.iter().filter(|(name, _)| name.as_bytes() == path).map(|(_, bytes)| blob_id(bytes));
            let spare = spare.collect::<Result<Vec<_>>>()?;
            let file_is_spare = holds(new) || spare.contains(&raw);
            let index_is_spare =
                entry == *old || entry == *new || holds(&entry) || entry.is_some_and(|entry| spare.contains(&entry.id));
            if file_is_spare && index_is_spare {
                found.replaced.push(path.clone());
            } else {
                found.in_the_way.insert(path.clone());
            }
        }
        Ok(found)
    }
}

fn blob_id(bytes: &[u8]) -> Result<git2::Oid> {
    git2::Oid::hash_object(ObjectType::Blob, bytes).or_git("hash a file")
}

/// The id that each file would get from `git add`, after filters and line ends.
fn hashes<'a>(
    checkout: &Checkout<'_>,
    paths: impl Iterator<Item = &'a Vec<u8>> + Clone,
) -> Result<BTreeMap<&'a Vec<u8>, git2::Oid>> {
    const DOING: &str = "compare uncommitted files";
    let lines = paths.clone().flat_map(|path| [quoted(path), vec![b'\n']].concat()).collect();
    let ids = text(&checkout.git(None).args(["hash-object", "--stdin-paths"]).input(lines).run(DOING)?);
    paths.zip(ids.lines()).map(|(path, id)| Ok((path, git2::Oid::from_str(id).or_git(DOING)?))).collect()
}
