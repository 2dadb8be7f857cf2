//! Elixir, with Mix and ExUnit.

mod exunit;
mod mutations;

use sereno_ecosystem_types::ecosystem::{
    Absent, Caches, Ecosystem, Errors, Files, Scripts, Settings, Toolchain, commands, has,
};
use sereno_ecosystem_types::language::Language;
use sereno_ecosystem_types::outline::{Declared, Outline, Scope, ScopeKind};
use sereno_ecosystem_types::syntax::{Grammar, Source};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_elixir::LANGUAGE.into(), queries!());

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &[Language {
        name: "elixir",
        extensions: "ex exs",
        grammar: Some(&GRAMMAR),
        mutations: Some(&mutations::MUTATIONS),
        shares_names: true,
        may_declare_tests: |path, _| path.ends_with("_test.exs"),
        tests,
        ..Language::NONE
    }],
    runners: &[exunit::EXUNIT],
    naming: &exunit::NAMING,
    files: Files {
        tests: "*_test.exs",
        manifests: "mix.exs",
        runner_settings: "config/test.exs",
        linter_settings: ".formatter.exs .credo.exs .dialyzer_ignore.exs",
        entry_points: "*.exs application.ex mix/tasks/ *_{html,json}.ex",
        ..Files::NONE
    },
    caches: Caches { vendored: "deps/ _build/", disposable: ".elixir_ls/ erl_crash.dump", ..Caches::NONE },
    toolchain: Toolchain {
        cache_variables: &[("HEX_HOME", "hex")],
        folders: ".mix/archives .mix/elixir .mix/escripts .kiex .elixir-install",
        programs: "elixir erl",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[r"^ *\*\* (\(\w[\w.]*Error\) .*)", r"^ +((?:Assertion with|match \(=\)) .*)"],
        unparsable: &[r"^\*\* \((?:Syntax|TokenMissing|MismatchedDelimiter)Error\) (?:[a-z ]+ on )?(\S+\.exs?):\d"],
        absent,
        ..Errors::NONE
    },
    scripts: Scripts { test_commands: &["mix test"], interpreters: &["elixir|mix run"], ..Scripts::NONE },
    settings_in: |name| (name == "mix.exs").then_some(Settings::Text(without_dependencies)),
    usual_commands: |files| has(files, "mix.exs").then(|| commands(Some("mix deps.get"), "mix test")),
    ..Ecosystem::NONE
};

fn tests(_path: &str, source: &Source) -> Vec<Declared> {
    let outline = Outline::of(source);
    let titled = |scope: &Scope, test: Declared| test.with_literal(outline.name_of(scope), re!(r"#\{.*\}|\\."));
    let tests = outline.tests().map(|scope| {
        let mut test = titled(scope, outline.declared(scope));
        let is_group =
            |outer: &&Scope| outer.kind == ScopeKind::Suite && source.text_of(outer.node).starts_with("describe");
        if let Some(group) = outline.around(scope).find(is_group).map(|group| titled(group, Declared::default())) {
            test.shared = !group.pieces.is_empty();
            test.suites.push(group.name);
        }
        test
    });
    tests.collect()
}

fn without_dependencies(text: &str) -> String {
    re!(r"(?m)^\s*\{:\w+, .*\},?\s*$").replace_all(text, "").into_owned()
}

fn absent(_command: &str, _exit: i32, output: &str) -> Option<Absent> {
    if output.contains("Could not find a Mix.Project") {
        return Some(Absent::file("mix.exs"));
    }
    re!(r#"Paths given to "mix test" did not match|but no test was executed"#)
        .is_match(output)
        .then_some(Absent::NoTests)
}
