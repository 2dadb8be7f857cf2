//! Which files a PRD may bring. They go to a model and into a commit, and someone else may have written the PRD.

use std::cell::OnceCell;
use std::fs;
use std::path::{Component, Path, PathBuf};

use ignore::gitignore::Gitignore;
use sereno_checks::scan::{self, Added};
use sereno_ecosystems::re;
use sereno_plan::one_line;
use sereno_workspace::secrets::secrets_in;

use super::files::{self, FileKind};
use crate::messages::LeftOut;

/// How many files are searched for the target of a `[[name]]` link.
const SEARCHED_FILES: usize = 2000;

pub(super) struct Bounds {
    folder: PathBuf,
    /// The repository that holds the folder, or else the folder itself.
    root: PathBuf,
    /// A PRD that git ignores is expected to have ignored files beside it.
    is_prd_ignored: bool,
    /// The credentials in the root's `.env`.
    known_secrets: Vec<String>,
    searched: OnceCell<Vec<PathBuf>>,
}

impl Bounds {
    pub(super) fn new(folder: &Path, main: &Path) -> Self {
        // A home folder may be a repository of dotfiles, which is no reason to open all of it.
        let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
        let mut above = folder.ancestors().take_while(|dir| home.as_ref().is_none_or(|home| !home.starts_with(dir)));
        let root = above.find(|dir| dir.join(".git").exists()).unwrap_or(folder);
        let env = Some(root.join(".env")).filter(|file| file.is_file());
        Self {
            folder: folder.to_owned(),
            root: root.to_owned(),
            is_prd_ignored: is_ignored(root, main),
            known_secrets: secrets_in(&env.and_then(|file| fs::read(file).ok()).unwrap_or_default()),
            searched: OnceCell::new(),
        }
    }

    /// The path that a link in the file `from` means.
    pub(super) fn resolve(&self, from: &Path, target: &str, is_wiki: bool) -> PathBuf {
        let beside = from.parent().unwrap_or(from).join(target);
        // GitHub reads `/docs/a.md` from the repository's root, and people leave out the slash.
        let mut paths = vec![beside.clone(), self.root.join(target.trim_start_matches('/'))];
        if is_wiki {
            let names = [target.to_owned(), format!("{target}.md")];
            let all = self.searched.get_or_init(|| files::list(&self.folder, SEARCHED_FILES).unwrap_or_default());
            paths.push(beside.with_added_extension("md"));
            paths.extend(all.iter().find(|file| names.iter().any(|name| file.ends_with(name))).cloned());
        }
        paths.into_iter().find(|path| normalised(path).starts_with(&self.root) && path.exists()).unwrap_or(beside)
    }

    /// The real path of a file that may be read.
    pub(super) fn admit(&self, path: &Path) -> Result<PathBuf, LeftOut> {
        let is_inside = |path: &Path| path.starts_with(&self.root);
        let Ok(file) = dunce::canonicalize(path) else {
            return Err(if is_inside(&normalised(path)) { LeftOut::Missing } else { LeftOut::Outside });
        };
        if !is_inside(&file) {
            return Err(LeftOut::Outside);
        }
        if !file.is_file() && !file.is_dir() {
            return Err(LeftOut::Missing);
        }
        // Ignored data is local configuration. An ignored document counts only if it is in the PRD's own folder.
        let is_expected = self.is_prd_ignored || self.is_in_folder(&file) && FileKind::of(&file) != FileKind::Data;
        if has_private_name(&self.name_of(&file), file.is_file()) || !is_expected && is_ignored(&self.root, &file) {
            return Err(LeftOut::Private);
        }
        Ok(file)
    }

    pub(super) fn refuse_secrets(&self, file: &Path, text: &str) -> Result<(), LeftOut> {
        let path = &self.name_of(file);
        let lines: Vec<_> = (1..).zip(text.lines()).map(|(line, text)| Added { path, line, text }).collect();
        let known: Vec<_> = self.known_secrets.iter().map(String::as_str).collect();
        match scan::secrets(&lines, &known).first() {
            Some(found) => Err(LeftOut::HoldsSecret { line: found.line.unwrap_or(1) }),
            None => Ok(()),
        }
    }

    pub(super) fn is_in_folder(&self, path: &Path) -> bool {
        path.starts_with(&self.folder)
    }

    pub(super) fn is_subfolder(&self, path: &Path) -> bool {
        self.is_in_folder(path) && path != self.folder
    }

    /// The path from the PRD's folder.
    pub(super) fn name_of(&self, file: &Path) -> String {
        let mut above = self.folder.ancestors().enumerate();
        let (up, rest) = above.find_map(|(up, dir)| Some((up, file.strip_prefix(dir).ok()?))).unwrap_or((0, file));
        one_line(&format!("{}{}", "../".repeat(up), with_slashes(rest)))
    }

    pub(super) fn path_from_root(&self, file: &Path) -> String {
        with_slashes(file.strip_prefix(&self.root).unwrap_or(file))
    }
}

fn has_private_name(name: &str, is_file: bool) -> bool {
    let name = re!(r"design.?tokens").replace(&name.to_lowercase(), "design").into_owned();
    let is_hidden = name.split('/').any(|part| part.starts_with('.') && part != "..");
    let of_keys = match FileKind::of(name.as_ref()) {
        FileKind::Data => {
            re!(r"secret|credential|passw|token|id_(rsa|dsa|ec|ed)|\.(env|pem|key|p12|pfx|jks|tfvars|tfstate)\b")
        }
        // `password-reset.md` is about passwords, while `passwords.txt` holds them.
        _ => re!(r"(^|/)(secrets?|credentials?|passwords?|tokens?|(api.?)?keys)\.(txt|md)$|(^|/)secrets/"),
    };
    is_hidden || is_file && of_keys.is_match(&name)
}

fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Without `.` and `..`, and without asking the disk.
fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

/// By the `.gitignore` files between `root` and the file. The nearest one that names it decides.
fn is_ignored(root: &Path, file: &Path) -> bool {
    let folders = file.ancestors().skip(1).take_while(|dir| dir.starts_with(root));
    let lists = folders.map(|dir| dir.join(".gitignore")).filter(|list| list.is_file());
    let verdict = |list| {
        let (rules, _) = Gitignore::new(list);
        let found = rules.matched_path_or_any_parents(file, file.is_dir());
        (!found.is_none()).then(|| found.is_ignore())
    };
    lists.filter_map(verdict).next().unwrap_or(false)
}
