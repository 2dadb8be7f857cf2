//! Searching the text of a tree's files.

use std::io::{self, BufRead, Read};

use memchr::memmem::Finder;
use sereno_disk::in_parallel;
use sereno_protocol::{Result, TreeIsh};

use crate::Repo;
use crate::diff::is_binary;
use crate::entry::{EXECUTABLE, Entry, FILE};
use crate::git::git_failure;
use crate::listing::Listing;
use crate::messages::Doing;
use crate::paths::text;
use crate::word_filter::WordFilter;

/// A larger file is data, and not source.
const MOST_BYTES_SEARCHED: u64 = 4 << 20;
const FOLDERS_A_PROCESS: usize = 512;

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
        let batches: Vec<_> = folders.chunks(FOLDERS_A_PROCESS).collect();
        let mut found = in_parallel(&batches, 1, &|folders| self.search(folders, &words))?.concat();
        found.sort();
        Ok(found)
    }

    /// Searches the files directly in `folders`, and gives each folder its filter. Git reads them, since libgit2 would
    /// map the packs into this process.
    fn search(&self, folders: &[&Listing], words: &[Finder]) -> Result<Vec<String>> {
        let ids = folders.iter().flat_map(|folder| regular_files(folder)).map(|(_, entry)| format!("{}\n", entry.id));
        let git =
            self.git().args(["cat-file", "--buffer", "--batch=%(objectsize)"]).input(ids.collect::<String>().into());
        let (mut found, mut content) = (Vec::new(), Vec::new());
        let mut read = |output: &mut dyn BufRead| {
            for folder in folders {
                let mut filter = folder.words.get().is_none().then(WordFilter::new);
                for (path, _) in regular_files(folder) {
                    if read_text(output, &mut content)? {
                        filter.iter_mut().for_each(|filter| filter.add(&content));
                        found.extend(words.iter().any(|word| word.find(&content).is_some()).then(|| text(path)));
                    }
                }
                if let Some(filter) = filter {
                    folder.words.get_or_init(|| filter.shrunk());
                }
            }
            Ok(())
        };
        git.run_reading(&mut read, Doing::Search).map(|()| found)
    }
}

fn regular_files(folder: &Listing) -> impl Iterator<Item = &(Box<[u8]>, Entry)> {
    folder.files.iter().filter(|(_, entry)| [FILE, EXECUTABLE].contains(&entry.mode))
}

/// Reads the next file that `git cat-file` prints. Returns whether it is text, and small enough to be in `content`.
fn read_text(output: &mut dyn BufRead, content: &mut Vec<u8>) -> io::Result<bool> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    if header.ends_with(" missing\n") {
        return Ok(false);
    }
    let size: u64 = header.trim_end().parse().map_err(io::Error::other)?;
    let is_small = size <= MOST_BYTES_SEARCHED;
    content.clear();
    let kept = output.take(if is_small { size } else { 0 }).read_to_end(content)?;
    // A line break follows the content.
    io::copy(&mut output.take(size + 1 - kept as u64), &mut io::sink())?;
    Ok(is_small && !is_binary(content))
}
