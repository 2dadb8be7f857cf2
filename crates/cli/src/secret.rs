//! Reading a secret, which never passes through a command line.

use std::io::{self, IsTerminal, Read};

use sereno_protocol::{ErrorCode, KeyText, OrFail, Result};

use crate::messages::{CliError, Doing, Secret, SetupText};

const MOST_BYTES: u64 = 64 << 10;

/// From a hidden prompt, or from stdin where that is no terminal.
pub fn read(what: Secret, name: &str) -> Result<KeyText> {
    let text = if io::stdin().is_terminal() {
        rpassword::prompt_password(format!(
            "{} ",
            SetupText::SecretPrompt { what, name: &name.escape_debug().to_string() }
        ))
    } else {
        let mut bytes = Vec::new();
        io::stdin().take(MOST_BYTES + 1).read_to_end(&mut bytes).and_then(|length| {
            match encoding_rs::UTF_8.decode(&bytes) {
                (text, _, false) if length as u64 <= MOST_BYTES => Ok(text.into_owned()),
                _ => Err(io::Error::other(SetupText::SecretNotText { kib: MOST_BYTES >> 10 }.to_string())),
            }
        })
    };
    match text.or_fail(ErrorCode::BadInput, Doing::ReadSecret { what })?.trim() {
        "" => Err(CliError::SecretEmpty { what }.into()),
        secret => Ok(KeyText(secret.to_owned())),
    }
}
