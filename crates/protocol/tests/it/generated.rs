//! Files that are generated from this crate. `UPDATE_GENERATED=1` rewrites them.

use std::fs;
use std::path::Path;

use heck::ToSnakeCase;
use sereno_protocol::{Command, Failure, METHODS, Numbered, Reply};
use specta::Types;
use specta_typescript::Typescript;

fn assert_current(file: &str, generate: impl FnOnce(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    let committed = fs::read_to_string(&path).unwrap();
    let generated = generate(&committed);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(path, generated).unwrap();
    } else {
        assert!(committed == generated, "{file} is stale: run `UPDATE_GENERATED=1 cargo test -p sereno-protocol`");
    }
}

#[test]
fn the_typescript_is_current() {
    let types = Types::default().register::<Command>().register::<Reply>().register::<Failure>().register::<Numbered>();
    let mut source = Typescript::default().export(&types, specta_serde::Format).unwrap();
    source += "\ntype ReplyValue<T> = Extract<Reply, { type: T }> extends { value: infer V } ? V : null;\n";
    source += "\n/**  The `value` of each command's reply. */\nexport type Replies = {\n";
    for (command, _, reply) in METHODS {
        source += &format!("\t{}: ReplyValue<\"{}\">,\n", command.to_snake_case(), reply.to_snake_case());
    }
    assert_current("ui/src/protocol.ts", |_| source + "};\n");
}

#[test]
fn the_documented_table_of_commands_is_current() {
    const HEADER: &str = "| Scope | Key | Commands, each with its reply unless that is `done` |\n|---|---|---|\n";
    let mut table = String::new();
    for methods in METHODS.chunk_by(|one, next| one.1 == next.1) {
        let scope = methods[0].1;
        let cells = methods.iter().map(|(command, _, reply)| match *reply {
            "Done" => format!("`{}`", command.to_snake_case()),
            _ => format!("`{}` → {}", command.to_snake_case(), reply.to_snake_case()),
        });
        let key = if scope.changes_state() { "Needed" } else { "None" };
        table += &format!("| {scope:?} | {key} | {} |\n", cells.collect::<Vec<_>>().join(", "));
    }
    assert_current("docs/protocol.md", |page| {
        let (before, rest) = page.split_once(HEADER).unwrap();
        format!("{before}{HEADER}{table}\n{}", rest.split_once("\n\n").unwrap().1)
    });
}
