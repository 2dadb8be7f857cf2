//! Ruby, with Bundler and RSpec. Minitest's results arrive as JUnit XML.

mod language;
mod rspec;

use sereno_protocol::Commands;

use crate::ecosystem::{Absent, Ecosystem, Errors, Files, MissingImport, Scripts, Settings, Toolchain, commands, has};
use crate::paths::as_written;
use crate::text::first_group;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: language::LANGUAGES,
    runners: &[rspec::RSPEC],
    naming: &rspec::NAMING,
    files: Files {
        tests: "*_spec.rb test_*.rb *_{test,tests}.rb",
        test_support: "spec/**/*.rb",
        manifests: "Gemfile *.gemspec .ruby-version",
        runner_settings: "Rakefile .rspec .rspec-local",
        linter_settings: ".rubocop{,_todo}.yml",
        ..Files::NONE
    },
    toolchain: Toolchain {
        cache_variables: &[("GEM_HOME", "gems")],
        folders: ".rbenv .rvm .gem/ruby",
        roots: &[("RBENV_ROOT", Some(".rbenv"))],
        variables: "RBENV_VERSION",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[r"^ *(?:\w+::)*\w+Error:\r?\n +(.+)", r"^ +(expected:? .*)"],
        unparsable: &[r"^ *(?:SyntaxError: )?(?:--> )?(\S.*?\.rb):\d+: syntax errors?\b"],
        missing_import,
        absent,
        ..Errors::NONE
    },
    scripts: Scripts { interpreters: &["ruby"], ..Scripts::NONE },
    settings_in: |name| (name == "Gemfile").then_some(Settings::Nothing),
    usual_commands,
    ..Ecosystem::NONE
};

fn usual_commands(files: &[String]) -> Option<Commands> {
    let has_specs = files.iter().any(|path| path.starts_with("spec/") && path.ends_with("_spec.rb"));
    has_specs.then(|| match has(files, "Gemfile") {
        true => commands(Some("bundle install"), "bundle exec rspec"),
        false => commands(None, "rspec"),
    })
}

fn missing_import(output: &str) -> Option<MissingImport> {
    let name = first_group(re!(r"(?m)cannot load such file -- (.+?)(?: \(LoadError\))?\r?$"), output)?;
    Some(MissingImport { name: name.to_owned(), path: format!("{}.rb", name.trim_end_matches(".rb")) })
}

fn absent(command: &str, _exit: i32, output: &str) -> Option<Absent> {
    if output.contains("Could not locate Gemfile") {
        return Some(Absent::file("Gemfile"));
    }
    if let Some(file) = first_group(re!(r"(?m)^\S*ruby[\d.]*: No such file or directory -- (\S+)"), output) {
        return Some(Absent::file(as_written(command, file)));
    }
    let gem =
        re!(r"bundler: command not found: (\S+)|Could not find (?:gem '([\w.-]+)|(\S+).* in locally installed gems)");
    let lacks_spec = missing_import(output).is_some_and(|missing| missing.name.ends_with("_spec.rb"));
    first_group(gem, output).map(Absent::program).or(lacks_spec.then_some(Absent::NoTests))
}
