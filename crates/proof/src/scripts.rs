//! The repository's own scripts that a check runs, however indirectly.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::paths::{Language, extension};

/// The files that `command` runs as programs or has a runner load first: directly, through a package's scripts or a
/// Makefile, or through another shell script. `read` gives a file of the repository.
pub fn scripts_behind(command: &str, read: &dyn Fn(&str) -> Option<String>) -> BTreeSet<String> {
    let manifest: Value = read("package.json")
        .and_then(|text| serde_json::from_str(text.trim_start_matches('\u{feff}')).ok())
        .unwrap_or_default();
    let makefile = ["GNUmakefile", "makefile", "Makefile"].into_iter().find_map(read).unwrap_or_default();
    let (mut scripts, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![command.to_owned()]);
    while let Some(text) = pending.pop() {
        if !seen.insert(text.clone()) {
            continue;
        }
        for call in re!(r"\b(npm|pnpm|yarn|bun|run-[sp]|npm-run-all|make)\b([^;&|\n]*)").captures_iter(&text) {
            for name in call[2].split_whitespace() {
                if &call[1] == "make" {
                    pending.extend(rule(&makefile, name));
                } else {
                    let script = |hook| Some(manifest["scripts"][format!("{hook}{name}")].as_str()?.to_owned());
                    pending.extend(["pre", "", "post"].into_iter().filter_map(script));
                }
            }
        }
        for path in programs(&text) {
            let Some(source) = read(&path) else { continue };
            if Language::of(&path) == Language::Other && matches!(extension(&path), "sh" | "bash" | "") {
                pending.push(source);
            }
            scripts.insert(path);
        }
    }
    scripts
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

/// A target's recipe, with its prerequisites as one more call of `make`.
fn rule(makefile: &str, target: &str) -> Option<String> {
    let rules = re!(r"(?m)^([^\s:=#][^:=\n]*):([^=\n].*)?\r?\n((?:\t.*\n?)*)");
    let rule = rules.captures_iter(makefile).find(|rule| rule[1].split_whitespace().any(|name| name == target))?;
    Some(format!("make {}\n{}", rule.get(2).map_or("", |needs| needs.as_str()), &rule[3]))
}

/// The words of shell text that may name a file which it runs. A file that is only a tool's argument is none.
fn programs(text: &str) -> Vec<String> {
    let run = re!(
        r#"(?m)(?:^|[;&|(]|\bexec )[\s@-]*["']?(\.{0,2}[\w.-]*/[\w./-]+)"#,
        r#"|(?:^|[\s;&|(@/])(?:(?:ba|z)?sh|source|\.|node|tsx|ts-node|python[\d.]*|ruby|perl|php|\$\(PYTHON\))(?: +(?:-[a-bd-ln-qs-zA-Z]+|(?:-r|--require|--import|--loader) +\S+|--[\w-]+=\S+|--(?:experimental|enable|no)-[\w-]+))* +["']?([\w.][\w./-]*)"#,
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
