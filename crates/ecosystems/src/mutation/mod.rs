//! Breaks changed code on purpose, so that a caller can see whether the tests notice.

mod edits;
mod equivalent;
mod expressions;
mod fingerprint;
mod functions;
mod tree;
mod words;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use edits::Edit;
pub use edits::MutantKind;
use fingerprint::fingerprint;
use sereno_ecosystem_registry::{language_of, parse};
use tree::{Function, Tree};

/// The innermost named function. A callback belongs to the function around it. One that is in no function is named by
/// its place, as in `app.post('/items')`.
#[derive(Clone, Debug, PartialEq)]
pub struct MutatedFunction {
    pub name: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mutant {
    pub kind: MutantKind,
    /// From 1.
    pub line: u32,
    /// Always set for `WrongResult` and `NoEffect`.
    pub function: Option<MutatedFunction>,
    /// One short line. For `WrongResult` and `NoEffect`, the function's name.
    pub original: String,
    /// For people to read. Empty for `WrongResult`, `NoEffect` and `DroppedCall`.
    pub replacement: String,
    edits: Vec<Edit>,
}

impl Mutant {
    /// `source` is the text that it was made from.
    pub fn apply(&self, source: &str) -> String {
        edits::apply(&self.edits, source)
    }
}

/// None if the file's language has no mutations, or the file does not parse. `changed` holds line numbers from 1.
///
/// They are in the order of their lines. Of a function's `WrongResult` and `NoEffect` mutants, the one that a good test
/// is likeliest to notice comes first.
pub fn mutants(path: &str, source: &str, changed: &BTreeSet<u32>) -> Option<Vec<Mutant>> {
    let language = language_of(path);
    let rules = language.mutations?;
    let source = parse(language, source).filter(|source| !source.root().has_error())?;
    let tree = Tree::of(path, &source, rules);
    let mut drafts = functions::drafts(&tree, changed);
    drafts.extend(expressions::drafts(&tree).into_iter().filter(|draft| changed.contains(&draft.line)));
    drafts.sort_by_key(|draft| draft.line);
    Some(drafts.into_iter().map(|draft| finish(&tree, draft)).collect())
}

fn finish(tree: &Tree, draft: edits::Draft) -> Mutant {
    let edits::Draft { kind, at, line, original, replacement, mut edits } = draft;
    let function = tree.function_of(at);
    let prefix = |at, text: &str| Edit::replace(at..at, text);
    let header = re!(r"\A\x{feff}?(#![^\n]*\n)?").find(tree.source.text).map_or(0, |header| header.end());
    edits.push(prefix(header, (tree.rules.file_prefix)(tree.path)));
    let named = function.filter(|function| !function.is_anonymous);
    edits.extend(named.map(|function| prefix(tree.bytes(function.at).start, tree.rules.function_prefix)));
    let function = function.map(|function| first_alternative(tree, function));
    let function = function.map(|function| MutatedFunction { name: function.name.clone(), line: function.line });
    Mutant { kind, line, function, original, replacement, edits }
}

/// Definitions of one name that each apply under a condition, such as a platform, are one function: only one can run.
fn first_alternative<'a, 't>(tree: &'a Tree<'t>, function: &'a Function<'t>) -> &'a Function<'t> {
    let is_conditional = |function: &Function| {
        let branch = re!("^(preproc_)?(if|elif|elsif|else|unless|try|except)");
        tree.ancestors(function.at).take(3).any(|outer| branch.is_match(tree.kind(outer)))
    };
    let same = |other: &&Function| other.name == function.name && is_conditional(other);
    is_conditional(function).then(|| tree.functions.iter().find(same)).flatten().unwrap_or(function)
}

/// The lines of the functions of `source` that `older` has too, apart from their layout.
pub fn unchanged_functions(path: &str, source: &str, older: &str) -> BTreeSet<u32> {
    let older: HashSet<_> = bare_functions(path, older).into_iter().map(|(text, _)| text).collect();
    if older.is_empty() {
        return BTreeSet::new();
    }
    bare_functions(path, source)
        .into_iter()
        .filter(|(text, _)| older.contains(text))
        .flat_map(|(_, lines)| lines)
        .collect()
}

/// The lines of each named function.
pub fn function_lines(path: &str, source: &str) -> Vec<Range<u32>> {
    bare_functions(path, source).into_iter().map(|(_, lines)| lines).collect()
}

/// Each function's fingerprint and lines.
fn bare_functions(path: &str, source: &str) -> Vec<(String, Range<u32>)> {
    let language = language_of(path);
    let Some((rules, source)) = language.mutations.zip(parse(language, source)) else { return Vec::new() };
    let tree = Tree::of(path, &source, rules);
    let bare = |function: &Function| {
        let (text, first) = (tree.text(function.at), tree.line(function.at));
        let end = text.lines().fold(first, |line, _| line + 1);
        (fingerprint(&source, tree.items[function.at].node), first..end)
    };
    tree.functions.iter().filter(|function| !function.is_anonymous).map(bare).collect()
}
