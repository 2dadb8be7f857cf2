//! C# and .NET, with `dotnet test`.

mod mutations;
mod trx;

use sereno_ecosystem_types::classes::tests_in_classes;
use sereno_ecosystem_types::ecosystem::{
    Absent, Caches, Ecosystem, Errors, Files, Scripts, Settings, Toolchain, commands,
};
use sereno_ecosystem_types::language::Language;
use sereno_ecosystem_types::syntax::Grammar;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into(), queries!());

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &[Language {
        name: "c#",
        extensions: "cs",
        grammar: Some(&GRAMMAR),
        mutations: Some(&mutations::MUTATIONS),
        shares_names: true,
        is_entry_point: |code| {
            re!(r"\bMain\(|\[ApiController|: *(Controller|ControllerBase|PageModel|Migration)\b").is_match(code)
        },
        tests: tests_in_classes,
        ..Language::NONE
    }],
    reports: trx::REPORTS,
    files: Files {
        tests: "*[a-z0-9]{Test,Tests,IT}.cs !{src/main,app}/**/*.cs",
        test_support: "?*.{,Unit,Integration}{Test,Tests}/",
        lock_files: "packages.lock.json",
        dependency_lists: "Directory.Packages.props",
        manifests: "*.{cs,fs,vb}proj global.json {N,n}u{G,g}et.{C,c}onfig",
        runner_settings: "*.runsettings *.{sln,slnx,slnf} Directory.Build.{props,targets} xunit.runner.json",
        linter_settings: ".globalconfig stylecop.json",
        entry_points: "{Program,Startup,GlobalUsings}.cs *.{cshtml,razor,xaml}.cs Migrations/",
        ..Files::NONE
    },
    caches: Caches { disposable: "TestResults/", ..Caches::NONE },
    toolchain: Toolchain {
        cache_variables: &[("NUGET_PACKAGES", "nuget")],
        folders: ".dotnet/dotnet .dotnet/host .dotnet/packs .dotnet/sdk .dotnet/sdk-manifests .dotnet/shared .dotnet/tools",
        roots: &[("DOTNET_ROOT", None)],
        programs: "dotnet",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[r"^ *(\S.*\(\d+,\d+\): error \w+: [^\[\n]*)", r"^ +Error Message:\r?\n +(.+)"],
        unparsable: &[r"^ *(\S.*\.cs)\(\d+,\d+\): error CS(?:100[1-3]|1010|102[26]|151[349]|1525):"],
        undefined: &["error CS(?:0103|0117|0234|0246|0426|1061|1501|1729|1739):"],
        absent,
        ..Errors::NONE
    },
    usual_commands: |files| {
        let has_project = files.iter().any(|path| re!(r"^[^/]+\.(slnx?|[cf]sproj)$").is_match(path));
        has_project.then(|| commands(Some("dotnet restore"), "dotnet test"))
    },
    settings_in: |name| name.ends_with("sproj").then_some(Settings::Text(without_dependencies)),
    scripts: Scripts { test_commands: &["dotnet test"], ..Scripts::NONE },
    ..Ecosystem::NONE
};

fn absent(_command: &str, _exit: i32, output: &str) -> Option<Absent> {
    if re!(r"error MSB100[39]:").is_match(output) {
        return Some(Absent::file("*.csproj"));
    }
    output.contains("No test matches the given testcase filter").then_some(Absent::NoTests)
}

fn without_dependencies(text: &str) -> String {
    re!(r"<PackageReference [^>]*>").replace_all(text, "").into_owned()
}
