//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{FeatureId, Message, Role, Usd, errors, messages};

messages! {
    #[catalogue = "sessions-agent"]
    pub(crate) enum AgentMessage<'a> {
        BillsNobody,
        BillsKey,
        CapExact,
        WithModel { agent: &'a Message, model: &'a str },
        AtServer { agent: &'a Message, url: &'a str },
        BillsByCommand,
        CapBySession,
        BillsClaude,
        BillsChatgpt,
        BillsLogin,
        BillsUnknown,
        CapByPlan,
        CapByJob,
        CapByRequest,
        ReadRecording,
    }
}

messages! {
    #[catalogue = "sessions"]
    pub(crate) enum SessionMessage<'a> {
        SetUpTemplates,
        FillPrompt { name: &'a str },
        NotAllowed,
        OverMonthlyBudget { budget: Usd },
        OverTokens { tokens: u64 },
        OverBudget { budget: Usd },
        RaiseLimit { setting: &'a str },
        RaiseTokenCap,
        TriedToConnect { role: Role },
        MoveUnsavedWork { path: &'a Path },
        WorkSetAside { role: Role, path: &'a Path, cause: &'a Message },
        WorkNotSaved { id: &'a FeatureId },
        EncodeNote,
        ExportLogins,
        InstallPlaywright,
        CheckNode,
        TookTooLong,
        Stalled { time: &'a str },
    }
}

errors! {
    #[catalogue = "sessions-agent"]
    pub(crate) enum AgentError<'a> {
        NotRecorded { role: Role } = Agent,
        NoKey { key_name: &'a str } = Key,
        NoKeyVariable { agent: &'a str, variable: &'a str } = Key,
        NoKeyFromCommand { agent: &'a str, command: &'a str, output: &'a str } = Key,
        KeyOfOtherServer { name: &'a str } = BadInput,
        TakesNoBaseUrl { name: &'a str } = Settings,
        NeedsKeyAs { name: &'a str } = Settings,
        HasNoSignIn { name: &'a str } = Settings,
        NotSetUp { name: &'a str } = Settings,
        NotOnPath { program: &'a str, name: &'a str } = Settings,
        UnknownCli { name: &'a str, names: &'a [&'a str] } = BadInput,
    }
}

errors! {
    #[catalogue = "sessions"]
    pub(crate) enum SessionError<'a> {
        HoldsSecret = BadInput,
        FeatureChanged = Stale,
        SignInOpen = WrongState,
        ChromiumFailed { output: &'a str } = Io,
        BadServerName { name: &'a str } = Settings,
        NoChromium = Settings,
        BrowserBroken { program: &'a Path, output: &'a str } = Settings,
        ToolFailed { doing: &'a Message, cause: &'a Message } = Settings,
    }
}
