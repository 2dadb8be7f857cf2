//! The repository's own scripts that a check runs, however indirectly.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::paths::{Language, extension, file_name, folder_of, is_prose, without_extension};
use crate::recipes::recipes;

/// The files that `command` runs as programs or has a runner load first: directly, through a package's scripts or a
/// Makefile, or through another script. `paths` are the repository's files, and `read` gives one of them.
pub fn scripts_behind(command: &str, paths: &[String], read: &dyn Fn(&str) -> Option<String>) -> BTreeSet<String> {
    let (mut scripts, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut pending = vec![(String::new(), command.to_owned())];
    while let Some((start, text)) = pending.pop() {
        if !seen.insert((start.clone(), text.clone())) {
            continue;
        }
        for folder in folders_entered(&start, &text, paths) {
            let read_here = |path: &str| read(&joined(&folder, path));
            pending.extend(called(&text, &read_here).into_iter().map(|text| (folder.clone(), text)));
            let mut files: Vec<_> = programs(&text).iter().map(|path| joined(&folder, path)).collect();
            let mut visited = BTreeSet::new();
            while let Some(path) = files.pop() {
                let Some(source) = visited.insert(path.clone()).then(|| read(&path)).flatten() else { continue };
                files.extend(parts_of_tool(&path, &source, paths));
                if Language::of(&path) == Language::Other && matches!(extension(&path), "sh" | "bash" | "") {
                    pending.push((folder.clone(), source));
                }
                scripts.insert(path);
            }
        }
    }
    scripts
}

/// The files that a tool's settings at `path` have it load first, import or extend.
pub fn loaded_by_settings(path: &str, text: &str) -> Vec<String> {
    let named = re!(r#"(?:\bfrom|\brequire\(|\bimport\(?|\bextends["']?\s*[:=]\s*\[?)\s*["'](\.\.?/[^"']+)["']"#);
    let imported = named
        .captures_iter(text)
        .flat_map(|found| ["", ".js", ".cjs", ".mjs", ".ts", ".json"].map(|ending| format!("{}{ending}", &found[1])));
    preloaded_files(text).into_iter().chain(imported).map(|file| joined(folder_of(path), &file)).collect()
}

/// Whether the source of a test imports the file or runs it, which makes that file the product.
pub fn is_under_test(path: &str, test: &str) -> bool {
    let (name, module) = (file_name(path), file_name(without_extension(path)));
    let imports = re!(r"(?m)^\s*(?:from|import) [\w., ]+$|^\s*from [\w.]+");
    let mut modules = imports.find_iter(test).flat_map(|line| line.as_str().split([' ', '\t', '\n', ',', '.']));
    let quoted = re!(r#"["'`]([\w./@-]+)["'`]"#);
    Language::of(path) == Language::Python && modules.any(|word| word == module)
        || quoted
            .captures_iter(test)
            .any(|word| file_name(&word[1]) == name || word[1].ends_with(&format!("/{module}")))
}

/// `start`, and the folders in which a part of the text may run. Each ends in a slash, except the root.
fn folders_entered(start: &str, text: &str, paths: &[String]) -> BTreeSet<String> {
    let entered = re!(r#"(?:\bcd|\bpushd|\s-C|--prefix|--cwd|--dir|--directory)[ =]+["']?([\w./-]+)"#);
    let mut folders: BTreeSet<_> =
        entered.captures_iter(text).map(|found| joined(start, &format!("{}/", &found[1]))).collect();
    if re!(r"\b(npm|pnpm|yarn|bun)\b.* (-w|-ws|-r|-F|--recursive|--filter|-*workspaces?)\b|\b(turbo|lerna) ")
        .is_match(text)
    {
        let manifests = paths.iter().filter(|path| file_name(path) == "package.json");
        folders.extend(manifests.map(|path| folder_of(path).to_owned()));
    }
    // A script that enters a folder and calls itself would otherwise recurse forever.
    folders.retain(|folder| paths.iter().any(|path| path.starts_with(folder)));
    folders.insert(start.to_owned());
    folders
}

/// The package's scripts and the recipes that the text calls.
fn called(text: &str, read: &dyn Fn(&str) -> Option<String>) -> Vec<String> {
    let mut texts = Vec::new();
    let calls = re!(r"\b(npm|pnpm|yarn|bun|run-[sp]|npm-run-all|turbo|lerna|make|MAKE|just)\b[)}]?([^;&|\n]*)");
    for call in calls.captures_iter(text) {
        let words: Vec<_> = call[2].split_whitespace().map(|word| word.trim_matches(['"', '\'', ')'])).collect();
        if matches!(&call[1], "make" | "MAKE" | "just") {
            texts.extend(recipes(&call[1].to_lowercase(), &words, read));
            continue;
        }
        let manifest: Value = read("package.json")
            .and_then(|text| serde_json::from_str(text.trim_start_matches('\u{feff}')).ok())
            .unwrap_or_default();
        for (name, script) in manifest["scripts"].as_object().into_iter().flatten() {
            let is_named = |word: &&str| match word.split_once('*') {
                Some((start, _)) => !start.is_empty() && name.starts_with(start),
                None => matches!(name.strip_suffix(word), Some("" | "pre" | "post")),
            };
            texts.extend(script.as_str().filter(|_| words.iter().any(is_named)).map(str::to_owned));
        }
    }
    texts
}

/// In a folder of tools, the other files that a script names, such as its rules. Elsewhere those are the product.
fn parts_of_tool(path: &str, source: &str, paths: &[String]) -> Vec<String> {
    let Some(tools) = re!(r"^(.*/)?\.?(tools?|tooling|scripts?|ci|hack|lint|checks|husky|githooks)/").find(path) else {
        return Vec::new();
    };
    let words: BTreeSet<_> = re!(r"[\w-]+").find_iter(source).map(|word| word.as_str()).collect();
    let is_named = |other: &&String| {
        let is_module = Language::of(other) == Language::of(path) && Language::of(path) != Language::Other;
        source.contains(file_name(other)) || is_module && words.contains(file_name(without_extension(other)))
    };
    let is_part = |other: &&String| other.starts_with(tools.as_str()) && (!is_prose(other) || other.ends_with(".txt"));
    paths.iter().filter(is_part).filter(is_named).cloned().collect()
}

/// Turns `path`, which is relative to `folder`, into a path relative to the root.
fn joined(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split_terminator('/').chain(path.split('/')) {
        match part {
            "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The files that a command, or a runner's settings, have the runner load before the tests.
pub fn preloaded_files(text: &str) -> Vec<String> {
    let list = re!(r#"\b(?:setupFiles\w*|globalSetup|require|preload)["']?\s*[:=]\s*(\[[^\]]*\]|["'][^"']*["'])"#);
    let quoted = re!(r#"["'](?:<rootDir>/)?([^"']+)["']"#);
    let flag = re!(r#"(?:--require|--import|--loader|\s-r)[ =]["']?([\w./-]+\.\w+)"#);
    let lists = list.captures_iter(text).filter_map(|list| list.get(1));
    let files = lists.flat_map(|list| quoted.captures_iter(list.as_str())).chain(flag.captures_iter(text));
    files.map(|file| file[1].trim_start_matches("./").to_owned()).collect()
}

/// The words of shell text that may name a file which it runs. A file that is only a tool's argument is left out.
fn programs(text: &str) -> Vec<String> {
    let run = re!(
        r#"(?m)(?:^|[;&|(]|\bexec )[\s@-]*["']?(\.{0,2}[\w.-]*/[\w./-]+)"#,
        r#"|(?:^|[\s;&|(@/])(?:(?:ba|z)?sh|source|\.|node|tsx|ts-node|python[\d.]*|ruby|perl|php|go run|uv run|bun|\$\(PYTHON\))(?: +(?:-[a-bd-ln-qs-zA-Z]+|(?:-r|--require|--import|--loader) +\S+|--[\w-]+=\S+|--(?:experimental|enable|no)-[\w-]+))* +["']?([\w.][\w./-]*)"#,
    );
    let loaded = re!(r#"(?:--config|\s-c)[ =]["']?([\w./-]+\.\w+)"#);
    let module = re!(r"\bpython[\d.]*(?: +-[A-Za-ln-z]+)* +-m +([\w.]+)");
    let files = run.captures_iter(text).chain(loaded.captures_iter(text));
    let files = files.filter_map(|found| found.iter().skip(1).flatten().next());
    let modules = module.captures_iter(text).map(|found| found[1].replace('.', "/") + ".py");
    files
        .map(|file| file.as_str().trim_start_matches("./").to_owned())
        .chain(modules)
        .chain(preloaded_files(text))
        .collect()
}
