//! Where compilers, runtimes and their version managers live.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Sandbox;

/// Where Claude Code installs itself, below the home folder.
const AGENTS: &str = ".local/share/claude/versions";

/// Beside a `bin` on the PATH, one of these marks a whole installation: a venv, conda, Node, Go, a JDK, Homebrew.
const MARKS: [&str; 6] = ["pyvenv.cfg", "conda-meta", "include/node", "pkg/tool", "lib/modules", "Cellar"];

pub(super) fn roots(Sandbox { home, user_env: env, toolchains, .. }: &Sandbox) -> Vec<(&'static str, PathBuf)> {
    let place = |name, usual: Option<&str>| env.get(name).map(PathBuf::from).or(usual.map(|usual| home.join(usual)));
    let roots = toolchains.iter().flat_map(|toolchain| toolchain.roots);
    roots.filter_map(|&(name, usual)| Some((name, place(name, usual).filter(|root| root.is_dir())?))).collect()
}

pub(super) fn search_path(env: &BTreeMap<String, String>) -> Vec<PathBuf> {
    let path = env.get("PATH").map_or("/usr/local/bin:/usr/bin:/bin", String::as_str);
    std::env::split_paths(path).filter(|folder| folder.is_absolute()).collect()
}

/// The toolchain folders to make readable, parents first. Some may not exist.
pub(super) fn folders(sandbox: &Sandbox) -> Vec<PathBuf> {
    let usual = sandbox.toolchains.iter().flat_map(|toolchain| toolchain.folders.split_whitespace()).chain([AGENTS]);
    let mut folders: Vec<_> = usual.map(|usual| sandbox.home.join(usual)).collect();
    folders.extend(roots(sandbox).into_iter().map(|(_, root)| root));
    for folder in search_path(&sandbox.user_env) {
        let installation = folder.parent().filter(|parent| MARKS.iter().any(|mark| parent.join(mark).exists()));
        folders.extend(installation.filter(|parent| !parent.ends_with(".local")).map(Path::to_owned));
        folders.push(folder);
    }
    folders.sort();
    folders
}
