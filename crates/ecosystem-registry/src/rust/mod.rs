//! Rust, with Cargo and nextest.

pub mod inline;
mod items;
mod language;
mod mutations;
mod packages;
mod runners;

use serde_json::Value;

use sereno_ecosystem_types::ecosystem::{
    Absent, Ecosystem, Errors, Files, Scripts, Settings, Toolchain, commands, dotted_keys, has,
};
use sereno_ecosystem_types::messages::Missing;
use sereno_ecosystem_types::text::first_group;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: language::LANGUAGES,
    runners: &[runners::CARGO_TEST, runners::NEXTEST],
    naming: &runners::NAMING,
    files: Files {
        tests: "tests.rs *_{test,tests}.rs",
        manifests: "Cargo.toml rust-toolchain{,.toml}",
        runner_settings: "nextest.toml build.rs .cargo/config{,.toml}",
        linter_settings: "{,.}{clippy,rustfmt}.toml",
        entry_points: "{lib,build}.rs",
        ..Files::NONE
    },
    toolchain: Toolchain {
        folders: ".rustup .cargo/bin",
        roots: &[("RUSTUP_HOME", Some(".rustup"))],
        variables: "RUSTUP_TOOLCHAIN RUSTUP_AUTO_INSTALL",
        programs: "cargo rustc",
        version_files: ".rustup/settings.toml .rustup/toolchains",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[r"panicked at .*\n(.+)"],
        unparsable: &[
            r"^error(?:: (?:expected |this file contains an unclosed|mismatched closing|unexpected closing)|\[E0583\]).*\n *--> ([^:]+):",
        ],
        absent,
        ..Errors::NONE
    },
    settings_in: |name| (name == "Cargo.toml").then_some(Settings::Keys(settings)),
    packages: packages::PACKAGES,
    usual_commands: |files| has(files, "Cargo.toml").then(|| commands(Some("cargo fetch"), "cargo test")),
    scripts: Scripts { test_commands: &["cargo (test|nextest)"], ..Scripts::NONE },
    ..Ecosystem::NONE
};

fn settings(old: &Value, new: &Value) -> Vec<Vec<String>> {
    let mut keys = dotted_keys(
        "test lib.test lib.doctest lib.harness lib.path package.autotests features.default \
        workspace.default-members workspace.exclude profile.test lints workspace.lints",
    );
    let members = |manifest: &Value| manifest["workspace"]["members"].as_array().cloned().unwrap_or_default();
    if members(old).iter().any(|member| !members(new).contains(member)) {
        keys.extend(dotted_keys("workspace.members"));
    }
    let untested = |manifest: &Value| {
        let programs = manifest["bin"].as_array().into_iter().flatten();
        programs.filter(|bin| bin["test"] == false || bin["harness"] == false).count()
    };
    if untested(old) != untested(new) {
        keys.extend(dotted_keys("bin"));
    }
    keys
}

fn absent(_command: &str, _exit: i32, output: &str) -> Option<Absent> {
    if re!(r"could not find `Cargo\.toml`|manifest path `.*` does not exist").is_match(output) {
        return Some(Absent::file("Cargo.toml"));
    }
    if let Some(name) = first_group(re!(r"package ID specification `([^`]+)` did not match"), output) {
        return Some(Absent::Scaffold(Missing::Package { name: name.to_owned() }));
    }
    let no_tests = re!(r"(?m)^error: no test target named|^error: no tests to run").is_match(output);
    let subcommand = first_group(re!(r"no such (?:sub)?command: `([^`]+)`"), output);
    subcommand.map(Absent::program).or(no_tests.then_some(Absent::NoTests))
}
