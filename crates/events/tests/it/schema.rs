use std::fs;

use sereno_events::{Backup, FORMAT, LogEvent};
use sereno_values::Item;
use specta::Types;
use specta_typescript::Typescript;

/// The stored JSON as TypeScript types, without the doc comments, which may change freely.
fn schema() -> String {
    let types = Types::default().register::<LogEvent>().register::<Backup>().register::<Item>();
    let typescript = Typescript::default().export(&types, specta_serde::Format).unwrap();
    let (_header, types) = typescript.split_once('\n').unwrap();
    let code: String = types.split("/**").map(|part| part.split_once("*/").map_or(part, |(_, code)| code)).collect();
    let words = code.split_whitespace().collect::<Vec<_>>().join(" ");
    words.replace(" export ", "\n").replace("| {", "\n  | {").replace(" \n", "\n").replace("export ", "") + "\n"
}

#[test]
fn a_stored_type_changes_only_with_a_new_format() {
    let file = format!("{}/tests/format-{FORMAT}.txt", env!("CARGO_MANIFEST_DIR"));
    let Ok(committed) = fs::read_to_string(&file) else {
        fs::write(&file, schema()).unwrap();
        panic!("{file} was missing, and is written now: commit it");
    };
    let current = schema();
    let changed = current.lines().zip(committed.lines()).find(|(now, before)| now != before);
    assert!(
        current.lines().eq(committed.lines()),
        "a stored type has changed: {changed:#?}\nThis needs a new format and a migration: raise FORMAT, and add a step \
         to `migration` and to the store's schema. Only if format {FORMAT} is unreleased may you delete {file} instead."
    );
}
