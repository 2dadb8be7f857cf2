//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{FeatureId, Message, Role, Usd, messages};

messages! {
    #[catalogue = "sessions-agent"]
    pub(crate) enum AgentMessage<'a> {
        NoKey { key_name: &'a str },
        EnterKey { key_name: &'a str },
        NoKeyVariable { agent: &'a str, variable: &'a str },
        ExportKey,
        NotBuiltIn { name: &'a str },
        BillsNobody,
        BillsKey,
        CapExact,
        KeyOfOtherServer { name: &'a str },
        RenameOrRemoveKey { name: &'a str },
        WithModel { agent: &'a Message, model: &'a str },
        AtServer { agent: &'a Message, url: &'a str },
        BuiltIn { name: &'a str },
        BillsByCommand,
        CapBySession,
        BillsClaude,
        BillsChatgpt,
        BillsLogin,
        BillsUnknown,
        CapByPlan,
        CapByJob,
        CapByRequest,
        TakesNoBaseUrl { name: &'a str },
        NeedsKeyAs { name: &'a str },
        ChangeConfig,
        NotOnPath { program: &'a str },
        InstallProgram { name: &'a str },
        UnknownCli { name: &'a str },
        NameCli { names: &'a [&'a str] },
        HasNoSignIn { name: &'a str },
        NotSetUp { name: &'a str },
        ListAgents,
        ReadRecording,
        NotRecorded { role: Role },
        RestartDemo,
    }
}

messages! {
    #[catalogue = "sessions"]
    pub(crate) enum SessionMessage<'a> {
        SetUpTemplates,
        FillPrompt { name: &'a str },
        NotAllowed,
        HoldsSecret,
        OverMonthlyBudget { budget: Usd },
        OverTokens { tokens: u64 },
        OverBudget { budget: Usd },
        RaiseLimit { setting: &'a str },
        TriedToConnect { role: Role },
        MoveUnsavedWork { path: &'a Path },
        FeatureChanged,
        WorkSetAside { role: Role, path: &'a Path, cause: &'a Message },
        WorkNotSaved { id: &'a FeatureId },
        EncodeNote,
        BadServerName { name: &'a str },
        RenameServer,
        MakeBrowserFolder,
        SignInOpen,
        CloseSignIn,
        ExportLogins,
        ChromiumFailed { output: &'a str },
        NeedsDisplay,
        NoChromium,
        InstallChromium,
        InstallPlaywright,
        CheckNode,
        MakeFolderIn { path: &'a Path },
        TookTooLong,
        ToolFailed { doing: &'a Message, cause: &'a Message },
        Stalled { time: &'a str },
    }
}
