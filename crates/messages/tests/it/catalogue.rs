//! The catalogue holds exactly the messages that the source declares, in both languages.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Message, Pattern, PatternElement};
use heck::ToKebabCase;

/// Each code with the names of its parameters.
type Messages = BTreeMap<String, BTreeSet<String>>;

const MACROS: [&str; 2] = ["messages", "errors"];

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn declared() -> Messages {
    let files = ignore::WalkBuilder::new(root().join("crates")).add(root().join("src-tauri")).build();
    let files = files.map(|file| file.unwrap().into_path());
    let sources = files.filter(|path| path.extension().is_some_and(|ending| ending == "rs"));
    let mut messages = Messages::new();
    for path in sources.filter(|path| !path.starts_with(root().join("crates/messages/tests"))) {
        let source = fs::read_to_string(path).unwrap();
        let items = if MACROS.iter().any(|name| source.contains(&format!("{name}! {{"))) {
            syn::parse_file(&source).unwrap().items
        } else {
            Vec::new()
        };
        for item in items {
            let syn::Item::Macro(syn::ItemMacro { mac, .. }) = item else { continue };
            if !MACROS.iter().any(|name| mac.path.segments.last().unwrap().ident == name) {
                continue;
            }
            for (code, parameters) in mac.parse_body::<syn::File>().unwrap().items.iter().flat_map(variants) {
                assert!(messages.insert(code.clone(), parameters).is_none(), "{code} is declared twice");
            }
        }
    }
    messages
}

fn variants(item: &syn::Item) -> Messages {
    let syn::Item::Enum(declared) = item else { panic!("`messages!` takes enums") };
    let value = &declared.attrs[0].meta.require_name_value().unwrap().value;
    let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(prefix), .. }) = value else {
        panic!("no catalogue is named")
    };
    let code = |variant: &syn::Variant| format!("{}-{}", prefix.value(), variant.ident.to_string().to_kebab_case());
    let fields =
        |variant: &syn::Variant| variant.fields.iter().map(|field| field.ident.as_ref().unwrap().to_string()).collect();
    declared.variants.iter().map(|variant| (code(variant), fields(variant))).collect()
}

pub fn entries(language: &str) -> Vec<Message<String>> {
    let mut entries = Vec::new();
    for file in fs::read_dir(root().join("crates/messages/catalogue").join(language)).unwrap() {
        let path = file.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let resource = fluent_syntax::parser::parse(fs::read_to_string(&path).unwrap());
        for entry in resource.unwrap_or_else(|(_, errors)| panic!("{}: {errors:?}", path.display())).body {
            let Entry::Message(message) = entry else { continue };
            let code = &message.id.name;
            assert!(stem.starts_with("ui") || code.starts_with(&format!("{stem}-")), "{code} is in {stem}.ftl");
            entries.push(message);
        }
    }
    entries
}

/// An attribute has the parameters of its entry, so one that used another would add it here.
fn catalogued(language: &str) -> Messages {
    let mut messages = Messages::new();
    for Message { id, value, attributes, .. } in entries(language) {
        let mut parameters = BTreeSet::new();
        for pattern in [value.unwrap()].into_iter().chain(attributes.into_iter().map(|attribute| attribute.value)) {
            add_variables(&pattern, &mut parameters);
        }
        assert!(messages.insert(id.name.clone(), parameters).is_none(), "{} stands twice in {language}", id.name);
    }
    messages
}

fn add_variables(pattern: &Pattern<String>, names: &mut BTreeSet<String>) {
    for element in &pattern.elements {
        let inline = match element {
            PatternElement::TextElement { .. } => continue,
            PatternElement::Placeable { expression: Expression::Inline(inline) } => inline,
            PatternElement::Placeable { expression: Expression::Select { selector, variants } } => {
                variants.iter().for_each(|variant| add_variables(&variant.value, names));
                selector
            }
        };
        if let InlineExpression::VariableReference { id } = inline {
            names.insert(id.name.clone());
        }
    }
}

fn differences(one: &Messages, other: &Messages) -> BTreeSet<String> {
    one.keys().chain(other.keys()).filter(|code| one.get(*code) != other.get(*code)).cloned().collect()
}

#[test]
fn the_english_catalogue_has_each_declared_message_with_its_parameters_and_no_other() {
    let mut english = catalogued("en");
    english.retain(|code, _| !code.starts_with("ui-"));
    let declared = declared();
    // An error shares its parameters with its hint.
    for code in declared.keys().filter(|code| !declared.contains_key(&format!("{code}-hint"))) {
        if let Some(of_hint) = english.remove(&format!("{code}-hint")) {
            english.entry(code.clone()).and_modify(|parameters| parameters.extend(of_hint));
        }
    }
    assert_eq!(differences(&declared, &english), BTreeSet::new());
}

#[test]
fn each_message_has_a_spanish_translation_with_the_same_parameters() {
    assert_eq!(differences(&catalogued("en"), &catalogued("es")), BTreeSet::new());
}
