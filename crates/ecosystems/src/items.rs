//! The items of a Rust file. Unlike a full parser it accepts code that does not compile, and keeps positions.

use std::ops::Range;

use crate::tokens::{Kind, Tokens};

const DEEPEST: usize = 32;

pub(crate) struct Item<'a> {
    /// Its tokens, attributes included.
    pub range: Range<usize>,
    /// The first token after the attributes.
    pub head: usize,
    /// The text between `#[` and `]`, without spaces or the contents of strings.
    pub attributes: Vec<String>,
    /// `fn`, `mod`, `use` and so on; `#!` for an inner attribute; empty for a macro call.
    pub keyword: &'a str,
    pub name: &'a str,
    /// The opening brace of a module, an `impl` or a macro call.
    pub body: Option<usize>,
    pub children: Vec<Item<'a>>,
}

impl Item<'_> {
    pub fn is_test(&self) -> bool {
        let marks = re!(r"^((\w+::)*(test|rstest|test_case|test_matrix|quickcheck)|wasm_bindgen_test)($|\()");
        self.keyword == "fn" && self.attributes.iter().any(|attribute| marks.is_match(attribute))
    }

    /// Whether only the test build has it.
    pub fn is_test_only(&self) -> bool {
        let gate = re!(r"^cfg\((test|all\((([^()]|\([^()]*\))*,)?test(,.*)?\))\)$");
        self.is_test()
            || self.attributes.iter().any(|attribute| gate.is_match(attribute))
            || self.children.iter().any(|child| child.keyword == "#!" && child.is_test_only())
            || (self.keyword.is_empty() && self.children.iter().any(Item::is_test))
    }

    pub fn is_conditional(&self) -> bool {
        let condition = re!(r"^(ignore\b|cfg\(|cfg_attr\(.*\bignore\b)");
        self.attributes.iter().any(|attribute| attribute != "cfg(test)" && condition.is_match(attribute))
    }
}

pub(crate) fn parse<'a>(tokens: &Tokens<'a>) -> Vec<Item<'a>> {
    within(tokens, 0..tokens.all.len(), 0)
}

fn within<'a>(tokens: &Tokens<'a>, range: Range<usize>, depth: usize) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    let mut start = range.start;
    while start < range.end {
        let item = item(tokens, start..range.end, depth);
        start = item.range.end;
        items.push(item);
    }
    items
}

fn item<'a>(tokens: &Tokens<'a>, range: Range<usize>, depth: usize) -> Item<'a> {
    let start = range.start;
    let mut item = Item {
        range: range.clone(),
        head: start,
        attributes: vec![],
        keyword: "",
        name: "",
        body: None,
        children: vec![],
    };
    if tokens.code(start..start + 3) == "#![" {
        item.attributes.push(tokens.code(start + 3..tokens.partner(start + 2)));
        return Item { range: start..tokens.next(start + 2), keyword: "#!", ..item };
    }
    while tokens.text(item.head) == "#" && tokens.text(item.head + 1) == "[" {
        item.attributes.push(tokens.code(item.head + 2..tokens.partner(item.head + 1)));
        item.head = tokens.next(item.head + 1);
    }
    for at in tokens.outer(item.head..range.end) {
        match tokens.text(at) {
            "const" if matches!(tokens.text(at + 1), "fn" | "unsafe" | "async" | "extern") => {}
            keyword @ ("fn" | "mod" | "use" | "impl" | "struct" | "enum" | "union" | "trait" | "type" | "const"
            | "static" | "macro_rules")
                if item.keyword.is_empty() =>
            {
                item.keyword = keyword;
                let name = at + 1 + usize::from(matches!(tokens.text(at + 1), "!" | "mut"));
                let name = if tokens.code(name..name + 2) == "r#" { name + 2 } else { name };
                if !matches!(keyword, "use" | "impl") && tokens.is(name, Kind::Word) {
                    item.name = tokens.text(name);
                }
            }
            ";" => {
                item.range.end = at + 1;
                break;
            }
            "{" if !matches!(item.keyword, "use" | "const" | "static" | "type") => {
                item.range.end = if tokens.partner(at) > at { tokens.next(at) } else { range.end };
                if matches!(item.keyword, "mod" | "impl" | "") && depth < DEEPEST && tokens.partner(at) > at {
                    item.body = Some(at);
                    item.children = within(tokens, at + 1..tokens.partner(at), depth + 1);
                }
                break;
            }
            _ => {}
        }
    }
    item
}

/// Each name that a `use` brings in, with its full path.
pub(crate) fn imports(tokens: &Tokens, item: &Item) -> Vec<(String, String)> {
    let mut imports = Vec::new();
    let mut path: Vec<&str> = Vec::new();
    let mut groups: Vec<usize> = Vec::new();
    for text in tokens.texts(item.head..item.range.end).skip_while(|text| *text != "use").skip(1) {
        match text {
            ":" => {}
            "{" => groups.push(path.len()),
            "," | "}" | ";" => {
                if path.len() > groups.last().copied().unwrap_or(0) {
                    let own = path.strip_suffix(&["self"]).unwrap_or(&path);
                    imports.push((own.last().copied().unwrap_or_default().to_owned(), own.join("::")));
                }
                if text == "}" {
                    groups.pop();
                }
                path.truncate(groups.last().copied().unwrap_or(0));
            }
            _ => path.push(text),
        }
    }
    imports
}

/// The tokens of `range` without what rustfmt adds or takes away: trailing commas, the braces around the one
/// expression of a closure or a match arm, and the `;` after a final `return`.
pub(crate) fn plain<'a>(tokens: &Tokens<'a>, range: Range<usize>) -> Vec<&'a str> {
    let is_optional = |open: usize| {
        tokens.text(open) == "{"
            && (tokens.before(open) == "|" || tokens.code(open.saturating_sub(2)..open) == "=>")
            && !tokens.outer(open + 1..tokens.partner(open).saturating_sub(1)).any(|at| tokens.text(at) == ";")
    };
    let mut plain: Vec<&str> = Vec::new();
    for at in range.clone() {
        let text = match tokens.text(at) {
            "{" if is_optional(at) => continue,
            "}" if is_optional(tokens.partner(at)) => ",",
            ";" if tokens.text(at + 1) == "}" && at + 1 < range.end => continue,
            text => text,
        };
        if matches!(text, ")" | "]" | "}" | ">" | ";" | "{") {
            plain.pop_if(|last| *last == ",");
        }
        if text != "," || !matches!(plain.last(), Some(&"," | &"}")) {
            plain.push(text);
        }
    }
    plain
}
