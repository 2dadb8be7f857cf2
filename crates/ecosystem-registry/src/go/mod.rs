//! Go, with modules and `go test`.

mod mutations;
mod packages;
mod runner;

use sereno_ecosystem_types::ecosystem::{
    Absent, Ecosystem, Errors, Files, Scripts, Settings, Toolchain, commands, has,
};
use sereno_ecosystem_types::language::{Language, TestLayout, unparsable};
use sereno_ecosystem_types::outline::{Declared, captured_tests};
use sereno_ecosystem_types::syntax::{Grammar, Source};
use sereno_ecosystem_types::text::first_group;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_go::LANGUAGE.into(), queries!());

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &[Language {
        name: "go",
        extensions: "go",
        grammar: Some(&GRAMMAR),
        mutations: Some(&mutations::MUTATIONS),
        shares_names: true,
        is_entry_point: |code| re!(r"(?m)^func (main|init)\(\)").is_match(code),
        may_declare_tests: |path, _| path.ends_with("_test.go") && !path.split('/').any(|part| part == "testdata"),
        tests,
        test_layout: TestLayout::Declared,
        trip: |source| unparsable(source, re!(r"(?m)^//go:build .*\n|^package \w+;?\r?\n")),
        ..Language::NONE
    }],
    runners: &[runner::GO_TEST],
    naming: &runner::NAMING,
    files: Files {
        tests: "*_test.go",
        lock_files: "go.sum go.work.sum",
        manifests: "go.{mod,work}",
        linter_settings: ".golangci.* staticcheck.conf",
        entry_points: "doc.go",
        ..Files::NONE
    },
    toolchain: Toolchain {
        cache_variables: &[("GOPATH", "go"), ("GOCACHE", "go-build")],
        build_caches: &["go-build"],
        folders: ".goenv go/bin",
        roots: &[("GOROOT", None), ("GOENV_ROOT", Some(".goenv"))],
        variables: "GOENV_VERSION",
        programs: "go",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[r"^\s*(\S+\.go:\d+(?::\d+)?: .*)"],
        unparsable: &[r"^(\S+\.go):\d+:\d+: (?:syntax error|expected )"],
        absent,
        failing_part,
        ..Errors::NONE
    },
    scripts: Scripts { test_commands: &["go test"], interpreters: &["go run"], ..Scripts::NONE },
    settings_in: |name| (name == "go.mod").then_some(Settings::Nothing),
    packages: packages::PACKAGES,
    usual_commands: |files| has(files, "go.mod").then(|| commands(Some("go mod download"), "go test ./...")),
    ..Ecosystem::NONE
};

fn tests(path: &str, source: &Source) -> Vec<Declared> {
    let for_one_system = re!(r"_(windows|darwin|linux|freebsd|js|wasm|amd64|arm64|386|arm)_test\.go$").is_match(path);
    let tests = captured_tests(path, source).into_iter();
    tests.map(|test| Declared { skipped: test.skipped || for_one_system, ..test }).collect()
}

fn absent(_command: &str, _exit: i32, output: &str) -> Option<Absent> {
    if re!(r"go\.mod file not found|cannot find main module|does not contain main module").is_match(output) {
        return Some(Absent::file("go.mod"));
    }
    let no_tests = re!(
        r"(?m)^stat .*: directory not found|^no Go files in |matched no packages|^pattern \S+: lstat .*no such file"
    );
    no_tests.is_match(output).then_some(Absent::NoTests)
}

/// What a test logs looks the same whether it passes or fails.
fn failing_part(output: &str) -> Option<&str> {
    let failed = first_group(re!(r"--- FAIL: (\S+)"), output)?;
    Some(&output[output.find(&format!("=== RUN   {failed}\n"))?..])
}
