//! What this crate tells users.

use std::path::Path;

use sereno_protocol::{Message, Role, errors, messages};

messages! {
    #[catalogue = "host"]
    /// Completes "could not ...".
    pub enum Doing<'a> {
        Read { file: &'a Path },
        Write { file: &'a Path },
        MakeFolder { folder: &'a Path },
        MeasureFreeSpace,
        WatchFiles,
        KeepAwake,
        ReachWebhook,
    }

    #[catalogue = "host"]
    /// Serde keeps only the text of an error, so one of these passes through it as its variant's name.
    #[derive(strum::Display, strum::EnumString)]
    pub enum InvalidValue {
        ExpectedVariable,
        ExpectedUrl,
        ExpectedPlainUrl,
        ExpectedFullPath,
        ExpectedRepositoryPath,
        ExpectedHost,
        ExpectedPort,
        ExpectedPositive,
        ExpectedDollars,
        ExpectedDuration,
        ExpectedSize,
        ExpectedServerCommand,
    }

    #[catalogue = "host"]
    /// Completes "the agent `NAME` ...".
    pub enum AgentProblem {
        UnexpectedField { field: &'static str },
        InvalidPrice,
        NeedsCommand,
        NeedsProvider,
        NeedsModel,
        NeedsBaseUrl,
        NeedsLoginFiles,
        NeedsLoginCommand,
    }

    #[catalogue = "host"]
    pub enum ConfigError<'a> {
        NotUnicode,
        NotToml { cause: &'a str },
        NotTable,
        KeyInFile,
        InvalidAgent { agent: &'a str, problem: AgentProblem },
        UnknownRole { role: &'a str },
        UnknownAgent { role: &'a str, agent: &'a str },
        MisplacedUnconfined,
        NeedsNameAndModel,
        NeedsAddress,
    }

    #[catalogue = "host"]
    pub enum KeyError {
        KeyEmpty,
        KeyMultiline,
        KeyInvalidCharacter,
        KeyTooLong { most: usize },
        KeychainSilent,
        KeychainAbsent,
        KeychainLocked,
        KeychainBroken { cause: String },
    }

    #[catalogue = "host"]
    pub enum WebhookError {
        WebhookTimeout { seconds: u64 },
        WebhookNoConnection,
        WebhookStatus { status: String },
    }

    #[catalogue = "host"]
    pub enum Title {
        ServerOnPort { port: String },
    }

    #[catalogue = "host"]
    pub enum Hint<'a> {
        CorrectLine,
        SaveAsUnicode,
        MoveKey,
        UseRole { roles: &'a [&'a str] },
        AddAgent { agent: &'a str },
        SetDefaultRole,
        PasteKey,
        AvoidKeychain { name: &'a str },
        UnlockKeychain { otherwise: &'a Message },
        StartKeychain { otherwise: &'a Message },
        CheckWebhook,
    }
}

errors! {
    #[catalogue = "host"]
    pub enum MachineError {
        NoHome = Settings,
        PowerSilent = Io,
        NoGitForWindows = Settings,
    }
}

errors! {
    #[catalogue = "host"]
    pub enum KeyFailure<'a> {
        KeyUnnamed = BadInput,
        KeyTooLongForKeychain { most: u32 } = BadInput,
        KeychainEntryUnusable { name: &'a str } = Key,
    }
}

errors! {
    #[catalogue = "host"]
    pub enum WebhookFailure {
        WebhookScheme = BadInput,
    }
}

errors! {
    #[catalogue = "host"]
    pub enum ConfigFailure {
        NoAgentForRole { role: Role } = Settings,
    }
}
