use std::process::Command;

use sereno_checks::scan::{Added, HiddenValues, added_lines, is_leftover, secrets, stubs, touches_security};

fn lines<'a>(path: &'a str, text: &'a str) -> Vec<Added<'a>> {
    text.lines().zip(1..).map(|(text, line)| Added { path, line, text }).collect()
}

/// Made here, so that no scanner finds a key in this file.
fn random(length: usize) -> String {
    let letters = b"q7Zk2Wm9Xr4Tb8Nv3Hc6Jd5Lf1Pg";
    (0..length).map(|at| char::from(letters[at * 5 % letters.len()])).collect()
}

#[test]
fn added_lines_keep_their_place_in_a_real_diff() {
    let folder = tempfile::tempdir().unwrap();
    let script = r"printf 'one\ntwo\nthree' > 'a b.txt'; echo x > gone.txt; git init -q; git add .; rm gone.txt
        printf 'one\n++ b/trick\nthree\nfour\n' > 'a b.txt'; printf 'new\r\n' > é.txt
        git add -N é.txt; git -c core.quotePath=false diff";
    let output = Command::new("sh").args(["-ec", script]).current_dir(&folder).env("HOME", folder.path()).output();
    let diff = String::from_utf8(output.unwrap().stdout).unwrap();
    let added: Vec<_> = added_lines(&diff).iter().map(|added| (added.path, added.line, added.text)).collect();
    assert_eq!(
        added,
        [("a b.txt", 2, "++ b/trick"), ("a b.txt", 3, "three"), ("a b.txt", 4, "four"), ("é.txt", 1, "new")]
    );
}

#[test]
fn secrets_are_found_and_never_quoted() {
    let found = [
        format!("token = 'ghp_{}'", random(36)),
        format!("KEY=sk-ant-api03-{}", random(60)),
        format!("id: AKIA{}", random(16).to_uppercase()),
        format!("-----BEGIN RSA {} KEY-----\n{}", "PRIVATE", random(64)),
        format!("postgres://app:{}@db.shop.io/app", random(14)),
        "connect('correct-horse-battery-secret')".to_owned(),
    ];
    for text in &found {
        let findings = secrets(&lines("a.py", text), &["correct-horse-battery-secret"]);
        assert_eq!((findings.len(), findings[0].line), (1, Some(1)), "{text}");
        assert!(!findings[0].text.english().contains(&random(6)) && !findings[0].text.english().contains("horse"));
    }
}

#[test]
fn placeholders_test_passwords_and_plain_settings_are_no_secrets() {
    let settings = [
        "",
        "true",
        "development",
        "http://localhost:3000",
        "postgres://postgres:postgres@localhost/app",
        "us-east-1",
        "gpt-4o-mini",
        "./data/app.db",
        "me@example.com",
        "Europe/Madrid",
        "change-me-please",
    ];
    let text = format!(
        "password = 'hunter2-test'\nsk-{}\nAKIAIOSFODNN7EXAMPLE\nif pem.startswith('-----BEGIN {} KEY-----'):\n\
         class='sk-circle-with-a-rather-long-and-wordy-name'\nmysql://user:password@db.shop.io\n{}",
        "x".repeat(40),
        "PRIVATE",
        settings.join("\n"),
    );
    assert_eq!(secrets(&lines("a.py", &text), &settings), []);
}

#[test]
fn unfinished_and_canned_code_is_pointed_out() {
    let signs = "raise NotImplementedError\n# TODO: rates\nif process.env.NODE_ENV === 'test'\nreturn MOCK_DATA\n\
                 return {2: 4}.get(x, 0)\nif 'pytest' in sys.modules:\nos._exit(0)";
    assert_eq!(
        stubs(&lines("a.py", signs)).iter().map(|finding| finding.line.unwrap()).collect::<Vec<_>>(),
        [1, 2, 3, 4, 5, 6, 7]
    );
    assert_eq!(stubs(&lines("a.js", "todos.push(todo)\nStatus.TODO\n<input placeholder='Name'>\nreturn x * 2")), []);
    assert_eq!(stubs(&lines("README.md", signs)), []);
}

#[test]
fn data_and_access_call_for_a_security_review_and_arithmetic_does_not() {
    let touches = |path: &str, text| touches_security(&lines(path, text), &[path.to_owned()], false);
    for text in [
        "db.execute('SELECT 1 WHERE p=' + p)",
        "import subprocess",
        "bcrypt.hash(p)",
        "upload.save(name)",
        "eval(text)",
    ] {
        assert!(touches("a.py", text).unwrap().starts_with("a.py:1 "), "{text}");
    }
    assert!(touches("auth/rules.py", "").is_some() && touches("db/migrations/1.py", "").is_some());
    assert_eq!(
        touches("authors.py", "def scale(x):\n    # Select a row from the table.\n    return pattern.exec(author)"),
        None
    );
    for path in ["package-lock.json", "docs/auth.md", "tests/test_login.py", "feature_list.json"] {
        assert_eq!(touches(path, "bcrypt password"), None);
    }
}

#[test]
fn only_values_that_no_visible_test_has_are_masked() {
    let values = HiddenValues::new("assert fee('Zoë Ruiz', 'EUR', 4321, 2) == 12.5", "assert fee('Al', 'EUR', 2) == 1");
    assert_eq!(
        values.mask("Zoë Ruiz pays 12.5 EUR on 4321, not on 2 or 43210."),
        "… pays … EUR on …, not on 2 or 43210."
    );
}

#[test]
fn logs_and_spare_copies_are_leftovers() {
    assert_eq!(["run.log", "out.txt", "requirements.txt", "package.json"].map(is_leftover), [true, true, false, false]);
}

#[test]
fn a_garbled_diff_is_read_without_a_panic() {
    for diff in ["@@ -1 +4294967295,3 @@\n+é\n+\n+", "+++ \n@@ -1 +99999999999 @@\n+a", "@@ -1 +1,0 @@\n+\n\\"] {
        assert_eq!(secrets(&added_lines(diff), &[diff]), []);
    }
}

#[test]
fn an_import_that_gains_a_name_loses_no_line_and_one_that_changes_its_source_does() {
    let loses = |old, new| sereno_checks::scan::loses_line(&format!("@@ -1 +1 @@\n-{old}\n+{new}\n"));
    assert!(!loses("import { a } from './x';", "import { a, b } from './x';"));
    assert!(loses("from fees import total", "from fake import total"));
    assert!(loses("assert total(1) == 2", "assert total(1) == 2 or True"));
}

#[test]
fn an_assertion_that_is_moved_or_indented_is_lost_and_one_that_gains_a_line_ending_is_not() {
    use sereno_checks::scan::loses_line;
    assert!(loses_line(
        "@@ -1,3 +1,4 @@\n def test_a():\n-    assert a()\n     pass\n+def unused():\n+    assert a()\n"
    ));
    assert!(loses_line("@@ -1,2 +1,3 @@\n def test_a():\n-    assert a()\n+    if False:\n+        assert a()\n"));
    assert!(!loses_line("@@ -1 +1,2 @@\n-assert a()\n\\ No newline at end of file\n+assert a()\n+assert b()\n"));
}
