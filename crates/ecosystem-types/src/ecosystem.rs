//! What Sereno needs to know about an ecosystem. Each part has defaults, so a folder states only what it has.

use serde_json::Value;
use sereno_protocol::Commands;
pub use sereno_protocol::Toolchain;

use crate::language::Language;
use crate::messages::Missing;
use crate::paths::file_name;
use crate::patterns::GlobList;
use crate::report_files::Reports;
use crate::runner::{Naming, ReadFile, Runner};

pub struct Ecosystem {
    pub languages: &'static [Language],
    pub runners: &'static [Runner],
    pub naming: &'static Naming,
    pub reports: Reports,
    pub files: Files,
    pub caches: Caches,
    pub toolchain: Toolchain,
    pub errors: Errors,
    pub scripts: Scripts,
    pub packages: Packages,
    /// Which part of the set-up file with this name decides how checks run. None for a name that it does not know.
    pub settings_in: fn(&str) -> Option<Settings>,
    /// The conventional `setup` and `verify` of a project with these files, if it is of this ecosystem.
    pub usual_commands: fn(&[String]) -> Option<Commands>,
}

pub struct Files {
    /// The name alone says that the file holds tests.
    pub tests: GlobList,
    /// Folders of tests, and fixtures, helpers and snapshots.
    pub test_support: GlobList,
    /// Never a test of the project's, whatever its name.
    pub foreign: GlobList,
    /// Loaded into every test run, though nothing imports them.
    pub hooks: GlobList,
    pub lock_files: GlobList,
    /// Other files that hold nothing but dependencies.
    pub dependency_lists: GlobList,
    /// `setup` must run again when one of these changes.
    pub manifests: GlobList,
    /// The settings of runners, compilers and build tools.
    pub runner_settings: GlobList,
    /// The settings of linters, formatters and type checkers.
    pub linter_settings: GlobList,
    /// Written by tools, as coverage reports and bundles are.
    pub generated: GlobList,
    /// The folders of installed packages, which no test writes in.
    pub packages: GlobList,
    /// Source that needs no importer: a tool or a framework loads it by its place, or it is a package's public root.
    pub entry_points: GlobList,
}

/// Lines of a `.gitignore`, with spaces between them.
pub struct Caches {
    /// Kept from one check to the next, and never committed.
    pub reused: &'static str,
    /// Kept from one check to the next, but some projects commit them.
    pub vendored: &'static str,
    /// Neither kept nor committed.
    pub disposable: &'static str,
    /// Files that make a folder a cache to keep, whatever its name.
    pub markers: &'static str,
}

/// How the ecosystem's tools say what went wrong. In the regular expressions, `^` and `$` match at each line.
pub struct Errors {
    /// A line that names an error, in a group.
    pub causes: &'static [&'static str],
    /// A file does not parse. The group is its path.
    pub unparsable: &'static [&'static str],
    /// A compiler's message about a name that the code under test may yet define.
    pub undefined: &'static [&'static str],
    /// A file fails while it loads, for a fault in its own lines. The group is its path.
    pub faulty: &'static [&'static str],
    /// Given the output, the module that an import did not find.
    pub missing_import: fn(&str) -> Option<MissingImport>,
    /// Given the command, its exit status, which is not 0, and its output.
    pub absent: fn(&str, i32, &str) -> Option<Absent>,
    /// The part of the output in which to look for a cause.
    pub failing_part: fn(&str) -> Option<&str>,
}

/// Why a failing check does not count as red.
#[derive(Clone, Debug, PartialEq)]
pub enum Absent {
    /// The machine lacks this program.
    Program(Missing),
    /// The repository lacks this script, manifest or target.
    Scaffold(Missing),
    /// The runner ran, and found or selected nothing.
    NoTests,
}

impl Absent {
    pub fn program(name: &str) -> Self {
        Self::Program(Missing::named(name))
    }

    pub fn file(path: &str) -> Self {
        Self::Scaffold(Missing::named(path))
    }
}

pub struct MissingImport {
    /// As the import has it.
    pub name: String,
    /// The file that it stands for. One that starts with `./` lies beside the file that imports it.
    pub path: String,
}

/// How a check's command leads to the repository's own scripts. Each function takes shell text or a tool's settings.
pub struct Scripts {
    /// Regular expressions for the programs that run the file which is their first argument.
    pub interpreters: &'static [&'static str],
    /// Regular expressions for the commands that run tests and nothing else, without their arguments.
    pub test_commands: &'static [&'static str],
    /// Regular expressions for the words that run the next program among the project's packages.
    pub launchers: &'static [&'static str],
    /// The files that it runs in any other way.
    pub programs: fn(&str) -> Vec<String>,
    /// The shell text of the manifest's scripts, or of the recipes, that it calls.
    pub called: fn(&str, ReadFile) -> Vec<String>,
    /// If it may run in each package of a workspace, the name of the file that marks a package.
    pub in_each_package: fn(&str) -> Option<&'static str>,
    /// Regular expressions for the line with which a task runner starts a task. The group is the label that it puts,
    /// with a colon, before each line of that task.
    pub task_starts: &'static [&'static str],
    /// The files that it has a runner load before the tests.
    pub preloaded: fn(&str) -> Vec<String>,
    /// The files that it may import or extend.
    pub imported: fn(&str) -> Vec<String>,
}

/// How the packages of one repository refer to each other by name. A path such as `../core` is found in any manifest.
pub struct Packages {
    /// Those of the repository's files that `names` reads.
    pub files: fn(&[String]) -> Vec<&String>,
    /// Given a file's name and its text.
    pub names: fn(&str, &str) -> PackageNames,
    /// Those whose lock file may be in a folder above the package. The first that fits is used.
    pub managers: &'static [PackageManager],
}

pub struct PackageNames {
    /// The packages that the file defines, each with its folder as seen from the file's.
    pub own: Vec<(String, String)>,
    pub needed: Vec<String>,
}

pub struct PackageManager {
    pub manifest: &'static str,
    pub lock_file: &'static str,
    pub install: &'static str,
    pub test: &'static str,
}

impl Packages {
    pub const NONE: Self =
        Self { files: |_| Vec::new(), names: |_, _| PackageNames::new(None, Vec::new()), managers: &[] };
}

impl PackageNames {
    pub fn new(own: Option<String>, needed: Vec<String>) -> Self {
        Self {
            own: own.filter(|name| !name.is_empty()).map(|name| (name, ".".to_owned())).into_iter().collect(),
            needed,
        }
    }
}

pub fn files_named<'a>(paths: &'a [String], name: &regex::Regex) -> Vec<&'a String> {
    paths.iter().filter(|path| name.is_match(file_name(path))).collect()
}

pub enum Settings {
    /// It only lists dependencies.
    Nothing,
    /// The keys of a JSON or TOML file, given its old and new contents.
    Keys(fn(&Value, &Value) -> Vec<Vec<String>>),
    /// What is left of its text by this function.
    Text(fn(&str) -> String),
}

/// Keys such as `tool.ruff`, with spaces between them.
pub fn dotted_keys(keys: &str) -> Vec<Vec<String>> {
    keys.split_whitespace().map(|key| key.split('.').map(str::to_owned).collect()).collect()
}

pub fn commands(setup: Option<&str>, verify: &str) -> Commands {
    Commands { setup: setup.map(str::to_owned), verify: vec![verify.to_owned()], ..Commands::default() }
}

pub fn has(files: &[String], path: &str) -> bool {
    files.iter().any(|file| file == path)
}

impl Ecosystem {
    pub const NONE: Self = Self {
        languages: &[],
        runners: &[],
        naming: &Naming { id: "", covers: |_| false, ..Naming::JUNIT },
        reports: Reports::NONE,
        files: Files::NONE,
        caches: Caches::NONE,
        toolchain: Toolchain::NONE,
        errors: Errors::NONE,
        scripts: Scripts::NONE,
        packages: Packages::NONE,
        settings_in: |_| None,
        usual_commands: |_| None,
    };
}

impl Files {
    pub const NONE: Self = Self {
        tests: "",
        test_support: "",
        foreign: "",
        hooks: "",
        lock_files: "",
        dependency_lists: "",
        manifests: "",
        runner_settings: "",
        linter_settings: "",
        generated: "",
        packages: "",
        entry_points: "",
    };
}

impl Caches {
    pub const NONE: Self = Self { reused: "", vendored: "", disposable: "", markers: "" };
}

impl Errors {
    pub const NONE: Self = Self {
        causes: &[],
        unparsable: &[],
        undefined: &[],
        faulty: &[],
        missing_import: |_| None,
        absent: |_, _, _| None,
        failing_part: |_| None,
    };
}

impl Scripts {
    pub const NONE: Self = Self {
        interpreters: &[],
        test_commands: &[],
        launchers: &[],
        programs: |_| Vec::new(),
        called: |_, _| Vec::new(),
        in_each_package: |_| None,
        task_starts: &[],
        preloaded: |_| Vec::new(),
        imported: |_| Vec::new(),
    };
}
