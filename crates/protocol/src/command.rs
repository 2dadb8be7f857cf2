//! The method table: each command with its scope, its parameters and its reply. To add a command, add its line here
//! and its route in the executor, and run `UPDATE_GENERATED=1 cargo test -p sereno-protocol`.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::method_table::{methods, replies};
use crate::*;

methods! {
    Read {
        Snapshot -> Snapshot;
        /// Reads a PRD or a plan and changes nothing.
        Inspect { source: Source } -> Inspection;
        /// Changes nothing, unlike `Open`.
        InspectFolder { path: String } -> FolderInspection;
        Validation { project: ProjectId } -> Validation;
        /// Loads any edits of the draft files first.
        Documents { project: ProjectId } -> Documents;
        /// Notes which version of a document the user has been shown, for a client that keeps no state of its own.
        MarkShown { project: ProjectId, gate: Gate, hash: String } -> ();
        Feature { project: ProjectId, feature: FeatureId } -> FeatureDetail;
        /// With `since_last_look`, only what changed since the user sent it back.
        Diff { project: ProjectId, feature: FeatureId, since_last_look: bool } -> Diff;
        /// One side of a file in that diff.
        File {
            project: ProjectId,
            feature: FeatureId,
            since_last_look: bool,
            path: String,
            side: DiffSide,
        } -> FileContent;
        Screenshot { project: ProjectId, image: String } -> FileContent;
        Items { session: SessionId, from: u32 } -> ItemPage;
        Output { session: SessionId, from: u32 } -> OutputPage;
        Prompt { session: SessionId } -> String;
        /// The last run's report in Markdown, or the whole plan's.
        Report {
            project: ProjectId,
            whole: bool,
            #[serde(default)] language: Language,
            #[serde(default)] interface: Interface,
        } -> String;
        /// A run's report in Markdown, as it was when the run ended.
        EarlierReport {
            project: ProjectId,
            run: u32,
            #[serde(default)] language: Language,
            #[serde(default)] interface: Interface,
        } -> String;
        History { project: ProjectId } -> History;
        Journeys { project: ProjectId } -> Journeys;
        Settings -> SettingsView;
        /// The ports of this machine that the settings open to the project's agents.
        GrantedPorts { project: ProjectId } -> Vec<u16>;
        /// A table of `config.toml` as the fields that `SaveForm` takes.
        ReadForm { table: SettingsTable } -> SettingsForm;
        /// The text of a `config.toml` that has a mistake. It fails if there is none.
        BrokenSettings -> BrokenSettings;
        /// As `BrokenSettings`, for a `sereno.toml` on this machine. `file` is as in a failure's place: a draft's full
        /// path, or one in the repository that holds `folder`.
        BrokenCommands { folder: String, file: String } -> BrokenSettings;
        /// Replies once the login that `BeginMcpLogin` began is stored, or fails as that did.
        AwaitMcpLogin { name: String } -> SettingsView;
        Phone -> PhoneView;
        /// Looks for agent CLIs and local model servers.
        FindAgents -> Vec<FoundAgent>;
        /// Versions, settings and the executor's log, with secrets removed.
        Diagnose -> String;
        /// The part of `Doctor` that needs no project and calls no model.
        ExamineMachine -> Vec<Probe>;
        ExamineReboot -> RebootCheck;
        Remotes -> Vec<RemoteEntry>;
        /// Connects, and says what that machine lacks.
        CheckRemote { name: String } -> RemoteCheck;
        /// Sent by `sereno` as ssh's `SSH_ASKPASS`. Replies once a client has answered.
        AskForSsh { attempt: u32, text: String, kind: SshPromptKind } -> KeyText;
        AnswerSsh { prompt: u32, answer: SshAnswer } -> ();
    }
    Plan {
        /// Starts a plan. Replies at once; for a PRD the planner is then `drafting`. With `web`, the planner may read
        /// any public host while it writes this spec. It is for the package that holds `folder`, which may be relative to
        /// the repository.
        NewPlan { project: ProjectId, source: Source, web: bool, #[serde(default)] folder: Option<String> } -> ProjectView;
        /// Has the planner write the current gate's document again, with `note` as the change asked for. With no note
        /// after a request that failed, it makes that request again.
        Redraft { project: ProjectId, note: Option<String>, web: bool } -> ();
        /// Repeats the planner's last request, if that failed. Fails rather than overwrite an edit by the user.
        RetryDraft { project: ProjectId } -> ();
        /// Answers the spec's open questions, in their order; None takes the suggestion. The answers go into the spec,
        /// and the planner revises it for those that differ from the suggestion.
        Clarify { project: ProjectId, answers: Vec<Option<String>> } -> ProjectView;
        /// Has the planner split a feature.
        Split { project: ProjectId, feature: FeatureId } -> ProjectView;
        /// Adds a feature for what a requirement lacks. Gives its id.
        CloseGap { project: ProjectId, requirement: String } -> Vec<FeatureId>;
        /// May call the planner, and take minutes. `folder` is as for `NewPlan`. `id` replaces the request's key, so
        /// that a client that has lost the reply can ask for it again at no cost.
        Propose {
            project: ProjectId,
            errand: TaskRequest,
            #[serde(default)] folder: Option<String>,
            #[serde(default)] id: Option<String>,
        } -> Proposal;
        /// Makes the project's `Propose` commands fail with `cancelled`. A run goes on.
        StopProposing { project: ProjectId } -> ();
        /// Adds what was proposed, and starts a run of that alone. If a run is active, the features join it; if that
        /// would violate `options`, it fails with `wrong_state`.
        StartErrand { project: ProjectId, proposal: Box<Proposal>, options: RunOptions } -> ProjectView;
        /// Fails with `stale` unless `hash` is still the spec's.
        SaveSpec { project: ProjectId, text: String, hash: String } -> Documents;
        /// Fails with `stale` unless `hash` is still the plan's. Reopens the plan gate.
        SavePlan { project: ProjectId, edit: PlanEdit, hash: String } -> ProjectView;
        /// With `hash`, fails with `stale` unless the document at the gate has that hash.
        Approve { project: ProjectId, gate: Gate, hash: Option<String> } -> ProjectView;
        AddExample { project: ProjectId, example: Example } -> ();
        RemoveExample { project: ProjectId, id: u32 } -> ();
    }
    Steer {
        /// Tries all that a run needs, in a real worktree and sandbox. May take minutes.
        Doctor { project: ProjectId } -> Vec<Probe>;
        /// Starts a run, or resumes a paused or interrupted one. An active run is unchanged.
        Run { project: ProjectId, options: RunOptions } -> ProjectView;
        /// Starts a run that keeps the last run's jobs, budget and supervision.
        Rerun { project: ProjectId, purpose: RerunPurpose } -> ProjectView;
        /// Has `qa` use the product now, in the run that is going or in a new one that builds only its fixes.
        Qa { project: ProjectId, options: RunOptions } -> ProjectView;
        Pause { project: ProjectId } -> ();
        /// Has a run that waits for a provider or for its start time go on now. Its stop time stays.
        EndWait { project: ProjectId } -> ();
        /// Stops the run or the planner, drops any schedule, and replies once it has stopped.
        Stop { project: ProjectId } -> ();
        /// Gives a blocked feature fresh attempts; `note` reaches its next agent.
        Retry { project: ProjectId, feature: FeatureId, note: Option<String> } -> ();
        /// Blocks a feature, keeping its work, so that the run goes on to others.
        Skip { project: ProjectId, feature: FeatureId } -> ();
        /// A note for a feature's agents. A running agent is restarted with it, and keeps its work so far.
        Tell { project: ProjectId, feature: FeatureId, text: String } -> ();
        /// Answers the question of a feature's agent; None takes the suggestion. Every later agent is told the answer, and a run
        /// that had stopped for it resumes.
        Decide { project: ProjectId, feature: FeatureId, answer: Option<String> } -> ();
        /// Lets the dependants of a feature with simulated work go ahead.
        Release { project: ProjectId, feature: FeatureId } -> ();
        /// Withdraws a feature's admissions of simulated or missing work.
        Clear { project: ProjectId, feature: FeatureId } -> ();
        /// `only` narrows a batch to the permissions at these positions.
        Answer { project: ProjectId, question: QuestionId, answer: crate::Answer, only: Option<Vec<u32>> } -> ();
        Revoke { project: ProjectId, grant: u32 } -> ();
        /// Takes back the denial of a host.
        AskAgain { project: ProjectId, host: String } -> ();
    }
    Review {
        /// Brings these features (none: all completed) and their prerequisites to the base branch. With `only_listed`,
        /// fails with `stale` rather than bring one that is not among them. With `stash`, uncommitted work that is in the
        /// way goes to git's stash. Gives those that it brought.
        Accept {
            project: ProjectId,
            features: Vec<Shown>,
            #[serde(default)] only_listed: bool,
            #[serde(default)] stash: bool,
        } -> Vec<FeatureId>;
        /// Sends a feature back. Its work is kept, for its next agent to amend by `note` and `comments`. Gives those
        /// that it took off the work branch.
        Reject {
            project: ProjectId,
            feature: FeatureId,
            note: Option<String>,
            comments: Vec<Finding>,
        } -> Vec<FeatureId>;
        /// Gives those that it took off the work branch.
        Rewind { project: ProjectId, before: FeatureId } -> Vec<FeatureId>;
        /// Gives those that it put back.
        Undo { project: ProjectId } -> Vec<FeatureId>;
        /// Pushes the work branch.
        Publish { project: ProjectId } -> Published;
    }
    Shell {
        /// Checks out a feature's commit in a folder of its own, and runs `setup`. Gives the folder.
        TryOut { project: ProjectId, feature: FeatureId } -> String;
        /// Checks out a feature's work for the user to edit; no agent touches it until it is handed back. A completed
        /// one leaves the work branch as by `Reject`. Gives the folder.
        TakeOver { project: ProjectId, feature: FeatureId } -> String;
        /// The next run checks and reviews the folder's files like an agent's.
        HandBack { project: ProjectId, feature: FeatureId } -> ();
        OpenTerminal { purpose: TerminalUse } -> TerminalId;
        CloseTerminal { terminal: TerminalId } -> ();
        /// Ends what `TerminalUse::Start` has started, if that is still running.
        StopProduct { project: ProjectId } -> ();
        /// Opens the user's Chromium on the project's browser profile, and replies once it is closed.
        SignInBrowser { project: ProjectId } -> ();
    }
    Terminal {
        ReadTerminal { terminal: TerminalId, from: u32 } -> TerminalPage;
        Type { terminal: TerminalId, text: String } -> ();
        Resize { terminal: TerminalId, columns: u16, rows: u16 } -> ();
    }
    Settings {
        /// Sets up a found CLI and, unless `keep_roles`, makes it the default. It signs in by itself, unless `with_key`.
        AdoptAgent {
            name: String,
            model: Option<String>,
            with_key: bool,
            #[serde(default)] keep_roles: bool,
        } -> SettingsView;
        /// None unassigns the role's agent. A run uses the change from its next session.
        Assign { duty: RoleSetting, agent: Option<String> } -> SettingsView;
        SetLimits { limits: LimitSettings } -> SettingsView;
        /// Sets the model's entry under `[prices]`. None removes it.
        SetPrice { model: String, price: Option<Price> } -> SettingsView;
        /// Sets `unpriced_tokens`, after which clients no longer ask about models with no price.
        SetTokenCap { tokens: TokenCount } -> SettingsView;
        /// None removes the entry under `[effort]`.
        SetEffort { duty: RoleSetting, effort: Option<Effort> } -> SettingsView;
        SetReserve { percent: u8 } -> SettingsView;
        SetBrowser { on: bool } -> SettingsView;
        /// Whether runs call `qa` by themselves.
        SetQa { on: bool } -> SettingsView;
        SetWebhook { webhook: Webhook, address: KeyText } -> SettingsView;
        RemoveWebhook { name: String } -> SettingsView;
        /// Ends any pairing, and makes a code that `Phone` then shows. With no `token`, it keeps the bot.
        PairPhone { token: Option<NewKey> } -> ();
        /// Also removes the bot's token.
        RemovePhone -> ();
        /// Sends the webhook a message, and fails if that is not accepted.
        TestWebhook { name: String } -> ();
        /// `key` replaces the agent's own. If either is refused, both stay as they were. It becomes the default, unless
        /// `keep_roles`.
        SetUpAgent {
            agent: AgentSetup,
            #[serde(default)] key: Option<NewKey>,
            #[serde(default)] keep_roles: bool,
        } -> SettingsView;
        /// `in_memory` keeps the key only until the executor exits.
        SetKey { name: String, key: KeyText, in_memory: bool } -> SettingsView;
        RemoveKey { name: String } -> SettingsView;
        WaiveSandbox { waived: bool } -> SettingsView;
        /// Whether the executor starts when this machine boots, and resumes the runs that were cut short.
        SetService { on: bool } -> RebootCheck;
        /// Changes the fields in `values`, and stores `key`. A new `name` takes roles, keys and logins along. If
        /// anything is refused nothing changes, and the failure's `place` is the key of the field at fault.
        SaveForm { table: SettingsTable, values: FormValues, #[serde(default)] key: Option<NewKey> } -> SettingsView;
        /// Replaces a broken `config.toml` that still has the text `old`, and keeps a copy. `text` must be valid.
        RepairSettings { old: String, text: String } -> SettingsView;
        /// Its roles go to `heir`. Its key goes too, unless something else uses that.
        RemoveAgent { name: String, heir: Option<String> } -> SettingsView;
        /// Also removes its login, and its token unless something else uses that.
        RemoveMcpServer { name: String } -> SettingsView;
        /// Gives the page on which the user approves. `language` is that of the page which they see afterwards.
        BeginMcpLogin { name: String, language: Language, in_memory: bool } -> McpLoginPage;
        CancelMcpLogin { name: String } -> ();
        LogOutOfMcp { name: String } -> SettingsView;
    }
    Machine {
        /// Finds the repository that holds `path`. With `create`, makes the folder and the repository where there is
        /// none.
        Open { path: String, create: bool } -> ProjectView;
        /// Has the plans of the repository that holds `path` run on that remote, or with no name here. The repository
        /// is sent first, which may take minutes.
        UseRemote { path: String, name: Option<String> } -> RemoteUse;
        /// Replaces a remote of that name. Does not connect.
        AddRemote { name: String, address: RemoteAddress } -> ();
        /// Fails with `wrong_state` while a project uses it.
        RemoveRemote { name: String } -> ();
        /// Copies this `sereno` there.
        InstallOnRemote { name: String } -> ();
        /// As `RepairSettings`, for the file that `BrokenCommands` gave. It commits nothing.
        RepairCommands { folder: String, file: String, old: String, text: String } -> ();
        /// Sends a remote a command about its settings, keys or agents. `Shutdown` with `if_idle` restarts its executor.
        OnMachine { machine: String, command: Box<Command> } -> Box<Reply>;
        /// Drops all record of a project except its spending. Its repository is not touched. Fails with `wrong_state`
        /// during a run. With `dry_run` it changes nothing.
        Forget { project: WhichProject, dry_run: bool } -> Forgetting;
        /// Makes a sample repository and starts a plan in it, with recorded answers for a model. It then goes through
        /// the gates like any other.
        Demo -> ProjectView;
        /// With `if_idle`, fails with `wrong_state` while anything runs.
        Shutdown { if_idle: bool } -> ();
    }
}

replies! {
    Snapshot(Snapshot),
    Project(ProjectView),
    Inspection(Inspection),
    Folder(FolderInspection),
    Documents(Documents),
    Feature(FeatureDetail),
    Features(Vec<FeatureId>),
    Diff(Diff),
    Items(ItemPage),
    Output(OutputPage),
    Text(String),
    Settings(SettingsView),
    Validation(Validation),
    Proposal(Proposal),
    Preflight(Vec<Probe>),
    History(History),
    Journeys(Journeys),
    File(FileContent),
    Published(Published),
    Terminal(TerminalId),
    TerminalPage(TerminalPage),
    Found(Vec<FoundAgent>),
    Forgetting(Forgetting),
    Phone(PhoneView),
    Ports(Vec<u16>),
    Form(SettingsForm),
    BrokenSettings(BrokenSettings),
    LoginPage(McpLoginPage),
    RemoteUse(RemoteUse),
    Remotes(Vec<RemoteEntry>),
    RemoteCheck(RemoteCheck),
    RebootCheck(RebootCheck),
    Secret(KeyText),
    Forwarded(Box<Reply>),
}

impl Command {
    /// Whether it changes persistent state, and so carries an idempotency key.
    pub fn changes_state(&self) -> bool {
        match self {
            Self::OnMachine { command, .. } => command.changes_state(),
            _ => self.scope().changes_state() && !matches!(self, Self::Forget { dry_run: true, .. }),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Source {
    File { path: String },
    Text { text: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct NewKey {
    pub text: KeyText,
    /// Keep the key only until the executor exits.
    pub in_memory: bool,
}

/// A feature to accept. With `commit`, accepting fails with `stale` unless that is still its commit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Shown {
    pub id: FeatureId,
    pub commit: Option<CommitId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Inspection {
    pub title: String,
    /// None for a PRD.
    pub features: Option<u32>,
    pub words: u32,
    /// The other files that come with a PRD.
    #[serde(default)]
    pub included: Vec<String>,
    /// Those that do not, each with the reason.
    #[serde(default)]
    pub left_out: Vec<Message>,
}
