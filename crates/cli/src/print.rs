//! All terminal output goes through here, so that no text can move the cursor, recolour or reorder the screen.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

pub use sereno_plan::one_line;
use sereno_protocol::{ErrorCode, Failure, FeatureId, OrFail, Result, with_english_strings};

use crate::messages::{CommonText, Doing};

static READER_LEFT: AtomicBool = AtomicBool::new(false);

thread_local! {
    static HELD: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// A line of the result, on stdout. A closed pipe, as with `head`, is not a failure.
pub fn say(text: impl Display) -> Result<()> {
    let line = escape_controls(&text.to_string()) + "\n";
    let is_held = HELD.with_borrow_mut(|held| held.as_mut().map(|held| held.push_str(&line)).is_some());
    if is_held { Ok(()) } else { write_out(&line) }
}

/// Writes all that `lines` says in one go. A system call for each line takes longer than all else on a large plan.
pub fn at_once(lines: impl FnOnce() -> Result<()>) -> Result<()> {
    HELD.set(Some(String::new()));
    let said = lines();
    write_out(&HELD.take().unwrap_or_default()).and(said)
}

fn write_out(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => {
            READER_LEFT.store(true, Ordering::Relaxed);
            Ok(())
        }
        written => written.or_fail(ErrorCode::Io, Doing::WriteOutput),
    }
}

pub fn reader_left() -> bool {
    READER_LEFT.load(Ordering::Relaxed)
}

pub fn json(value: &serde_json::Value) -> Result<()> {
    say(format_args!("{:#}", with_english_strings(value.clone())))
}

/// A line of progress, on stderr.
pub fn note(text: impl Display) {
    // With stderr gone there is nowhere to report that.
    writeln!(io::stderr(), "{}", escape_controls(&text.to_string())).ok();
}

/// Whether the user says yes. None when stdin is not a terminal, since nobody is there to ask.
pub fn confirm(question: impl Display) -> Result<Option<bool>> {
    if !io::stdin().is_terminal() {
        return Ok(None);
    }
    let answer = ask(format_args!("{question} {}", CommonText::YesOrNo))?.unwrap_or_default();
    Ok(Some(["y", "yes", "s", "si", "sí"].contains(&answer.to_lowercase().as_str())))
}

/// Whether the user would see a question and could answer it. With stderr sent to a file, they would not.
pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// One line, trimmed. None at the end of the input.
pub fn ask(question: impl Display) -> Result<Option<String>> {
    let mut answer = String::new();
    let length = write!(io::stderr(), "{question} ")
        .and_then(|()| io::stdin().read_line(&mut answer))
        .or_fail(ErrorCode::Io, Doing::Ask)?;
    Ok((length > 0).then(|| answer.trim().to_owned()))
}

pub fn failure(failure: &Failure) {
    note(CommonText::Error { failure: &failure.in_full() });
}

pub fn warning(failure: &Failure) {
    note(CommonText::Warning { text: &failure.in_full() });
}

/// Names the command that the user would give next.
pub fn say_next(command: &str) -> Result<()> {
    say(CommonText::Next { command })
}

/// Escapes control and text-direction characters the way JSON does, so JSON keeps its meaning.
pub fn escape_controls(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        let layout = matches!(c, '\n' | '\t') || (c == '\r' && rest.peek() == Some(&'\n'));
        if (c.is_control() && !layout) || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Indents every line after the first, so that none can pass for one of Sereno's.
pub fn hanging(text: &str, width: usize) -> String {
    text.trim_end().replace('\n', &format!("\n{:width$}", ""))
}

pub fn tag(id: &FeatureId) -> String {
    format!("#{}", one_line(&id.0))
}

pub fn tags(ids: &[FeatureId]) -> String {
    ids.iter().map(tag).collect::<Vec<_>>().join(", ")
}

pub fn ids_json(ids: &[FeatureId]) -> serde_json::Value {
    ids.iter().map(sereno_plan::id_json).collect()
}

/// As one word for a shell, in a command that the user may copy.
pub fn quoted(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "/._-+".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
