//! What this crate tells users.

use std::path::Path;

use sereno_protocol::{Message, Role, errors, messages};

messages! {
    #[catalogue = "host"]
    /// Completes "could not ...".
    pub enum Doing<'a> {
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
        ExpectedPrice,
        ExpectedPercent,
        ExpectedDuration,
        ExpectedSize,
        ExpectedServerCommand,
        ExpectedOneKindOfServer,
        ExpectedHttps,
        ExpectedUrlWithoutKey,
    }

    #[catalogue = "host"]
    /// Completes "the agent `NAME` ...".
    pub enum AgentProblem {
        UnexpectedField { field: String },
        InvalidPrice,
        NeedsCommand,
        NeedsProvider,
        NeedsModel,
        NeedsBaseUrl,
        NeedsLoginFiles,
        NeedsLoginCommand,
        NeedsOneCloud,
        InvalidCloudId,
        CloudNeedsAnthropic,
        TwoKeys,
    }

    #[catalogue = "host"]
    /// A mistake on one line of `config.toml`.
    pub enum ConfigError<'a> {
        NotUnicode,
        NotToml { cause: &'a str },
        NotTable,
        KeyInFile,
        InvalidAgent { agent: &'a str, problem: AgentProblem },
        UnknownRole { role: &'a str, roles: &'a [&'a str] },
        UnknownAgent { role: &'a str, agent: &'a str },
        MisplacedUnconfined,
        FallbackEffort,
    }

    #[catalogue = "host-field"]
    /// Shown beside a field of a form.
    pub enum FieldProblem<'a> {
        Required,
        OpenQuote,
        InEntry { n: usize, problem: InvalidValue },
        NameBlank,
        NameTaken { name: &'a str },
        NameOfKey { name: &'a str },
        NotServerName,
        NotCloudId,
        NotLoginFiles,
        LoginToGateway,
        KeyOfOtherServer,
        SharedKey,
        KeyNameTaken,
    }

    #[catalogue = "host"]
    pub enum HostMessage<'a> {
        ServerOnPort { port: String },
        CorrectLine,
        AvoidKeychain { name: &'a str },
    }
}

errors! {
    #[catalogue = "host"]
    /// `otherwise` says how to do without the keychain.
    pub enum HostError<'a> {
        NoHome = Settings,
        NoGitForWindows = Settings,
        PowerSilent = Io,
        NoAgent = Settings,
        PriceNeedsModel = BadInput,
        PriceNotAmount = BadInput,
        NoAgentForRole { role: Role } = Settings,
        NeedsNameAndModel = BadInput,
        NeedsAddress = BadInput,
        NoSuchEntry { name: &'a str } = NotFound,
        NeedsHeir { name: &'a str } = BadInput,
        NotBroken = NotFound,
        ChangedSinceRead = BadInput,
        KeyUnnamed = BadInput,
        KeyEmpty = BadInput,
        KeyMultiline = BadInput,
        KeyInvalidCharacter = BadInput,
        KeyTooLong { most: usize } = BadInput,
        KeyTooLongForKeychain { most: u32, otherwise: &'a Message } = BadInput,
        KeychainSilent { otherwise: &'a Message } = KeychainLocked,
        KeychainLocked { otherwise: &'a Message } = KeychainLocked,
        KeychainAbsent { otherwise: &'a Message } = KeychainAbsent,
        KeychainBroken { cause: String, otherwise: &'a Message } = KeychainAbsent,
        KeychainEntryUnusable { name: &'a str } = Key,
        WebhookScheme = BadInput,
        WebhookTimeout { seconds: u64 } = Io,
        WebhookNoConnection = Io,
        WebhookStatus { status: String } = Io,
    }
}
