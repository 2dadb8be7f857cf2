//! Functions marked `#[test]` or a similar attribute, anywhere in a file.

use super::Declared;
use crate::items::{self, Item};
use crate::tokens::Tokens;

pub(super) fn tests(tokens: &Tokens) -> Vec<Declared> {
    let mut tests = Vec::new();
    collect(tokens, &items::parse(tokens), &[], false, &mut tests);
    tests
}

fn collect(tokens: &Tokens, items: &[Item], modules: &[String], conditional: bool, tests: &mut Vec<Declared>) {
    let conditional = conditional || items.iter().any(|item| item.keyword == "#!" && item.is_conditional());
    for item in items {
        let skipped = conditional || item.is_conditional();
        if item.is_test() {
            let rows = re!(r"^(rstest|test_case|test_matrix|case)\b");
            tests.push(Declared {
                name: item.name.to_owned(),
                skipped,
                known_runner: true,
                suites: modules.to_vec(),
                tabular: item.attributes.iter().any(|attribute| rows.is_match(attribute)),
                ..Declared::default()
            });
        } else if item.keyword == "mod" {
            collect(tokens, &item.children, &[modules, &[item.name.to_owned()]].concat(), skipped, tests);
        } else if tokens.text(item.head) == "proptest" {
            collect(tokens, &item.children, modules, skipped, tests);
        }
    }
}
