//! What this crate tells users, and agents whose server fails.

use std::error::Error;

use sereno_protocol::{errors, messages};

messages! {
    #[catalogue = "mcp"]
    /// Completes "could not ...".
    pub(crate) enum Doing {
        OpenRelay,
        WaitForBrowser,
        EncodeLogin,
    }

    #[catalogue = "mcp-login"]
    pub enum LoginMessage<'a> {
        Open { name: &'a str, address: &'a str },
        Page,
        Stored { name: &'a str },
        Held { name: &'a str },
        Removed { name: &'a str },
        AvoidKeychain { name: &'a str },
    }
}

errors! {
    #[catalogue = "mcp"]
    pub(crate) enum McpError<'a> {
        UnknownServer { name: &'a str } = NotFound,
        NoKeyVariable { name: &'a str, variable: &'a str } = Key,
        NoKey { name: &'a str, key_name: &'a str } = Key,
        KeyUnusable { name: &'a str } = Key,
        KeyRefused { name: &'a str } = Key,
        NeedsLogin { name: &'a str } = Key,
        NeedsScope { name: &'a str, scope: &'a str } = Key,
        Failed { name: &'a str, cause: &'a str } = Io,
        Silent { name: &'a str, seconds: u64 } = Io,
        UnreadableRequest = BadInput,
        HasKey { name: &'a str } = Settings,
        NotEncrypted { name: &'a str } = Settings,
        LoginFailed { name: &'a str, cause: &'a str } = Key,
        LoginCancelled { name: &'a str } = Cancelled,
        LoginUnfinished { name: &'a str, minutes: u64 } = Key,
    }
}

/// An error followed by its causes, since an HTTP client's own message leaves out why a connection failed.
pub(crate) fn with_causes(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source()).map(ToString::to_string);
    causes.fold(error.to_string(), |text, cause| if text.contains(&cause) { text } else { format!("{text}: {cause}") })
}
