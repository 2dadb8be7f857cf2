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
