//! What the catalogue may say: nothing in the app needs a terminal, and no text has a term of the code's own.

use std::collections::BTreeMap;
use std::fs;

use fluent_syntax::ast::{Expression, Message, Pattern, PatternElement};

use crate::catalogue::{entries, root};

/// The remedies that open a settings file's text in the app. A fault in that text is shown beside it, so it may name the file.
const FILE_EDITORS: [&str; 2] = ["settings-file", "commands-file"];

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
        let opens_file = attribute(&entry, "remedy").is_some_and(|remedy| FILE_EDITORS.contains(&&*remedy));
        if names_command || names_file && !opens_file {
            found.push(format!("{code}: {shown}"));
        }
    }
    assert!(found.is_empty(), "give these an `.app` attribute: {found:#?}");
}

#[test]
fn a_hint_that_asks_for_a_step_outside_the_app_or_another_try_has_a_button() {
    let asks = ["git client", "try again", "push again", "accept again", "`sudo ", "`winget "];
    let lacks_button = |entry: &Message<String>| {
        let shown = attribute(entry, "app").unwrap_or_else(|| own_text(entry));
        let is_advice = entry.id.name.ends_with("-hint") || shown.contains("`sudo ");
        let is_for_app = !["cli-", "phone-", "policy-"].iter().any(|start| entry.id.name.starts_with(start));
        is_advice && is_for_app && asks.iter().any(|ask| shown.contains(ask)) && attribute(entry, "remedy").is_none()
    };
    let found: Vec<_> = entries("en").into_iter().filter(lacks_button).map(|entry| entry.id.name).collect();
    assert!(found.is_empty(), "give these a `.remedy` attribute: {found:#?}");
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

/// Whether `text` has one of `terms` as whole words, outside backticks.
fn uses(text: &str, terms: &[&str]) -> bool {
    let prose = text.to_lowercase().split('`').step_by(2).collect::<Vec<_>>().join(" ");
    let words = format!(" {} ", prose.split(|c: char| !c.is_alphanumeric()).collect::<Vec<_>>().join(" "));
    terms.iter().any(|term| words.contains(&format!(" {term} ")))
}

/// The codes of the messages that use one of `terms`. The catalogue has every text of the app and of the reports, and
/// all that the command line prints but its help.
fn using(language: &str, terms: &[&str]) -> Vec<String> {
    let has_term = |entry: &Message<String>| {
        uses(&own_text(entry), terms) || attribute(entry, "app").is_some_and(|text| uses(&text, terms))
    };
    let mut codes: Vec<_> = entries(language).into_iter().filter(has_term).map(|entry| entry.id.name).collect();
    codes.sort();
    codes
}

const JARGON: &[&str] = &[
    "red",
    "tripwire",
    "tripwires",
    "also held",
    "held out",
    "land",
    "lands",
    "landed",
    "landing",
    "mend",
    "mends",
    "mended",
    "executor",
    "work branch",
    "preflight",
    "constitution",
    "feature cap",
    "vault",
    "ruling",
    "100644",
    "100755",
    // A feature has a check, and a project has checks.
    "verification",
    "verify command",
];

#[test]
fn no_english_text_has_a_term_that_only_the_code_explains() {
    assert_eq!(using("en", JARGON), [""; 0]);
    assert_eq!(using("en", &["tree", "trees"]), ["ui-diff-file-tree"], "only that one is no git tree");
    assert_eq!(
        using("en", &["discovery"]),
        ["cli-plan-see-discovery"],
        "only that one names a command, and explains it"
    );
}

#[test]
fn a_requirements_number_and_a_citation_appear_only_where_they_are_explained() {
    for language in ["en", "es"] {
        assert_eq!(using(language, &["rf 1", "prd 4 6"]), ["cli-plan-spec-legend", "ui-spec-legend"]);
    }
}

#[test]
fn the_command_lines_help_has_the_same_plain_words() {
    let files = fs::read_dir(root().join("crates/cli/src/args")).unwrap();
    let sources: Vec<_> = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let help: Vec<_> =
        sources.iter().flat_map(|it| it.lines()).filter_map(|it| it.trim().strip_prefix("/// ")).collect();
    assert!(help.len() > 100);
    let terms = [JARGON, &["tree", "discovery"]].concat();
    assert_eq!(Vec::from_iter(help.into_iter().filter(|line| uses(line, &terms))), [""; 0]);
}

#[test]
fn spanish_texts_have_the_words_that_programmers_use() {
    let literal = ["probador", "aislamiento", "ejecutor", "rama de trabajo", "señuelo", "órdenes", "rojo", "aterrizar"];
    let terms =
        [&literal[..], &["constitución", "descubrimiento", "verificación", "tripwire", "executor", "preflight"]];
    assert_eq!(using("es", &terms.concat()), [""; 0]);
    assert_eq!(using("es", &["árbol", "árboles"]), ["ui-diff-file-tree"], "only that one is no git tree");
    assert_eq!(using("es", &["función", "funciones"]), ["checks-strength-unpinned"], "only that one is about code");
}
