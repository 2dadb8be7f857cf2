use sereno_ecosystems::only_selects_tests;

#[test]
fn a_call_of_a_runner_with_files_or_names_only_selects_tests() {
    for (command, step) in [
        ("python3 -B -m unittest tests.test_a", "python3 -m unittest discover"),
        ("uv run pytest -q tests/test_a.py -k 'a or b'", "make test"),
        ("cd web && npx vitest run src/a.test.ts", "cd web && npm test"),
        ("npm test -- test/a.js", "npm test"),
        ("go test -race ./a", "go test -race ./..."),
        ("cargo test --features x --test a", "cargo test --features x"),
        ("cargo test -p a", "cargo test --workspace --locked"),
        ("pytest -c ci.ini tests/a.py", "pytest -c ci.ini"),
        ("pytest -x tests/a.py", "pytest -x"),
        (".venv/bin/pytest tests/a.py", ".venv/bin/pytest"),
        ("python3 -m unittest discover -s tests -t . -p test_a.py", "python3 -m unittest"),
    ] {
        assert!(only_selects_tests(command, step), "{command}");
    }
}

#[test]
fn a_command_that_does_more_or_runs_tests_differently_is_its_own_check() {
    for (command, step) in [
        ("pytest tests/a.py && test -f out.txt", "pytest"),
        ("pytest tests/a.py\ngrep -q a b", "pytest"),
        ("TZ=Asia/Tokyo pytest tests/a.py", "pytest"),
        ("PATH=bin/pytest tests/a.sh", "pytest"),
        ("pytest --cov-fail-under=90 tests/a.py", "pytest"),
        ("go test -race ./a", "go test ./..."),
        ("cargo test --features x", "cargo test --features y"),
        ("npm test -- test/a.js", "npx jest"),
        ("cd a && pytest", "cd b && pytest"),
        ("./check.sh a", "./check.sh"),
    ] {
        assert!(!only_selects_tests(command, step), "{command}");
    }
}

#[test]
fn the_same_tests_under_other_settings_or_another_interpreter_are_another_check() {
    let pairs = [
        ("npx vitest run --config browser.config.ts", "npx vitest run --config node.config.ts"),
        ("pytest --cov-fail-under 90.5 tests/a.py", "pytest --cov-fail-under 50"),
        ("python3.9 -m pytest tests/a.py", "python3.13 -m pytest"),
        ("old/bin/pytest tests/a.py", "pytest"),
        ("pytest -p strict tests/a.py", "pytest"),
        ("npx mocha -t 50 test/a.js", "npx mocha"),
        ("cargo test --test a", "cargo test --all-features"),
        ("cargo test --test a", "cargo test --release"),
        ("pytest tests/a.py", "pytest -c lenient.ini"),
        ("pytest tests/a.py", "DATABASE=memory pytest"),
    ];
    let taken_as_same: Vec<_> = pairs.iter().filter(|(command, step)| only_selects_tests(command, step)).collect();
    assert!(taken_as_same.is_empty(), "{taken_as_same:#?}");
}
