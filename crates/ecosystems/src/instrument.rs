//! Makes runners name their tests, without changing what they select or whether they pass.

use std::collections::BTreeMap;

/// What to run in place of a check, under bash.
#[derive(Clone, Debug, PartialEq)]
pub struct Instrumented {
    pub command: String,
    pub env: BTreeMap<String, String>,
    /// Names and contents of the files to write into the scratch folder first.
    pub files: Vec<(String, String)>,
}

/// `scratch` is a folder outside the tree that the command can read and write; `read` gives a file of the tree.
///
/// Settings travel in the environment, which reaches a runner behind any script. They are added to what the
/// variables already hold, hence by the command itself. Flags are added too where a command overrides them.
pub fn instrument(command: &str, scratch: &str, read: &dyn Fn(&str) -> Option<String>) -> Instrumented {
    let mut files = vec![
        ("sitecustomize.py".to_owned(), include_str!("hooks/sitecustomize.py").to_owned()),
        ("names.cjs".to_owned(), include_str!("hooks/names.cjs").to_owned()),
    ];
    let env = [
        ("SERENO_SCRATCH", scratch),
        // Python validates byte-code by size and mtime in seconds, which two quick checkouts can share.
        ("PYTHONDONTWRITEBYTECODE", "1"),
        ("CARGO_TERM_QUIET", "false"),
        ("NEXTEST_STATUS_LEVEL", "pass"),
    ];
    let mut prefix = String::from(concat!(
        r#"export PYTHONPATH="$SERENO_SCRATCH${PYTHONPATH:+:$PYTHONPATH}""#,
        r#" PYTEST_ADDOPTS="${PYTEST_ADDOPTS-} -v -rpfEX -o \"cache_dir=$SERENO_SCRATCH/pytest\"""#,
        r#" NODE_OPTIONS="${NODE_OPTIONS-} --require \"$SERENO_SCRATCH/names.cjs\""; "#,
    ));
    // A Makefile with a GOFLAGS of its own would drop these flags, or hand them to `go build`.
    if ["Makefile", "makefile", "GNUmakefile"].into_iter().filter_map(read).any(|text| text.contains("GOFLAGS")) {
        files.push(("go".to_owned(), include_str!("hooks/go.sh").to_owned()));
        prefix.push_str(concat!(
            r#"SERENO_GO=$(command -v go) && chmod +x "$SERENO_SCRATCH/go""#,
            r#" && export SERENO_GO PATH="$SERENO_SCRATCH:$PATH"; "#,
        ));
    } else {
        // Plain -v would reach `go build` and `go run` too, and change what they print.
        prefix.push_str(r#"export GOFLAGS="${GOFLAGS-} -test.v -count=1"; "#);
    }
    Instrumented {
        command: prefix + &with_flags(command, read),
        env: env.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        files,
    }
}

fn with_flags(command: &str, read: &dyn Fn(&str) -> Option<String>) -> String {
    // Each pattern's first alternative skips quoted text, which is an argument and not a command.
    macro_rules! outside_quotes {
        ($pattern:expr) => {
            re!(r#"(?<quoted>'[^']*'|"(?:\\.|[^"\\])*")|"#, $pattern)
        };
    }
    let sets = |variable| command.contains(variable);
    let rewrites = [
        (sets("PYTHONPATH="), outside_quotes!(r"(?<a>-m +unittest(?: +discover)?)(?<b>\s|$)"), "$a -v$b"),
        (true, outside_quotes!(r"(?<a>\bpytest\b[^|;&\n]*\s-r[a-zA-Z]+)(?<b>\s|$)"), "${a}p$b"),
        (true, outside_quotes!(r"(?<a>\bcargo +(?:\+\S+ +)?test\b[^|;&\n]*?) +(?:-q|--quiet)(?<b>\s|$)"), "$a$b"),
        (true, outside_quotes!(r"(?<a>\bcargo) +(?:-q|--quiet)(?<b> +test\b)"), "$a$b"),
        (sets("GOFLAGS="), outside_quotes!(r"(?<a>\bgo +test)(?<b>\s|$)"), "$a -v -count=1$b"),
        (sets("NODE_OPTIONS="), outside_quotes!(r"(?<a>[\s/]jest(?:\.js)?)(?<b>\s|$)"), "$a --verbose=true$b"),
        (sets("NODE_OPTIONS="), outside_quotes!(r"(?<a>[\s/]vitest(?: +run)?)(?<b>\s|$)"), "$a --reporter=verbose$b"),
    ];
    let mut command = command.to_owned();
    for (_, pattern, replacement) in rewrites.into_iter().filter(|(applies, ..)| *applies) {
        let rewritten = pattern.replace_all(&command, |found: &regex::Captures| {
            let mut text = String::new();
            found.expand(if found.name("quoted").is_some() { "$quoted" } else { replacement }, &mut text);
            text
        });
        command = rewritten.into_owned();
    }
    behind_script(&command, read).unwrap_or(command)
}

/// A package's script that sets NODE_OPTIONS, as Jest needs for ES modules, drops the hook.
fn behind_script(command: &str, read: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let call = re!(r"^\s*(npm|pnpm|yarn) +(?:run +)?([\w:.-]+)([^|;&<>#\n]*)$").captures(command.trim_end())?;
    let manifest: serde_json::Value =
        serde_json::from_str(read("package.json")?.trim_start_matches('\u{feff}')).ok()?;
    let script = manifest["scripts"][&call[2]].as_str().filter(|script| script.contains("NODE_OPTIONS"))?;
    let flag = match &re!(r"\b(jest|vitest)\b[^|;&]*$").captures(script)?[1] {
        "jest" => "--verbose=true",
        _ => "--reporter=verbose",
    };
    let needs_dashes = &call[1] == "npm" && !call[3].split_whitespace().any(|word| word == "--");
    Some(format!("{} {}{flag}", command.trim_end(), if needs_dashes { "-- " } else { "" }))
}
