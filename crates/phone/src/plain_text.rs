//! Text that Telegram shows as it is, and within its limits. It counts lengths and offsets in UTF-16 units.

use serde_json::{Value, json};

/// Begins each line of an agent's or a program's text, so that none can pass for one of Sereno's.
pub(crate) const QUOTE: &str = "│ ";
/// They only show something. Whatever acts is a button.
pub(crate) const COMMANDS: [&str; 3] = ["/status", "/review", "/help"];
const LONGEST_MESSAGE: usize = 4096;
/// Telegram is reported to ignore those after the hundredth.
const MOST_ENTITIES: usize = 90;

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The longest start of `text` with at most `most` units.
fn start(text: &str, most: usize) -> &str {
    let mut used = 0;
    let over = text.char_indices().find(|(_, c)| {
        used += c.len_utf16();
        used > most
    });
    over.map_or(text, |(at, _)| &text[..at])
}

pub(crate) fn shortened(text: &str, most: usize) -> String {
    if length(text) <= most { text.to_owned() } else { format!("{}…", start(text, most - 1)) }
}

/// Without control characters, or those that reorder the text around them.
pub(crate) fn printable(text: &str) -> String {
    let is_hidden = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c| is_hidden(c) && c != '\n' && c != '\t', "")
}

/// As many messages as it takes, cut at the ends of lines where it can be.
pub(crate) fn split(text: &str) -> Vec<String> {
    let mut parts = Vec::new();
    let mut rest = text.trim().to_owned();
    while length(&rest) > LONGEST_MESSAGE {
        let fits = start(&rest, LONGEST_MESSAGE);
        let (part, mark) = match fits.rfind('\n') {
            Some(end) => (&fits[..end], ""),
            None => (fits, if fits.starts_with(QUOTE) { QUOTE } else { "" }),
        };
        parts.push(part.to_owned());
        rest = format!("{mark}{}", rest[part.len()..].trim_start());
    }
    parts.push(rest);
    parts
}

/// Even with no parse mode, Telegram makes links of commands, mentions and addresses, except inside `code`. This marks
/// as `code` each word that could become one.
pub(crate) fn code_entities(text: &str) -> Value {
    let mut spans: Vec<(usize, usize)> = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        for piece in line.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end().trim_end_matches(['.', ',']);
            let is_own_command = COMMANDS.contains(&word) && !line.starts_with(QUOTE);
            if could_be_link(word) && !is_own_command {
                let from = if spans.len() < MOST_ENTITIES { None } else { spans.pop().map(|(from, _)| from) };
                spans.push((from.unwrap_or(offset), offset + length(word)));
            }
            offset += length(piece);
        }
    }
    spans.iter().map(|(from, to)| json!({"type": "code", "offset": from, "length": to - from})).collect()
}

fn could_be_link(word: &str) -> bool {
    let is_amount = word.matches('.').count() == 1 && !word.contains(char::is_alphabetic);
    word.contains(['/', '@']) || word.contains('.') && !is_amount
}
