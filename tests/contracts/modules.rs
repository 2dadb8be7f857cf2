//! The inside of each crate stays small, and its modules depend on each other in one direction.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::Regex;

use super::boundaries::{crates, root, sources};

/// These hold types that refer to each other by nature.
const MAY_HAVE_CYCLES: [&str; 2] = ["messages", "protocol"];

/// The source of each top-level module of a crate, without comments.
fn modules(name: &str) -> BTreeMap<String, String> {
    let folder = root().join("crates").join(name).join("src");
    let mut modules = BTreeMap::<_, String>::new();
    for file in sources(&folder).into_iter().filter(|file| file.extension().is_some_and(|ending| ending == "rs")) {
        let inside = file.strip_prefix(&folder).unwrap().with_extension("");
        let text = fs::read_to_string(&file).unwrap();
        let code: String = text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect();
        let is_top = inside.iter().count() == 1 || inside.iter().count() == 2 && inside.ends_with("mod");
        let module = inside.iter().next().unwrap().to_str().unwrap().to_owned();
        *modules.entry(module).or_default() += &if is_top { code.replace("super::", "crate::") } else { code };
    }
    modules.retain(|module, _| !["lib", "main"].contains(&module.as_str()));
    modules
}

/// The modules that each one uses, by their names or through an item that the crate's root exports.
fn imports(modules: &BTreeMap<String, String>) -> BTreeMap<&str, BTreeSet<&str>> {
    let item = Regex::new(r"(?m)^(?:pub\S* (?:struct|enum|trait|type|const|static|fn)|    pub\S* enum) (\w+)").unwrap();
    let path = Regex::new(r"\bcrate::(\w+|\{[^;]*)").unwrap();
    let first_step = Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap();
    let mut homes = BTreeMap::new();
    for (module, code) in modules {
        homes.extend(item.captures_iter(code).map(|found| (found[1].to_owned(), module.as_str())));
    }
    homes.extend(modules.keys().map(|module| (module.clone(), module.as_str())));
    let used_by = |module: &str, code: &str| {
        let paths: Vec<_> = path.captures_iter(code).map(|found| found[1].to_owned()).collect();
        let names = paths.iter().flat_map(|path| first_step.captures_iter(path));
        names.filter_map(|name| homes.get(&name[1]).copied()).filter(|home| *home != module).collect()
    };
    modules.iter().map(|(module, code)| (module.as_str(), used_by(module, code))).collect()
}

/// What is left of `imports` once every module that is in no cycle is taken out.
fn cycles<'a>(mut imports: BTreeMap<&'a str, BTreeSet<&'a str>>) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    loop {
        let before = imports.clone();
        let is_used = |module: &str| before.values().any(|used| used.contains(module));
        imports.values_mut().for_each(|used| used.retain(|module| before.contains_key(module)));
        imports.retain(|module, used| !used.is_empty() && is_used(module));
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn no_top_level_modules_of_a_crate_form_a_cycle() {
    let mut found = String::new();
    for name in crates().into_iter().filter(|name| !MAY_HAVE_CYCLES.contains(&name.as_str())) {
        let modules = modules(&name);
        let cycles = cycles(imports(&modules));
        found.extend((!cycles.is_empty()).then(|| format!("{name}: {cycles:?}\n")));
    }
    assert!(found.is_empty(), "{found}");
}

#[test]
fn a_cycle_is_found_through_an_exported_item_too() {
    let modules = [("a", "use crate::b::x;\npub struct A;"), ("b", "use crate::{c, A};"), ("c", ""), ("d", "crate::a")];
    let modules = modules.map(|(module, code)| (module.to_owned(), code.to_owned())).into();
    assert_eq!(Vec::from_iter(cycles(imports(&modules)).into_keys()), ["a", "b"]);
}

#[test]
fn no_crate_is_over_6000_lines_and_the_engine_is_under_3000() {
    for name in crates() {
        let files = sources(&root().join("crates").join(&name).join("src"));
        let lines: usize = files.iter().map(|file| fs::read_to_string(file).unwrap().lines().count()).sum();
        assert!(lines < if name == "engine" { 3_000 } else { 6_000 }, "{name} has {lines} lines");
    }
}

#[test]
fn no_mutex_is_public() {
    let public = Regex::new(r"\bpub(\(\w+\))? (static )?(\w+: )?(\w+<)*(Mutex|RwLock)<").unwrap();
    for name in crates() {
        for (module, code) in modules(&name) {
            assert!(!public.is_match(&code), "{name}::{module}");
        }
    }
}
