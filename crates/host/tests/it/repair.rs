use std::fs;
use std::path::PathBuf;

use sereno_host::{Config, broken_settings, repair_settings};
use sereno_protocol::ErrorCode;
use tempfile::TempDir;

const BROKEN: &str = "# Mine\n[limits]\nattempts = three\n";
const CORRECTED: &str = "# Mine\n[limits]\nattempts = 7\n";

fn file(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.toml");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

#[test]
fn a_corrected_text_replaces_the_file_and_each_broken_one_is_kept() {
    let (_folder, path) = file(BROKEN);
    let first = broken_settings(&path).unwrap();
    assert!(first.fault.place.unwrap().ends_with("config.toml:3"));
    repair_settings(&path, &first.text, CORRECTED).unwrap();
    assert_eq!(Config::load(&path).unwrap().limits.attempts, 7);

    fs::write(&path, b"# caf\xe9\r\n").unwrap();
    let second = broken_settings(&path).unwrap();
    repair_settings(&path, &second.text, "# café\n").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "# café\r\n");
    assert_eq!(fs::read_to_string(first.backup).unwrap(), BROKEN);
    assert_eq!(fs::read(second.backup).unwrap(), b"# caf\xe9\r\n");
}

#[test]
fn a_text_that_is_still_wrong_or_a_file_that_has_changed_is_refused() {
    let (folder, path) = file(BROKEN);
    let still_wrong = repair_settings(&path, BROKEN, "\n[limts]\n").unwrap_err();
    assert!(still_wrong.place.unwrap().ends_with("config.toml:2"));
    assert_eq!(repair_settings(&path, "an older text", CORRECTED).unwrap_err().code, ErrorCode::BadInput);
    assert_eq!(fs::read_to_string(&path).unwrap(), BROKEN);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_sound_file_is_neither_shown_nor_replaced() {
    let (_folder, path) = file(CORRECTED);
    assert_eq!(broken_settings(&path).unwrap_err().code, ErrorCode::NotFound);
    assert_eq!(repair_settings(&path, CORRECTED, "").unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn a_pasted_key_stays_out_of_the_copy() {
    let (_folder, path) = file("[agents.a]\napi_key = \"dummy\"\nkey_env = \"A\"\n");
    let broken = broken_settings(&path).unwrap();
    repair_settings(&path, &broken.text, "").unwrap();
    assert_eq!(fs::read_to_string(broken.backup).unwrap(), "[agents.a]\nkey_env = \"A\"\n");
}
