//! PHP, with Composer and PHPUnit.

mod mutations;
mod phpunit;

use serde_json::Value;
use sereno_protocol::Commands;

use sereno_ecosystem_types::classes::tests_in_classes;
use sereno_ecosystem_types::ecosystem::{
    Absent, Caches, Ecosystem, Errors, Files, Scripts, Settings, Toolchain, commands, has,
};
use sereno_ecosystem_types::language::{Language, unparsable};
use sereno_ecosystem_types::messages::Missing;
use sereno_ecosystem_types::runner::ReadFile;
use sereno_ecosystem_types::syntax::Grammar;
use sereno_ecosystem_types::text::first_group;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into(), queries!());

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &[Language {
        name: "php",
        extensions: "php",
        grammar: Some(&GRAMMAR),
        mutations: Some(&mutations::MUTATIONS),
        shares_names: true,
        is_entry_point: |code| re!(r"#\[(Route|As[A-Z])").is_match(code),
        // A fixture's method may be called `testConnection`.
        may_declare_tests: |path, text| re!(r"Tests?(Case|Trait)?\.php$").is_match(path) || text.contains("TestCase"),
        tests: tests_in_classes,
        // Text before the opening tag would only be printed.
        trip: |source| unparsable(&[source, b"\n<?php\n"].concat(), re!(r"\A#!.*\n|<\?php\n\z")),
        ..Language::NONE
    }],
    reports: phpunit::REPORTS,
    files: Files {
        tests: "*[a-z0-9]{Test,Tests,IT}.php *.phpt !{src/main,app}/**/*.php",
        manifests: "composer.json .php-version",
        runner_settings: "phpunit.{xml,xml.dist,dist.xml}",
        linter_settings: "phpstan{,.dist,-baseline}.neon{,.dist} psalm.xml{,.dist} {,.}phpcs.xml{,.dist} \
            .php-cs-fixer{,.dist}.php pint.json",
        entry_points: "index.php {routes,config,public,bootstrap,views,templates,Console/Commands}/**/*.php",
        ..Files::NONE
    },
    caches: Caches { disposable: ".phpunit.cache/ .phpunit.result.cache .php-cs-fixer.cache", ..Caches::NONE },
    toolchain: Toolchain {
        cache_variables: &[("COMPOSER_CACHE_DIR", "composer")],
        folders: ".phpenv .phpbrew/php .composer/vendor .config/composer/vendor .config/herd-lite/bin",
        // As root, Composer runs no script unless it sees that it is in a container, which the sandbox hides.
        settings: &[("COMPOSER_ALLOW_SUPERUSER", "1")],
        programs: "php",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[r"^(Failed asserting .*)", r"^(?:PHP )?Fatal error: +(.*)", r"^Message: +(.*)"],
        unparsable: &[
            r"(?:Parse error|ParseError): .* in (\S+\.php)(?: on line |:)\d",
            r"^Message: +(?:syntax error|Unclosed|Unmatched).*\nLocation: (\S+\.php):\d",
        ],
        absent,
        ..Errors::NONE
    },
    scripts: Scripts { test_commands: &["phpunit"], interpreters: &["php"], called, preloaded, ..Scripts::NONE },
    settings_in: |name| (name == "composer.json").then_some(Settings::Keys(settings)),
    usual_commands,
    ..Ecosystem::NONE
};

fn usual_commands(files: &[String]) -> Option<Commands> {
    let has_settings = files.iter().any(|path| re!(r"^phpunit\.(dist\.)?xml").is_match(path));
    has_settings.then(|| match has(files, "composer.json") {
        true => commands(Some("composer install --no-interaction"), "vendor/bin/phpunit"),
        false => commands(None, "phpunit"),
    })
}

/// The scripts that there were, and the files that only tests load.
fn settings(old: &Value, _new: &Value) -> Vec<Vec<String>> {
    let scripts = old["scripts"].as_object().into_iter().flatten().map(|(name, _)| ["scripts", name.as_str()]);
    scripts.chain([["autoload-dev", "files"]]).map(|key| key.map(str::to_owned).into()).collect()
}

/// The scripts of composer.json that the text calls. One script calls another as `@name`.
fn called(text: &str, read: ReadFile) -> Vec<String> {
    let call = re!(r"(?m)(?:\bcomposer(?:\.phar)? +(?:run(?:-script)? +)?|^@)([\w:-]+)");
    let steps = call.captures_iter(text).filter_map(|call| {
        let manifest: Value = serde_json::from_str(&read("composer.json")?).ok()?;
        let script = &manifest["scripts"][&call[1]];
        let steps = script.as_array().map_or(std::slice::from_ref(script), Vec::as_slice);
        Some(steps.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"))
    });
    steps.collect()
}

fn preloaded(text: &str) -> Vec<String> {
    re!(r#"\bbootstrap[ =]["']?([\w./-]+\.php)"#).captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn absent(_command: &str, _exit: i32, output: &str) -> Option<Absent> {
    if let Some(name) = first_group(re!(r#"(?:Command|Script) "([\w:-]+)" is not defined"#), output) {
        return Some(Absent::Scaffold(Missing::Script { name: name.to_owned(), manifest: "composer.json".to_owned() }));
    }
    let file = re!(r#"(?m)^Could not open input file: (.+)|could not find a (composer\.json) file"#);
    let no_tests = re!(r#"(?m)^(Cannot open file ".*"\.|Test (file|directory) ".*" not found)$"#).is_match(output);
    first_group(file, output).map(Absent::file).or(no_tests.then_some(Absent::NoTests))
}
