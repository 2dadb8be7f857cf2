//! The settings in the `.git` that an agent sees. Only those of the user's are copied that hold no secret and run no
//! program, so that git inside sees the files as theirs does.

use std::path::{Path, PathBuf};
use std::{fs, io};

use git2::ObjectFormat;
use sereno_protocol::Result;

use super::submodules::Nested;
use crate::Repo;

const COPIED: &str = concat!(
    r"^((user|author|committer)\.(name|email)|core\.(autocrlf|eol|whitespace|abbrev|commentchar)",
    r"|tag\.sort|versionsort\.suffix|init\.defaultbranch)$"
);
const GLOBAL_ATTRIBUTES: &str = "global-attributes";

#[derive(Debug)]
pub(super) struct ViewSettings {
    config: String,
    /// The user's global ignore rules, then the repository's.
    exclude: Vec<u8>,
    global_attributes: Vec<u8>,
    attributes: Vec<u8>,
}

impl ViewSettings {
    pub(super) fn of(repo: &Repo) -> Result<Self> {
        let version = if repo.format == ObjectFormat::Sha1 { 0 } else { 1 };
        let mut config = format!(
            "[core]\n\trepositoryformatversion = {version}\n\tbare = false\n\tquotePath = false\n\
             \tattributesFile = .git/{GLOBAL_ATTRIBUTES}\n[gc]\n\tauto = 0\n"
        );
        config.extend((version > 0).then(|| format!("[extensions]\n\tobjectformat = {}\n", repo.format)));
        for setting in repo.git().config(&["--get-regexp", COPIED])? {
            let (key, value) = setting.split_once('\n').unwrap_or((&setting, "true"));
            config.extend(
                key.split_once('.').map(|(section, name)| format!("[{section}]\n\t{name} = {}\n", quoted(value))),
            );
        }

        let files = repo.git().config(&["--type=path", "--get-regexp", r"^core\.(excludes|attributes)file$"])?;
        let folder = |name| repo.env.get(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
        let xdg = folder("XDG_CONFIG_HOME").or_else(|| Some(folder("HOME")?.join(".config")));
        // Git passes over a file that it cannot read.
        let read = |file: PathBuf| fs::read(file).unwrap_or_default();
        let global = |key: &str, usual: &str| {
            let named = files.iter().rev().find_map(|setting| setting.strip_prefix(key));
            let file = named.map(|file| repo.root().join(file)).or_else(|| Some(xdg.as_ref()?.join(usual)));
            file.map(read).unwrap_or_default()
        };
        let exclude = [global("core.excludesfile\n", "git/ignore"), read(repo.git_dir().join("info/exclude"))];
        Ok(Self {
            config,
            exclude: exclude.join(&b'\n'),
            global_attributes: global("core.attributesfile\n", "git/attributes"),
            attributes: read(repo.git_dir().join("info/attributes")),
        })
    }

    /// `ignored` holds the worktree's own patterns, which the user's override.
    pub(super) fn exclude_after(&self, ignored: &[u8]) -> Vec<u8> {
        [ignored, &self.exclude].join(&b'\n')
    }

    pub(super) fn write(&self, view: &Path, ignored: &[u8], nested: &[Nested]) -> io::Result<()> {
        // With these, `git submodule update --init` has nothing to write or to fetch.
        let submodules = nested.iter().filter_map(|Nested { submodule, .. }| {
            let update = if submodule.repo.is_some() { "checkout" } else { "none" };
            let name = quoted(submodule.name.as_ref()?);
            Some(format!("[submodule {name}]\n\tactive = true\n\turl = .\n\tupdate = {update}\n"))
        });
        fs::write(view.join("config"), submodules.fold(self.config.clone(), |config, section| config + &section))?;
        fs::write(view.join("info/exclude"), self.exclude_after(ignored))?;
        let attributes = [(GLOBAL_ATTRIBUTES, &self.global_attributes), ("info/attributes", &self.attributes)];
        attributes
            .iter()
            .filter(|(_, rules)| !rules.is_empty())
            .try_for_each(|(file, rules)| fs::write(view.join(file), rules))
    }
}

fn quoted(value: &str) -> String {
    format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
