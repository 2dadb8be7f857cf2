//! PHP, with Composer and PHPUnit. Results arrive as JUnit XML.

use crate::ecosystem::{Ecosystem, Files, Scripts};
use crate::language::{Language, unparsable};
use crate::syntax::Grammar;

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into(), include_str!("tests.scm"), include_str!("definitions.scm"));

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &[Language {
        name: "php",
        extensions: "php",
        grammar: Some(&GRAMMAR),
        // Text before the opening tag would only be printed.
        trip: |source| unparsable(&[source, b"\n<?php\n"].concat(), re!(r"\A#!.*\n|<\?php\n\z")),
        ..Language::NONE
    }],
    files: Files {
        tests: "*[a-z0-9]{Test,Tests,IT}.php !{src/main,app}/**/*.php",
        manifests: "composer.json",
        runner_settings: "phpunit.xml{,.dist}",
        linter_settings: "phpstan.neon{,.dist}",
        ..Files::NONE
    },
    scripts: Scripts { interpreters: &["php"], ..Scripts::NONE },
    ..Ecosystem::NONE
};
