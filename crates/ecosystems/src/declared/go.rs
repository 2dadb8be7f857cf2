//! The functions that `go test` runs.

use super::Declared;
use crate::tokens::Tokens;

pub(super) fn tests(path: &str, tokens: &Tokens) -> Vec<Declared> {
    if !path.ends_with("_test.go") || re!(r"(^|/)testdata/").is_match(path) {
        return Vec::new();
    }
    let constrained = re!(r"(?m)^//(go:build| \+build) ").is_match(tokens.source)
        || re!(r"_(windows|darwin|linux|freebsd|js|wasm|amd64|arm64|386|arm)_test\.go$").is_match(path);
    let count = tokens.all.len();
    let mut tests = Vec::new();
    for at in tokens.outer(0..count).filter(|&at| tokens.text(at) == "func") {
        let name = tokens.text(at + 1);
        let body = tokens.next(at + 2);
        let takes_t = re!(r"\*(\w+\.)?[TF],?\)$").is_match(&tokens.code(at + 2..body));
        if re!(r"^(Test|Fuzz)($|\P{Ll})").is_match(name) && takes_t {
            let skips = re!(r"\.Skip(f|Now)?\(").is_match(&tokens.code(body..tokens.next(body)));
            tests.push(Declared {
                name: name.to_owned(),
                skipped: constrained || skips,
                known_runner: true,
                ..Declared::default()
            });
        }
    }
    tests
}
