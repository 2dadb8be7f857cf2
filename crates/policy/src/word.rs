//! Takes the quotes off a shell word and finds what it expands.
//!
//! The parser's own reading of words takes exponential time on nested expansions, so it is not used.

use brush_parser::ast::Program;

use crate::PolicyResult;
use crate::messages::{Denial, SyntaxError};
use crate::syntax::{self, Parser};

/// A placeholder for text that is known only when the command runs.
pub const UNKNOWN: char = '\u{fffc}';

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub text: String,
    /// It holds the output of a program that finds processes by name.
    pub from_finder: bool,
}

impl Word {
    /// Whether this is a group of short options that includes `letter`.
    pub fn has_flag(&self, letter: char) -> bool {
        self.text.strip_prefix('-').is_some_and(|letters| !letters.starts_with('-') && letters.contains(letter))
    }
}

pub enum WordPart {
    Text(char),
    Variable(String),
    /// In backquotes, or `$(...)` parsed as a subshell.
    Substitution(Program),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Bare,
    Double,
    /// In the body of a here-document quotes are plain text.
    Document,
}

pub fn parts(mut rest: &str, mut quoting: Quoting, parser: &mut Parser) -> PolicyResult<Vec<WordPart>> {
    let mut parts = Vec::new();
    while let Some(first) = take(&mut rest) {
        match (first, quoting) {
            ('\\', _) => match take(&mut rest) {
                Some('\n') | None => {}
                Some(next) if quoting == Quoting::Bare || "$`\"\\".contains(next) => parts.push(WordPart::Text(next)),
                Some(next) => parts.extend(['\\', next].map(WordPart::Text)),
            },
            ('"', Quoting::Bare) => quoting = Quoting::Double,
            ('"', Quoting::Double) => quoting = Quoting::Bare,
            ('\'', Quoting::Bare) => {
                let (quoted, after) = rest.split_once('\'').unwrap_or((rest, ""));
                parts.extend(quoted.chars().map(WordPart::Text));
                rest = after;
            }
            ('`', _) => parts.push(WordPart::Substitution(parser.parse(&backquoted(&mut rest))?)),
            ('$', Quoting::Bare) if rest.starts_with('"') => {}
            ('$', Quoting::Bare) if rest.starts_with('\'') => {
                rest = &rest[1..];
                parts.extend(escaped(&mut rest).chars().map(WordPart::Text));
            }
            ('$', _) if rest.starts_with('(') => parts.push(WordPart::Substitution(substitution(&mut rest, parser)?)),
            ('$', _) => parts.extend(variable(&mut rest)),
            _ => parts.push(WordPart::Text(first)),
        }
    }
    Ok(parts)
}

fn take(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

/// A substitution ends at the first `)` that completes a command, whatever quotes and here-documents lie between.
fn substitution(rest: &mut &str, parser: &mut Parser) -> PolicyResult<Program> {
    let mut cause = None;
    for (end, _) in rest.match_indices(')') {
        let inside = if rest[1..end].trim().is_empty() { "(:)" } else { &rest[..=end] };
        match parser.parse(inside) {
            Ok(program) => {
                *rest = &rest[end + 1..];
                return Ok(program);
            }
            Err(Denial::TooComplex) => return Err(Denial::TooComplex),
            Err(invalid) => cause = Some(invalid),
        }
    }
    Err(cause.unwrap_or_else(|| syntax::invalid(SyntaxError::UnclosedSubstitution)))
}

fn backquoted(rest: &mut &str) -> String {
    let mut script = String::new();
    while let Some(next) = take(rest) {
        match next {
            '`' => break,
            '\\' if rest.starts_with(['`', '$', '\\']) => script.extend(take(rest)),
            _ => script.push(next),
        }
    }
    script
}

/// What follows the name in `${name:-word}` stays in `rest`, so that its substitutions are found too.
fn variable(rest: &mut &str) -> Vec<WordPart> {
    let inside = rest.strip_prefix('{').unwrap_or(rest);
    let braced = inside.len() < rest.len();
    let end = inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(inside.len());
    let (name, after) = inside.split_at(end);
    *rest = after;
    match after.strip_prefix('}') {
        Some(after) if braced => *rest = after,
        _ if braced => return vec![WordPart::Text(UNKNOWN), WordPart::Variable(name.into())],
        _ if name.is_empty() && after.starts_with(['!', '$', '?', '@', '*', '#']) => *rest = &after[1..],
        _ if name.is_empty() => return vec![WordPart::Text('$')],
        _ => {}
    }
    vec![WordPart::Variable(name.into())]
}

/// The inside of `$'...'`.
fn escaped(rest: &mut &str) -> String {
    let mut text = String::new();
    while let Some(next) = take(rest) {
        match next {
            '\'' => break,
            '\\' if rest.starts_with(|c: char| c.is_digit(8)) => text.push(code(rest, 8, 3)),
            '\\' => text.extend(take(rest).map(|letter| match letter {
                'x' => code(rest, 16, 2),
                'u' => code(rest, 16, 4),
                'U' => code(rest, 16, 8),
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            _ => text.push(next),
        }
    }
    text
}

fn code(rest: &mut &str, radix: u32, most: usize) -> char {
    let (digits, after) = rest.split_at(rest.chars().take(most).take_while(|c| c.is_digit(radix)).count());
    *rest = after;
    u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).unwrap_or(UNKNOWN)
}
