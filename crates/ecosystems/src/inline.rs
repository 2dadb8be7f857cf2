//! Tests inside source files: Rust's `#[cfg(test)]` items and `#[test]` functions.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::items::{self, Item};
use crate::paths::{Language, same_file};
use crate::tokens::Tokens;

pub fn may_hold_tests(path: &str) -> bool {
    Language::of(path) == Language::Rust
}

/// Whether the test parts differ, formatting and comments aside.
pub fn differ(before: &str, after: &str) -> bool {
    Parts::of(before) != Parts::of(after)
}

/// Whether every locked test and helper is still there and enabled, formatting and comments aside. Added tests, helpers
/// and imports are fine, unless they shadow a name that the locked tests use.
pub fn intact(locked: &str, current: &str) -> bool {
    let (old, new) = (Parts::of(locked), Parts::of(current));
    // A name is seen in its own module and, through `use super::*`, in those inside it.
    let uses = |place: &Place, name: &str| {
        let is_free = |pair: &[&str]| pair[1] == name && !matches!(pair[0], "." | "let" | "mut");
        let binds = |pair: &[&str]| pair[1] == name && matches!(pair[0], "let" | "mut");
        (old.items.iter().filter(|part| part.place.starts_with(place)))
            .any(|part| part.tokens.windows(2).any(is_free) && !part.tokens.windows(2).any(binds))
    };
    let takes_over = |part: &Part| {
        let in_impl = part.place.last().is_some_and(|header| header.starts_with("impl"));
        part.is_gate || (!part.is_test && !in_impl && uses(&part.place, part.name))
    };
    let redirects = |(place, name, path): &(Place, String, String)| {
        let replaces = old.imports.iter().any(|(old_place, old_name, _)| old_place == place && old_name == name);
        name != "*" && (replaces || path.contains("::as::")) && uses(place, name)
    };
    let redefines = |source| re!(r"macro_rules!\s*(debug_)?(assert\w*|panic)\b").find_iter(source).count();
    old.items.is_empty()
        || (old.items.is_subset(&new.items)
            && !new.items.difference(&old.items).any(takes_over)
            && !new.imports.difference(&old.imports).any(redirects)
            && redefines(current) <= redefines(locked))
}

/// `onto`'s code with `from`'s tests in place of its own. `onto` may be empty.
pub fn transplant(from: &str, onto: &str) -> String {
    let (origin, host) = (Tokens::new(from, Language::Rust), Tokens::new(onto, Language::Rust));
    let (given, own) = (items::parse(&origin), items::parse(&host));
    if is_all_tests(&given) {
        return from.to_owned();
    }
    let mut edits = Vec::new();
    collect_edits(&origin, &given, &host, &own, onto.len(), &mut edits);
    edits.sort_by_key(|(range, _)| range.start);
    let mut result = String::new();
    let mut copied = 0;
    for (range, text) in edits {
        result.push_str(&onto[copied..range.start]);
        result.push_str(&if onto.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text });
        copied = range.end;
    }
    result + &onto[copied..]
}

/// `onto` plus those of `from`'s `mod name;` lines that it lacks and that lead to one of `files`. Both are versions of
/// `path`. Without those lines, tests in a new source file would not be compiled, and red could not be seen.
pub fn declare_modules(path: &str, from: &str, onto: &str, files: &[String]) -> String {
    let (origin, host) = (Tokens::new(from, Language::Rust), Tokens::new(onto, Language::Rust));
    let own = items::parse(&host);
    let folder = re!(r"(^|/)(lib|main|mod)\.rs$|\.rs$").replace(path, "");
    let mut result = onto.to_owned();
    for item in items::parse(&origin).iter().filter(|item| item.keyword == "mod" && item.body.is_none()) {
        let module = if folder.is_empty() { item.name.to_owned() } else { format!("{folder}/{}", item.name) };
        let leads = |file: &String| same_file(file, &format!("{module}.rs")) || file.starts_with(&format!("{module}/"));
        if files.iter().any(leads) && !own.iter().any(|old| old.keyword == "mod" && old.name == item.name) {
            result.push_str(&format!("\n{}\n", &from[origin.bytes(item.range.clone())]));
        }
    }
    result
}

/// Adds the edits that put the tests of `given` into `own`, the items of a block of `host` that ends at byte `end`.
fn collect_edits(
    origin: &Tokens,
    given: &[Item],
    host: &Tokens,
    own: &[Item],
    end: usize,
    edits: &mut Vec<(Range<usize>, String)>,
) {
    let mut given: Vec<&Item> = given.iter().filter(|item| holds_tests(item)).collect();
    let taken: Vec<String> = own.iter().filter(|item| holds_tests(item)).map(|item| label(host, item)).collect();
    for item in own {
        let label = label(host, item);
        // Product code may share its label with test code: a second `impl`, or a module with a double for tests.
        let has_double = item.attributes.iter().any(|attribute| attribute.contains("not(test)"));
        if !holds_tests(item) && (has_double || taken.contains(&label)) {
            continue;
        }
        let twin = given.iter().position(|other| self::label(origin, other) == label).map(|at| given.remove(at));
        match (twin, item.body) {
            (Some(twin), _)
                if twin.is_test_only() && (item.is_test_only() || item.keyword == "mod" || twin.is_test()) =>
            {
                edits.push((span(host, item), origin.source[span(origin, twin)].to_owned()));
            }
            (Some(twin), _) if twin.is_test_only() => given.push(twin),
            (twin, _) if item.is_test_only() => {
                edits.push((span(host, item), twin.map(|twin| tests_of(origin, twin)).unwrap_or_default()));
            }
            (twin, Some(open)) => {
                let children = twin.map_or(&[][..], |twin| &twin.children);
                collect_edits(origin, children, host, &item.children, host.all[host.partner(open)].start, edits);
            }
            (twin, None) => given.extend(twin),
        }
    }
    edits.extend(given.iter().map(|item| (end..end, format!("\n{}\n", tests_of(origin, item)))));
}

fn tests_of(tokens: &Tokens, item: &Item) -> String {
    match item.body.filter(|_| !item.is_test_only()) {
        Some(open) => {
            let inner =
                item.children.iter().filter(|child| holds_tests(child)).map(|child| tests_of(tokens, child) + "\n");
            format!("{}\n{}}}", &tokens.source[tokens.bytes(item.range.start..open + 1)], inner.collect::<String>())
        }
        None => tokens.source[span(tokens, item)].to_owned(),
    }
}

/// An item's bytes with the doc comments above it, which do not compile once it is gone.
fn span(tokens: &Tokens, item: &Item) -> Range<usize> {
    let bytes = tokens.bytes(item.range.clone());
    let gap = tokens.bytes(item.range.start.saturating_sub(1)..item.range.start).end;
    let docs = re!(r"(?m)^[ \t]*(///|/\*\*)").captures(&tokens.source[gap..bytes.start]).and_then(|found| found.get(1));
    docs.map_or(bytes.start, |docs| gap + docs.start())..bytes.end
}

fn holds_tests(item: &Item) -> bool {
    item.is_test_only() || item.children.iter().any(holds_tests)
}

fn is_all_tests(items: &[Item]) -> bool {
    items.iter().any(|item| item.keyword == "#!" && item.is_test_only())
}

fn label(tokens: &Tokens, item: &Item) -> String {
    match item.name {
        "" => items::plain(tokens, item.head..item.body.unwrap_or(item.range.end)).join(" "),
        name => format!("{} {name}", item.keyword),
    }
}

/// The modules and `impl` blocks around an item, with the conditions on them.
type Place = Vec<String>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Part<'a> {
    place: Place,
    name: &'a str,
    tokens: Vec<&'a str>,
    is_test: bool,
    /// An inner `cfg` attribute, which can disable everything in its module.
    is_gate: bool,
}

#[derive(Default, PartialEq)]
struct Parts<'a> {
    items: BTreeSet<Part<'a>>,
    imports: BTreeSet<(Place, String, String)>,
}

impl<'a> Parts<'a> {
    fn of(source: &'a str) -> Self {
        let tokens = Tokens::new(source, Language::Rust);
        let items = items::parse(&tokens);
        let mut parts = Self::default();
        if items.iter().any(holds_tests) {
            parts.collect(&tokens, &items, &[], is_all_tests(&items));
        }
        parts
    }

    fn collect(&mut self, tokens: &Tokens<'a>, items: &[Item<'a>], place: &[String], in_tests: bool) {
        for item in items {
            let is_gate = item.keyword == "#!" && item.is_conditional();
            if !(in_tests || is_gate || holds_tests(item)) || (item.keyword == "#!" && !is_gate) {
                continue;
            }
            // Silencing a lint changes no test.
            let lint = re!(r"^(allow|expect|warn|deny|rustfmt|doc)\b");
            let heeded = tokens.outer(item.range.start..item.head).filter(|&at| tokens.text(at) == "[");
            let heeded = heeded.filter(|&at| !lint.is_match(tokens.text(at + 1)));
            let mut plain: Vec<&str> = heeded.flat_map(|at| items::plain(tokens, at..tokens.next(at))).collect();
            if item.keyword == "use" {
                let imports = items::imports(tokens, item).into_iter();
                self.imports.extend(imports.map(|(name, path)| (place.to_vec(), name, path)));
            } else if item.body.is_some()
                && !item.children.is_empty()
                && (!item.keyword.is_empty() || holds_tests(item))
            {
                let conditions =
                    if item.is_conditional() || item.is_test_only() { plain.concat() } else { String::new() };
                let inner = [place, &[label(tokens, item) + &conditions]].concat();
                self.collect(tokens, &item.children, &inner, in_tests || item.is_test_only());
            } else if item.body.is_none() || item.keyword != "mod" {
                let mut start = item.head;
                if tokens.text(start) == "pub" {
                    start = if tokens.text(start + 1) == "(" { tokens.next(start + 1) } else { start + 1 };
                }
                plain.extend(items::plain(tokens, start..item.range.end));
                let part =
                    Part { place: place.to_vec(), name: item.name, tokens: plain, is_test: item.is_test(), is_gate };
                self.items.insert(part);
            }
        }
    }
}
