//! Files and listings, in the portions that one call may add to a conversation.

use super::bench::{Done, Outcome, Undone};

pub const MAX_BYTES: usize = 48_000;
const MAX_LINES: usize = 2000;

pub fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_BYTES)]
}

pub fn page(file: &str, offset: usize, limit: Option<usize>) -> Outcome {
    let (total, skipped) = (file.lines().count(), offset.saturating_sub(1));
    if total == 0 {
        return Ok(Done::new(true, counted(0, "line"), "[The file is empty.]".into()));
    }
    if skipped >= total {
        return Err(Undone::Call(format!("the file has only {}", counted(total, "line"))));
    }
    let (mut text, mut shown) = (String::new(), 0);
    for line in file.split_inclusive('\n').skip(skipped).take(limit.unwrap_or(MAX_LINES).min(MAX_LINES)) {
        if shown > 0 && text.len() + line.len() > MAX_BYTES {
            break;
        }
        text.push_str(start_of(line));
        if line.len() > MAX_BYTES {
            text.push_str("\n[The rest of this line is left out.]\n");
        }
        shown += 1;
    }
    let last = skipped + shown;
    if last < total {
        text.push_str(&format!("[Lines {} to {last} of {total}. Go on with offset {}.]", skipped + 1, last + 1));
    }
    Ok(Done::new(true, counted(shown, "line"), text))
}

pub fn listing(mut lines: Vec<String>, most: usize, noun: &str) -> Done {
    let mut summary = counted(lines.len().min(most), noun);
    if lines.is_empty() {
        lines.push("[Nothing was found.]".into());
    } else if lines.len() > most {
        lines.truncate(most);
        lines.push("[There is more. Narrow the search.]".into());
        summary = format!("over {summary}");
    }
    Done::new(true, summary, lines.join("\n"))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
