//! What the catalogue may say: nothing in the app needs a terminal, and no text has a term of the code's own.

use std::collections::BTreeMap;

use fluent_syntax::ast::{Expression, Message, Pattern, PatternElement};

use crate::catalogue::entries;

/// These tell of a fault in a file that someone wrote by hand, so they have to name it.
const ABOUT_A_FILE: [&str; 16] = [
    "ecosystems-read-tests",
    "host-key-in-file",
    "host-misplaced-unconfined",
    "host-not-toml",
    "plan-bad-toml",
    "plan-forbidden",
    "plan-not-a-string",
    "plan-not-packages",
    "plan-not-strings",
    "plan-not-targets",
    "plan-unknown-setting",
    "planning-commands-changed",
    "planning-no-such-package",
    "planning-package-not-approved",
    "project-config-",
    "workspace-doing-read-junit",
];

fn text(pattern: &Pattern<String>) -> String {
    let part = |element: &PatternElement<String>| match element {
        PatternElement::TextElement { value } => value.clone(),
        PatternElement::Placeable { expression: Expression::Select { variants, .. } } => {
            variants.iter().map(|variant| text(&variant.value)).collect::<Vec<_>>().join(" ")
        }
        PatternElement::Placeable { .. } => "_".to_owned(),
    };
    pattern.elements.iter().map(part).collect()
}

fn attribute(entry: &Message<String>, name: &str) -> Option<String> {
    entry.attributes.iter().find(|attribute| attribute.id.name == name).map(|attribute| text(&attribute.value))
}

fn own_text(entry: &Message<String>) -> String {
    text(entry.value.as_ref().unwrap())
}

#[test]
fn nothing_that_the_app_shows_names_a_command_or_a_settings_file() {
    let mut found = Vec::new();
    for entry in ["en", "es"].into_iter().flat_map(entries).filter(|entry| !entry.id.name.starts_with("cli-")) {
        let (code, shown) = (&entry.id.name, attribute(&entry, "app").unwrap_or_else(|| own_text(&entry)));
        // The policy's messages answer an agent's own git commands.
        let names_git = shown.contains("`git ") && !code.starts_with("policy-");
        let names_command = names_git || shown.contains("`sereno ") || shown.contains(": sereno ");
        let names_setting = [".toml", "[agents.", "[limits]", "[mcp.", "[roles]", "[sandbox]"];
        let names_file = names_setting.iter().any(|name| shown.contains(name));
        if names_command || names_file && !ABOUT_A_FILE.iter().any(|start| code.starts_with(start)) {
            found.push(format!("{code}: {shown}"));
        }
    }
    assert!(found.is_empty(), "give these an `.app` attribute: {found:#?}");
}

#[test]
fn both_languages_have_an_app_wording_and_the_same_remedy_for_the_same_messages() {
    let [english, spanish] = ["en", "es"].map(|language| {
        let marks = |entry: Message<String>| {
            (entry.id.name.clone(), (attribute(&entry, "app").is_some(), attribute(&entry, "remedy")))
        };
        entries(language).into_iter().map(marks).collect::<BTreeMap<_, _>>()
    });
    let different: Vec<_> = english.iter().filter(|(code, marks)| spanish.get(*code) != Some(marks)).collect();
    assert!(different.is_empty(), "{different:#?}");
}

/// The messages that have one of `terms` as whole words, outside backticks.
fn using(language: &str, terms: &[&str]) -> Vec<String> {
    let has_term = |entry: &Message<String>| {
        let all = format!("{} {}", own_text(entry), attribute(entry, "app").unwrap_or_default()).to_lowercase();
        let prose = all.split('`').step_by(2).collect::<Vec<_>>().join(" ");
        let words = format!(" {} ", prose.split(|c: char| !c.is_alphanumeric()).collect::<Vec<_>>().join(" "));
        terms.iter().any(|term| words.contains(&format!(" {term} ")))
    };
    let mut codes: Vec<_> = entries(language).into_iter().filter(has_term).map(|entry| entry.id.name).collect();
    codes.sort();
    codes
}

#[test]
fn no_english_text_has_a_term_that_only_the_code_explains() {
    let terms = ["tripwire", "land", "lands", "landed", "landing", "mend", "executor", "work branch", "preflight"];
    assert_eq!(using("en", &terms), [""; 0]);
    assert_eq!(using("en", &["constitution", "feature cap", "verification", "held out", "vault", "ruling"]), [""; 0]);
}

#[test]
fn spanish_texts_have_the_words_that_programmers_use() {
    assert_eq!(using("es", &["probador", "aislamiento", "ejecutor", "rama de trabajo", "señuelo", "órdenes"]), [""; 0]);
    assert_eq!(using("es", &["función", "funciones"]), ["checks-strength-unpinned"], "only that one is about code");
}
