//! Cuts files and listings to the size that one tool call may add to a conversation.

use super::runner::{CallResult, ToolError, ToolOutput};

pub const MAX_BYTES: usize = 48_000;
const MAX_LINES: usize = 2000;

pub fn truncate(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_BYTES)]
}

pub fn page(file: &str, offset: usize, limit: Option<usize>) -> CallResult {
    let (total, skipped) = (file.lines().count(), offset.saturating_sub(1));
    if total == 0 {
        return Ok(ToolOutput::new(true, pluralize(0, "line"), "[The file is empty.]".into()));
    }
    if skipped >= total {
        return Err(ToolError::ForModel(format!("the file has only {}", pluralize(total, "line"))));
    }
    let (mut text, mut shown) = (String::new(), 0);
    for line in file.split_inclusive('\n').skip(skipped).take(limit.unwrap_or(MAX_LINES).min(MAX_LINES)) {
        if shown > 0 && text.len() + line.len() > MAX_BYTES {
            break;
        }
        text.push_str(truncate(line));
        if line.len() > MAX_BYTES {
            text.push_str("\n[The rest of this line is left out.]\n");
        }
        shown += 1;
    }
    let last = skipped + shown;
    if last < total {
        text.push_str(&format!("[Lines {} to {last} of {total}. Go on with offset {}.]", skipped + 1, last + 1));
    }
    Ok(ToolOutput::new(true, pluralize(shown, "line"), text))
}

pub fn listing(mut lines: Vec<String>, max: usize, noun: &str) -> ToolOutput {
    let mut summary = pluralize(lines.len().min(max), noun);
    if lines.is_empty() {
        lines.push("[Nothing was found.]".into());
    } else if lines.len() > max {
        lines.truncate(max);
        lines.push("[There is more. Narrow the search.]".into());
        summary = format!("over {summary}");
    }
    ToolOutput::new(true, summary, lines.join("\n"))
}

fn pluralize(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
