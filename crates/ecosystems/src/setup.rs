//! The files that decide how tests run, and which changes to them matter.

use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Map, Serializer, Value};

use crate::paths::{extension, file_name};
use crate::text::{first_group, single_spaced};

/// Manifests, lock files, and the settings of runners, compilers and `make`.
pub fn is_runner_setup(path: &str) -> bool {
    let settings = re!(
        r"^((vitest|vite|jest|babel|playwright|cypress|ava)\.([\w-]+\.)?(config|workspace|projects)(\.[\w-]+)+|karma\.conf\.\w+",
        r"|[tj]sconfig.*\.json|\.(babelrc|swcrc|mocharc|taprc)(\.\w+)?|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc",
        r"|conftest\.py|(site|user)customize\.py|(GNUm|[Mm])akefile|.*\.mk|\.?[Jj]ustfile|Taskfile\.ya?ml|Rakefile|\.rspec",
        r"|nextest\.toml|build\.rs|CMakeLists\.txt|phpunit\.xml(\.dist)?|.*\.runsettings|turbo\.json|bunfig\.toml)$",
    );
    is_dependency_file(path)
        || settings.is_match(file_name(path))
        || re!(r"(^|/)\.cargo/config(\.toml)?$").is_match(path)
}

/// `is_runner_setup`, and the settings of linters, formatters and type checkers.
pub fn is_check_setup(path: &str) -> bool {
    let settings = re!(
        r"^(\.(eslint|prettier|stylelint|oxlint|markdownlint|lintstaged|nyc|c8|pylint|shellcheck)(rc|ignore)?(\.\w+)?",
        r"|(eslint|prettier|stylelint|lint-staged)\.config\.\w+|biome\.jsonc?|\.editorconfig|\.?ruff\.toml|\.flake8|pylintrc",
        r"|\.?mypy\.ini|pyrightconfig\.json|\.isort\.cfg|\.?(clippy|rustfmt)\.toml|\.golangci\.\w+|staticcheck\.conf",
        r"|\.rubocop(_todo)?\.yml|phpstan\.neon(\.dist)?|checkstyle\.xml|\.clang-(format|tidy)|\.pre-commit-config\.yaml)$",
    );
    is_runner_setup(path) || settings.is_match(file_name(path))
}

/// Whether a change to the file means that `setup` must run again.
pub fn is_dependency_file(path: &str) -> bool {
    let manifest = re!(
        r"^(package\.json|\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|deno\.jsonc?|pyproject\.toml|setup\.(py|cfg)",
        r"|Cargo\.toml|rust-toolchain(\.toml)?|go\.(mod|work)|Gemfile|.*\.gemspec|composer\.json|pom\.xml|mix\.exs",
        r"|(build|settings)\.gradle(\.kts)?|.*\.[cf]sproj|Package\.swift|pubspec\.yaml|\.tool-versions|\.python-version|\.nvmrc)$",
    );
    lists_dependencies(path) || manifest.is_match(file_name(path))
}

/// The files that hold nothing but dependencies.
pub(crate) fn lists_dependencies(path: &str) -> bool {
    let name = re!(
        r"^((package-lock|npm-shrinkwrap|packages\.lock)\.json|pnpm-lock\.yaml|.*\.lockb?|gradle\.lockfile|go(\.work)?\.sum",
        r"|([\w-]+[-_])?(requirements|constraints)([-_.][\w-]+)?\.(txt|in)|Pipfile|pylock\.toml|environment\.ya?ml",
        r"|libs\.versions\.toml|Package\.resolved)$",
    );
    name.is_match(file_name(path)) || re!(r"(^|/)requirements/[^/]+\.(txt|in)$").is_match(path)
}

/// Whether the change can alter which tests or checks run, or how. A new dependency does not. An absent file is empty.
pub fn runner_changed(path: &str, before: &str, after: &str) -> bool {
    if !is_check_setup(path) || lists_dependencies(path) || matches!(file_name(path), "go.mod" | "Gemfile") {
        return false;
    }
    match (settings(path, before), settings(path, after)) {
        (Some(before), Some(after)) => with_old_settings(path, &before, after.clone()) != after,
        _ => lines(path, before) != lines(path, after),
    }
}

/// The file with the settings of `before`, and the dependencies and other contents of `after`.
pub fn with_old_setup(path: &str, before: &str, after: &str) -> String {
    let merged = settings(path, before).zip(settings(path, after)).and_then(|(old, new)| {
        let merged = Some(with_old_settings(path, &old, new)).filter(|merged| *merged != old)?;
        if extension(path) == "toml" {
            return toml::to_string(&merged).ok();
        }
        // Keep the indentation, since the project's formatter may check this file.
        let indent = first_group(re!(r"\n([ \t]+)"), after).unwrap_or("  ");
        let mut bytes = Vec::new();
        let mut writer = Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(indent.as_bytes()));
        merged.serialize(&mut writer).ok()?;
        Some(String::from_utf8(bytes).ok()? + "\n")
    });
    merged.unwrap_or_else(|| before.to_owned())
}

fn with_old_settings(path: &str, old: &Value, mut new: Value) -> Value {
    let mut keys: Vec<Vec<&str>> = Vec::new();
    let dotted = |all: &'static str| all.split_whitespace().map(|key| key.split('.').collect());
    let names = |table: &Value| table.as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect();
    let (old_scripts, new_scripts): (Vec<_>, Vec<_>) = (names(&old["scripts"]), names(&new["scripts"]));
    match file_name(path) {
        "package.json" => {
            keys.extend(dotted("jest vitest mocha ava tap babel workspaces config c8 nyc"));
            keys.extend(dotted("eslintConfig eslintIgnore prettier stylelint xo standard lint-staged"));
            // A new script that no older one calls runs in no check, unless npm calls it by its name.
            let hooks = new_scripts.iter().filter(|name| re!(r"^(pre|post|test)").is_match(name));
            let serves = |name: &&String| matches!(name.as_str(), "start" | "dev" | "serve" | "preview");
            let scripts = old_scripts.iter().chain(hooks).filter(|name| !serves(name));
            keys.extend(scripts.map(|name| vec!["scripts", name]));
        }
        "Cargo.toml" => {
            keys.extend(dotted("test lib.test lib.doctest lib.harness lib.path package.autotests features.default"));
            keys.extend(dotted("workspace.default-members workspace.exclude profile.test lints workspace.lints"));
            let members = |manifest: &Value| manifest["workspace"]["members"].as_array().cloned().unwrap_or_default();
            if members(old).iter().any(|member| !members(&new).contains(member)) {
                keys.extend(dotted("workspace.members"));
            }
            let untested = |manifest: &Value| {
                let programs = manifest["bin"].as_array().into_iter().flatten();
                programs.filter(|bin| bin["test"] == false || bin["harness"] == false).count()
            };
            if untested(old) != untested(&new) {
                keys.extend(dotted("bin"));
            }
        }
        "pyproject.toml" => {
            keys.extend(dotted("tool.pytest tool.tox tool.coverage tool.hatch.envs tool.poe tool.pdm.scripts"));
            keys.extend(dotted("tool.ruff tool.mypy tool.pyright tool.black tool.isort tool.pylint tool.flake8"));
            keys.extend(dotted("tool.ty tool.basedpyright tool.pyrefly tool.bandit tool.codespell tool.taskipy"));
            keys.extend(dotted("tool.importlinter tool.vulture tool.deptry tool.pydocstyle tool.pixi.tasks"));
            keys.extend(dotted("project.entry-points.pytest11"));
        }
        _ => return old.clone(),
    }
    keys.iter().for_each(|key| copy_key(old, &mut new, key));
    new
}

/// Makes `key` in `to` as it is in `from`, or removes it.
fn copy_key(from: &Value, to: &mut Value, key: &[&str]) {
    let (Some((name, rest)), Some(table)) = (key.split_first(), to.as_object_mut()) else { return };
    match (rest, key.iter().try_fold(from, |value, name| value.get(name))) {
        ([], Some(value)) => _ = table.insert((*name).to_owned(), value.clone()),
        ([], None) => _ = table.shift_remove(*name),
        (_, None) if !table.contains_key(*name) => {}
        _ => copy_key(&from[name], table.entry(*name).or_insert_with(|| Value::Object(Map::new())), rest),
    }
}

fn settings(path: &str, text: &str) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}');
    match extension(path) {
        "json" if text.trim().is_empty() => Some(Value::Object(Map::new())),
        "json" => serde_json::from_str(text).ok(),
        "toml" => toml::from_str(text).ok(),
        _ => None,
    }
}

/// The lines that can matter, without comments and spacing.
fn lines(path: &str, text: &str) -> Vec<String> {
    let text = re!(r"(?s)<dependency>.*?</dependency>|<PackageReference [^>]*>|install_requires\s*=\s*\[.*?\]")
        .replace_all(text, "");
    let idle = re!(r"^(#|//|;|$|(test)?([iI]mplementation|api|[rR]untimeOnly|[cC]ompileOnly)[ (])");
    let mut matters = file_name(path) != "setup.cfg";
    let mut lines = Vec::new();
    for line in text.trim_start_matches('\u{feff}').lines().map(str::trim) {
        if file_name(path) == "setup.cfg" && line.starts_with('[') {
            matters = re!("test|tox|coverage|flake8|mypy|isort|pylint|codestyle").is_match(line);
        }
        if matters && !idle.is_match(line) {
            lines.push(single_spaced(line));
        }
    }
    lines
}
