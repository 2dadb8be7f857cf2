//! Each command of the protocol, sent to the part that carries it out.

use std::path::{Path, PathBuf};

use sereno_domain::Removal;
use sereno_protocol::{Command, Reply, Result, StopReason, TerminalUse};

use super::Executor;
use crate::team::{builtin, setup};
use crate::{
    branch, demo, diagnostics, doctor, errand, hands, inbox, planning, reading, run, settings, steering, tools,
    webhooks,
};

impl Executor {
    pub(super) fn carry_out(&self, command: Command) -> Result<Reply> {
        let common = &self.0.common;
        let site = |id| self.site(id);
        let done = |result: Result<()>| result.map(|()| Reply::Done);
        let then_project = |id, result: Result<()>| result.and_then(|()| self.show(id));
        let then_settings = |result: Result<()>| result.and_then(|()| settings::view(common)).map(Reply::Settings);
        let folder = |path: PathBuf| Reply::Text(path.display().to_string());
        match command {
            Command::Snapshot => Ok(Reply::Snapshot(common.feed.snapshot())),
            Command::Open { path, create } => self.show(self.find(Path::new(&path), create)?.id),
            Command::Forget { project, dry_run } => self.forget(&project, dry_run).map(Reply::Forgetting),
            Command::Demo => {
                let site = self.find(&demo::fresh_folder(common), true)?;
                then_project(site.id, demo::start(&site))
            }
            Command::Inspect { source } => planning::inspect(&source).map(Reply::Inspection),
            Command::NewPlan { project, source, web } => {
                then_project(project, planning::start(&site(project)?, &source, web))
            }
            Command::Redraft { project, note, web } => done(planning::redraft(&site(project)?, note, web)),
            Command::RetryDraft { project } => done(planning::retry(&site(project)?)),
            Command::Clarify { project, answers } => {
                then_project(project, planning::clarify(&site(project)?, &answers))
            }
            Command::Split { project, feature } => then_project(project, planning::split(&site(project)?, &feature)),
            Command::Validation { project } => reading::validation(&*site(project)?).map(Reply::Validation),
            Command::CloseGap { project, requirement } => {
                errand::close_gap(&*site(project)?, &requirement).map(Reply::Features)
            }
            Command::Propose { project, errand } => errand::propose(&site(project)?, errand).map(Reply::Proposal),
            Command::StartErrand { project, proposal, options } => {
                then_project(project, errand::start(&site(project)?, *proposal, &options))
            }
            Command::Doctor { project } => doctor::examine(&site(project)?).map(Reply::Preflight),
            Command::Documents { project } => planning::documents(&*site(project)?).map(Box::new).map(Reply::Documents),
            Command::MarkShown { project, gate, hash } => done(planning::shown::mark(&*site(project)?, gate, &hash)),
            Command::SaveSpec { project, text, hash } => {
                planning::save_spec(&*site(project)?, &text, &hash).map(Box::new).map(Reply::Documents)
            }
            Command::SavePlan { project, edit, hash } => {
                planning::save_plan(&*site(project)?, edit, &hash, || self.show(project))
            }
            Command::Approve { project, gate, hash } => {
                then_project(project, planning::approve(&site(project)?, gate, hash.as_deref()))
            }
            Command::AddExample { project, example } => done(run::examples::add(&*site(project)?, example)),
            Command::RemoveExample { project, id } => done(run::examples::remove(&*site(project)?, id)),
            Command::Run { project, options } => then_project(project, run::start(&site(project)?, &options)),
            Command::Pause { project } => done(run::pause(&*site(project)?)),
            Command::Stop { project } => done(site(project).map(|site| run::stop(&site, StopReason::Stopped))),
            Command::Retry { project, feature, note } => done(steering::retry(&*site(project)?, &feature, note)),
            Command::Skip { project, feature } => done(steering::skip(&*site(project)?, &feature)),
            Command::Tell { project, feature, text } => done(steering::tell(&*site(project)?, &feature, &text)),
            Command::Decide { project, feature, answer } => done(steering::decide(&site(project)?, &feature, answer)),
            Command::Release { project, feature } => done(steering::release(&*site(project)?, &feature)),
            Command::Clear { project, feature } => done(steering::clear(&*site(project)?, &feature)),
            Command::Answer { project, question, answer, only } => {
                done(inbox::answer(&site(project)?, question, answer, only))
            }
            Command::Revoke { project, grant } => done(inbox::revoke(&*site(project)?, grant)),
            Command::Feature { project, feature } => reading::feature(&*site(project)?, &feature).map(Reply::Feature),
            Command::Diff { project, feature, since_last_look } => {
                reading::diff(&*site(project)?, &feature, since_last_look).map(Reply::Diff)
            }
            Command::File { project, feature, since_last_look, path, side } => {
                reading::file(&*site(project)?, &feature, since_last_look, &path, side).map(Reply::File)
            }
            Command::Screenshot { project, image } => Ok(Reply::File(reading::screenshot(&*site(project)?, &image))),
            Command::Items { session, from } => common.store.items(session, from).map(Reply::Items),
            Command::Output { session, from } => common.store.output(session, from).map(Reply::Output),
            Command::Prompt { session } => common.store.prompt(session).map(Reply::Text),
            Command::Report { project, whole } => reading::report(&*site(project)?, whole).map(Reply::Text),
            Command::History { project } => reading::history(&*site(project)?).map(Reply::History),
            Command::Accept { project, features, only_listed } => {
                let site = site(project)?;
                if only_listed {
                    planning::shown::require_listed(&site, &features)?;
                }
                branch::accept(&site, &features).map(Reply::Features)
            }
            Command::Reject { project, feature, note, comments } => {
                let removal = Removal::Rejected { note: note.filter(|note| !note.trim().is_empty()), comments };
                branch::withdraw(&site(project)?, &feature, removal).map(Reply::Features)
            }
            Command::Rewind { project, before } => branch::rewind(&site(project)?, &before).map(Reply::Features),
            Command::Undo { project } => branch::undo(&*site(project)?).map(Reply::Features),
            Command::TryOut { project, feature } => hands::try_out(&site(project)?, &feature).map(folder),
            Command::TakeOver { project, feature } => hands::take_over(&site(project)?, &feature).map(folder),
            Command::HandBack { project, feature } => done(hands::hand_back(&site(project)?, &feature)),
            Command::Publish { project } => branch::publish(&site(project)?).map(Reply::Published),
            Command::OpenTerminal { purpose: TerminalUse::SignIn { agent } } => {
                setup::sign_in(common, &agent).map(Reply::Terminal)
            }
            Command::OpenTerminal { purpose: TerminalUse::TryOut { project, feature } } => {
                hands::open_terminal(&site(project)?, &feature).map(Reply::Terminal)
            }
            Command::ReadTerminal { terminal, from } => common.terminals.read(terminal, from).map(Reply::TerminalPage),
            Command::Type { terminal, text } => {
                done(common.terminals.keyboard(terminal).map(|keys| _ = keys.send(text)))
            }
            Command::Resize { terminal, columns, rows } => {
                done(common.terminals.keyboard(terminal).map(|keys| _ = keys.resize(columns, rows)))
            }
            Command::CloseTerminal { terminal } => {
                common.terminals.close(terminal);
                Ok(Reply::Done)
            }
            Command::Settings => then_settings(Ok(())),
            Command::FindAgents => setup::find(common).map(Reply::Found),
            Command::AdoptAgent { name, model, with_key } => {
                then_settings(setup::adopt(common, &name, model.as_deref(), with_key))
            }
            Command::Assign { duty, agent } => {
                then_settings(sereno_host::assign(&common.machine.config_file(), duty, agent.as_deref()))
            }
            Command::SetLimits { limits } => then_settings(settings::set_limits(common, &limits)),
            Command::SetBrowser { on } => then_settings(tools::set_browser(common, on)),
            Command::SignInBrowser { project } => done(tools::sign_in_browser(&*site(project)?)),
            Command::SetWebhook { webhook, address } => then_settings(webhooks::set(common, &webhook, &address.0)),
            Command::RemoveWebhook { name } => then_settings(webhooks::remove(common, &name)),
            Command::TestWebhook { name } => done(webhooks::test(common, &name)),
            Command::Diagnose => Ok(Reply::Text(diagnostics::diagnose(&common.machine, &common.keys, None))),
            Command::SetUpAgent { agent, key: None } => then_settings(builtin::set_up(common, &agent)),
            Command::SetUpAgent { agent, key: Some(key) } => {
                then_settings(settings::set_up_agent_with_key(common, &agent, &key))
            }
            Command::SetKey { name, key, in_memory: true } => then_settings(common.keys.hold(&name, &key.0)),
            Command::SetKey { name, key, in_memory: false } => then_settings(common.keys.set(&name, &key.0)),
            Command::RemoveKey { name } => then_settings(common.keys.remove(&name)),
            Command::WaiveSandbox { waived } => {
                then_settings(sereno_host::waive_sandbox(&common.machine.config_file(), waived))
            }
            Command::Shutdown { if_idle } => self.shut_down(if_idle),
        }
    }
}
