//! Markdown as lines. Task lists and specs are indented too loosely to take their structure from CommonMark, so the
//! parser is used only to find code, comments and front matter.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::feature_json::Fields;
use crate::name::headline;

const LONGEST_FRONT_MATTER: usize = 64 << 10;

pub(crate) struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
    pub indent: usize,
    /// In a code fence, a comment or front matter, so it gives the document no structure.
    pub literal: bool,
}

impl<'a> Line<'a> {
    /// The level and the text.
    pub(crate) fn heading(&self) -> Option<(usize, &'a str)> {
        let title = self.text.trim_start_matches('#');
        let level = self.text.len() - title.len();
        (!self.literal && (1..=6).contains(&level) && title.starts_with(char::is_whitespace))
            .then(|| (level, title.trim()))
    }

    /// The text after a bullet or a number.
    pub(crate) fn item(&self) -> Option<&'a str> {
        let unnumbered = self.text.trim_start_matches(|c: char| c.is_ascii_digit());
        let marks: &[char] = if unnumbered.len() < self.text.len() { &['.', ')'] } else { &['-', '*', '+', '•'] };
        let rest = unnumbered.strip_prefix(marks)?;
        (!self.literal && rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
    }

    pub(crate) fn is_rule(&self) -> bool {
        !self.literal && self.text.len() >= 3 && self.text.trim_matches(['-', '*', '_', '=']).is_empty()
    }
}

pub(crate) fn lines(text: &str) -> Vec<Line<'_>> {
    let events = Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter();
    let literal = events.filter(|(event, range)| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => true,
        Event::Start(Tag::MetadataBlock(_)) => range.start == 0,
        Event::Start(Tag::HtmlBlock) => text[range.clone()].trim_start().starts_with("<!--"),
        _ => false,
    });
    let mut literal = literal.map(|(_, range)| range).peekable();
    let mut end = 0;
    let line = |(index, raw): (usize, _)| {
        let raw: &str = raw;
        let margin = &raw[..raw.len() - raw.trim_start().len()];
        let start = end + margin.len();
        end += raw.len() + 1;
        while literal.next_if(|range| range.end <= start).is_some() {}
        let indent = margin.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
        (index + 1, indent, literal.peek().is_some_and(|range| range.start <= start))
    };
    let described = text.split('\n').enumerate().map(line).zip(text.split('\n'));
    described.map(|((number, indent, literal), raw)| Line { number, text: raw.trim(), indent, literal }).collect()
}

/// The fields of the YAML between two `---` lines at the start, and the text after it.
pub(crate) fn front_matter(text: &str) -> Option<(Fields, &str)> {
    let found = pattern!(r"(?s)^\s*--- *\n(.*?\n)--- *(?:\n|$)").captures(text)?;
    let yaml = Some(&found[1]).filter(|yaml| yaml.len() <= LONGEST_FRONT_MATTER)?;
    // Backlog.md accepts `assignee: @name`, which YAML does not.
    let yaml = pattern!(r"(?m)^(assignee|reporter):.*\n([ \t]*- .*\n)*").replace_all(yaml, "");
    let yaml = yaml.replace('\t', "  ");
    Some((serde_saphyr::from_str(&yaml).ok()?, &text[found[0].len()..]))
}

/// The heading that a document opens with.
pub(crate) fn title(lines: &[Line<'_>]) -> Option<String> {
    let opening = lines.iter().filter(|line| !line.literal && !line.text.is_empty()).take(5).enumerate();
    let mut headings = opening.filter_map(|(at, line)| line.heading().filter(|(level, _)| at == 0 || *level == 1));
    headings.next().map(|(_, title)| headline(&title.replace("**", "")))
}

/// The lines after `lines[0]`, a list item, that belong to it.
pub(crate) fn body<'a, 'b>(lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
    let mut end = 1;
    for (at, line) in lines.iter().enumerate().skip(1).filter(|(_, line)| !line.text.is_empty()) {
        let unbroken = at == end && line.item().is_none() && !line.is_rule();
        if line.heading().is_some() || (line.indent <= lines[0].indent && !unbroken) {
            break;
        }
        end = at + 1;
    }
    &lines[1..end]
}

/// The lines after `lines[0]`, a heading, up to the next of its level.
pub(crate) fn section<'a, 'b>(lines: &'b [Line<'a>], level: usize) -> &'b [Line<'a>] {
    let ends = |line: &Line<'_>| line.heading().is_some_and(|(other, _)| other <= level);
    &lines[1..=lines[1..].iter().position(ends).unwrap_or(lines.len() - 1)]
}

/// The lines as one text, without the margin that they share.
pub(crate) fn joined<'a>(lines: impl IntoIterator<Item = &'a Line<'a>, IntoIter: Clone>) -> String {
    let lines = lines.into_iter().filter(|line| !line.is_rule());
    let margin = lines.clone().filter(|line| !line.text.is_empty()).map(|line| line.indent).min().unwrap_or(0);
    let lines = lines.map(|line| " ".repeat(line.indent.saturating_sub(margin)) + line.text);
    lines.collect::<Vec<_>>().join("\n").trim_end().trim_start_matches('\n').to_owned()
}
