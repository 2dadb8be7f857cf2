//! Carries out a command for a project on a remote. Most are only forwarded.

use std::path::{Path, PathBuf};

use sereno_protocol::{Command, EnvUse, ErrorCode, MethodScope, Reply, Result, Source};

use super::RemoteProject;
use super::sending::Depth;
use crate::calls::{Bytes, MirrorCall};
use crate::copy_setting;
use crate::machine::Connection;
use crate::messages::RemoteError;

impl RemoteProject {
    pub(crate) fn handle(&self, key: Option<&str>, command: &Command) -> Result<Reply> {
        let own_key = key.unwrap_or_default();
        let folder = |path: PathBuf| Reply::Text(path.display().to_string());
        let mut command = command.clone();
        let reply = match &mut command {
            Command::NewPlan { source, web, folder, .. } => self.new_plan(own_key, source, *web, folder.as_deref()),
            Command::Accept { features, only_listed, stash, .. } => {
                self.accept(own_key, features, *only_listed, *stash).map(Reply::Features)
            }
            Command::MarkShown { gate, hash, .. } => self.mark_shown(*gate, hash).map(|()| Reply::Done),
            Command::Approve { gate, hash, .. } => {
                *hash = self.note_approval(*gate, hash.take())?;
                self.forward(key, &command)
            }
            Command::SavePlan { hash, edit, .. } => {
                self.plan_named(Some(hash)).into_iter().for_each(|(hash_there, _)| *hash = hash_there);
                let saved = edit.commands.clone();
                match self.forward(key, &command) {
                    // A client approves the plan in this reply without showing it again.
                    Ok(Reply::Project(view)) if view.summary.plan.as_ref().is_some_and(|it| it.commands != saved) => {
                        Err(RemoteError::NotAsAsked { name: self.machine_name() }.into())
                    }
                    reply => reply,
                }
            }
            Command::Run { .. } => self.require_no_own_commits().and_then(|()| self.forward(key, &command)),
            Command::Publish { .. } => self.push().map(Reply::Published),
            Command::TryOut { feature, .. } => self.try_out(feature).map(folder),
            Command::TakeOver { feature, .. } => self.take_over(own_key, feature).map(folder),
            Command::HandBack { feature, .. } => self.hand_back(own_key, feature).map(|()| Reply::Done),
            Command::Propose { folder, .. } => {
                *folder = self.folder_there(folder.as_deref())?;
                self.forward(key, &command)
            }
            Command::StartErrand { .. } => self.beginning_work(|| self.forward(key, &command)),
            Command::ReadForm { .. } => self.read_form(&command),
            Command::SaveForm { values, .. } => {
                let copy = values.remove(copy_setting::FIELD);
                let reply = self.forward(key, &command)?;
                copy.map_or(Ok(()), |lines| copy_setting::write(&self.app, self.id, &self.root, lines)).map(|()| reply)
            }
            _ => self.forward(key, &command),
        };
        let asks_for_other_work = matches!(
            command,
            Command::Reject { .. } | Command::Rewind { .. } | Command::Undo { .. } | Command::TakeOver { .. }
        );
        if asks_for_other_work && reply.is_ok() {
            self.change_record(|record| record.looked_at.clear())?;
            self.wait_for_work_branch();
        }
        if reply.as_ref().is_err_and(|failure| failure.code == ErrorCode::Unreachable) {
            self.publish();
        }
        reply
    }

    fn forward(&self, key: Option<&str>, command: &Command) -> Result<Reply> {
        let is_about_drafts = command.scope() == MethodScope::Plan || matches!(command, Command::Documents { .. });
        let depth = match command.env_use() {
            Some((_, EnvUse::NewWork)) => Some(Depth::Thorough),
            // An answer must get through whatever is wrong with the checkout.
            _ if matches!(command, Command::Answer { .. } | Command::Decide { .. }) => None,
            Some((_, EnvUse::WorkOfRun)) => Some(Depth::Quick),
            None => None,
        };
        self.machine.with_link(|connection| {
            match depth {
                Some(depth) => self.sync(connection, depth)?,
                None if is_about_drafts => self.sync_drafts(connection)?,
                None => {}
            }
            let call = MirrorCall::Command { key: key.map(str::to_owned), command: Box::new(command.clone()) };
            let reply = self.ask(connection, call)?;
            if is_about_drafts {
                self.fetch_drafts(connection);
            }
            match (command, reply) {
                (_, Reply::Project(_)) => self.view().map(Reply::Project),
                (_, Reply::Documents(documents)) => self.serve_documents(documents).map(Reply::Documents),
                (Command::Diff { feature, since_last_look, .. }, Reply::Diff(diff)) => {
                    self.own_diff(connection, feature, !since_last_look, diff).map(Reply::Diff)
                }
                (_, reply) => self.machine.translate(reply, &|place| self.place_here(place)),
            }
        })
    }

    /// So that the files are there when a client names them. The command has succeeded even if this fails.
    fn fetch_drafts(&self, connection: &Connection) {
        if let Err(failure) = self.sync_drafts(connection) {
            tracing::info!(%failure, "the drafts were not fetched");
        }
    }

    /// The source is read here, with the files that it links.
    fn new_plan(&self, key: &str, source: &Source, web: bool, folder: Option<&str>) -> Result<Reply> {
        let mut content = Box::new(sereno_planning::read_source(source, &self.root)?);
        let mock_ups: Vec<_> = content.mock_ups.drain(..).map(|(path, bytes)| (path, Bytes(bytes))).collect();
        let folder = self.folder_there(folder)?;
        self.beginning_work(|| {
            self.machine.with_link(|connection| {
                self.sync(connection, Depth::Thorough)?;
                let (content, mock_ups, folder) = (content.clone(), mock_ups.clone(), folder.clone());
                let call = MirrorCall::NewPlan { key: key.to_owned(), content, mock_ups, web, folder };
                self.ask::<()>(connection, call).map(|()| self.fetch_drafts(connection))
            })?;
            let imported = content.imported.clone().map(|(path, bytes)| (path, Bytes(bytes)));
            self.change_record(|record| record.imported = imported)?;
            self.view().map(Reply::Project)
        })
    }

    /// Lets the branch that is checked out become the plan's base, and then forgets what was of an earlier plan.
    fn beginning_work(&self, begin: impl FnOnce() -> Result<Reply>) -> Result<Reply> {
        self.allow_current_branch()?;
        let branch = self.work_branch().ok();
        let reply = begin()?;
        if self.work_branch().ok() != branch {
            self.change_record(|record| {
                record.looked_at.clear();
                record.approvals.begin_plan();
            })?;
        }
        let base = self.with_received(|view| Some(view.summary.plan.as_ref()?.base.clone()));
        self.change_record(|record| record.bases.retain(|name, _| Some(name) == base.as_ref()))?;
        self.chores.wake();
        Ok(reply)
    }

    /// The folder in which work is begun, relative to the repository. The mirror has only committed folders, and
    /// makes an empty one for any other.
    fn folder_there(&self, folder: Option<&str>) -> Result<Option<String>> {
        let Some(folder) = folder.map(Path::new) else { return Ok(None) };
        let folder = folder.strip_prefix("~").map_or(self.root.join(folder), |rest| self.app.machine.home.join(rest));
        let folder = sereno_host::real_path(&folder);
        let Some(inside) = folder.strip_prefix(&self.root).ok().filter(|_| folder != self.root) else {
            return Ok(None);
        };
        let spelled = |path: &Path| path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/");
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            return Ok(Some(spelled(inside)));
        }
        let repo = self.repo()?;
        let mut paths = repo.tip(&repo.current_branch()?)?.map_or(Ok(Vec::new()), |tip| repo.paths(&tip))?;
        paths.extend(repo.files_named(sereno_project::plan_files::COMMANDS_FILE)?);
        let is_there = |folder: &String| paths.iter().any(|path| sereno_protocol::path_within(folder, path).is_some());
        Ok(inside.ancestors().map(spelled).find(is_there))
    }

    fn read_form(&self, command: &Command) -> Result<Reply> {
        let mut reply = self.forward(None, command)?;
        if let Reply::Form(form) = &mut reply {
            for field in form.fields.iter_mut().filter(|field| field.key == copy_setting::FIELD) {
                field.value = copy_setting::read(&self.app, self.id, &self.root)?;
            }
        }
        Ok(reply)
    }
}
