use sereno_ecosystems::{Report, TestPaths, first_error, unloadable_helper, was_killed};

use crate::project::Project;

const RUNNERS: [&str; 3] = ["node --test test/", "node_modules/.bin/vitest run --globals", "node_modules/.bin/jest -i"];

fn javascript_test(runner: &str, loads: &str, body: &str) -> String {
    let test = if runner.starts_with("node ") { "const test = require('node:test');\n" } else { "" };
    format!("{test}const it2 = require('{loads}');\ntest('adds', () => {{ {body} }});\n")
}

fn blames_a_helper(project: &Project, command: &str, files: &[(&str, &str)]) -> bool {
    files.iter().for_each(|(path, text)| project.write(path, text));
    let ran = project.run(command);
    assert_ne!(ran.exit, 0, "{}", ran.output);
    let files: Vec<_> = files.iter().map(|(path, text)| ((*path).to_owned(), (*text).to_owned())).collect();
    unloadable_helper(&ran.output, &files, &TestPaths::new(&[]).unwrap()).is_some()
}

#[test]
fn a_helper_that_cannot_be_loaded_is_told_from_missing_code_in_each_runner() {
    let project = Project::new(&[("package.json", "{}")]).with_node_modules();
    for runner in RUNNERS {
        for (loads, is_helper) in [("../cart.js", false), ("./forgotten.js", true), ("../broken.js", true)] {
            let test = javascript_test(runner, loads, "");
            let files = [("test/a.test.js", &*test), ("broken.js", "exports.a = (;\n")];
            assert_eq!(
                blames_a_helper(&project, runner, &files),
                is_helper,
                "{runner}: {loads}\n{}",
                project.run(runner).output
            );
        }
    }
    for (loads, is_helper) in [("../cart", false), ("./forgotten", true), ("../broken.js", true), ("../typed", true)] {
        let test = format!("import {{ a }} from '{loads}';\ntest('adds', () => a);\n");
        let broken = "export const a = (;\n";
        let files = [("test/a.test.js", &*test), ("broken.js", broken), ("typed.ts", broken)];
        let blames = blames_a_helper(&project, RUNNERS[1], &files);
        assert_eq!(blames, is_helper, "{loads}\n{}", project.run(RUNNERS[1]).output);
    }
    for runner in ["python3 -m pytest tests", "python3 -m unittest tests.test_a"] {
        for (module, is_helper) in [("cart", false), ("tests.forgotten", true), ("broken", true)] {
            let files = [("tests/test_a.py", &*format!("import {module}\n")), ("broken.py", "A = (1\n")];
            assert_eq!(blames_a_helper(&project, runner, &files), is_helper, "{runner}: {module}");
        }
    }
}

#[test]
fn the_first_error_is_found_in_each_runner() {
    let project = Project::new(&[
        ("package.json", "{}"),
        ("test_a.py", "def test_a():\n    assert 1 + 1 == 3\n"),
        ("go.mod", "module shop\n"),
        ("a_test.go", "package shop\nimport \"testing\"\nfunc TestA(t *testing.T) { Total() }\n"),
        (
            "b/b_test.go",
            "package b\nimport . \"testing\"\nfunc TestA(t *T) { t.Log(1) }\nfunc TestB(t *T) { t.Fatal(\"no sum\") }",
        ),
        ("Cargo.toml", "[package]\nname = 'a'\nversion = '0.1.0'\n[workspace]\n"),
        ("src/lib.rs", "#[test]\nfn a() { todo!() }"),
    ])
    .with_node_modules();
    let mut cases =
        vec![("python3 -m pytest", "== 3"), ("go test", "undefined: Total"), ("cargo test --lib", "not yet")];
    cases.push(("go test ./b", "no sum"));
    cases.extend(RUNNERS.map(|runner| (runner, "no total")));
    for (runner, words) in cases {
        project.write("test/a.test.js", javascript_test(runner, "fs", "throw new RangeError('no total');"));
        let output = project.run(runner).output;
        assert!(
            first_error(&output).is_some_and(|error| error.contains(words)),
            "{runner}: {:?}\n{output}",
            first_error(&output)
        );
    }
}

#[test]
fn a_kill_is_seen_behind_make_npm_and_a_runner_and_a_crash_is_none() {
    let project = Project::new(&[
        ("Makefile", "check:\n\tsh -c 'kill -9 $$$$'\n"),
        ("package.json", r#"{"scripts": {"test": "node test/a.test.js"}}"#),
        ("test/a.test.js", "process.kill(process.pid, 'SIGKILL');"),
    ]);
    let is_killed = |command: &str| {
        let ran = project.run(&format!("{command}; exit $?"));
        was_killed(ran.exit, &ran.output, Report::read(&ran.output, &[]).is_some_and(|report| report.has_failed_test()))
    };
    ["make check", "npm test", "node --test test/"].iter().for_each(|command| assert!(is_killed(command), "{command}"));
    assert!(!is_killed("sh -c 'kill -SEGV $$'"));
}

#[test]
fn a_fault_in_a_helpers_own_lines_is_told_from_its_import_of_missing_code() {
    let project = Project::new(&[("package.json", "{}"), ("shop.py", "")]);
    for runner in ["python3 -B -m pytest tests", "python3 -B -m unittest tests.test_a"] {
        for (helper, is_at_fault) in [("A = 1\n", true), ("B = typo\n", true), ("from shop import B\n", false)] {
            let files = [("tests/test_a.py", "from sample import B\n"), ("sample.py", helper)];
            assert_eq!(blames_a_helper(&project, runner, &files), is_at_fault, "{runner}: {helper}");
        }
    }
    let test = javascript_test(RUNNERS[0], "../sample.js", "");
    assert!(blames_a_helper(&project, RUNNERS[0], &[("test/a.test.js", &test), ("sample.js", "exports.a = typo;\n")]));

    project.write("Cargo.toml", "[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'\n[workspace]\n");
    project.write("src/lib.rs", "");
    for (test, is_at_fault) in [("mod forgotten;", true), ("fn a() { (1 }", true), ("use a::total;", false)] {
        assert_eq!(blames_a_helper(&project, "cargo test", &[("tests/a.rs", test)]), is_at_fault, "{test}");
    }
    assert!(!blames_a_helper(&project, "cargo test", &[("src/lib.rs", "mod cart;")]));
}
