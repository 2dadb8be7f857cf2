//! Leaves code out of what is sent unasked.

use sereno_protocol::{Argument, Message};

const LEFT_OUT: &str = "[…]";
const LONGEST_NAME: usize = 100;

/// One of Sereno's sentences, without what it quotes of programs and agents. Single names stay: ids, hosts and paths.
pub(crate) fn sentence(message: &Message) -> Message {
    match message {
        Message::Text(text) if is_name(text) => message.clone(),
        Message::Text(_) => Message::text(LEFT_OUT),
        Message::Coded(coded) => {
            let args = coded.args.iter().map(|(name, value)| (name.clone(), argument(value)));
            Message::coded(coded.code.clone(), args.collect())
        }
    }
}

fn argument(value: &Argument) -> Argument {
    match value {
        Argument::Number(_) => value.clone(),
        Argument::Message(message) => Argument::Message(sentence(message)),
        Argument::List { items, separator } => Argument::joined(items.iter().map(argument), separator),
    }
}

fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && text.chars().all(|c| c.is_alphanumeric() || "._-/:@#$*".contains(c))
}

/// An agent's own words, without fenced or indented blocks, lines that look like code, or inline code beyond a name.
pub(crate) fn prose(text: &str) -> String {
    let mut kept: Vec<String> = Vec::new();
    let mut fence: Option<String> = None;
    for line in text.lines() {
        let is_in_block = fence.is_some();
        let trimmed = line.trim();
        match &fence {
            Some(mark) if trimmed.starts_with(mark.as_str()) => fence = None,
            Some(_) => {}
            None => fence = opening_fence(trimmed),
        }
        if !is_in_block && fence.is_none() && !looks_like_code(line) {
            kept.push(without_inline_code(line));
        } else if kept.last().is_none_or(|last| last != LEFT_OUT) {
            kept.push(LEFT_OUT.to_owned());
        }
    }
    kept.join("\n")
}

fn opening_fence(line: &str) -> Option<String> {
    let mark: String = line.chars().take_while(|c| matches!(c, '`' | '~')).collect();
    (mark.len() >= 3 && !line[mark.len()..].contains(&mark)).then_some(mark)
}

fn looks_like_code(line: &str) -> bool {
    let is_indented = line.starts_with("    ") || line.starts_with('\t');
    is_indented && !line.trim().is_empty() || [";", "{", "}", "):"].iter().any(|end| line.trim_end().ends_with(end))
}

fn without_inline_code(line: &str) -> String {
    let line = line.replace("```", "`");
    let parts = line
        .split('`')
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 && !is_name(part.trim_end_matches("()")) { LEFT_OUT } else { part });
    parts.collect::<Vec<_>>().join("`")
}
