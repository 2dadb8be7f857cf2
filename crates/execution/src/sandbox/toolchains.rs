//! Where compilers, runtimes and their version managers live.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Relative to the home folder. If a tool keeps credentials beside its programs, only the programs are listed.
const USUAL: &str = ".rustup .cargo/bin .pyenv .nvm .volta .fnm .nodenv .asdf .tool-versions .sdkman/candidates \
    .rbenv .rvm .gem/ruby .goenv .ghcup .bun/bin .bun/install/global .deno/bin .npm-global/bin .npm-global/lib \
    .linuxbrew .nix-profile go/bin .local/bin .local/lib .local/pipx .local/share/pipx .local/share/pypoetry \
    .local/share/uv/python .local/share/uv/tools .local/share/mise .local/share/fnm .local/share/pnpm \
    .local/share/claude/versions Library/pnpm";

/// Variables that name a toolchain, each with its usual place below the home.
const ROOTS: [(&str, Option<&str>); 13] = [
    ("RUSTUP_HOME", Some(".rustup")),
    ("PYENV_ROOT", Some(".pyenv")),
    ("NVM_DIR", Some(".nvm")),
    ("VOLTA_HOME", Some(".volta")),
    ("RBENV_ROOT", Some(".rbenv")),
    ("ASDF_DATA_DIR", Some(".asdf")),
    ("MISE_DATA_DIR", Some(".local/share/mise")),
    ("ASDF_DIR", None),
    ("GOROOT", None),
    ("JAVA_HOME", None),
    ("DOTNET_ROOT", None),
    ("ANDROID_HOME", None),
    ("HOMEBREW_PREFIX", None),
];

/// Beside a `bin` on the PATH, one of these marks a whole installation: a venv, conda, Node, Go, a JDK, Homebrew.
const MARKS: [&str; 6] = ["pyvenv.cfg", "conda-meta", "include/node", "pkg/tool", "lib/modules", "Cellar"];

pub(super) fn roots(home: &Path, env: &BTreeMap<String, String>) -> Vec<(&'static str, PathBuf)> {
    let place = |name, usual: Option<&str>| env.get(name).map(PathBuf::from).or(usual.map(|usual| home.join(usual)));
    ROOTS.iter().filter_map(|&(name, usual)| Some((name, place(name, usual).filter(|root| root.is_dir())?))).collect()
}

pub(super) fn search_path(env: &BTreeMap<String, String>) -> Vec<PathBuf> {
    let path = env.get("PATH").map_or("/usr/local/bin:/usr/bin:/bin", String::as_str);
    std::env::split_paths(path).filter(|folder| folder.is_absolute()).collect()
}

/// The toolchain folders to make readable, parents first. Some may not exist.
pub(super) fn folders(home: &Path, env: &BTreeMap<String, String>) -> Vec<PathBuf> {
    let mut folders: Vec<_> = USUAL.split_whitespace().map(|usual| home.join(usual)).collect();
    folders.extend(roots(home, env).into_iter().map(|(_, root)| root));
    for folder in search_path(env) {
        let installation = folder.parent().filter(|parent| MARKS.iter().any(|mark| parent.join(mark).exists()));
        folders.extend(installation.filter(|parent| !parent.ends_with(".local")).map(Path::to_owned));
        folders.push(folder);
    }
    folders.sort();
    folders
}
