//! `test`, `it` and `describe`, as node:test, Vitest and Jest spell them.

use std::ops::Range;

use super::Declared;
use crate::text::single_spaced;
use crate::tokens::{Kind, Tokens};

/// A call such as `it.skip.each(rows)("name", body)`.
struct Call<'a> {
    is_suite: bool,
    modifiers: Vec<&'a str>,
    /// Inside the last pair of brackets.
    arguments: Range<usize>,
    title: Range<usize>,
    skipped: bool,
}

/// A `describe` block, a test with subtests, or a branch of an `if`.
struct Scope {
    range: Range<usize>,
    name: Option<String>,
    skipped: bool,
    tabular: bool,
}

pub(super) fn tests(path: &str, tokens: &Tokens) -> Vec<Declared> {
    // Type tests are compiled, not run.
    if path.contains(".test-d.") {
        return Vec::new();
    }
    let known_runner = tokens.all.iter().any(|token| re!(r"^.(node:test|vitest|@jest/globals).$").is_match(token.text));
    let mut scopes: Vec<Scope> = Vec::new();
    let mut tests = Vec::new();
    for at in 0..tokens.all.len() {
        scopes.retain(|scope| at < scope.range.end);
        if let Some(range) = branch(tokens, at) {
            scopes.push(Scope { range, name: None, skipped: true, tabular: false });
        }
        let Some(call) = call(tokens, at) else { continue };
        let formatted = call.modifiers.iter().any(|word| matches!(*word, "each" | "for"));
        let (name, pieces) = title(tokens, call.title.clone(), formatted);
        let around = || scopes.iter().filter(|scope| scope.range.contains(&at));
        let skipped = call.skipped || around().any(|scope| scope.skipped);
        let tabular = formatted || !pieces.is_empty() || around().any(|scope| scope.tabular);
        let plain = pieces.is_empty().then(|| name.clone());
        if !call.is_suite {
            tests.push(Declared {
                // Under a suite that is named from a table, the full name is filled in too.
                pieces: if tabular && pieces.is_empty() { vec![name.clone()] } else { pieces },
                name,
                skipped,
                known_runner,
                suites: around().filter(|_| tokens.balanced).filter_map(|scope| scope.name.clone()).collect(),
                shared: !crate::paths::is_named_as_test(path) && !path.contains("__tests__/"),
                tabular,
                ..Declared::default()
            });
        }
        scopes.push(Scope { range: call.arguments, name: plain, skipped, tabular });
    }
    tests
}

fn branch(tokens: &Tokens, at: usize) -> Option<Range<usize>> {
    let body = match tokens.text(at) {
        "if" if tokens.text(at + 1) == "(" => tokens.next(at + 1),
        "else" => at + 1,
        _ => return None,
    };
    Some(body..if tokens.text(body) == "{" { tokens.next(body) } else { body + 1 })
}

fn call<'a>(tokens: &Tokens<'a>, at: usize) -> Option<Call<'a>> {
    let word = tokens.text(at);
    let is_suite = match word {
        "describe" | "suite" | "xdescribe" | "fdescribe" => true,
        "it" | "test" | "xit" | "xtest" | "fit" => false,
        _ => return None,
    };
    let is_subtest = tokens.before(at) == "." && word == "test" && tokens.text(at.wrapping_sub(2)) == "t";
    if matches!(tokens.before(at), "." | "function") && !is_subtest {
        return None;
    }
    let mut call = Call { is_suite, modifiers: Vec::new(), arguments: 0..0, title: 0..0, skipped: false };
    let mut next = at + 1;
    while tokens.text(next) == "." {
        let modifier = tokens.text(next + 1);
        next += 2;
        match modifier {
            "each" | "for" | "skipIf" | "runIf" => {
                if tokens.text(next) == "<" {
                    let mut after = tokens.outer(next..tokens.all.len());
                    next = after.find(|&at| tokens.text(at) == "(" || tokens.text(at).starts_with('`'))?;
                }
                next = tokens.next(next);
            }
            "describe" | "suite" => call.is_suite = true,
            "it" | "test" | "only" | "concurrent" | "sequential" | "shuffle" | "serial" | "parallel" => {}
            "skip" | "todo" | "fails" | "failing" | "fixme" => {}
            _ => return None,
        }
        call.modifiers.push(modifier);
    }
    // The last condition leaves out a method that is being defined.
    if tokens.text(next) != "(" || tokens.text(tokens.next(next)) == "{" {
        return None;
    }
    call.arguments = next + 1..tokens.partner(next).max(next + 1);
    let comma = tokens.outer(call.arguments.clone()).find(|&at| tokens.text(at) == ",");
    call.title = next + 1..comma.unwrap_or(call.arguments.end);
    let rest = tokens.code(call.title.end..call.arguments.end);
    let has_body = rest.len() > 1;
    if !has_body && !tokens.text(next + 1).starts_with(['"', '\'', '`']) {
        return None;
    }
    let has_skip_option = tokens.text(call.title.end + 1) == "{" && {
        let options = tokens.code(call.title.end + 1..tokens.next(call.title.end + 1));
        re!(r"[{,](skip|todo|fails)[:,}]").is_match(&options.replace("skip:false", ""))
    };
    let marked = |word: &&str| matches!(*word, "skip" | "todo" | "fails" | "failing" | "fixme" | "skipIf" | "runIf");
    call.skipped = word.starts_with('x')
        || !has_body
        || has_skip_option
        || call.modifiers.iter().any(marked)
        || (!call.is_suite && re!(r"(t|ctx|context|this)\.(skip|todo)\(|[{;)]skip\(").is_match(&rest));
    Some(call)
}

/// The name as it is written, and its fixed pieces if some of it is filled in at run time.
fn title(tokens: &Tokens, range: Range<usize>, formatted: bool) -> (String, Vec<String>) {
    const GAP: &str = "\0";
    let is_string = |at| tokens.is(at, Kind::Literal) && !tokens.text(at).starts_with('/');
    let is_sum = !tokens.outer(range.clone()).any(|at| matches!(tokens.text(at), "?" | "|" | "&" | "="));
    let mut text = String::new();
    for at in tokens.outer(range.clone()).filter(|&at| tokens.text(at) != "+") {
        let token = tokens.text(at);
        if !is_string(at) || !is_sum || tokens.text(at + 1) == "." {
            text.push_str(GAP);
            continue;
        }
        let inner = &token[1..token.len() - 1];
        let inner =
            if token.starts_with('`') { re!(r"(?s)\$\{([^{}`]*\}|.*)").replace_all(inner, GAP) } else { inner.into() };
        // What follows any other escape may be printed in several ways, or on another line.
        let unescaped = re!(r#"(?s)\\(['"`\\/$])|[\\\n].*"#)
            .replace_all(&inner, |found: &regex::Captures| found.get(1).map_or(GAP, |c| c.as_str()).to_owned());
        text.push_str(&unescaped);
    }
    if formatted {
        text = re!(r"%[a-zA-Z#$%]|\$[\w.#]+").replace_all(&text, GAP).into_owned();
    }
    let text = single_spaced(&text);
    if !text.contains(GAP) && !text.is_empty() {
        return (text, Vec::new());
    }
    let written = &tokens.source[tokens.bytes(range.clone())];
    let name = if range.len() == 1 && is_string(range.start) { &written[1..written.len() - 1] } else { written };
    let text = if text.is_empty() { GAP } else { &text };
    (single_spaced(name), text.split(GAP).map(|piece| piece.trim().to_owned()).collect())
}
