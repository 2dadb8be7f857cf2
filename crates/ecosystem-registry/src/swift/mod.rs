//! Swift, with its package manager, XCTest and Swift Testing.

mod mutations;
mod runner;

use sereno_ecosystem_types::classes::tests_in_classes;
use sereno_ecosystem_types::ecosystem::{
    Absent, Caches, Ecosystem, Errors, Files, Scripts, Settings, Toolchain, commands, has,
};
use sereno_ecosystem_types::language::Language;
use sereno_ecosystem_types::syntax::Grammar;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_swift::LANGUAGE.into(), queries!());

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &[Language {
        name: "swift",
        extensions: "swift",
        grammar: Some(&GRAMMAR),
        mutations: Some(&mutations::MUTATIONS),
        shares_names: true,
        is_entry_point: |code| re!(r"@main\b").is_match(code),
        may_declare_tests: |_, text| text.contains("XCT") || text.contains("@Test"),
        tests: tests_in_classes,
        ..Language::NONE
    }],
    reports: runner::REPORTS,
    files: Files {
        tests: "*[a-z0-9]{Test,Tests,IT}.swift !{src/main,app,Sources}/**/*.swift",
        lock_files: "Package.resolved",
        manifests: "Package{,@swift-*}.swift .swift-version",
        runner_settings: "*.xctestplan",
        linter_settings: ".swiftlint.yml .swiftformat .swift-format",
        entry_points: "Package.swift",
        ..Files::NONE
    },
    caches: Caches { vendored: ".build/", disposable: "DerivedData/ xcuserdata/", ..Caches::NONE },
    toolchain: Toolchain {
        folders: ".swiftly .local/share/swiftly .swiftenv Library/Developer/Toolchains",
        variables: "SDKROOT DEVELOPER_DIR TOOLCHAINS",
        wrappers: &[("swift", include_str!("wrapper.sh"))],
        programs: "swift",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[r"^(\S+\.swift:\d+(?::\d+)?: error: .*)"],
        unparsable: &[
            r"^(\S+\.swift):\d+:\d+: error: (?:expected '.'|expected declaration|unterminated|extraneous '.')",
        ],
        undefined: &["cannot find .* in scope|has no member|no such module|extra argument"],
        absent,
        ..Errors::NONE
    },
    settings_in: |name| (name == "Package.swift").then_some(Settings::Text(without_dependencies)),
    usual_commands: |files| has(files, "Package.swift").then(|| commands(Some("swift package resolve"), "swift test")),
    scripts: Scripts { test_commands: &["swift test"], ..Scripts::NONE },
    ..Ecosystem::NONE
};

fn without_dependencies(text: &str) -> String {
    re!(r"(?m)^\s*\.(package|product)\(.*\),?\s*$").replace_all(text, "").into_owned()
}

fn absent(_command: &str, _exit: i32, output: &str) -> Option<Absent> {
    if output.contains("Could not find Package.swift") {
        return Some(Absent::file("Package.swift"));
    }
    output.contains("error: no tests found").then_some(Absent::NoTests)
}
