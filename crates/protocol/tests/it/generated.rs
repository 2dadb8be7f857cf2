//! Files that are generated from this crate. `UPDATE_GENERATED=1` rewrites them.

use std::fs;
use std::path::Path;

use sereno_protocol::{Command, Failure, Language, Numbered, Reply};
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
    let types = Types::default()
        .register::<Command>()
        .register::<Reply>()
        .register::<Failure>()
        .register::<Numbered>()
        .register::<Language>();
    assert_current("ui/src/protocol.ts", |_| Typescript::default().export(&types, specta_serde::Format).unwrap());
}
