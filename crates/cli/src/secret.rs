//! Reading a secret, which never passes through a command line.

use std::io::{self, IsTerminal, Read};

use sereno_protocol::{ErrorCode, Failure, KeyText, OrFail, Result};

const MOST_BYTES: u64 = 64 << 10;

/// From a hidden prompt, or from stdin where that is no terminal. `what` is `key` or `address`.
pub fn read(what: &str, name: &str) -> Result<KeyText> {
    let text = if io::stdin().is_terminal() {
        rpassword::prompt_password(format!("The {what} for {} (not shown): ", name.escape_debug()))
    } else {
        let mut bytes = Vec::new();
        io::stdin().take(MOST_BYTES + 1).read_to_end(&mut bytes).and_then(|length| {
            match encoding_rs::UTF_8.decode(&bytes) {
                (text, _, false) if length as u64 <= MOST_BYTES => Ok(text.into_owned()),
                _ => Err(io::Error::other(format!("stdin is not text of at most {} KiB", MOST_BYTES >> 10))),
            }
        })
    };
    match text.or_fail(ErrorCode::BadInput, format_args!("read the {what}"))?.trim() {
        "" => Err(Failure::new(ErrorCode::BadInput, format!("the {what} is empty"))
            .hint("type it at the prompt, or pipe it to stdin")),
        secret => Ok(KeyText(secret.to_owned())),
    }
}
