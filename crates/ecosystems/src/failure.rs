//! Why a check failed: the error that it printed, and the causes that say nothing about the feature.

use crate::declared::declared_tests;
use crate::paths::{Language, TestPaths, folder_of, same_file, without_extension};
use crate::report::Report;
use crate::text::{first_group, single_spaced};

const LONGEST_CAUSE: usize = 200;

/// The first line of the output that names an error.
pub fn first_error(output: &str) -> Option<String> {
    // What a Go test logs looks the same whether it passes or fails.
    let failed = first_group(re!(r"--- FAIL: (\S+)"), output);
    let output = &output[failed.and_then(|name| output.find(&format!("=== RUN   {name}\n"))).unwrap_or(0)..];
    let error = re!(
        r"(?m)^[#E ]*((?:[\w.]+\.)?\w*(?:Error|Exception)(?: \[\w+\])?: .*|\w+Error\r?$|error(?:\[E\d+\]| TS\d+): .*)",
        r"|^E +(assert .*)|panicked at .*\n(.+)|^\s*(\S+\.go:\d+(?::\d+)?: .*)|^ +error: (?:\|-\n +)?(.+)",
    );
    let wrapper = re!(r"Failed to import test module|^'test failed'|subtests? failed");
    let lines = error.captures_iter(output).filter_map(|found| found.iter().skip(1).flatten().next());
    let line = lines.map(|line| line.as_str()).find(|line| !wrapper.is_match(line))?;
    Some(single_spaced(line).chars().take(LONGEST_CAUSE).collect())
}

/// Whether the tests were killed from outside. A crash, such as SIGSEGV or SIGABRT, is their own failure. If a named
/// test failed, the output is ignored: that test may have killed a child of its own and printed so.
pub fn was_killed(exit: i32, output: &str, has_failed_test: bool) -> bool {
    // 128 plus SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGXCPU or SIGXFSZ.
    let is_signal = matches!(exit, 129 | 130 | 137 | 143 | 152 | 153);
    let passed_on = re!(
        r"(?m)\bsignal[:=] ?(?:\d+, )?'?(?:SIG(?:KILL|TERM)|killed|terminated)\b|\] (?:Killed|Terminated|Error 1(?:37|43))\r?$",
        r"|^(?:\S+: line \d+: +\d+ )?(?:Killed|Terminated)(?: {2,}.*)?\r?$",
    );
    is_signal || !has_failed_test && passed_on.is_match(output)
}

/// Whether the output mentions a connection that the sandbox refused.
pub fn shows_refusal(output: &str, hosts: &[String]) -> bool {
    let name = |host: &str| host.split(':').next().unwrap_or(host).to_owned();
    hosts.iter().any(|host| output.contains(&name(host)))
        || re!(r"(?i)\b403:? Forbidden|tunnel\w* (connection|socket)|ProxyError|proxyconnect").is_match(output)
}

/// The tester's own file or module that could not be loaded. `files` are the
/// paths and texts of what the tester added or changed.
pub fn unloadable_helper(output: &str, files: &[(String, String)], tests: &TestPaths) -> Option<String> {
    let broken = re!(
        r#"(?m)^[E ]*File "([^"]+)", line \d+.*\n(?:[E ]{3}.*\n){0,3}[E ]*(?:Syntax|Indentation|Tab)Error: "#,
        r"|^(?:# )?(?:file://)?(\S+\.\w+):\d+\r?\n(?:.*\n){1,3}(?:# )?SyntaxError: (?:Unexpected|Invalid|missing)",
        r"|^(\S+\.go):\d+:\d+: (?:syntax error|expected )|^\s*SyntaxError: (\S+\.\w+): Unexpected",
        r"|^(\S+\.\w+):\d+:\d+: ERROR: (?:Expected|Unexpected)",
        r"|^(?:SyntaxError: Unexpected|\w*Error: (?:Failed to parse source|Parse failure)).*\n(?:.*\n){0,6}? *(?:❯|File:) (\S+?):\d+:\d+",
        r"|^error(?:: (?:expected |this file contains an unclosed|mismatched closing|unexpected closing)|\[E0583\]).*\n *--> ([^:]+):",
        r"|PARSE_ERROR.*\n *╭─\[ ?([^:]+):\d+:\d+",
    );
    // A test that ran may have failed at parsing something else.
    let has_failed_test = Report::read(output, &[]).is_some_and(|report| report.has_failed_test());
    let unparsable = first_group(broken, output)
        .filter(|_| !has_failed_test)
        .and_then(|named| files.iter().find(|(path, _)| same_file(path, named)))
        // A Rust file with inline tests also holds product code, so its error may not be the tester's.
        .filter(|(path, _)| Language::of(path) != Language::Rust || tests.is_test(path));
    if let Some((path, _)) = unparsable {
        return Some(path.clone());
    }
    let helpers = files.iter().filter(|(path, text)| declared_tests(path, text).is_empty() && !path.contains("mocks"));
    // A name that a helper lacks, or an error in its own lines while it loads. Its import of the feature is neither.
    let faulty = re!(
        r#"(?m)cannot import name '\w+' from '[\w.]+' \(([^)]+)\)"#,
        r#"|File "([^"]+)", line \d+, in <module>\n(?:  .*\n){1,2}(?:Name|ZeroDivision)Error: "#,
        r"|^(\S+\.py):\d+: in <module>\n(?:  .*\n){1,2}E +(?:Name|ZeroDivision)Error: ",
        r"|^(?:# )?(?:file://)?(\S+\.\w+):\d+\r?\n(?:.*\n){1,3}(?:# )?ReferenceError: ",
    );
    let faulty = first_group(faulty, output).filter(|_| !has_failed_test);
    if let Some((path, _)) = faulty.and_then(|named| helpers.clone().find(|(path, _)| same_file(path, named))) {
        return Some(path.clone());
    }
    let is_helper = |module: &str, language| {
        let mut helpers = helpers.clone().filter(|(path, _)| Language::of(path) == language);
        helpers.any(|(path, _)| format!("/{}", without_extension(path)).ends_with(&format!("/{module}")))
    };
    if let Some(module) = first_group(re!(r"No module named '([\w.]+)'"), output) {
        let path = module.replace('.', "/");
        let is_own = is_helper(&path, Language::Python) || tests.is_test(&format!("{path}.py"));
        return is_own.then(|| module.to_owned());
    }
    let missing = re!(r#"(?:Cannot find module|Failed to (?:load url|resolve import)) ['"]?([^'"\s]+)"#);
    let named = first_group(missing, output)?;
    let module = if Language::of(named) == Language::JavaScript { without_extension(named) } else { named };
    let importers = files.iter().filter(|(path, text)| !declared_tests(path, text).is_empty());
    let mut importers = importers.map(|(path, _)| path).filter(|path| Language::of(path) == Language::JavaScript);
    let lies_among_tests = match module.strip_prefix("./") {
        Some(beside) => {
            importers.clone().next().is_some()
                && importers.all(|path| tests.is_test(&format!("{}{beside}.js", folder_of(path))))
        }
        None => tests.is_test(&format!("{module}.js")),
    };
    let is_elsewhere = !module.starts_with('.') && is_helper(module, Language::JavaScript);
    (lies_among_tests || is_elsewhere).then(|| named.to_owned())
}
