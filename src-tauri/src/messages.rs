//! What the shell itself tells the user, and the language in which it shows every message.

use std::sync::{Mutex, PoisonError};

use sereno_protocol::{Interface, Language, Message, errors, messages};

/// The page sets it as it loads.
static LANGUAGE: Mutex<Language> = Mutex::new(Language::English);

pub fn set_language(language: Language) {
    *LANGUAGE.lock().unwrap_or_else(PoisonError::into_inner) = language;
}

pub fn localized(message: impl Into<Message>) -> String {
    message.into().worded(LANGUAGE.lock().unwrap_or_else(PoisonError::into_inner).on(Interface::App))
}

errors! {
    #[catalogue = "shell"]
    pub enum ShellError {
        KeepsEnding = Unreachable,
        NotLocal { address: String } = BadInput,
        NoBrowser { address: String } = Io,
    }
}

messages! {
    #[catalogue = "shell"]
    pub enum ShellMessage {
        Open,
        Pause,
        Resume,
        Stop,
        Quit,
        CommandFailed,
        ResumeFailed,
        ChooseFile,
        ChooseFolder,
    }

    #[catalogue = "machines-shell"]
    pub enum SshNotice<'a> {
        SshAsks { name: &'a str },
        OpenToAnswer,
    }

    #[catalogue = "shell-doing"]
    pub enum Doing {
        Send,
        AskForFile,
        OpenBrowser,
        ReadAutostart,
        ChangeAutostart,
    }
}
