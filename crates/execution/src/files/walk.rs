//! Listing and searching the files that git does not ignore.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::Regex;
use sereno_protocol::{ErrorCode, OrFail, Result};

use super::{Files, open_failure, slashed};
use crate::messages::Doing;

const LONGEST_HIT: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub path: String,
    /// Counted from 1.
    pub line: usize,
    /// A long line is cut to the part around the match.
    pub text: String,
}

impl Files {
    /// Sorted paths. Globs work as in `.gitignore`: `*.rs` at any depth, `src/*.rs` in that folder, `src` all below.
    pub fn list(&self, glob: Option<&str>) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        self.walk(Path::new(""), &mut Vec::new(), &mut paths)?;
        if let Some(glob) = glob.map(|glob| glob.trim_start_matches("./")).filter(|glob| !["", "."].contains(glob)) {
            let wanted = GitignoreBuilder::new(".").add_line(None, glob).and_then(|builder| builder.build());
            let wanted = wanted.or_fail(ErrorCode::BadInput, Doing::ReadGlob { glob })?;
            paths.retain(|path| wanted.matched_path_or_any_parents(path, false).is_ignore());
        }
        paths.sort();
        Ok(paths)
    }

    /// The first `most` matching lines. Files that `read` refuses are skipped. `redact` gets each line whole,
    /// before a long one is cut.
    pub fn search(
        &self,
        regex: &str,
        glob: Option<&str>,
        most: usize,
        redact: impl Fn(&str) -> String,
    ) -> Result<Vec<Hit>> {
        let regex = Regex::new(regex).or_fail(ErrorCode::BadInput, Doing::ReadRegex)?;
        let hits_in = |path: String| {
            let text = self.read(&path).unwrap_or_default();
            let hits = (1..).zip(text.lines()).filter(|(_, text)| regex.is_match(text)).map(|(line, text)| {
                let text = redact(text);
                Hit { text: around(&text, regex.find(&text).map_or(0, |at| at.start())), path: path.clone(), line }
            });
            hits.take(most).collect::<Vec<_>>()
        };
        Ok(self.list(glob)?.into_iter().flat_map(hits_in).take(most).collect())
    }

    /// The `ignore` crate's own walker would follow a `.gitignore` that is a link, and wait on one that is a pipe.
    fn walk(&self, folder: &Path, ignores: &mut Vec<Gitignore>, paths: &mut Vec<String>) -> Result<()> {
        let entries = self.dir.read_dir(Path::new(".").join(folder)).map_err(|cause| open_failure(folder, cause))?;
        ignores.push(self.ignore_rules(folder));
        for entry in entries {
            let entry = entry.map_err(|cause| open_failure(folder, cause))?;
            let path = folder.join(entry.file_name());
            let kind = entry.file_type().map_err(|cause| open_failure(&path, cause))?;
            let rule =
                ignores.iter().rev().map(|rules| rules.matched(&path, kind.is_dir())).find(|found| !found.is_none());
            if entry.file_name() == ".git" || rule.is_some_and(|rule| rule.is_ignore()) {
                continue;
            }
            if kind.is_file() || kind.is_symlink() {
                paths.push(slashed(&path));
            } else if kind.is_dir() && self.dir.read_dir(&path).is_ok() {
                self.walk(&path, ignores, paths)?;
            }
        }
        ignores.pop();
        Ok(())
    }

    /// Like git, this skips a file or a line that it cannot read.
    fn ignore_rules(&self, folder: &Path) -> Gitignore {
        let mut rules = GitignoreBuilder::new(if folder == Path::new("") { Path::new(".") } else { folder });
        for line in self.read(&slashed(&folder.join(".gitignore"))).unwrap_or_default().lines() {
            if let Err(cause) = rules.add_line(None, line) {
                tracing::debug!(%cause, "passed over a line of .gitignore");
            }
        }
        rules.build().unwrap_or_else(|_| Gitignore::empty())
    }
}

fn around(line: &str, at: usize) -> String {
    if line.len() <= LONGEST_HIT {
        return line.to_owned();
    }
    let start = line.floor_char_boundary(at.saturating_sub(LONGEST_HIT / 4));
    let end = line.floor_char_boundary(start + LONGEST_HIT);
    let mark = |cut: bool| if cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), &line[start..end], mark(end < line.len()))
}
