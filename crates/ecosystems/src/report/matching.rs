//! Whether a reported case is a run of a declared test.

use super::Case;
use crate::declared::Declared;
use crate::paths::{Language, extension, file_name, same_file, without_extension};

/// Whether a run in `language` could include the test at all.
pub(super) fn covers(language: Language, test: &Declared) -> bool {
    language == Language::Other || language == Language::of(&test.file)
}

pub(super) fn matches(test: &Declared, language: Language, case: &Case) -> bool {
    if !covers(language, test) || case.path.is_empty() {
        return false;
    }
    match language {
        Language::Python => python(test, case),
        Language::JavaScript => javascript(test, case),
        Language::Rust => rust(test, case),
        Language::Go => go(test, case),
        _ => junit(test, case),
    }
}

fn python(test: &Declared, case: &Case) -> bool {
    // A class that is generated for each row of a table has the row's number after its name.
    let in_class = |class: &String| {
        case.path
            .iter()
            .filter_map(|own| own.strip_prefix(class.as_str()))
            .any(|rest| rest.is_empty() || rest.starts_with('_'))
    };
    let in_place = || {
        (case.origin.is_empty() || same_file(&case.origin, &test.file))
            && test.suites.first().map_or(case.path.len() == 1, in_class)
    };
    has_name(test, case.name()) && (test.shared || in_place())
}

fn javascript(test: &Declared, case: &Case) -> bool {
    // Vitest joins names with ` > `, which a name may contain too.
    let splits_at = |at: usize| {
        has_name(test, &case.path[at..].join(" > ")) && in_order(&case.path[..at].join(" > "), &test.suites)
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

fn rust(test: &Declared, case: &Case) -> bool {
    let found =
        if test.tabular { case.path.iter().rposition(|own| *own == test.name) } else { Some(case.path.len() - 1) };
    let Some(at) = found.filter(|&at| case.path[at] == test.name) else { return false };
    let Some(modules) = case.path[..at].strip_suffix(test.suites.as_slice()) else { return false };
    let path = without_extension(&test.file);
    let module = file_name(path.strip_suffix("/mod").unwrap_or(path));
    // `#[path]` is the usual way to keep a module's tests in a file beside it.
    let may_be_renamed = re!(r"(^|/)src/.*(_tests?|/tests/\w+)\.rs$").is_match(&test.file);
    match modules.last() {
        Some(own) => own == module || may_be_renamed,
        None if extension(&case.origin) == "rs" => same_file(&case.origin, &test.file),
        // nextest names the binary, and a quiet cargo names nothing.
        None => case.origin.is_empty() || matches!(module, "lib" | "main") || case.origin.ends_with(module),
    }
}

fn go(test: &Declared, case: &Case) -> bool {
    // The package at a module's root is named by go.mod, not by its folder; so only a clear mismatch counts.
    let folder = test.file.rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_inner = |path| re!(r"(^|/)(internal|pkg|cmd)/").is_match(path);
    let elsewhere = is_inner(folder) && is_inner(&case.origin) && file_name(folder) != file_name(&case.origin);
    case.name() == test.name && !elsewhere
}

/// Producers put suites before a name and parameters after it, and some write spaces as underscores.
fn junit(test: &Declared, case: &Case) -> bool {
    let words = |text: &str| text.replace('_', " ").to_lowercase();
    let reported = words(case.name());
    if test.pieces.len() > 1 {
        return in_order(&reported, &test.pieces.iter().map(|piece| words(piece)).collect::<Vec<_>>());
    }
    let name = words(&test.name);
    reported.match_indices(&name).any(|(at, _)| {
        let rest = &reported[at + name.len()..];
        !reported[..at].ends_with(char::is_alphanumeric)
            && (rest.is_empty()
                || [" with data set", "(", "[", " [", "/", "::"].iter().any(|next| rest.starts_with(next)))
    })
}

fn has_name(test: &Declared, name: &str) -> bool {
    match test.pieces.as_slice() {
        [first, middle @ .., last] => {
            let rest = name.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
            rest.is_some_and(|rest| in_order(rest, middle))
        }
        _ => name == test.name,
    }
}

fn in_order(text: &str, pieces: &[String]) -> bool {
    pieces.iter().try_fold(text, |rest, piece| rest.split_once(piece.as_str()).map(|(_, after)| after)).is_some()
}
