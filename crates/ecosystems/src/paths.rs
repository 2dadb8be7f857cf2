//! Which files are tests, and what a path says about a file.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use sereno_protocol::{ErrorCode, OrFail, Result};

/// Tells tests, with their fixtures, helpers and snapshots, from product code.
#[derive(Clone, Debug)]
pub struct TestPaths {
    included: GlobSet,
    excluded: GlobSet,
}

impl TestPaths {
    /// `overrides` is `tests` in sereno.toml, with the patterns of a `.gitignore`: one without a `/` matches at any
    /// depth, a folder stands for all that is in it, and `!` excludes. Exclusions alone narrow the conventions.
    pub fn new(overrides: &[String]) -> Result<Self> {
        let patterns = || overrides.iter().map(|pattern| pattern.trim());
        Ok(Self {
            included: globs(patterns().filter(|pattern| !pattern.starts_with('!')))?,
            excluded: globs(patterns().filter_map(|pattern| pattern.strip_prefix('!')))?,
        })
    }

    pub fn is_test(&self, path: &str) -> bool {
        let included = if self.included.is_empty() { is_conventional(path) } else { self.included.is_match(path) };
        included && !self.excluded.is_match(path)
    }
}

fn globs<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns.filter(|pattern| !pattern.is_empty()) {
        let bare = pattern.trim_end_matches('/');
        let rooted = if bare.contains('/') {
            bare.trim_start_matches("./").trim_start_matches('/').to_owned()
        } else {
            format!("**/{bare}")
        };
        for glob in [format!("{rooted}/**"), rooted] {
            let built =
                GlobBuilder::new(&glob).literal_separator(true).build().map_err(|error| error.kind().to_string());
            set.add(built.or_fail(ErrorCode::Settings, format!("read `{pattern}` in `tests`")).map_err(|failure| {
                failure.at("sereno.toml").hint("write a pattern such as \"tests/**\" or \"!tests/tools/**\"")
            })?);
        }
    }
    set.build().or_fail(ErrorCode::Settings, "read `tests` in sereno.toml")
}

pub(crate) fn is_conventional(path: &str) -> bool {
    let foreign = re!(r"^specs/\d+-|(^|/)(node_modules|\.github|site-packages)/");
    // A URL such as /api/test is a folder in these frameworks.
    let route = re!(r"(^|/)(app|pages|routes)/(.*/)?(test|tests)/(.*/)?(\+?(page|layout|server)|route)\.\w+$");
    let folder = re!(
        r"(^|/)([Tt]ests?|e2e|cypress|testdata|test[-_]?(data|fixtures|utils?|helpers|support)",
        r"|__(tests?|mocks|snapshots|fixtures|image_snapshots)__|(unit|integration|e2e|functional|acceptance)[-_]tests?",
        r"|[\w.]+\.(Unit|Integration)?Tests?|src/\w+Test|src/testFixtures|[^/]+\.(spec|test)\.\w+-snapshots)/",
    );
    let rspec = re!(r"(^|/)spec/(.*\.rb$|(support|fixtures|factories|helpers|cassettes)/)");
    let support = re!(
        r"^(conftest\.py|setupTests\.\w+|(jest|vitest)[.-]setup\.\w+|test[-_.]?([uU]tils?|[hH]elpers?|[sS]etup)\.\w+)$",
        r"|\.(snap|ambr|golden)$",
    );
    !foreign.is_match(path)
        && (is_named_as_test(path)
            || support.is_match(file_name(path))
            || rspec.is_match(path)
            || (folder.is_match(path) && !route.is_match(path)))
}

/// Whether the name alone says that the file holds tests.
pub(crate) fn is_named_as_test(path: &str) -> bool {
    let name = re!(
        r"^(test_.*\.(py|rb|sh|c|cc|cpp|lua)|tests\.(py|rs)|test\.[cm]?[jt]s)$",
        r"|[._-]test\.([cm]?[jt]sx?|sh)$|\.(spec|cy|e2e|e2e-spec|test-d)\.[cm]?[jt]sx?$",
        r"|_tests?\.(py|rs|rb|exs|dart|c|cc|cpp)$|_test\.go$|_spec\.(rb|lua)$|\.bats$",
    );
    let description = re!(r"(?i)^(openapi|swagger|api)\.spec\.");
    // `ABTest.java` under src/main is a product's class.
    let class = re!(r"[a-z0-9](Tests?|IT)\.(java|kt|cs|php|swift|scala)$");
    let product = re!(r"(^|/)(src/main|app|Sources)/");
    let file = file_name(path);
    (name.is_match(file) && !description.is_match(file)) || (class.is_match(file) && !product.is_match(path))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// With its slash; empty for a file at the root.
pub(crate) fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

pub(crate) fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub(crate) fn without_extension(path: &str) -> &str {
    path.strip_suffix(extension(path)).and_then(|rest| rest.strip_suffix('.')).unwrap_or(path)
}

/// Compares the ends of the paths: tools print them as absolute, or relative to the repository or a package.
pub(crate) fn same_file(one: &str, other: &str) -> bool {
    let parts = |path| str::rsplit(path, ['/', '\\']).take_while(|part| !matches!(*part, "" | "." | ".."));
    parts(one).next().is_some() && parts(other).next().is_some() && parts(one).zip(parts(other)).all(|(a, b)| a == b)
}

pub(crate) fn is_prose(path: &str) -> bool {
    matches!(extension(path), "md" | "mdx" | "rst" | "txt" | "adoc")
}

/// Whether the file is source code, in any language.
pub fn is_source(path: &str) -> bool {
    let others = re!(
        r"^(c|cc|cpp|h|hpp|m|swift|dart|scala|groovy|exs?|erl|hs|ml|fs|clj|lua|pl|t|[rR]|jl|zig|nim|sh|bash|bats|ps1",
        r"|vue|svelte|astro|feature)$",
    );
    Language::of(path) != Language::Other || others.is_match(extension(path))
}

/// Whether the path is one that tools write, such as a coverage report, a bundle or a lock file.
pub fn is_generated(path: &str) -> bool {
    re!(
        r"^(coverage|dist|build|out|target|vendor)/|(^|/)(htmlcov|lcov-report|node_modules|playwright-report|test-results)/",
        r"|/coverage/.*\.(html|css|json|info|xml|png)$|(\.min\.(js|css)|\.map|\.lock|-lock\.(json|yaml)|(^|/)go\.sum)$",
    )
    .is_match(path)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Language {
    Python,
    JavaScript,
    Rust,
    Go,
    Ruby,
    /// Java, Kotlin, C# and PHP, which mark their tests much alike.
    Annotated,
    Other,
}

impl Language {
    pub(crate) fn of(path: &str) -> Self {
        match extension(path) {
            "py" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Self::JavaScript,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "rb" => Self::Ruby,
            "java" | "kt" | "cs" | "php" => Self::Annotated,
            _ => Self::Other,
        }
    }
}
