//! A file or a pipe that the user names.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use sereno_protocol::{ErrorCode, Failure, OrFail, Result, Source};

use crate::print::note;
use crate::project::absolute;

const MOST_PIPED_BYTES: u64 = 20 << 20;

/// A pipe belongs to this process, so its text is sent. A file is left for the executor to read.
pub fn source(file: &Path, what: &str) -> Result<Source> {
    if file == Path::new("-") {
        if io::stdin().is_terminal() {
            note(format_args!("Type or paste {what}, then press Ctrl-D."));
        }
        return piped(io::stdin(), "stdin", what);
    }
    match fs::metadata(file) {
        Ok(found) if !found.is_file() && !found.is_dir() => {
            let name = file.display().to_string();
            piped(File::open(file).or_fail(ErrorCode::BadInput, format_args!("open {name}"))?, &name, what)
        }
        _ => Ok(Source::File { path: absolute(&fs::canonicalize(file).unwrap_or_else(|_| file.to_owned()))? }),
    }
}

pub fn text(file: &Path, what: &str) -> Result<String> {
    match source(file, what)? {
        Source::File { path } => sereno_plan::read_plain(path.as_ref()),
        Source::Text { text } => Ok(text),
    }
}

fn piped(pipe: impl Read, name: &str, what: &str) -> Result<Source> {
    let mut bytes = Vec::new();
    pipe.take(MOST_PIPED_BYTES + 1)
        .read_to_end(&mut bytes)
        .or_fail(ErrorCode::BadInput, format_args!("read {name}"))?;
    let refuse = |why: String| {
        Err(Failure::new(ErrorCode::BadInput, format!("{name} {why}")).hint(format!("give {what} as UTF-8 text")))
    };
    match encoding_rs::UTF_8.decode(&bytes) {
        _ if bytes.len() as u64 > MOST_PIPED_BYTES => refuse(format!("holds more than {} MiB", MOST_PIPED_BYTES >> 20)),
        (text, _, malformed) if malformed || text.contains('\0') => refuse("is not text".to_owned()),
        (text, ..) => Ok(Source::Text { text: text.into_owned() }),
    }
}
