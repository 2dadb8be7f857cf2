//! The pieces of Markdown that the texts share.

use std::time::Duration;

use jiff::Timestamp;
use sereno_plan::{Feature, cut, one_line};
use sereno_protocol::{Message, Time, Wording};

use crate::messages::Heading;

/// Escapes text for one line of Markdown, so that it cannot form a tag, link, image or table cell.
pub(crate) fn inline(text: &str) -> String {
    escape(&one_line(text))
}

/// Like `inline`, but text between backticks stays as it is, since Markdown would show a backslash there.
/// Nothing else on the line may hold a backtick, and the line may not be a row of a table.
pub(crate) fn inline_with_code(text: &str) -> String {
    let text = one_line(text);
    let parts: Vec<_> = text.split('`').collect();
    if parts.len() % 2 == 0 || text.contains("``") {
        return inline(&text);
    }
    let part = |(at, part): (usize, &str)| if at % 2 == 1 { part.to_owned() } else { escape(part) };
    parts.into_iter().enumerate().map(part).collect::<Vec<_>>().join("`")
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('<', "\\<").replace('[', "\\[").replace('|', "\\|")
}

pub(crate) fn feature_title(feature: &Feature) -> String {
    inline(&format!("#{} {}", feature.id, feature.name))
}

/// The first sentence of the first line, cut short if it is very long.
pub(crate) fn first_sentence(text: &str) -> String {
    const LONGEST: usize = 200;
    let line = one_line(text.trim_start().lines().next().unwrap_or_default());
    let sentence = line.split_inclusive(". ").next().unwrap_or_default().trim_end();
    let short = cut(sentence, LONGEST);
    if short.len() < sentence.len() { format!("{short}…") } else { sentence.to_owned() }
}

/// RFC 3339, to the second, in UTC.
pub(crate) fn timestamp(time: Time) -> String {
    Timestamp::from_second(time.0 / 1000).unwrap_or_default().to_string()
}

pub(crate) fn duration(duration: Duration) -> String {
    match duration.as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min", seconds / 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}

/// No lines for no rows.
pub(crate) fn table<const COLUMNS: usize>(header: &str, rows: impl Iterator<Item = [String; COLUMNS]>) -> Vec<String> {
    let mut lines: Vec<_> = rows.map(|cells| format!("| {} |", cells.join(" | "))).collect();
    if !lines.is_empty() {
        lines.splice(..0, [format!("| {header} |"), format!("{}|", "|---".repeat(COLUMNS))]);
    }
    lines
}

/// Writes a report's lines in one wording.
#[derive(Clone, Copy)]
pub(crate) struct Writer(pub Wording);

impl Writer {
    pub(crate) fn text(self, message: impl Into<Message>) -> String {
        message.into().worded(self.0)
    }

    /// For a message that may hold the words of a user or an agent.
    pub(crate) fn escaped(self, message: &Message) -> String {
        inline(&message.worded(self.0))
    }

    pub(crate) fn item(self, message: impl Into<Message>) -> String {
        format!("- {}", self.text(message))
    }

    /// Leaves out the sections that have no lines.
    pub(crate) fn document(
        self,
        title: impl Into<Message>,
        summary: &str,
        sections: impl IntoIterator<Item = (Heading, Vec<String>)>,
    ) -> String {
        let mut text = format!("# {}\n\n{summary}\n", self.text(title));
        for (heading, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            text += &format!("\n## {}\n\n{}\n", self.text(heading), lines.join("\n"));
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::{first_sentence, inline_with_code};

    #[test]
    fn a_description_is_told_by_its_first_sentence() {
        assert_eq!(first_sentence("\nReads a.txt. Then more.\nAnd more"), "Reads a.txt.");
        assert!(first_sentence(&"word ".repeat(100)).ends_with("word…"));
    }

    #[test]
    fn only_text_that_is_surely_code_is_left_unescaped() {
        assert_eq!(inline_with_code("<b> is `a[0] <= 1 || b`"), "\\<b> is `a[0] <= 1 || b`");
        assert_eq!(inline_with_code("`a` and `<b>"), "`a` and `\\<b>");
        assert_eq!(inline_with_code("```<b>`"), "```\\<b>`");
    }
}
