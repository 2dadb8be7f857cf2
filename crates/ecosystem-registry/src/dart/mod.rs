//! Dart and Flutter, with pub and the `test` package.

mod mutations;
mod runner;

use sereno_ecosystem_types::ecosystem::{
    Absent, Caches, Ecosystem, Errors, Files, Scripts, Settings, Toolchain, commands, has,
};
use sereno_ecosystem_types::language::Language;
use sereno_ecosystem_types::outline::{Declared, Outline, Scope, ScopeKind};
use sereno_ecosystem_types::syntax::{Grammar, Source};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_dart::LANGUAGE.into(), queries!());

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &[Language {
        name: "dart",
        extensions: "dart",
        grammar: Some(&GRAMMAR),
        mutations: Some(&mutations::MUTATIONS),
        is_entry_point: |code| re!(r"(?m)^([\w<>]+ )?main\(|^library\b").is_match(code),
        may_declare_tests: |path, _| path.ends_with("_test.dart"),
        tests,
        ..Language::NONE
    }],
    reports: runner::REPORTS,
    files: Files {
        tests: "*_test.dart",
        test_support: "test_driver/",
        hooks: "flutter_test_config.dart",
        manifests: "pubspec.yaml .fvmrc",
        runner_settings: "dart_test.yaml melos.yaml",
        linter_settings: "analysis_options.yaml",
        ..Files::NONE
    },
    caches: Caches {
        reused: ".dart_tool/",
        disposable: ".flutter-plugins .flutter-plugins-dependencies",
        ..Caches::NONE
    },
    toolchain: Toolchain {
        cache_variables: &[("PUB_CACHE", "pub")],
        folders: "fvm/versions fvm/default",
        roots: &[("FLUTTER_ROOT", None)],
        wrappers: &[("dart", include_str!("wrapper.sh")), ("flutter", include_str!("wrapper.sh"))],
        programs: "dart flutter",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[r"(\S+\.dart:\d+:\d+: Error: .*)"],
        unparsable: &[r"(\S+\.dart):\d+:\d+: Error: (?:Expected '.' |Can't find '.' to match|String starting with)"],
        undefined: &[
            "Error: (?:.* not found|Undefined name|.* isn't (?:defined|a type)|Error when reading|No named param)",
        ],
        absent,
        ..Errors::NONE
    },
    settings_in: |name| (name == "pubspec.yaml").then_some(Settings::Nothing),
    usual_commands: |files| {
        let tool = if has(files, ".metadata") { "flutter" } else { "dart" };
        has(files, "pubspec.yaml").then(|| commands(Some(&format!("{tool} pub get")), &format!("{tool} test")))
    },
    scripts: Scripts { test_commands: &["dart test"], ..Scripts::NONE },
    ..Ecosystem::NONE
};

fn tests(_path: &str, source: &Source) -> Vec<Declared> {
    let outline = Outline::of(source);
    let titled = |scope: &Scope, test: Declared| test.with_literal(outline.name_of(scope), re!(r"\\.|\$\{.*\}|\$\w+"));
    let tests = outline.tests().map(|scope| {
        let groups = outline.around(scope).filter(|outer| outer.kind == ScopeKind::Suite);
        let groups = groups.map(|group| titled(group, Declared::default())).filter(|group| group.pieces.is_empty());
        let mut suites: Vec<_> = groups.map(|group| group.name).collect();
        suites.reverse();
        Declared { suites, ..titled(scope, outline.declared(scope)) }
    });
    tests.collect()
}

fn absent(_command: &str, _exit: i32, output: &str) -> Option<Absent> {
    if re!(r"(?i)(no|find a file named) .?pubspec\.yaml").is_match(output) {
        return Some(Absent::file("pubspec.yaml"));
    }
    let no_tests = re!(r#"(?m)^No tests (match|were found|ran)|Failed to load ".*": Does not exist"#);
    no_tests.is_match(output).then_some(Absent::NoTests)
}
