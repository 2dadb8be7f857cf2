//! unittest and pytest.

use std::ops::Range;

use super::Declared;
use crate::paths::file_name;
use crate::tokens::Tokens;

/// A logical line, and the lines indented under it.
struct Statement {
    head: Range<usize>,
    end: usize,
    decorators: Range<usize>,
    parent: Option<usize>,
}

pub(super) fn tests(path: &str, tokens: &Tokens) -> Vec<Declared> {
    let statements = statements(tokens);
    let collected = re!(r"^test|_tests?\.py$").is_match(file_name(path));
    let imports = |module| {
        statements.iter().any(|s| {
            matches!(tokens.text(s.head.start), "import" | "from") && tokens.texts(s.head.clone()).any(|t| t == module)
        })
    };
    let known_runner = imports("unittest") || imports("pytest");
    let skips = re!(r"(?i)skip|xfail|expectedFailure");
    let leaves = re!(r"\.skipTest\(|pytest\.(skip|xfail|importorskip)\(|raise(unittest\.)?SkipTest|__test__=False");
    let marks = |s: &Statement| {
        let code = tokens.code(s.head.clone());
        leaves.is_match(&code) || (code.starts_with("pytestmark") && skips.is_match(&code))
    };
    let named = |s: &Statement, keyword| {
        let at = s.head.start + usize::from(tokens.text(s.head.start) == "async");
        (tokens.text(at) == keyword).then(|| tokens.text(at + 1))
    };
    // A skip in a fixture, in `setUp` or outside any function can reach every test beside it.
    let mut skipping: Vec<Option<usize>> = Vec::new();
    for statement in statements.iter().filter(|s| marks(s)) {
        let owns = |&at: &usize| {
            let owner = &statements[at];
            named(owner, "class").is_some() || named(owner, "def").is_some_and(|name| name.starts_with("test"))
        };
        skipping.push(ancestors(&statements, statement).find(owns));
    }
    // `needs_db = pytest.mark.skipif(...)`
    let aliases: Vec<&str> = (statements.iter().filter(|s| s.parent.is_none() && tokens.text(s.head.start + 1) == "="))
        .filter(|s| re!(r"=(pytest\.mark|unittest)\.(skip|xfail)").is_match(&tokens.code(s.head.clone())))
        .map(|s| tokens.text(s.head.start))
        .collect();
    let decorated_to_skip = |s: &Statement| {
        tokens.texts(s.decorators.clone()).any(|t| aliases.contains(&t))
            || skips.is_match(&tokens.code(s.decorators.clone()))
    };
    let bases = |class: &Statement| tokens.texts(class.head.start + 2..class.head.end).collect::<Vec<_>>();
    let classes: Vec<&Statement> = statements.iter().filter(|s| named(s, "class").is_some()).collect();

    let mut tests: Vec<Declared> = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        let Some(name) = named(statement, "def").filter(|name| name.starts_with("test")) else { continue };
        let around: Vec<&Statement> = ancestors(&statements, statement).map(|at| &statements[at]).collect();
        let decorators = tokens.code(statement.decorators.clone());
        if decorators.contains("fixture") || around.iter().any(|s| named(s, "def").is_some()) {
            continue;
        }
        let mut test = Declared { name: name.to_owned(), known_runner, ..Declared::default() };
        match around.iter().find_map(|s| named(s, "class").map(|name| (s, name))) {
            Some((class, class_name)) => {
                let testing = re!(r"^Test|Tests?$|Test[A-Z]|Case$|Mixin$|Contract$|Suite$");
                let inherited = classes.iter().any(|other| bases(other).contains(&class_name));
                let asserts = tokens.texts(class.head.start..class.end).any(|t| t.starts_with("assert"));
                let derived = bases(class).iter().any(|base| testing.is_match(base));
                if !(testing.is_match(class_name) || derived || asserts) {
                    continue;
                }
                let runs_itself = class_name.starts_with("Test") || derived;
                test.shared =
                    !collected || !runs_itself || (inherited && re!("Base|Abstract|Mixin").is_match(class_name));
                test.suites.push(class_name.to_owned());
            }
            None => {
                let is_called =
                    |at| tokens.text(at) == name && tokens.text(at + 1) == "(" && tokens.before(at) != "def";
                // pytest takes any file that its command names, and a helper has parameters.
                let stands_alone = tokens.code(statement.head.clone()).contains("()")
                    && tokens.texts(statement.head.end..statement.end).any(|t| t == "assert");
                if !(collected || stands_alone)
                    || (0..tokens.all.len()).any(|at| is_called(at) && tokens.before(at) != ".")
                {
                    continue;
                }
                // Nothing but pytest calls a plain function.
                test.known_runner = true;
            }
        }
        let scopes = || ancestors(&statements, statement).chain([index]).map(Some).chain([None]);
        test.skipped = decorated_to_skip(statement)
            || around.iter().any(|s| named(s, "class").is_none() || decorated_to_skip(s))
            || scopes().any(|scope| skipping.contains(&scope));
        if re!(r"@(parameterized|(ddt\.)?(data|idata|file_data)\()").is_match(&decorators) {
            test.pieces = vec![name.to_owned(), String::new()];
        }
        test.tabular = !test.pieces.is_empty() || decorators.contains("parametrize");
        // A second definition replaces the first.
        tests.retain(|old| old.name != test.name || old.suites != test.suites);
        tests.push(test);
    }
    tests
}

/// Innermost first.
fn ancestors(statements: &[Statement], statement: &Statement) -> impl Iterator<Item = usize> {
    std::iter::successors(statement.parent, |&at| statements[at].parent)
}

fn statements(tokens: &Tokens) -> Vec<Statement> {
    let count = tokens.all.len();
    let starts: Vec<(usize, usize)> = (tokens.outer(0..count).filter(|&at| tokens.before(at) != "\\"))
        .filter_map(|at| Some((at, tokens.indent(at)?)))
        .collect();
    let mut statements: Vec<Statement> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut decorators = None;
    for (line, &(start, indent)) in starts.iter().enumerate() {
        while let Some((closed, _)) = open.pop_if(|(_, outer)| *outer >= indent) {
            statements[closed].end = start;
        }
        if tokens.text(start) == "@" {
            decorators.get_or_insert(start);
            continue;
        }
        statements.push(Statement {
            head: start..starts.get(line + 1).map_or(count, |next| next.0),
            end: count,
            decorators: decorators.take().unwrap_or(start)..start,
            parent: open.last().map(|(parent, _)| *parent),
        });
        open.push((statements.len() - 1, indent));
    }
    statements
}
