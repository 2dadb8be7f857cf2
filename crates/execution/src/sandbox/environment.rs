//! The variables and the home folder that a command starts with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::launch::Launch;
use super::mirrors::{CARGO_CONFIG, Mirrors};
use super::view::{Access, View};
use super::{Sandbox, checkout, toolchains};
use crate::Program;
use crate::bridge::{Home, Route};
use crate::network::PROXY_VARIABLES;

const INHERITED: &str = "LANG LANGUAGE TZ USER LOGNAME LOCALE_ARCHIVE";
const INHERITED_ON_WINDOWS: &str = "SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA \
    PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROCESSOR_ARCHITECTURE TEMP TMP";

const UNATTENDED: [(&str, &str); 8] = [
    // Even with no terminal: tests of prompts and colours fail with `dumb`.
    ("TERM", "xterm-256color"),
    ("CI", "1"),
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("GIT_EDITOR", "true"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_OPTIONAL_LOCKS", "0"),
    // As root, tar would try to change the files' owner, which fails in a sandbox.
    ("TAR_OPTIONS", "--no-same-owner"),
];

/// A project's tests often commit to scratch repositories, which needs a git identity.
const GIT_CONFIG: &str = "[user]\n\tname = Sereno\n\temail = sereno@localhost\n";

/// Below the sandbox's home.
const WRAPPERS: &str = ".wrappers";

/// A script for each wrapped program that the user has.
fn wrappers(sandbox: &Sandbox, search_path: &[PathBuf]) -> Vec<(&'static str, String)> {
    let script = |&(name, text): &(&'static str, &str)| {
        let program = search_path.iter().map(|folder| folder.join(name)).find(|file| cfg!(unix) && file.is_file())?;
        Some((name, format!("#!/bin/sh\n{text}\nexec '{}' \"$@\"\n", program.to_str()?.replace('\'', r"'\''"))))
    };
    sandbox.toolchains.iter().flat_map(|toolchain| toolchain.wrappers).filter_map(script).collect()
}

fn is_inherited(sandbox: &Sandbox, name: &str) -> bool {
    name.starts_with("LC_")
        || INHERITED.split_whitespace().any(|listed| listed == name)
        || toolchains::is_inherited(&sandbox.toolchains, name)
        || (cfg!(windows) && INHERITED_ON_WINDOWS.split_whitespace().any(|listed| listed == name))
        || (sandbox.unconfined && PROXY_VARIABLES.contains(&name))
}

/// Whether commands get a variable of this name, with the user's value or with the sandbox's own.
pub(super) fn is_set(sandbox: &Sandbox, name: &str) -> bool {
    let program = Program::shell("", std::time::Duration::ZERO);
    let launch = Launch::in_scratch(program.command(), Path::new(""), Route::Direct);
    let mirrors = Mirrors::of(&sandbox.home, &sandbox.user_env);
    let (_, env) = prepare(sandbox, &program, &launch, &View::of(sandbox, &[]), mirrors);
    env.contains_key(name) || PROXY_VARIABLES.contains(&name)
}

pub(super) fn prepare(
    sandbox: &Sandbox,
    program: &Program,
    launch: &Launch,
    view: &View,
    mirrors: Mirrors,
) -> (Home, BTreeMap<String, String>) {
    let user = &sandbox.user_env;
    let caches = &sandbox.caches;
    // Cargo rebuilds everything when CARGO_HOME moves. If the sandbox's home has a fixed path, CARGO_HOME goes in it,
    // so that settings written there by one command do not reach the next.
    let cargo = if launch.fixed_home { launch.home.join(".cargo") } else { caches.join("cargo") };

    let mut env: BTreeMap<_, _> =
        user.iter().filter(|(name, _)| is_inherited(sandbox, name)).map(|(n, v)| (n.clone(), v.clone())).collect();
    env.extend(mirrors.env);
    let settings = sandbox.toolchains.iter().flat_map(|toolchain| toolchain.settings).chain(&UNATTENDED);
    env.extend(settings.map(|&(name, value)| (name.to_owned(), value.to_owned())));
    // The user's own proxy is reached through the sandbox's.
    env.extend(sandbox.env.clone().into_iter().filter(|(name, _)| !PROXY_VARIABLES.contains(&name.as_str())));

    let visible = |path: &PathBuf| path.canonicalize().is_ok_and(|real| view.access(&real) != Access::Hidden);
    let mut search_path: Vec<_> = toolchains::search_path(user).into_iter().filter(visible).collect();
    let wrappers = wrappers(sandbox, &search_path);
    if !wrappers.is_empty() {
        search_path.insert(0, launch.home.join(WRAPPERS));
    }
    // Last, so that no file in the tree takes the place of one of the user's programs.
    search_path.extend(checkout::folders_on_path(sandbox, view));
    let search_path = std::env::join_paths(search_path);
    let cache_variables = sandbox.toolchains.iter().flat_map(|toolchain| toolchain.cache_variables);
    let mut paths: Vec<_> = cache_variables.map(|&(name, folder)| (name, caches.join(folder))).collect();
    paths.extend(toolchains::roots(sandbox).into_iter().filter(|(_, root)| visible(root)));
    paths.extend([
        ("PATH", search_path.unwrap_or_default().into()),
        ("HOME", launch.home.clone()),
        ("TMPDIR", launch.tmp.clone()),
        ("CARGO_HOME", cargo.clone()),
        ("GOENV", launch.home.join(".config/go/env")),
    ]);
    env.extend(paths.into_iter().map(|(name, path)| (name.to_owned(), path.to_string_lossy().into_owned())));
    if cfg!(target_os = "macos") {
        add_macos_variables(&mut env, &launch.tmp, caches);
    }
    env.extend(program.env.clone());

    let place = |name: &str| if name == CARGO_CONFIG { cargo.join("config.toml") } else { launch.home.join(name) };
    let mut files =
        BTreeMap::from([(place(".gitconfig"), GIT_CONFIG.to_owned()), (place(CARGO_CONFIG), String::new())]);
    let home_files = sandbox.toolchains.iter().flat_map(|toolchain| toolchain.home_files);
    files.extend(home_files.map(|&(name, text)| (place(name), text.to_owned())));
    files.extend(wrappers.into_iter().map(|(name, text)| (launch.home.join(WRAPPERS).join(name), text)));
    for (name, text) in mirrors.files {
        files.entry(place(name)).or_default().push_str(&text);
    }

    let mut links = BTreeMap::from([(launch.home.join(".m2/repository"), caches.join("maven"))]);
    if launch.fixed_home {
        let shared = ["registry", "git", ".package-cache", ".package-cache-mutate"];
        links.extend(shared.map(|name| (cargo.join(name), caches.join("cargo").join(name))));
    }
    for (name, real) in &view.names {
        let below = name.strip_prefix(&sandbox.home).ok().filter(|below| *below != Path::new(""));
        links.extend(below.filter(|_| *name != sandbox.tree).map(|below| (launch.home.join(below), real.clone())));
    }
    // Most tools look for their downloads in the sandbox's own cache folder, and not below its home.
    for download in toolchains::downloads(sandbox) {
        let below = download.strip_prefix(sandbox.home.join(".cache")).ok();
        let link = env.get("XDG_CACHE_HOME").zip(below).map(|(cache, below)| Path::new(cache).join(below));
        links.extend(link.zip(view.names.get(&download).cloned()));
    }
    let mut folders = vec![launch.home.clone(), launch.tmp.clone()];
    folders.extend(["cargo/registry", "cargo/git", "maven"].map(|folder| caches.join(folder)));
    let mut home = Home { path: launch.home.clone(), folders, links, files };
    if let Some(cache) = env.get("XDG_CACHE_HOME").filter(|_| cfg!(target_os = "macos")) {
        keep_macos_caches(&mut home, cache.as_ref());
    }
    (home, env)
}

/// On macOS `/tmp` and the user's temporary folder are hidden, and these programs ignore `TMPDIR`.
fn add_macos_variables(env: &mut BTreeMap<String, String>, tmp: &Path, caches: &Path) {
    let paths = [
        ("CLAUDE_CODE_TMPDIR", tmp.to_owned()),
        ("MAC_CHROMIUM_TMPDIR", tmp.to_owned()),
        // For zsh's here-documents.
        ("TMPPREFIX", tmp.join("zsh")),
        // Apple's git, make and python3 start through xcrun, which is slow without its cache.
        ("xcrun_db", caches.join("xcrun_db")),
    ];
    env.extend(paths.map(|(name, path)| (name.to_owned(), path.to_string_lossy().into_owned())));
    // Java would connect to ::ffff:127.0.0.1, which a profile's "localhost" does not match.
    let java = format!("-Djava.net.preferIPv4Stack=true -Djava.io.tmpdir={}", tmp.display());
    env.entry("JAVA_TOOL_OPTIONS".into()).and_modify(|granted| *granted += &format!(" {java}")).or_insert(java);
}

/// On macOS, programs such as Playwright keep their downloads in `~/Library/Caches`. Makes that a link to `cache`,
/// which outlasts the command, and moves there the links to what the user has in their own.
fn keep_macos_caches(home: &mut Home, cache: &Path) {
    let usual = home.path.join("Library/Caches");
    if usual.ancestors().any(|granted| home.links.contains_key(granted)) {
        return;
    }
    let moved = |link: PathBuf| link.strip_prefix(&usual).map(|below| cache.join(below)).unwrap_or(link.clone());
    home.links = std::mem::take(&mut home.links).into_iter().map(|(link, target)| (moved(link), target)).collect();
    home.links.insert(usual, cache.to_owned());
    home.folders.push(cache.to_owned());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_macos_programs_that_ignore_tmpdir_get_folders_that_they_may_write() {
        let mut env = BTreeMap::new();
        add_macos_variables(&mut env, "/t".as_ref(), "/c".as_ref());
        let names = ["CLAUDE_CODE_TMPDIR", "MAC_CHROMIUM_TMPDIR", "TMPPREFIX", "xcrun_db"];
        assert_eq!(names.map(|name| Path::new(&env[name])), ["/t", "/t", "/t/zsh", "/c/xcrun_db"].map(Path::new));
    }

    #[test]
    fn on_macos_a_granted_java_option_is_kept() {
        let mut env = BTreeMap::from([("JAVA_TOOL_OPTIONS".to_owned(), "-Xmx1g".to_owned())]);
        add_macos_variables(&mut env, "/t".as_ref(), "/c".as_ref());
        assert_eq!(env["JAVA_TOOL_OPTIONS"], "-Xmx1g -Djava.net.preferIPv4Stack=true -Djava.io.tmpdir=/t");
    }

    #[test]
    fn on_macos_the_caches_last_and_hold_the_user_s_downloads_unless_they_are_granted_whole() {
        let paths = |links: &[(&str, &str)]| links.iter().map(|(link, to)| (link.into(), to.into())).collect();
        let after = |links| {
            let mut home = Home { path: "/h".into(), links: paths(links), ..Home::default() };
            keep_macos_caches(&mut home, "/c".as_ref());
            home.links
        };
        let links = after(&[("/h/Library/Caches/browsers/one", "/u/one"), ("/h/.nvm", "/u/.nvm")]);
        assert_eq!(links, paths(&[("/c/browsers/one", "/u/one"), ("/h/.nvm", "/u/.nvm"), ("/h/Library/Caches", "/c")]));
        assert_eq!(after(&[("/h/Library", "/u/Library")]), paths(&[("/h/Library", "/u/Library")]));
    }
}
