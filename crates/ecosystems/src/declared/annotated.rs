//! The languages whose results arrive as JUnit XML: Java, Kotlin, C#, PHP and Ruby.

use super::Declared;
use crate::tokens::{Kind, Tokens};

pub(super) fn tests(path: &str, tokens: &Tokens) -> Vec<Declared> {
    let mut tests = Vec::new();
    let mut marks: Vec<&str> = Vec::new();
    let mut disabled_until = 0;
    let mut at = 0;
    while at < tokens.all.len() {
        let text = tokens.text(at);
        let has = |names: &[&str]| marks.iter().any(|mark| names.iter().any(|name| mark.starts_with(name)));
        let disabled = has(&["Disabled", "Enabled", "Ignore", "Skip", "Explicit", "Requires"]);
        let block = || tokens.outer(at..tokens.all.len()).find(|&at| tokens.text(at) == "{").unwrap_or(at);
        if text == "@" {
            while tokens.text(at + 2) == "." {
                at += 2;
            }
            marks.push(tokens.text(at + 1));
            at = if tokens.text(at + 2) == "(" { tokens.next(at + 2) } else { at + 2 };
            continue;
        }
        if text == "[" && matches!(tokens.before(at), "#" | "{" | "}" | ";" | "]") {
            marks.extend(tokens.texts(at..tokens.next(at)));
            at = tokens.next(at);
            continue;
        }
        if text == "class" && disabled {
            disabled_until = disabled_until.max(tokens.next(block()));
        }
        if tokens.text(at + 1) == "(" && !tokens.is(at, Kind::Mark) {
            let rows = ["ParameterizedTest", "RepeatedTest", "TestFactory", "Theory", "TestCase", "DataTestMethod"];
            let tabular = marks.iter().any(|mark| rows.contains(mark));
            let by_name = path.ends_with(".php") && tokens.before(at) == "function" && text.starts_with("test");
            if tabular || by_name || marks.iter().any(|mark| matches!(*mark, "Test" | "Fact" | "TestMethod")) {
                let body = tokens.code(block()..tokens.next(block()));
                // Reports may carry a display name that shares nothing with the method's.
                let renamed = tabular || has(&["DisplayName"]);
                tests.push(Declared {
                    name: text.trim_matches('`').to_owned(),
                    skipped: disabled
                        || at < disabled_until
                        || re!(r"assume[A-Z]|markTest(Skipped|Incomplete)").is_match(&body),
                    pieces: if renamed { vec![String::new(); 2] } else { Vec::new() },
                    tabular,
                    ..Declared::default()
                });
            }
            marks.clear();
        } else if matches!(text, "{" | ";" | "}") {
            marks.clear();
        }
        at += 1;
    }
    tests
}

pub(super) fn ruby_tests(tokens: &Tokens) -> Vec<Declared> {
    let mut tests = Vec::new();
    let mut disabled_under = None;
    for (at, indent) in (0..tokens.all.len()).filter_map(|at| Some((at, tokens.indent(at)?))) {
        disabled_under = disabled_under.filter(|&outer| indent > outer);
        let argument = at + 1 + usize::from(tokens.text(at + 1) == "(");
        let text = tokens.text(argument);
        let name = match tokens.text(at) {
            "def" if text.starts_with("test_") => text,
            "it" | "xit" | "specify" | "test" if tokens.is(argument, Kind::Literal) => &text[1..text.len() - 1],
            "xdescribe" | "xcontext" => {
                disabled_under.get_or_insert(indent);
                continue;
            }
            _ => continue,
        };
        let mut body = (argument..tokens.all.len()).take_while(|&at| tokens.indent(at).is_none_or(|own| own > indent));
        let skips = body.any(|at| matches!(tokens.text(at), "skip" | "pending"));
        let pieces: Vec<String> = re!(r"#\{[^}]*\}|\\").split(name).map(str::to_owned).collect();
        tests.push(Declared {
            name: name.to_owned(),
            skipped: skips || disabled_under.is_some() || tokens.text(at) == "xit",
            tabular: pieces.len() > 1,
            pieces: if pieces.len() > 1 { pieces } else { Vec::new() },
            ..Declared::default()
        });
    }
    tests
}
