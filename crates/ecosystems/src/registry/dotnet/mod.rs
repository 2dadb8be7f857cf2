//! C# and .NET. Results arrive as JUnit XML.

use crate::ecosystem::{Ecosystem, Files, Settings, Toolchain};
use crate::language::Language;
use crate::syntax::Grammar;

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into(), include_str!("tests.scm"), include_str!("definitions.scm"));

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &[Language { name: "c#", extensions: "cs", grammar: Some(&GRAMMAR), ..Language::NONE }],
    files: Files {
        tests: "*[a-z0-9]{Test,Tests,IT}.cs !{src/main,app}/**/*.cs",
        test_support: "?*.{,Unit,Integration}{Test,Tests}/",
        lock_files: "packages.lock.json",
        manifests: "*.{cs,fs}proj",
        runner_settings: "*.runsettings",
        ..Files::NONE
    },
    toolchain: Toolchain {
        cache_variables: &[("NUGET_PACKAGES", "nuget")],
        roots: &[("DOTNET_ROOT", None)],
        ..Toolchain::NONE
    },
    settings_in: |name| name.ends_with("sproj").then_some(Settings::Text(without_dependencies)),
    ..Ecosystem::NONE
};

fn without_dependencies(text: &str) -> String {
    re!(r"<PackageReference [^>]*>").replace_all(text, "").into_owned()
}
