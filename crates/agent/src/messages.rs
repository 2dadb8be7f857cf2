//! What this crate tells users. Text that only a model reads stays beside the code, in English.

use std::path::Path;

use sereno_execution::Exceeded;
use sereno_protocol::{Message, errors, messages};

messages! {
    #[catalogue = "agent"]
    /// Completes "could not ...".
    pub enum Doing<'a> {
        Make { path: &'a Path },
        MakeOutputFolder,
        KeepOutput,
        FindTree,
        WriteCodexSettings,
        KeepLogin,
        OpenRelay,
    }

    #[catalogue = "agent"]
    pub enum LimitReached<'a> {
        OutOfTime { time: String },
        OutOfTurns { turns: u32 },
        OutOfContext,
        OverSandboxLimit { exceeded: Exceeded },
        RepeatedCalls,
        NotDone { turns: u32 },
        ContextFull { name: &'a str },
        OwnLimit { name: &'a str },
    }

    #[catalogue = "agent"]
    /// Why a session failed, or has to wait.
    pub enum AgentError<'a> {
        UnusableAnswers { count: u32, cause: Message },
        EachTruncated,
        NotSignedIn { name: &'a str },
        WasRefused { name: &'a str, cause: &'a Message },
        MustWait { name: &'a str, cause: &'a Message },
        Failed { name: &'a str, cause: &'a Message },
        TurnInterrupted,
        StopReason { reason: String },
        ModelRejected { name: &'a str, cause: &'a str },
        WrongVersion { name: &'a str, version: String },
        Idle { name: &'a str, time: String },
        ExitedEarly { name: &'a str, status: i32, output: Message },
        FellSilent { name: &'a str, output: Message },
        Exited { name: &'a str, status: i32, problem: Message, output: Message },
        NoOutput,
        OutputEnds { end: &'a str },
        EmptyCommand,
        NoResult,
        ResultUnreadable { cause: Message },
        ResultNotObject { cause: String },
        AskedToWait,
        InvalidRetryAt { value: String },
    }

    #[catalogue = "agent"]
    pub enum Hint<'a> {
        ChooseLargerModel,
        ChooseToolModel,
        CheckKey { name: &'a str },
        SignIn { name: &'a str },
        CheckSettings { name: &'a str },
        CheckModel { name: &'a str },
        GiveLogin,
        ReadOutput,
        SetCommand,
        CheckCommand,
        UpdateCli,
        GrantRead,
        FixCommand,
        GiveTime,
        DeveloperMode,
    }

    #[catalogue = "agent"]
    /// A line from Sereno in a session's activity.
    pub enum Note<'a> {
        Retrying { reason: &'a Message, delay: String },
        CliRetrying { name: &'a str, cause: &'a str },
        Compacting,
        ModelNotes { text: &'a str },
        SubAgentSaid { text: &'a str },
        Truncated,
        UnreadableCall { cause: Message },
        Repeating,
        StoppedWithoutResult,
        LateAnswer,
        LateResult,
        DidNotExit,
        ServerFailed { name: &'a str, cause: Message },
        RanInstead { command: &'a str, why: Message },
        NotAllowed { reason: &'a Message },
    }

    #[catalogue = "agent"]
    /// How a tool call ended.
    pub enum CallSummary {
        Done,
        CallFailed,
        Cancelled,
        Lines { count: usize },
        Files { count: usize },
        MoreThan { shown: Message },
        Exit { status: i32 },
        TimedOut { time: String },
        SandboxEnded,
        Process { id: usize, state: Message },
        Running,
        Stopped,
    }

    #[catalogue = "agent"]
    /// Goes back to the model, and shows in the session's activity.
    pub enum CallError<'a> {
        UnknownTool { tool: &'a str, tools: Vec<&'a str> },
        UnknownServerTool { tool: &'a str },
        InputNotObject { tool: &'a str },
        InvalidInput { tool: &'a str, cause: String },
        FinishNotObject,
        FinishNotJson { cause: String },
        Denied { reason: Message },
        Refused { reason: Message },
        RunInstead { reason: Message, command: String },
        SessionEnding,
        PastEnd { lines: CallSummary },
        TooManyProcesses { most: usize },
        UnknownProcess { id: usize },
        NoAnswer { time: String },
        ServerSaid { cause: Message, said: &'a str },
        SubAgentUnfinished { cause: Message },
        NoReport,
        BudgetSpent,
        WasCancelled,
    }
}

errors! {
    #[catalogue = "agent"]
    pub enum CallFailure<'a> {
        NoText { path: &'a str } = NotFound,
    }
}

errors! {
    #[catalogue = "agent"]
    pub enum AgentFailure<'a> {
        PromptTooLong = Settings,
        UnknownSignIn { name: &'a str } = Settings,
    }
}
