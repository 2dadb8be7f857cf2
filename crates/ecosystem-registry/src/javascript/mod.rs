//! JavaScript and TypeScript, with npm, pnpm, Yarn and Bun, and their test runners.

mod bun;
mod canaries;
mod hooks;
mod jest;
mod language;
mod mutations;
mod node_test;
mod package_json;
mod packages;
mod summaries;

use language::is_javascript;
use sereno_ecosystem_types::ecosystem::{
    Absent, Caches, Ecosystem, Errors, Files, MissingImport, Scripts, Settings, Toolchain, commands, has,
};
use sereno_ecosystem_types::messages::Missing;
use sereno_ecosystem_types::outline::Declared;
use sereno_ecosystem_types::paths::{as_written, extension, file_name, same_file, without_extension};
use sereno_ecosystem_types::results::Case;
use sereno_ecosystem_types::runner::Naming;
use sereno_ecosystem_types::text::{contains_in_order, first_group};

const PNPM_SETTINGS: &str = "frozen-lockfile=false\nstore-dir=${PNPM_HOME}/store\n";
const PNPM_11_SETTINGS: &str = "storeDir: ${PNPM_HOME}/store\n";

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: language::LANGUAGES,
    runners: &[
        node_test::NODE_TEST,
        jest::JEST,
        jest::VITEST,
        summaries::MOCHA,
        summaries::AVA,
        summaries::TAPE,
        summaries::UVU,
        summaries::PLAYWRIGHT,
    ],
    reports: bun::REPORTS,
    naming: &Naming { id: "javascript", covers: is_javascript, matches, ..Naming::JUNIT },
    files: Files {
        tests: language::TEST_FILES,
        // A URL such as /api/test is a folder in some frameworks.
        test_support: "cypress/ __{test,tests,mocks,snapshots,fixtures,image_snapshots}__/ *.{spec,test}.*-snapshots/ \
            {tap-snapshots,test-d}/ {,*[._-]}test.{,c,m}{j,t}s.md /test-*.{,c,m}{j,t}s \
            setupTests.* {jest,vitest}[.-]setup.* !{app,pages,routes}/**/{test,tests}/**/{,+}{page,layout,server,route}.*",
        foreign: "node_modules/",
        lock_files: "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb",
        manifests: "package.json .npmrc .yarnrc{,.yml} pnpm-workspace.yaml deno.{json,jsonc} .nvmrc",
        runner_settings: "{vitest,vite,jest,babel,playwright,playwright-ct,cypress,ava}.{,*.}{config,workspace,projects}.* \
            karma.conf.* mocha.opts [tj]sconfig*.json .{babelrc,swcrc,mocharc,taprc}{,.*} turbo.json bunfig.toml",
        linter_settings: ".{eslint,prettier,stylelint,oxlint,lintstaged,commitlint,nyc,c8}{,rc,ignore}{,.*} \
            {eslint,prettier,stylelint,lint-staged,commitlint,nyc}.config.* biome.{json,jsonc}",
        generated: "{node_modules,lcov-report,playwright-report,blob-report,.tap}/ *.min.{js,css} *.map",
        packages: "node_modules/[!.]*",
        entry_points: "/{,src/,lib/}index.{,c,m}{j,t}s{,x} /*/{,*/}src/index.* /{apps,packages}/*/index.* *.d.{,c,m}ts *.stories.* \
            .*rc.* .storybook/ {pages,app/routes,server/api}/**/*.{js,jsx,ts,tsx,vue,astro} /api/*.{j,t}s +{page,layout,server,error}.* \
            app/**/{page,layout,route,loading,error,not-found,template,root}.* /{,src/}{middleware,instrumentation}.{j,t}s",
        ..Files::NONE
    },
    caches: Caches {
        // Without a slash, since it may be a link.
        reused: "node_modules .next/ .turbo/",
        vendored: ".yarn/",
        disposable: ".nyc_output/ .parcel-cache/ .tap/ playwright-report/ blob-report/ /test-results/ \
            **/test-results/.last-run.json **/test-results/*/error-context.md",
        ..Caches::NONE
    },
    toolchain: Toolchain {
        cache_variables: &[
            ("npm_config_cache", "npm"),
            ("PNPM_HOME", "pnpm"),
            ("YARN_GLOBAL_FOLDER", "yarn"),
            ("BUN_INSTALL_CACHE_DIR", "bun"),
            ("COREPACK_HOME", "corepack"),
        ],
        folders: ".nvm .volta .fnm .nodenv .bun/bin .bun/install/global .deno/bin .npm-global/bin .npm-global/lib \
            .local/share/fnm .local/share/pnpm Library/pnpm",
        // Not all of Playwright's folder, in which its MCP server keeps profiles with the user's logins.
        downloads: ".cache/ms-playwright/chromium* .cache/ms-playwright/firefox* .cache/ms-playwright/webkit* \
            .cache/ms-playwright/ffmpeg* Library/Caches/ms-playwright/chromium* Library/Caches/ms-playwright/firefox* \
            Library/Caches/ms-playwright/webkit* Library/Caches/ms-playwright/ffmpeg* .cache/puppeteer/chrome/* \
            .cache/puppeteer/chrome-headless-shell/* .cache/puppeteer/firefox/* .cache/Cypress/*",
        roots: &[("NVM_DIR", Some(".nvm")), ("VOLTA_HOME", Some(".volta")), ("NODENV_ROOT", Some(".nodenv"))],
        private_files: "etc/npmrc",
        variables: "NODENV_VERSION",
        // In CI, Yarn and pnpm refuse to install after an edit of package.json. Corepack would edit that file itself.
        settings: &[
            ("YARN_ENABLE_IMMUTABLE_INSTALLS", "false"),
            ("pnpm_config_frozen_lockfile", "false"),
            ("COREPACK_ENABLE_AUTO_PIN", "0"),
        ],
        // Not variables, since npm warns of those that it does not know. Left to itself, pnpm puts its store in the tree.
        home_files: &[
            (".config/pnpm/rc", PNPM_SETTINGS),
            ("Library/Preferences/pnpm/rc", PNPM_SETTINGS),
            (".config/pnpm/config.yaml", PNPM_11_SETTINGS),
            ("Library/Preferences/pnpm/config.yaml", PNPM_11_SETTINGS),
        ],
        // Before version 10, pnpm heeds only the project's own settings and its arguments. This one is its default.
        wrappers: &[(
            "pnpm",
            r#"case " $* " in
                *" run "* | *" exec "* | *" dlx "*) ;;
                *" install "* | *" i "*) set -- --config.prefer-frozen-lockfile=true "$@" ;;
            esac"#,
        )],
        programs: "node bun deno",
        version_files: ".nodenv/version .volta/tools/user/platform.json",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[r"^ +error: (?:\|-\n +)?(.+)"],
        unparsable: &[
            r"^(?:# )?(?:file://)?(\S+\.\w+):\d+\r?\n(?:.*\n){1,3}(?:# )?SyntaxError: (?:Unexpected|Invalid|missing)",
            // The same from Mocha and AVA.
            r"^ +(?:Exception during run: )?(?:file://)?(\S+\.\w+):\d+\r?\n(?:.*\n){1,3} *SyntaxError: (?:Unexpected|Invalid|missing)",
            r"SyntaxError\[ ?@(\S+\.\w+) ?\]: (?:Unexpected|Invalid|missing)",
            r"^  Uncaught exception in (\S+)\s+SyntaxError: (?:Unexpected|Invalid|missing)",
            r"^error: (?:Expected .* but found|Unexpected).*\n +at (\S+\.\w+):\d+:\d+",
            r"^\s*SyntaxError: (\S+\.\w+): (?:Unexpected|Missing semicolon)",
            r"^(\S+\.\w+):\d+:\d+: ERROR: (?:Expected|Unexpected)",
            r"^(?:SyntaxError: Unexpected|\w*Error: (?:Failed to parse source|Parse failure)).*\n(?:.*\n){0,6}? *(?:❯|File:) (\S+?):\d+:\d+",
            r"PARSE_ERROR.*\n *╭─\[ ?([^:]+):\d+:\d+",
        ],
        faulty: &[r"^(?:# )?(?:file://)?(\S+\.\w+):\d+\r?\n(?:.*\n){1,3}(?:# )?ReferenceError: "],
        missing_import,
        absent,
        ..Errors::NONE
    },
    scripts: Scripts {
        test_commands: &["node --test|vitest|jest|mocha|ava|(bun|playwright) test"],
        launchers: &["(pnpm|yarn)( exec)?|npx|bunx"],
        interpreters: &["node|tsx|ts-node|bun"],
        called: package_json::called,
        in_each_package: package_json::in_each_package,
        // pnpm's `apps/api test$ vitest`, and Turborepo's `api:test: cache miss, executing`.
        task_starts: &[r"(\S+ [\w:.-]+)\$ ", r"(\S+:\S+): cache (?:miss|hit|bypass)\b"],
        preloaded,
        imported,
        ..Scripts::NONE
    },
    settings_in: |name| (name == "package.json").then_some(Settings::Keys(package_json::settings)),
    packages: packages::PACKAGES,
    usual_commands: |files| {
        has(files, "package.json").then(|| commands(has(files, "package-lock.json").then_some("npm ci"), "npm test"))
    },
};

fn matches(test: &Declared, case: &Case) -> bool {
    // Vitest prints names joined with ` > `, which a name may contain too.
    let splits_at = |at: usize| {
        test.has_name(&case.path[at..].join(" > ")) && contains_in_order(&case.path[..at].join(" > "), &test.suites)
    };
    // Jest puts a project's name before the file's, and a build may move the file or change its extension.
    let in_file = || {
        let last = case.origin.rsplit(' ').next().unwrap_or_default();
        let is_built = extension(last) != extension(&test.file) || re!(r"(^|/)(dist|build|out|lib)/").is_match(last);
        let stem = |path| without_extension(file_name(path));
        same_file(&case.origin, &test.file)
            || same_file(last, &test.file)
            || (is_built && stem(last) == stem(&test.file))
    };
    (test.shared || case.origin.is_empty() || in_file()) && (0..case.path.len()).any(splits_at)
}

fn preloaded(settings: &str) -> Vec<String> {
    let list = re!(
        r#"\b(?:setupFiles\w*|globalSetup|globalTeardown|require|preload)["']?\s*[:=]\s*(\[[^\]]*\]|["'][^"']*["'])"#
    );
    let quoted = re!(r#"["'](?:<rootDir>/)?([^"']+)["']"#);
    let lists = list.captures_iter(settings).filter_map(|list| list.get(1));
    // The YAML of .mocharc.yml and .taprc needs no quotes.
    let yaml = re!(r"(?m)^(?:require|file|before|after):(.*(?:\n *- .*)*)");
    let script = re!(r"[\w./-]+\.[cm]?[jt]s\b");
    let yaml = yaml.find_iter(settings).flat_map(|list| script.find_iter(list.as_str()));
    let quoted = lists.flat_map(|list| quoted.captures_iter(list.as_str())).map(|file| file[1].to_owned());
    quoted.chain(yaml.map(|file| file.as_str().to_owned())).collect()
}

fn imported(settings: &str) -> Vec<String> {
    let named = re!(r#"(?:\bfrom|\brequire\(|\bimport\(?|\bextends["']?\s*[:=]\s*\[?)\s*["'](\.\.?/[^"']+)["']"#);
    let endings = ["", ".js", ".cjs", ".mjs", ".ts", ".json"];
    named.captures_iter(settings).flat_map(|found| endings.map(|ending| format!("{}{ending}", &found[1]))).collect()
}

fn missing_import(output: &str) -> Option<MissingImport> {
    let name =
        first_group(re!(r#"(?:Cannot find module|Failed to (?:load url|resolve import)) ['"]?([^'"\s]+)"#), output)?;
    let module = if is_javascript(name) { without_extension(name) } else { name };
    Some(MissingImport { name: name.to_owned(), path: format!("{module}.js") })
}

fn absent(command: &str, _exit: i32, output: &str) -> Option<Absent> {
    let no_manifest = re!(
        r"(?i)enoent.*package\.json|NO_IMPORTER_MANIFEST|ERR_PNPM_NO_PKG_MANIFEST|n't find a package\.json",
        r"|Could not find a config file based on provided values",
    );
    if no_manifest.is_match(output) {
        return Some(Absent::file("package.json"));
    }
    let script = re!(
        r"Error: no (test) specified\r?\n",
        r#"|(?i)Missing script: "?([^"\s]+)|error Command "([^"]+)" not found|n't find a script named "([^"]+)""#,
    );
    if let Some(name) = first_group(script, output) {
        return Some(Absent::Scaffold(Missing::Script { name: name.to_owned(), manifest: "package.json".to_owned() }));
    }
    let main = re!(
        r"(?m)^Error: Cannot find module '([^']+)'\r?\n(?:\s+at .*\n)+\s*code: 'MODULE_NOT_FOUND',\s*requireStack: \[\]"
    );
    if let Some(file) = first_group(main, output) {
        return Some(Absent::file(as_written(command, file)));
    }
    let no_tests = re!(
        r"(?m)^Could not find '.*'\r?$|^(Error: )?No test files found|^No tests found|^Error: No test suite found in file",
        r"|must contain at least one test|^  [✘✖] (Couldn.t find any (files|matching)|Based on your configuration)",
        r#"|^error: regex ".*" matched 0 tests|^The following filters did not match|^error: 0 test files matching"#,
        r"|^No valid test files found",
    );
    // Playwright says so too after the error of a file that it could not load.
    let first_error = first_group(re!(r"(?m)^\w*Error: (.*)"), output);
    let found_none = no_tests.is_match(output) || first_error.is_some_and(|error| error.starts_with("No tests found"));
    let program = missing_package(command, output).or_else(|| summaries::missing_browser(output));
    program.map(Absent::program).or(found_none.then_some(Absent::NoTests))
}

fn missing_package<'a>(command: &'a str, output: &'a str) -> Option<&'a str> {
    let named = re!(
        r"Cannot find (?:package|module) '(vitest|jest|ts-jest|mocha|ava|tape?|uvu|@playwright/test)(?:/config)?'",
        r#"|canceled due to missing packages.*\["(@?[^"@]+)|ERR_PNPM\w+ +Command "([^"]+)" not found"#,
    );
    let npm_failed = re!(r"(?m)^npm (error|ERR!) (code (E[A-Z_]+|E\d{3})|could not determine executable)")
        .is_match(output)
        && !output.contains("ELIFECYCLE");
    let fetched = first_group(re!(r"\b(?:npx|npm exec)(?: +-\S*)* +(\S+)"), command)
        .or_else(|| first_group(re!(r"request to \S+/(\S+) failed"), output));
    first_group(named, output).or(fetched.filter(|_| npm_failed))
}
