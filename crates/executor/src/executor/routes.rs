//! Routes each protocol command to its handler.

use std::path::{Path, PathBuf};

use sereno_branches::examples;
use sereno_domain::Removal;
use sereno_engine::{doctor, inbox, manual_checkout, run, steering, tasks};
use sereno_protocol::{Command, Reply, Result, StopReason, TerminalUse};
use sereno_sessions::agents::{builtin, setup};
use sereno_sessions::tools;

use super::Executor;
use crate::{demo, diagnostics, reading, settings, terminals};

impl Executor {
    pub(super) fn dispatch(&self, command: Command) -> Result<Reply> {
        let app = &self.0.app;
        let terminals = &self.0.terminals;
        let open_terminal = |program| Reply::Terminal(terminals::open(terminals, app, program));
        let find = |id| self.project(id);
        let done = |result: Result<()>| result.map(|()| Reply::Done);
        let then_project = |id, result: Result<()>| result.and_then(|()| self.show(id));
        let then_settings = |result: Result<()>| result.and_then(|()| settings::view(app)).map(Reply::Settings);
        let folder = |path: PathBuf| Reply::Text(path.display().to_string());
        match command {
            Command::Snapshot => Ok(Reply::Snapshot(app.feed.snapshot())),
            Command::Open { path, create } => self.show(self.find(Path::new(&path), create)?.id),
            Command::Forget { project, dry_run } => self.forget(&project, dry_run).map(Reply::Forgetting),
            Command::Demo => {
                let demo = self.find(&demo::fresh_folder(app), true)?;
                then_project(demo.id, demo::start(&demo))
            }
            Command::Inspect { source } => sereno_planning::inspect(&source).map(Reply::Inspection),
            Command::NewPlan { project, source, web } => {
                then_project(project, sereno_planning::start(&*find(project)?, &source, web))
            }
            Command::Redraft { project, note, web } => done(sereno_planning::redraft(&*find(project)?, note, web)),
            Command::RetryDraft { project } => done(sereno_planning::retry(&*find(project)?)),
            Command::Clarify { project, answers } => {
                then_project(project, sereno_planning::clarify(&*find(project)?, &answers))
            }
            Command::Split { project, feature } => {
                then_project(project, sereno_planning::split(&*find(project)?, &feature))
            }
            Command::Validation { project } => reading::validation(&*find(project)?).map(Reply::Validation),
            Command::CloseGap { project, requirement } => {
                sereno_planning::tasks::close_gap(&*find(project)?, &requirement).map(Reply::Features)
            }
            Command::Propose { project, errand } => {
                sereno_planning::tasks::propose(&*find(project)?, errand).map(Reply::Proposal)
            }
            Command::StartErrand { project, proposal, options } => {
                then_project(project, tasks::start(&*find(project)?, *proposal, &options))
            }
            Command::Doctor { project } => doctor::examine(&*find(project)?).map(Reply::Preflight),
            Command::Documents { project } => {
                sereno_planning::documents(&*find(project)?).map(Box::new).map(Reply::Documents)
            }
            Command::MarkShown { project, gate, hash } => {
                done(sereno_planning::shown::mark(&*find(project)?, gate, &hash))
            }
            Command::SaveSpec { project, text, hash } => {
                sereno_planning::save_spec(&*find(project)?, &text, &hash).map(Box::new).map(Reply::Documents)
            }
            Command::SavePlan { project, edit, hash } => {
                sereno_planning::save_plan(&*find(project)?, edit, &hash, || self.show(project))
            }
            Command::Approve { project, gate, hash } => {
                then_project(project, sereno_planning::approve(&*find(project)?, gate, hash.as_deref()))
            }
            Command::AddExample { project, example } => done(examples::add(&*find(project)?, example)),
            Command::RemoveExample { project, id } => done(examples::remove(&*find(project)?, id)),
            Command::Run { project, options } => then_project(project, run::start(&*find(project)?, &options)),
            Command::Pause { project } => done(run::pause(&*find(project)?)),
            Command::Stop { project } => done(find(project).map(|handle| run::stop(&handle, StopReason::Stopped))),
            Command::Retry { project, feature, note } => done(steering::retry(&*find(project)?, &feature, note)),
            Command::Skip { project, feature } => done(steering::skip(&*find(project)?, &feature)),
            Command::Tell { project, feature, text } => done(steering::tell(&*find(project)?, &feature, &text)),
            Command::Decide { project, feature, answer } => done(steering::decide(&*find(project)?, &feature, answer)),
            Command::Release { project, feature } => done(steering::release(&*find(project)?, &feature)),
            Command::Clear { project, feature } => done(steering::clear(&*find(project)?, &feature)),
            Command::Answer { project, question, answer, only } => {
                done(inbox::answer(&*find(project)?, question, answer, only))
            }
            Command::Revoke { project, grant } => done(inbox::revoke(&*find(project)?, grant)),
            Command::Feature { project, feature } => reading::feature(&*find(project)?, &feature).map(Reply::Feature),
            Command::Diff { project, feature, since_last_look } => {
                reading::diff(&*find(project)?, &feature, since_last_look).map(Reply::Diff)
            }
            Command::File { project, feature, since_last_look, path, side } => {
                reading::file(&*find(project)?, &feature, since_last_look, &path, side).map(Reply::File)
            }
            Command::Screenshot { project, image } => Ok(Reply::File(reading::screenshot(&*find(project)?, &image))),
            Command::Items { session, from } => app.store.items(session, from).map(Reply::Items),
            Command::Output { session, from } => app.store.output(session, from).map(Reply::Output),
            Command::Prompt { session } => app.store.prompt(session).map(Reply::Text),
            Command::Report { project, whole } => find(project)?.report(whole).map(Reply::Text),
            Command::History { project } => reading::history(&*find(project)?).map(Reply::History),
            Command::Accept { project, features, only_listed } => {
                let handle = find(project)?;
                if only_listed {
                    sereno_planning::shown::require_listed(&handle, &features)?;
                }
                sereno_planning::require_same_commands(&handle)?;
                sereno_branches::accept(&handle, &features).map(Reply::Features)
            }
            Command::Reject { project, feature, note, comments } => {
                let removal = Removal::Rejected { note: note.filter(|note| !note.trim().is_empty()), comments };
                sereno_branches::withdraw(&*find(project)?, &feature, removal).map(Reply::Features)
            }
            Command::Rewind { project, before } => {
                sereno_branches::rewind(&*find(project)?, &before).map(Reply::Features)
            }
            Command::Undo { project } => sereno_branches::undo(&*find(project)?).map(Reply::Features),
            Command::TryOut { project, feature } => manual_checkout::try_out(&*find(project)?, &feature).map(folder),
            Command::TakeOver { project, feature } => {
                manual_checkout::take_over(&*find(project)?, &feature).map(folder)
            }
            Command::HandBack { project, feature } => done(manual_checkout::hand_back(&*find(project)?, &feature)),
            Command::Publish { project } => sereno_branches::publish(&*find(project)?).map(Reply::Published),
            Command::OpenTerminal { purpose: TerminalUse::SignIn { agent } } => {
                setup::sign_in(app, &agent).map(open_terminal)
            }
            Command::OpenTerminal { purpose: TerminalUse::TryOut { project, feature } } => {
                manual_checkout::shell(&*find(project)?, &feature).map(open_terminal)
            }
            Command::ReadTerminal { terminal, from } => terminals.read(terminal, from).map(Reply::TerminalPage),
            Command::Type { terminal, text } => done(terminals.keyboard(terminal).map(|keys| _ = keys.send(text))),
            Command::Resize { terminal, columns, rows } => {
                done(terminals.keyboard(terminal).map(|keys| _ = keys.resize(columns, rows)))
            }
            Command::CloseTerminal { terminal } => {
                terminals.close(terminal);
                Ok(Reply::Done)
            }
            Command::Settings => then_settings(Ok(())),
            Command::FindAgents => setup::find(app).map(Reply::Found),
            Command::AdoptAgent { name, model, with_key } => {
                then_settings(setup::adopt(app, &name, model.as_deref(), with_key))
            }
            Command::Assign { duty, agent } => {
                then_settings(sereno_host::assign(&app.machine.config_file(), duty, agent.as_deref()))
            }
            Command::SetLimits { limits } => then_settings(settings::set_limits(app, &limits)),
            Command::SetBrowser { on } => then_settings(tools::set_browser(app, on)),
            Command::SignInBrowser { project } => done(tools::sign_in_browser(&*find(project)?)),
            Command::SetWebhook { webhook, address } => then_settings(app.webhooks.set(&webhook, &address.0)),
            Command::RemoveWebhook { name } => then_settings(app.webhooks.remove(&name)),
            Command::TestWebhook { name } => done(app.webhooks.test(&name)),
            Command::Diagnose => Ok(Reply::Text(diagnostics::diagnose(&app.machine, &app.keys, None))),
            Command::SetUpAgent { agent, key: None } => then_settings(builtin::set_up(app, &agent)),
            Command::SetUpAgent { agent, key: Some(key) } => {
                then_settings(settings::set_up_agent_with_key(app, &agent, &key))
            }
            Command::SetKey { name, key, in_memory: true } => then_settings(app.keys.hold(&name, &key.0)),
            Command::SetKey { name, key, in_memory: false } => then_settings(app.keys.set(&name, &key.0)),
            Command::RemoveKey { name } => then_settings(app.keys.remove(&name)),
            Command::WaiveSandbox { waived } => {
                then_settings(sereno_host::waive_sandbox(&app.machine.config_file(), waived))
            }
            Command::Shutdown { if_idle } => self.shut_down(if_idle),
        }
    }
}
