//! Routes each protocol command to its handler.

use std::path::{Path, PathBuf};

use sereno_branches::{self as branches, examples};
use sereno_domain::{PlanState, Removal};
use sereno_engine::steering::Budget;
use sereno_engine::{doctor, inbox, manual_checkout, run, steering, tasks};
use sereno_planning as planning;
use sereno_project::ProjectHandle;
use sereno_protocol::{
    Command, Method, Reply, ReplyValue, RerunPurpose, Result, StopReason, TerminalUse, Time, method,
};
use sereno_sessions::agents::setup;
use sereno_sessions::tools;

use super::{Executor, ExecutorError, machines};
use crate::{demo, diagnostics, product, reading, settings, terminals};

/// A `match` on a command, whose arms give the reply type that the method table names for it.
macro_rules! route {
    ($command:ident { $($name:ident $fields:tt => $handler:expr,)* }) => {
        match $command {$(
            Command::$name $fields => {
                let reply: Result<<method::$name as Method>::Reply> = $handler;
                reply.map(ReplyValue::into_reply)
            }
        )*}
    };
}

impl Executor {
    pub(super) fn dispatch(&self, command: Command) -> Result<Reply> {
        let app = &self.0.app;
        let find = |id| self.project(id);
        let then_project = |id, result: Result<()>| result.and_then(|()| self.show(id));
        let then_settings = |result: Result<()>| result.and_then(|()| settings::view(app));
        let folder = |path: PathBuf| path.display().to_string();
        let begun_at = |folder: Option<String>| folder.map(|folder| self.with_home(folder.as_ref()));
        let root = |id: Option<_>| id.map(|id| find(id).map(|project| project.root.clone())).transpose();
        let terminals = &self.0.terminals;
        let open_terminal = |program| terminals::open(terminals, app, None, program);
        route!(command {
            Snapshot {} => Ok(self.snapshot()),
            Inspect { source } => planning::inspect(&source),
            InspectFolder { path } => self.inspect_folder(Path::new(&path)),
            Validation { project } => reading::validation(&*find(project)?),
            Documents { project } => planning::documents(&*find(project)?),
            MarkShown { project, gate, hash } => planning::shown::mark(&*find(project)?, gate, &hash),
            Feature { project, feature } => reading::feature(&*find(project)?, &feature),
            Diff { project, feature, since_last_look } => reading::diff(&*find(project)?, &feature, since_last_look),
            File { project, feature, since_last_look, path, side } =>
                reading::file(&*find(project)?, &feature, since_last_look, &path, side),
            Screenshot { project, image } => Ok(reading::screenshot(&*find(project)?, &image)),
            Items { session, from } => app.store.items(session, from),
            Output { session, from } => app.store.output(session, from),
            Prompt { session } => app.store.prompt(session),
            Report { project, whole, language, interface } => find(project)?.report(whole, language.on(interface)),
            EarlierReport { project, run, language, interface } => {
                find(project)?.earlier_report(run, language.on(interface))
            },
            History { project } => reading::history(&*find(project)?),
            Journeys { project } => find(project)?.with_plan(PlanState::journeys),
            Settings {} => settings::view(app),
            GrantedPorts { project } => Ok(app.config()?.grants_for(&find(project)?.root).ports),
            ReadForm { table } => settings::forms::read(app, table.clone(), root(table.project())?.as_deref()),
            BrokenSettings {} => sereno_host::broken_settings(&app.machine.config_file()),
            BrokenCommands { folder, file } => self.commands_file(&folder, &file).and_then(|file| file.broken()),
            AwaitMcpLogin { name } => then_settings(sereno_mcp::await_login(&name)),
            ExamineMachine {} => doctor::examine_machine(app),
            ExamineReboot {} => machines::examine_reboot(app),
            Remotes {} => self.remote_entries(),
            CheckRemote { name } => self.check_remote(&name),
            AskForSsh { attempt, text, kind } => self.0.prompts.ask(attempt, text, kind),
            AnswerSsh { prompt, answer } => self.0.prompts.answer(prompt, answer),
            Phone {} => Ok(self.0.phone.view()),
            FindAgents {} => setup::find(app),
            Diagnose {} => Ok(diagnostics::diagnose(&app.machine, &app.keys, None)),

            NewPlan { project, source, web, folder } =>
                then_project(project, planning::start(&*find(project)?, &source, web, begun_at(folder).as_deref())),
            Redraft { project, note, web } => planning::redraft(&*find(project)?, note, web),
            RetryDraft { project } => planning::retry(&*find(project)?),
            Clarify { project, answers } => then_project(project, planning::clarify(&*find(project)?, &answers)),
            Split { project, feature } => then_project(project, planning::split(&*find(project)?, &feature)),
            CloseGap { project, requirement } => planning::tasks::close_gap(&*find(project)?, &requirement),
            Propose { project, errand, folder, .. } => {
                let handle = find(project)?;
                let stop = self.0.proposing.cancel_token(&handle);
                planning::tasks::propose(&handle, errand, begun_at(folder).as_deref(), &stop)
            },
            StopProposing { project } => find(project).map(|handle| self.0.proposing.stop(handle.id)),
            StartErrand { project, proposal, options } =>
                then_project(project, tasks::start(&*find(project)?, *proposal, &options)),
            SaveSpec { project, text, hash } => planning::save_spec(&*find(project)?, &text, &hash),
            SavePlan { project, edit, hash } =>
                planning::save_plan(&*find(project)?, edit, &hash, || self.show(project)),
            Approve { project, gate, hash } =>
                then_project(project, planning::approve(&*find(project)?, gate, hash.as_deref())),
            AddExample { project, example } => examples::add(&*find(project)?, example),
            RemoveExample { project, id } => examples::remove(&*find(project)?, id),

            Doctor { project } => machines::examine_project(&*find(project)?),
            Run { project, options } => then_project(project, run::start(&*find(project)?, &options)),
            Rerun { project, purpose } => then_project(project, rerun(&*find(project)?, purpose)),
            Qa { project, options } => then_project(project, run::start_qa(&*find(project)?, &options)),
            Pause { project } => run::pause(&*find(project)?),
            EndWait { project } => run::end_wait(&*find(project)?),
            Stop { project } => find(project).map(|handle| run::stop(&handle, StopReason::Stopped)),
            Retry { project, feature, note } => steering::retry(&*find(project)?, &feature, note, Budget::Fresh),
            Skip { project, feature } => steering::skip(&*find(project)?, &feature),
            Tell { project, feature, text } => steering::tell(&*find(project)?, &feature, &text),
            Decide { project, feature, answer } =>
                steering::decide(&*find(project)?, &feature, answer, Budget::Fresh),
            Release { project, feature } => steering::release(&*find(project)?, &feature),
            Clear { project, feature } => steering::clear(&*find(project)?, &feature),
            Answer { project, question, answer, only } => inbox::answer(&*find(project)?, question, answer, only),
            Revoke { project, grant } => inbox::revoke(&*find(project)?, grant),
            AskAgain { project, host } => inbox::ask_again(&*find(project)?, host),

            Accept { project, features, only_listed, stash } => {
                let handle = find(project)?;
                if only_listed {
                    planning::shown::require_listed(&handle, &features)?;
                }
                planning::require_same_commands(&handle)?;
                branches::accept(&handle, &features, stash)
            },
            Reject { project, feature, note, comments } => {
                let note = note.filter(|note| !note.trim().is_empty());
                let removal = Removal::Rejected { note, comments, same_budget: false };
                branches::withdraw(&*find(project)?, &feature, removal)
            },
            Rewind { project, before } => branches::rewind(&*find(project)?, &before),
            Undo { project } => branches::undo(&*find(project)?),
            Publish { project } => {
                let handle = find(project)?;
                planning::require_decided_setup(&handle)?;
                branches::publish(&handle)
            },

            TryOut { project, feature } => manual_checkout::try_out(&*find(project)?, &feature).map(folder),
            TakeOver { project, feature } => manual_checkout::take_over(&*find(project)?, &feature).map(folder),
            HandBack { project, feature } => manual_checkout::hand_back(&*find(project)?, &feature),
            OpenTerminal { purpose: TerminalUse::SignIn { agent } } => setup::sign_in(app, &agent).map(open_terminal),
            OpenTerminal { purpose: TerminalUse::TryOut { project, feature } } =>
                manual_checkout::shell(&*find(project)?, &feature).map(open_terminal),
            OpenTerminal { purpose: TerminalUse::Start { project, feature } } =>
                product::start(terminals, &*find(project)?, &feature),
            StopProduct { project } => find(project).map(|handle| terminals.stop_product(handle.id)),
            CloseTerminal { terminal } => {
                terminals.close(terminal);
                Ok(())
            },
            SignInBrowser { project } => tools::sign_in_browser(&*find(project)?),

            ReadTerminal { terminal, from } => terminals.read(terminal, from),
            Type { terminal, text } => terminals.keyboard(terminal).map(|keys| _ = keys.send(text)),
            Resize { terminal, columns, rows } =>
                terminals.keyboard(terminal).map(|keys| _ = keys.resize(columns, rows)),

            AdoptAgent { name, model, with_key, keep_roles } =>
                then_settings(setup::adopt(app, &name, model.as_deref(), with_key, keep_roles)),
            Assign { duty, agent } =>
                then_settings(sereno_host::set_role_agent(&app.machine.config_file(), duty, agent.as_deref())),
            SetLimits { limits } => then_settings(settings::set_limits(app, &limits)),
            SetPrice { model, price } => then_settings(sereno_host::set_price(&app.machine.config_file(), &model, price)),
            SetTokenCap { tokens } => then_settings(sereno_host::set_token_cap(&app.machine.config_file(), tokens.0)),
            SetEffort { duty, effort } => then_settings(sereno_host::set_effort(&app.machine.config_file(), duty, effort)),
            SetReserve { percent } => then_settings(sereno_host::set_reserve(&app.machine.config_file(), percent)),
            SetBrowser { on } => then_settings(tools::set_browser(app, on)),
            SetQa { on } => then_settings(sereno_host::set_qa(&app.machine.config_file(), on)),
            SetWebhook { webhook, address } => then_settings(app.webhooks.set(&webhook, &address.0)),
            RemoveWebhook { name } => then_settings(app.webhooks.remove(&name)),
            PairPhone { token } => self.0.phone.pair(self.phone_scope(), token.as_ref()),
            RemovePhone {} => self.0.phone.remove(),
            TestWebhook { name } => app.webhooks.test(&name),
            SetUpAgent { agent, key: None, keep_roles } =>
                then_settings(setup::set_up_builtin(app, &agent, keep_roles)),
            SetUpAgent { agent, key: Some(key), keep_roles } =>
                then_settings(settings::set_up_agent_with_key(app, &agent, &key, keep_roles)),
            SetKey { name, key, in_memory: true } => then_settings(app.keys.set_in_memory(&name, &key.0)),
            SetKey { name, key, in_memory: false } => then_settings(app.keys.set(&name, &key.0)),
            RemoveKey { name } => then_settings(app.keys.remove(&name)),
            SetService { on } => machines::set_service(app, on),
            WaiveSandbox { waived } => then_settings(sereno_host::waive_sandbox(&app.machine.config_file(), waived)),
            SaveForm { table, values, key } =>
                then_settings(settings::forms::save(app, table.clone(), root(table.project())?.as_deref(), &values, key)),
            RepairSettings { old, text } =>
                then_settings(sereno_host::repair_settings(&app.machine.config_file(), &old, &text)),
            RemoveAgent { name, heir } => then_settings(settings::forms::remove_agent(app, &name, heir.as_deref())),
            RemoveMcpServer { name } => then_settings(settings::forms::remove_mcp_server(app, &name)),
            BeginMcpLogin { name, language, in_memory } =>
                sereno_mcp::begin_login(app.config()?, &app.keys, &name, language, in_memory),
            CancelMcpLogin { name } => {
                sereno_mcp::cancel_login(&name);
                Ok(())
            },
            LogOutOfMcp { name } => then_settings(sereno_mcp::log_out(&app.keys, &name)),

            Open { path, create } => self.show(self.find(Path::new(&path), create)?.id),
            UseRemote { path, name } => self.use_remote(Path::new(&path), name.as_deref()),
            AddRemote { name, address } => self.add_remote(&name, address),
            RemoveRemote { name } => self.remove_remote(&name),
            InstallOnRemote { name } => self.install_on_remote(&name),
            RepairCommands { folder, file, old, text } => self.repair_commands(&folder, &file, &old, &text),
            OnMachine { machine, command } => self.on_machine(&machine, *command).map(Box::new),
            Forget { project, dry_run } => self.forget(&project, dry_run),
            Demo {} => {
                let demo = self.find(&demo::fresh_folder(app), true)?;
                then_project(demo.id, demo::start(&demo))
            },
            Shutdown { if_idle } => self.shut_down(if_idle),
        })
    }
}

fn rerun(project: &ProjectHandle, purpose: RerunPurpose) -> Result<()> {
    let now = Time::now();
    if matches!(purpose, RerunPurpose::Retry { .. }) && run::resume_for_retry(project)? {
        return Ok(());
    }
    let (is_for_qa, options) =
        project.read(|state| (state.reruns_qa(&purpose, now), state.rerun_options(purpose, now)));
    let options = options.ok_or(ExecutorError::NoRework)?;
    if is_for_qa { run::start_qa(project, &options) } else { run::start(project, &options) }
}
