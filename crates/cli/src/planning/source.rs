//! A file or a pipe that the user names.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use sereno_protocol::{ErrorCode, Failure, FileAction, OrFail, Result, Source};

use crate::messages::{Input, PlanText};
use crate::print::note;
use crate::project::absolute;

const MOST_PIPED_BYTES: u64 = 20 << 20;

/// A pipe belongs to this process, so its text is sent. A file is left for the executor to read.
pub fn source(file: &Path, what: Input) -> Result<Source> {
    if file == Path::new("-") {
        if io::stdin().is_terminal() {
            note(PlanText::TypeInput { what });
        }
        return piped(io::stdin(), "stdin", what);
    }
    match fs::metadata(file) {
        Ok(found) if !found.is_file() && !found.is_dir() => {
            let name = file.display().to_string();
            piped(File::open(file).or_fail(ErrorCode::BadInput, FileAction::Open { path: file })?, &name, what)
        }
        _ => Ok(Source::File { path: absolute(&fs::canonicalize(file).unwrap_or_else(|_| file.to_owned()))? }),
    }
}

pub fn text(file: &Path, what: Input) -> Result<String> {
    match source(file, what)? {
        Source::File { path } => sereno_plan::read_plain(path.as_ref()),
        Source::Text { text } => Ok(text),
    }
}

fn piped(pipe: impl Read, name: &str, what: Input) -> Result<Source> {
    let mut bytes = Vec::new();
    pipe.take(MOST_PIPED_BYTES + 1)
        .read_to_end(&mut bytes)
        .or_fail(ErrorCode::BadInput, FileAction::Read { path: name.as_ref() })?;
    let refuse = |why| Err(Failure::new(ErrorCode::BadInput, why).hint(PlanText::GiveText { what }));
    match encoding_rs::UTF_8.decode(&bytes) {
        _ if bytes.len() as u64 > MOST_PIPED_BYTES => {
            refuse(PlanText::InputTooLarge { name, mib: MOST_PIPED_BYTES >> 20 })
        }
        (text, _, malformed) if malformed || text.contains('\0') => refuse(PlanText::InputNotText { name }),
        (text, ..) => Ok(Source::Text { text: text.into_owned() }),
    }
}
