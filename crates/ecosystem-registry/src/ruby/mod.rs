//! Ruby, with Bundler, RSpec, Minitest and test-unit.

mod language;
mod minitest;
mod mutations;
mod naming;
mod rspec;

use sereno_protocol::Commands;

use sereno_ecosystem_types::ecosystem::{
    Absent, Ecosystem, Errors, Files, MissingImport, Scripts, Settings, Toolchain, commands, has,
};
use sereno_ecosystem_types::messages::Missing;
use sereno_ecosystem_types::paths::as_written;
use sereno_ecosystem_types::text::first_group;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: language::LANGUAGES,
    runners: &[rspec::RSPEC, minitest::MINITEST],
    naming: &naming::NAMING,
    files: Files {
        tests: "*_spec.rb test_*.rb *_{test,tests}.rb",
        test_support: "spec/**/*.rb",
        manifests: "Gemfile *.gemspec .ruby-version",
        runner_settings: "Rakefile .rspec .rspec-local .simplecov",
        linter_settings: ".rubocop{,_todo}.yml",
        entry_points: "{config,db,app/controllers,app/helpers,app/views,lib/tasks}/**/*.rb",
        ..Files::NONE
    },
    toolchain: Toolchain {
        cache_variables: &[("GEM_HOME", "gems")],
        folders: ".rbenv .rvm .rubies .gem/ruby .local/share/gem/ruby",
        roots: &[("RBENV_ROOT", Some(".rbenv"))],
        private_files: "vars",
        variables: "RBENV_VERSION GEM_PATH",
        programs: "ruby",
        version_files: ".rbenv/version",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[
            r"^ *(?:\w+::)*\w+Error:\r?\n +(.+)",
            r"^ +(expected:? .*)",
            r"^\S.* \[\S+\.rb:\d+\]:\r?\n(.+)",
            r"\.rb>?:\d+:in .*?: (.* \(\w+Error\))",
        ],
        unparsable: &[r"^ *(?:SyntaxError: )?(?:--> |\S.*:in \S+': )?(\S.*?\.rb):\d+: syntax errors?\b"],
        missing_import,
        absent,
        ..Errors::NONE
    },
    scripts: Scripts {
        test_commands: &["rspec"],
        launchers: &["bundle exec"],
        interpreters: &["ruby"],
        ..Scripts::NONE
    },
    settings_in: |name| (name == "Gemfile").then_some(Settings::Nothing),
    usual_commands,
    ..Ecosystem::NONE
};

fn usual_commands(files: &[String]) -> Option<Commands> {
    let has_specs = files.iter().any(|path| path.starts_with("spec/") && path.ends_with("_spec.rb"));
    let has_tests = files.iter().any(|path| path.starts_with("test/") && (naming::NAMING.covers)(path));
    let verify = match () {
        () if has_specs => "rspec",
        () if has_tests && has(files, "config/application.rb") => "rails test",
        () if has_tests && has(files, "Rakefile") => "rake test",
        () => return None,
    };
    Some(match has(files, "Gemfile") {
        true => commands(Some("bundle install"), &format!("bundle exec {verify}")),
        false => commands(None, verify),
    })
}

fn missing_import(output: &str) -> Option<MissingImport> {
    let name = first_group(re!(r"(?m)cannot load such file -- (.+?)(?: \(LoadError\))?\r?$"), output)?;
    Some(MissingImport { name: name.to_owned(), path: format!("{}.rb", name.trim_end_matches(".rb")) })
}

fn absent(command: &str, _exit: i32, output: &str) -> Option<Absent> {
    if let Some(file) = first_group(re!(r"Could not locate (Gemfile)|No (Rakefile) found"), output) {
        return Some(Absent::file(file));
    }
    if let Some(file) = first_group(re!(r"(?m)^\S*ruby[\d.]*: No such file or directory -- (\S+)"), output) {
        return Some(Absent::file(as_written(command, file)));
    }
    if let Some(name) = first_group(re!(r"Don't know how to build task '([^']+)'"), output) {
        return Some(Absent::Scaffold(Missing::Script { name: name.to_owned(), manifest: "Rakefile".to_owned() }));
    }
    let gem =
        re!(r"bundler: command not found: (\S+)|Could not find (?:gem '([\w.-]+)|(\S+).* in locally installed gems)");
    let lacks_spec = missing_import(output).is_some_and(|missing| missing.name.ends_with("_spec.rb"));
    first_group(gem, output).map(Absent::program).or(lacks_spec.then_some(Absent::NoTests))
}
