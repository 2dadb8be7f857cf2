//! Reads unified diffs as git and as models write them. The counts in hunk headers are ignored.

use sereno_protocol::Result;

use crate::messages::FileError;

/// `old` is `None` for a new file, and `new` for a deleted one.
#[derive(Default)]
pub(super) struct FilePatch<'a> {
    pub old: Option<String>,
    pub new: Option<String>,
    pub executable: Option<bool>,
    pub hunks: Vec<Hunk<'a>>,
}

pub(super) struct Hunk<'a> {
    /// The line where its header says that it starts, counted from 1.
    pub stated: Option<usize>,
    pub lines: Vec<Line<'a>>,
    /// Whether the file ends with a newline afterwards, if the hunk says.
    pub final_newline: Option<bool>,
}

#[derive(Clone, Copy)]
pub(super) enum Line<'a> {
    Kept(&'a str),
    Removed(&'a str),
    Added(&'a str),
}

pub(super) fn parse(diff: &str) -> Result<Vec<FilePatch<'_>>> {
    let mut lines: Vec<_> = diff.trim_start_matches('\u{feff}').lines().collect();
    while lines.pop_if(|last| last.is_empty() || *last == "```").is_some() {}
    let mut files: Vec<FilePatch> = Vec::new();
    let mut rest = lines.as_slice();
    let mut in_git_header = false;
    while let [line, after @ ..] = rest {
        if let Some(names) = line.strip_prefix("diff --git ") {
            let name = names.rsplit_once(" b/").map(|(_, name)| name.to_owned());
            files.push(FilePatch { old: name.clone(), new: name, ..FilePatch::default() });
            in_git_header = true;
        } else if let Some((old, new)) = names(rest) {
            let git = if in_git_header { files.pop() } else { None };
            // Outside git's renames, differing names (`x.orig`, `x`) mean one file.
            let old = if git.is_none() && old.is_some() && new.is_some() { new.clone() } else { old };
            files.push(FilePatch { old, new, ..git.unwrap_or_default() });
            (in_git_header, rest) = (false, &after[1..]);
            continue;
        } else if line.starts_with("@@") {
            let file = files.last_mut().ok_or(FileError::NotUnifiedDiff)?;
            let length = (0..after.len()).find(|&at| starts_section(&after[at..])).unwrap_or(after.len());
            file.hunks.push(Hunk::read(line, &after[..length]));
            (in_git_header, rest) = (false, &after[length..]);
            continue;
        } else if let Some(file) = files.last_mut() {
            file.read_header(line)?;
        }
        rest = after;
    }
    let says_nothing = |file: &FilePatch| {
        file.old == file.new && (file.old.is_none() || (file.hunks.is_empty() && file.executable.is_none()))
    };
    if files.is_empty() || files.iter().any(says_nothing) { Err(FileError::NotUnifiedDiff.into()) } else { Ok(files) }
}

fn starts_section(lines: &[&str]) -> bool {
    // A removed `-- comment` before an added `++ x` looks like two names, but no hunk follows them.
    let named = names(lines).is_some_and(|(old, new)| {
        old.is_none() || new.is_none() || lines.get(2).is_some_and(|next| next.starts_with("@@"))
    });
    named || lines[0].starts_with("@@") || lines[0].starts_with("diff -")
}

fn names(lines: &[&str]) -> Option<(Option<String>, Option<String>)> {
    let name =
        |line: &str, mark| Some(line.strip_prefix(mark)?.split('\t').next()?.trim().trim_matches('"').to_owned());
    let old = name(lines.first()?, "--- ")?;
    let new = name(lines.get(1)?, "+++ ")?;
    // The same name on both sides has no prefix, even in a folder called `a`.
    let prefixed = old != new;
    let path = |name: &str, prefix| {
        (name != "/dev/null").then(|| name.strip_prefix(prefix).filter(|_| prefixed).unwrap_or(name).to_owned())
    };
    Some((path(&old, "a/"), path(&new, "b/")))
}

impl FilePatch<'_> {
    fn read_header(&mut self, line: &str) -> Result<()> {
        if let Some(name) = line.strip_prefix("rename from ") {
            self.old = Some(name.to_owned());
        } else if let Some(name) = line.strip_prefix("rename to ") {
            self.new = Some(name.to_owned());
        } else if line.starts_with("deleted file mode ") {
            self.new = None;
        } else if ["Binary files ", "GIT binary", "copy from "].iter().any(|start| line.starts_with(start))
            || line.ends_with("mode 120000")
        {
            return Err(FileError::UnsupportedPatch.into());
        } else if line.starts_with("new file mode ") || line.starts_with("new mode ") {
            self.executable = Some(line.ends_with("755"));
            self.old.take_if(|_| line.starts_with("new file"));
        } else if line.starts_with(['+', '-']) {
            return Err(FileError::NotUnifiedDiff.into());
        }
        Ok(())
    }
}

impl<'a> Hunk<'a> {
    fn read(header: &str, mut body: &[&'a str]) -> Self {
        while let [start @ .., ""] = body {
            body = start;
        }
        let stated = header.strip_prefix("@@ -").and_then(|rest| rest.split([',', ' ']).next()?.parse().ok());
        let mut hunk = Self { stated, lines: Vec::new(), final_newline: None };
        for line in body {
            let text = line.get(1..).unwrap_or_default().trim_start_matches('\u{feff}');
            match line.chars().next() {
                Some('-') => hunk.lines.push(Line::Removed(text)),
                Some('+') => hunk.lines.push(Line::Added(text)),
                Some(' ') => hunk.lines.push(Line::Kept(text)),
                Some('\\') => hunk.final_newline = Some(matches!(hunk.lines.last(), Some(Line::Removed(_)))),
                _ => hunk.lines.push(Line::Kept(line)),
            }
        }
        hunk
    }
}
