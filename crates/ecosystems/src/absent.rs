//! Why a failing check does not count as red.

use crate::paths::{is_conventional, same_file};
use crate::report::Report;
use crate::text::first_group;

#[derive(Clone, Debug, PartialEq)]
pub enum Absent {
    /// The machine lacks this program.
    Program(String),
    /// The repository lacks this script, manifest or target.
    Scaffold(String),
    /// The runner ran, and found or selected nothing.
    NoTests,
}

/// A test that cannot import or start the code under test counts as red, and gives `None`.
pub fn absent(command: &str, exit: i32, output: &str) -> Option<Absent> {
    let report = Report::read(output, &[]);
    // A test that failed may quote any of the messages below.
    if report.as_ref().is_some_and(Report::has_failed_test) {
        return None;
    }
    if exit != 0 {
        let found = scaffold(command, output).or_else(|| program(command, exit, output));
        if found.is_some() || finds_no_tests(output) {
            return found.or(Some(Absent::NoTests));
        }
    }
    // After a runner that passed with nothing to run, the failure is a later command's.
    let is_the_runners = exit == 0 || matches!(exit, 4 | 5) || !command.contains("&&");
    let counts = report?.counts;
    (counts.passed == 0 && counts.failed == 0 && is_the_runners).then_some(Absent::NoTests)
}

fn scaffold(command: &str, output: &str) -> Option<Absent> {
    let manifests = [
        (
            re!(r"(?i)enoent.*package\.json|NO_IMPORTER_MANIFEST|ERR_PNPM_NO_PKG_MANIFEST|n't find a package\.json"),
            "package.json",
        ),
        (re!(r"could not find `Cargo\.toml`|manifest path `.*` does not exist"), "Cargo.toml"),
        (re!(r"go\.mod file not found|cannot find main module|does not contain main module"), "go.mod"),
        (re!(r"No targets specified and no makefile found"), "Makefile"),
        (re!(r"Could not find a config file based on provided values"), "package.json"),
        (re!(r"could not find a pyproject\.toml|No `pyproject\.toml` found"), "pyproject.toml"),
        (re!(r"Error: no test specified\r?\n"), "the script \"test\" in package.json"),
    ];
    if let Some((_, file)) = manifests.iter().find(|(pattern, _)| pattern.is_match(output)) {
        return Some(Absent::Scaffold((*file).to_owned()));
    }
    let script =
        re!(r#"(?i)Missing script: "?([^"\s]+)|error Command "([^"]+)" not found|n't find a script named "([^"]+)""#);
    let target = re!(r"No rule to make target [`']([^']+)'\.");
    let package = re!(r"package ID specification `([^`]+)` did not match");
    let named = (first_group(script, output).map(|name| format!("the script \"{name}\" in package.json")))
        .or_else(|| first_group(target, output).map(|name| format!("the make target \"{name}\"")))
        .or_else(|| first_group(package, output).map(|name| format!("the package {name}")));
    if named.is_some() {
        return named.map(Absent::Scaffold);
    }
    let file = re!(
        r"(?m)^(?:\S*/)?(?:ba|da|z)?sh: (?:line \d+: )?(?:cd: )?([^:\n]+): No such file or directory",
        r"|^(?:\S*/)?(?:ba|da|z)?sh: \d+: (?:cannot open ([^:\n]+)|can't cd to (.+)|(\S*/\S+): not found)",
        r"|^make(?:\[\d+\])?: (\S*/\S+): No such file",
        r"|^\S*python[\d.]*: can't open file '([^']+)'",
        r"|^Error: Cannot find module '([^']+)'\r?\n(?:\s+at .*\n)+\s*code: 'MODULE_NOT_FOUND',\s*requireStack: \[\]",
    );
    let file = first_group(file, output)?;
    let written =
        command.split_whitespace().map(|word| word.trim_matches(['"', '\''])).find(|word| same_file(word, file));
    Some(Absent::Scaffold(written.unwrap_or(file).to_owned()))
}

fn program(command: &str, exit: i32, output: &str) -> Option<Absent> {
    let tool = re!(r"^(pytest|nose2?|coverage|tox|nox|mypy|ruff|black|flake8|pylint|pyright|hypothesis|pip|build)$");
    if let Some(module) = first_group(re!(r"(?m)^\S*python[\d.]*: No module named '?([\w.]+)"), output) {
        return Some(if tool.is_match(module) {
            Absent::Program(module.into())
        } else {
            Absent::Scaffold(module.into())
        });
    }
    let missing = re!(
        r"(?m)No module named '(pytest)'|Cannot find (?:package|module) '(vitest|jest|ts-jest)(?:/config)?'",
        r"|no such (?:sub)?command: `([^`]+)`|Failed to spawn: `([^`]+)`",
        r#"|canceled due to missing packages.*\["(@?[^"@]+)|ERR_PNPM\w+ +Command "([^"]+)" not found"#,
        r"|^make(?:\[\d+\])?: ([^/\s:]+): (?:No such file|Command not found)",
        r"|^\S*env: .([\w.-]+).: No such file",
    );
    let not_found = re!(r"(?m)([^\s:/]+): command not found\r?$|^\S+: \d+: ([^\s:/]+): not found\r?$");
    let passed_on = exit == 127 || output.contains("Error 127") || command.contains('|');
    let name = first_group(missing, output).or_else(|| first_group(not_found, output).filter(|_| passed_on));
    if let Some(name) = name {
        return Some(Absent::Program(name.into()));
    }
    if let Some(option) = first_group(re!(r"(?m)(?:pytest|__main__\.py): error: unrecognized arguments: (\S+)"), output)
    {
        return Some(Absent::Program(format!("the pytest plugin for {option}")));
    }
    if re!(r"(?m)^npm (error|ERR!) (code (E[A-Z_]+|E\d{3})|could not determine executable)").is_match(output)
        && !output.contains("ELIFECYCLE")
    {
        let fetched = first_group(re!(r"\b(?:npx|npm exec)(?: +-\S*)* +(\S+)"), command);
        let requested = || first_group(re!(r"request to \S+/(\S+) failed"), output);
        return fetched.or_else(requested).map(|name| Absent::Program(name.into()));
    }
    // A test script that calls a file which is yet to be written.
    let caller = first_group(re!(r"(?m)^([^:\n]+): (?:line )?\d+: \S*/\S+: (?:No such file|not found)"), output);
    if exit != 127 || caller.is_some_and(|script| is_conventional(script.trim_start_matches("./"))) {
        return None;
    }
    Some(match first_group(re!(r"(?m)(\S*/\S+): (?:No such file|not found)"), output) {
        Some(file) => Absent::Scaffold(file.into()),
        None => Absent::Program(command.split_whitespace().find(|word| !word.contains('='))?.to_owned()),
    })
}

fn finds_no_tests(output: &str) -> bool {
    let said = re!(
        r"(?m)^ERROR: (file or directory )?not found: |Start directory is not importable|^Could not find '.*'\r?$",
        r"|^No test files found|^No tests found|^Error: No test suite found in file|must contain at least one test",
        r"|^error: no test target named|^error: no tests to run",
        r"|^stat .*: directory not found|^no Go files in |matched no packages|^pattern \S+: lstat .*no such file",
    );
    // pytest also says "not found" of a test whose file it could not import.
    let is_load_error = output.contains("ERROR collecting");
    (said.is_match(output) && !is_load_error) || output.split("\nERROR: ").skip(1).any(is_missing_test_module)
}

/// unittest reports a missing test module like a failed import inside one, but with no stack frame in the project.
fn is_missing_test_module(error: &str) -> bool {
    let mut frames = error.lines().filter(|line| line.starts_with("  File \""));
    error.lines().next().is_some_and(|heading| heading.contains("(unittest.loader._FailedTest"))
        && frames.all(|frame| frame.contains("loader.py\"") || frame.contains("<frozen "))
}
