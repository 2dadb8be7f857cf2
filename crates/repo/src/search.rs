//! Searching the text of a tree's files.

use git2::Repository;
use memchr::memmem::Finder;
use sereno_protocol::{Result, TreeIsh};

use crate::Repo;
use crate::diff::is_binary;
use crate::entry::{EXECUTABLE, FILE};
use crate::error::OrGit;
use crate::git::git_failure;
use crate::listing::Listing;
use crate::messages::Doing;
use crate::parallel::in_parallel;
use crate::paths::text;
use crate::word_filter::WordFilter;

/// A larger file is data, and not source.
const MOST_BYTES_SEARCHED: usize = 4 << 20;
/// What libgit2 has mapped of the packs stays in memory until the repository is closed.
const FOLDERS_AN_OPENING: usize = 16;

impl Repo {
    /// Whether any file holds `text`, which appears on no command line.
    pub fn mentions(&self, treeish: &dyn TreeIsh, text: &str) -> Result<bool> {
        let search = self.git().args(["grep", "-qF", "-f", "-", &self.tree_of(treeish)?.0]).input(text.into());
        let output = search.output()?;
        match output.status.code() {
            Some(code @ (0 | 1)) => Ok(code == 0),
            _ => Err(git_failure(Doing::Search, &output)),
        }
    }

    /// The text files of up to 4 MiB that hold any of `words`, in the order of their paths. The first search reads
    /// them all. Later ones read only the folders that are new, or may have a word.
    pub fn files_mentioning(&self, treeish: &dyn TreeIsh, words: &[String]) -> Result<Vec<String>> {
        let listing = self.list(treeish)?;
        let words: Vec<_> = words.iter().map(Finder::new).collect();
        let may_have = |filter: &WordFilter| words.iter().any(|word| filter.may_have(word.needle()));
        let folders: Vec<_> = listing.all_folders().filter(|folder| folder.words.get().is_none_or(may_have)).collect();
        let found = in_parallel(&folders.chunks(FOLDERS_AN_OPENING).collect::<Vec<_>>(), 2, &|folders| {
            let (git, mut found) = (self.open()?, Vec::new());
            folders.iter().try_for_each(|folder| search(&git, folder, &words, &mut found)).or_git(Doing::Search)?;
            Ok(found)
        })?;
        let mut found = found.concat();
        found.sort();
        Ok(found)
    }
}

/// Searches the files directly in `folder`, and gives it its filter.
fn search(git: &Repository, folder: &Listing, words: &[Finder], found: &mut Vec<String>) -> Result<(), git2::Error> {
    let (objects, mut filter) = (git.odb()?, folder.words.get().is_none().then(WordFilter::new));
    for (path, entry) in folder.files.iter().filter(|(_, entry)| [FILE, EXECUTABLE].contains(&entry.mode)) {
        if objects.read_header(entry.id)?.0 > MOST_BYTES_SEARCHED {
            continue;
        }
        let blob = objects.read(entry.id)?;
        if !is_binary(blob.data()) {
            filter.iter_mut().for_each(|filter| filter.add(blob.data()));
            found.extend(words.iter().any(|word| word.find(blob.data()).is_some()).then(|| text(path)));
        }
    }
    if let Some(filter) = filter {
        folder.words.get_or_init(|| filter.shrunk());
    }
    Ok(())
}
