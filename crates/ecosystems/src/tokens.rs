//! Splits source into words, literals and punctuation, without comments. Accepts text that does not compile.

use std::ops::Range;

use crate::paths::Language;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Word,
    /// A string, a character or a regular expression, with its quotes.
    Literal,
    Mark,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// The index of the other bracket of a pair; for any other token, its own.
    partner: usize,
}

pub(crate) struct Tokens<'a> {
    pub source: &'a str,
    pub all: Vec<Token<'a>>,
    pub balanced: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str, language: Language) -> Self {
        let mut tokens = Self { source, all: Vec::new(), balanced: true };
        let mut open: Vec<usize> = Vec::new();
        let mut start = 0;
        while let Some(first) = source[start..].chars().next() {
            let rest = &source[start..];
            if first.is_whitespace() || first == '\u{feff}' {
                start += first.len_utf8();
                continue;
            }
            if let Some(length) = comment(rest, language) {
                start += length;
                continue;
            }
            let (kind, length) = match literal(rest, language, tokens.all.last(), start) {
                Some(length) => (Kind::Literal, length),
                None if is_word(first) => (Kind::Word, rest.find(|c| !is_word(c)).unwrap_or(rest.len())),
                None => (Kind::Mark, first.len_utf8()),
            };
            let index = tokens.all.len();
            tokens.all.push(Token { kind, text: &rest[..length], start, partner: index });
            match first {
                '(' | '[' | '{' => open.push(index),
                ')' | ']' | '}' => match open.pop() {
                    Some(opener) => (tokens.all[opener].partner, tokens.all[index].partner) = (index, opener),
                    None => tokens.balanced = false,
                },
                _ => {}
            }
            start += length;
        }
        tokens.balanced &= open.is_empty();
        tokens
    }

    /// Empty past either end, so that looking around needs no bounds.
    pub fn text(&self, index: usize) -> &'a str {
        self.all.get(index).map_or("", |token| token.text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn is(&self, index: usize, kind: Kind) -> bool {
        self.all.get(index).is_some_and(|token| token.kind == kind)
    }

    pub fn partner(&self, index: usize) -> usize {
        self.all.get(index).map_or(index, |token| token.partner)
    }

    /// The index after this token, or after the group that it opens.
    pub fn next(&self, index: usize) -> usize {
        self.partner(index).max(index) + 1
    }

    /// The indices in `range` that are not nested in brackets within it.
    pub fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&index| Some(self.next(index))).take_while(move |&i| i < range.end)
    }

    pub fn texts(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> {
        range.map(|index| self.text(index))
    }

    /// The tokens without spaces, and with `""` for each literal, for patterns that must not match inside strings.
    pub fn code(&self, range: Range<usize>) -> String {
        range.map(|index| if self.is(index, Kind::Literal) { "\"\"" } else { self.text(index) }).collect()
    }

    pub fn bytes(&self, range: Range<usize>) -> Range<usize> {
        let tokens = self.all.get(range.start..range.end.min(self.all.len())).unwrap_or_default();
        tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.start..last.start + last.text.len())
    }

    /// The white space before a token that is the first of its line.
    pub fn indent(&self, index: usize) -> Option<usize> {
        let before = &self.source[..self.all.get(index)?.start];
        let rest = before.trim_end_matches([' ', '\t']);
        (rest.ends_with('\n') || matches!(rest, "" | "\u{feff}")).then_some(before.len() - rest.len())
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn comment(rest: &str, language: Language) -> Option<usize> {
    let line = || rest.find('\n').unwrap_or(rest.len());
    if matches!(language, Language::Python | Language::Ruby) {
        let block = || rest.find("\n=end").filter(|_| language == Language::Ruby);
        return if rest.starts_with("=begin") { block().map(|end| end + 5) } else { rest.starts_with('#').then(line) };
    }
    if !rest.starts_with("/*") {
        return rest.starts_with("//").then(line);
    }
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match rest.as_bytes().get(at..at + 2)? {
            b"*/" => (depth, at) = (depth - 1, at + 2),
            b"/*" if language == Language::Rust => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}

fn literal(rest: &str, language: Language, previous: Option<&Token>, start: usize) -> Option<usize> {
    let touches_word =
        previous.is_some_and(|token| token.kind == Kind::Word && token.start + token.text.len() == start);
    match (language, *rest.as_bytes().first()?) {
        (Language::Rust, b'r' | b'b' | b'c') => {
            let opening = re!(r#"^[bc]?r(#*)""#).captures(rest)?;
            let closing = format!("\"{}", &opening[1]);
            rest[opening[0].len()..].find(&closing).map(|end| opening[0].len() + end + closing.len())
        }
        (Language::Rust, b'\'') => re!(r"^'(\\.[^'\n]{0,9}|[^\\'])'").find(rest).map(|found| found.end()),
        (Language::Rust, b'"') => quoted(rest, "\"", true),
        (Language::Python | Language::Annotated, _) if rest.starts_with("\"\"\"") => quoted(rest, "\"\"\"", true),
        (Language::Python, _) if rest.starts_with("'''") => quoted(rest, "'''", true),
        (Language::Go | Language::Annotated, b'`') => rest[1..].find('`').map(|end| end + 2),
        (Language::JavaScript, b'`') => template(rest),
        // An apostrophe in the text of a JSX element.
        (Language::JavaScript, b'\'') if touches_word => None,
        (Language::JavaScript, b'/') => {
            let divides = previous.is_some_and(|token| match token.kind {
                Kind::Mark => matches!(token.text, ")" | "]" | "}" | "<"),
                _ => token.text != "return",
            });
            let pattern = re!(r"^/(\\.|\[(\\.|[^\]\\\n])*\]|[^/\\\[\n])+/");
            if divides { None } else { pattern.find(rest).map(|found| found.end()) }
        }
        (_, b'"' | b'\'') => quoted(rest, &rest[..1], false),
        _ => None,
    }
}

fn quoted(rest: &str, quote: &str, spans_lines: bool) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut at = quote.len();
    loop {
        match bytes.get(at)? {
            b'\\' => at += if bytes[at..].starts_with(b"\\\r\n") { 3 } else { 2 },
            b'\n' if !spans_lines => return None,
            _ if bytes[at..].starts_with(quote.as_bytes()) => return Some(at + quote.len()),
            _ => at += 1,
        }
    }
}

fn template(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let (mut open, mut at) = (vec![b'`'], 1);
    while let Some(&inside) = open.last() {
        match (inside, *bytes.get(at)?) {
            (_, b'\\') => at += 1,
            (b'`', b'`') | (b'{', b'}') => open.truncate(open.len() - 1),
            (b'`', b'$') if bytes.get(at + 1) == Some(&b'{') => {
                open.push(b'{');
                at += 1;
            }
            (b'{', opener @ (b'{' | b'`')) => open.push(opener),
            (b'{', b'"' | b'\'') => at += quoted(&rest[at..], &rest[at..=at], false).map_or(0, |length| length - 1),
            _ => {}
        }
        at += 1;
    }
    Some(at)
}
