//! Telling a tester's helpers, which are locked, from its stubs of the feature's own code, which are not.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::declared::declared_tests;
use crate::paths::{Language, extension, file_name, is_generated, without_extension};
use crate::setup::is_check_setup;
use crate::tokens::{Kind, Tokens};

/// Whether a file that a tester has added outside the tests is a test helper. Files that the implementer must be able
/// to change are not: a stub, a manifest, a tool's settings or output, and Rust source with inline tests. `tests` is
/// the source of the tester's tests.
pub fn is_helper(path: &str, text: &str, tests: &str) -> bool {
    let is_the_projects = re!(r"^(\.git\w+|\.\w+ignore|(README|AGENTS|CLAUDE)(\.\w+)?)$").is_match(file_name(path));
    let holds_tests = Language::of(path) == Language::Rust && !declared_tests(path, text).is_empty();
    !(is_the_projects || holds_tests || is_check_setup(path) || is_generated(path) || is_stub(path, text, tests))
}

/// Whether a file that was there before is, by its name, data or a fake for tests. A tester's edit makes it a helper.
pub fn is_named_as_helper(path: &str) -> bool {
    re!(r"(?i)(^|[/._-])((sample|test|dummy)[-_]?data|samples|fixtures?|fakes?|mocks?|testing)([/._-]|$)")
        .is_match(path)
}

/// Whether an import of `helper` may find `path` instead, as with `data/__init__.py` beside `data.py`.
pub fn shadows(path: &str, helper: &str) -> bool {
    let is_module = matches!(Language::of(helper), Language::Python | Language::JavaScript);
    let module = |path| without_extension(path).trim_end_matches("/__init__").trim_end_matches("/index");
    is_module && Language::of(path) == Language::of(helper) && module(path) == module(helper)
}

/// Whether its functions only raise or do nothing. One with no function is a stub if it holds no value either.
fn is_stub(path: &str, text: &str, tests: &str) -> bool {
    let has_braces = re!(r"^(c|cc|cpp|h|hpp|swift|dart|scala)$").is_match(extension(path));
    let language = if has_braces { Language::Annotated } else { Language::of(path) };
    let tokens = Tokens::new(text, language);
    let bodies = match language {
        Language::Other => return text.trim().is_empty(),
        Language::Python | Language::Ruby => indented_bodies(&tokens),
        _ => braced_bodies(&tokens, language),
    };
    if bodies.is_empty() {
        let exports_nothing = re!(r#"^("";?)?(module\.exports=|exportdefault)\{\};?$"#);
        return exports_nothing.is_match(&tokens.code(0..tokens.all.len())) || !holds_value(&tokens);
    }
    // A class whose methods are stubs may already have a constructor that stores its arguments.
    let is_unfinished = bodies.iter().any(|body| says_unfinished(&tokens, body));
    if !is_unfinished && holds_data_for(&tokens, &bodies, tests) {
        return false;
    }
    bodies.into_iter().all(|body| is_unfinished && is_constructor(&tokens, &body) || does_nothing(&tokens, body))
}

/// Whether the tests use a constant of the file, such as sample data next to an empty `reset`.
fn holds_data_for(tokens: &Tokens, bodies: &[Range<usize>], tests: &str) -> bool {
    let is_data = |at: usize| {
        let (value, is_group) = (at + 1..tokens.next(at + 1), matches!(tokens.text(at + 1), "[" | "{" | "("));
        let is_written_out = tokens.is(at + 1, Kind::Literal) || re!(r"^\d*[1-9]").is_match(tokens.text(at + 1));
        let is_function = bodies.iter().any(|body| body.contains(&at) || value.contains(&body.start))
            || matches!(tokens.text(value.end), "=" | ":");
        !is_function && (is_written_out || is_group && value.len() > 2)
    };
    let name = |at: usize| {
        let line = (0..at).rev().find(|&start| tokens.indent(start).is_some()).unwrap_or(0);
        tokens.text((line..at).find(|&colon| tokens.text(colon) == ":").unwrap_or(at).wrapping_sub(1))
    };
    let words: BTreeSet<_> = re!(r"\w+").find_iter(tests).map(|word| word.as_str()).collect();
    let assignments = tokens.outer(0..tokens.all.len()).filter(|&at| tokens.text(at) == "=" && is_data(at));
    assignments.map(name).any(|name| name != "exports" && words.contains(name))
}

/// One short statement such as `return 0, errors.New("not implemented")`.
fn says_unfinished(tokens: &Tokens, body: &Range<usize>) -> bool {
    let words =
        re!(r"(?i:not.?(yet.?)?implemented|unimplemented)|\btodo!|(Error|Exception|New|panic!?)\(.(?i:todo|stub)");
    body.len() <= 24
        && !tokens.texts(body.clone()).any(|word| word == "if")
        && words.is_match(&tokens.texts(body.clone()).collect::<String>())
}

fn is_constructor(tokens: &Tokens, body: &Range<usize>) -> bool {
    // Go may list a function's results in a second pair of brackets.
    let mut lists = (0..body.start).rev().take(12).filter(|&at| tokens.text(at) == ")");
    let name = re!(r"^(__init__|initialize|constructor|new|New([A-Z]\w*)?)$");
    let is_named = |close: usize| name.is_match(tokens.before(tokens.partner(close)));
    lists.next().is_some_and(|close| {
        let open = tokens.partner(close);
        is_named(close) || tokens.before(open) == ")" && is_named(open - 1)
    })
}

fn holds_value(tokens: &Tokens) -> bool {
    let declares_only =
        |at: usize| tokens.text(at.wrapping_sub(2)) == "type" || matches!(tokens.before(at), "__all__" | "__version__");
    (0..tokens.all.len()).any(|at| match tokens.text(at) {
        "=" => !declares_only(at) && tokens.text(at + 1) != ">",
        "default" => tokens.before(at) == "export",
        // A call at the top of a file, such as one that installs a mock.
        "(" => tokens.text(at.wrapping_sub(2)) == ".",
        _ => false,
    })
}

fn does_nothing(tokens: &Tokens, body: Range<usize>) -> bool {
    let is_empty = |at: usize| re!(r#"^(""|''|``)$"#).is_match(tokens.text(at));
    let word = |at: usize| match tokens.is(at, Kind::Literal) {
        true if is_empty(at) => "0",
        true => "\"\"",
        false => tokens.text(at),
    };
    // `return x`, where `x` is the first parameter.
    let opening = (0..body.start).rev().take(8).find(|&at| tokens.text(at) == ")").map(|at| tokens.partner(at));
    if let Some(open) = opening
        && tokens.code(body.clone()).trim_end_matches(';').strip_prefix("return") == Some(tokens.text(open + 1))
    {
        return true;
    }
    if says_unfinished(tokens, &body)
        || tokens.texts(body.clone()).eq(["println", "!", "(", "\"Hello, world!\"", ")", ";"])
    {
        return true;
    }
    let code: String = body.map(word).collect();
    let idle = re!(
        r#"^(?:"")?(?:let_=[^;]*;|void\w+;|_=\w+)*"#,
        r"(?:(?:raise|throw).*|(?:todo!|unimplemented!|panic!?|TODO|abort|fatalError)\(.*\)|pass|\.\.\.",
        r"|(?:return)?(?:Ok\(|Promise\.resolve\(|\()?(?:(?:None|null|NULL|nil|undefined|[Ff]alse|0(?:\.0)?|-1|Self|<></>",
        r"|(?:vec!)?\[\]|(?:&?[\w.]+|\[\][\w.*]+|map\[\w+\]\w+)?\{\}|\w+::default\(\)|(?:String|Vec|\w+Map|\w+Set)::new\(\)",
        r"|(?:list|dict|set|tuple)?\(\)),?)*\)?);?$",
    );
    idle.is_match(&code)
}

/// What follows each `def`, up to the next line that is indented no deeper.
fn indented_bodies(tokens: &Tokens) -> Vec<Range<usize>> {
    let end = tokens.all.len();
    let body = |def: usize| {
        let indent = tokens.indent(def).or_else(|| tokens.indent(def.checked_sub(1)?))?;
        let opens = |&at: &usize| tokens.text(at) == ":" || tokens.indent(at).is_some();
        let open = tokens.outer(def + 1..end).find(opens)?;
        let start = open + usize::from(tokens.text(open) == ":");
        let closes = |&at: &usize| tokens.indent(at).is_some_and(|own| own <= indent);
        Some(start..tokens.outer(start..end).find(closes).unwrap_or(end))
    };
    (0..end).filter(|&at| tokens.text(at) == "def").filter_map(body).collect()
}

/// The outermost blocks that follow a list of parameters, and what follows each `=>` of JavaScript.
fn braced_bodies(tokens: &Tokens, language: Language) -> Vec<Range<usize>> {
    let (mut bodies, mut after_parameters, mut at) = (Vec::new(), false, 0);
    while at < tokens.all.len() {
        let is_arrow = language == Language::JavaScript && tokens.before(at) == "=" && tokens.text(at) == ">";
        match tokens.text(at) {
            ")" => after_parameters = true,
            // A part of the type that it returns, in Go or TypeScript.
            "interface" | "struct" if tokens.text(at + 1) == "{" && after_parameters => {
                at = tokens.partner(at + 1).max(at)
            }
            "{" if after_parameters && (tokens.before(at) == "<" || tokens.code(at.saturating_sub(2)..at) == "):") => {
                at = tokens.partner(at).max(at);
            }
            ";" | "}" | "type" | "class" | "struct" | "enum" | "interface" | "impl" | "import" | "use" => {
                after_parameters = false;
            }
            "{" if after_parameters => {
                bodies.push(at + 1..tokens.partner(at));
                (at, after_parameters) = (tokens.partner(at).max(at), false);
            }
            _ if is_arrow && tokens.text(at + 1) == "{" => after_parameters = true,
            // In a type, such as `(x: number) => void`, the arrow has no body.
            _ if is_arrow && !is_type(tokens, at + 1) => {
                let ends = |&next: &usize| matches!(tokens.text(next), ";" | "," | ")" | "}" | "export" | "const");
                bodies.push(at + 1..tokens.outer(at + 1..tokens.all.len()).find(ends).unwrap_or(tokens.all.len()));
                after_parameters = false;
            }
            _ => {}
        }
        at += 1;
    }
    bodies
}

fn is_type(tokens: &Tokens, at: usize) -> bool {
    re!(r"^(void|number|string|boolean|unknown|any|[A-Z]([a-z]\w*)?)$").is_match(tokens.text(at))
        && !matches!(tokens.text(at + 1), "(" | ".")
}
