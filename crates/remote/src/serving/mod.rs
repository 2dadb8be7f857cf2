//! The remote's end of a link: it answers the calls of the user's machine, each on a thread of its own.

mod following;
mod repository;
mod work;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, thread};

use serde::Serialize;
use sereno_link::Link;
use sereno_project::{AppContext, ProjectHandle, catch_panic};
use sereno_protocol::{Command, ErrorCode, FileAction, OrFail, Reply, Result};

use crate::calls::{Answer, Call, MirrorCall, MirrorName};
use crate::exchange::Exchange;
use crate::ids::with_project;
use crate::messages::RemoteError;
use crate::ports;

/// In the data folder.
pub(crate) const MIRRORS: &str = "mirrors";

/// The executor that the calls are for.
pub trait Host: Clone + Send + 'static {
    fn app(&self) -> &Arc<AppContext>;

    /// Finds or adds the project of the repository at `root`.
    fn open(&self, root: &Path) -> Result<Arc<ProjectHandle>>;

    fn handle(&self, key: Option<&str>, command: Command) -> Result<Reply>;

    /// Calls `act`, unless that has succeeded under this key before.
    fn once(&self, key: &str, act: &dyn Fn() -> Result<Reply>) -> Result<Reply>;
}

/// Whether the project's real checkout is on another machine.
pub fn is_mirror(project: &ProjectHandle) -> bool {
    project.root.starts_with(project.app.machine.data_dir.join(MIRRORS))
}

/// A mirror is overwritten from the user's checkout, so what was accepted into it would be lost.
pub fn require_own_checkout(project: &ProjectHandle) -> Result<()> {
    if is_mirror(project) { Err(RemoteError::CheckoutIsElsewhere.into()) } else { Ok(()) }
}

/// Returns when the link has closed. Commands that are under way go on to their end.
pub fn serve(
    host: impl Host,
    reader: impl Read + Send + 'static,
    writer: impl Write + Send + 'static,
    hang_up: impl FnOnce() + Send + 'static,
) {
    let on_channel = move |channel| {
        let host = host.clone();
        let answer = move || {
            if let Err(failure) = catch_panic(|| answer(&host, Exchange::with_user(channel))) {
                tracing::debug!(%failure, "a call was not answered");
            }
        };
        if let Err(cause) = thread::Builder::new().name("call".to_owned()).spawn(answer) {
            tracing::warn!("could not answer a call: {cause}");
        }
    };
    Link::start(reader, writer, Some(Box::new(on_channel)), hang_up).wait_until_closed();
}

fn answer(host: &impl Host, mut exchange: Exchange) -> Result<()> {
    match exchange.read()? {
        Call::Command { key, command } => reply(&exchange, host.handle(key.as_deref(), *command)),
        Call::Activity => following::send_activity(host.app(), &exchange),
        Call::Port { port } => match TcpStream::connect(("localhost", port)) {
            Ok(socket) => reply(&exchange, Ok(())).map(|()| ports::join(exchange, &socket)),
            Err(_) => reply::<()>(&exchange, Err(RemoteError::NotConnected { port }.into())),
        },
        Call::Mirror { mirror, call, seen } => {
            let root = root_of(host.app(), &mirror);
            // Only the first answer is read, so this one counts only if the call has failed before giving its own.
            answer_for_mirror(host, &root, &mut exchange, *call, seen)
                .or_else(|failure| reply::<()>(&exchange, Err(failure)))
        }
    }
}

fn root_of(app: &AppContext, MirrorName { token, name }: &MirrorName) -> PathBuf {
    let last_part = |path: &str| Path::new(path).file_name().unwrap_or("project".as_ref()).to_owned();
    app.machine.data_dir.join(MIRRORS).join(last_part(token)).join(last_part(name))
}

fn answer_for_mirror(
    host: &impl Host,
    root: &Path,
    exchange: &mut Exchange,
    call: MirrorCall,
    seen: Option<u32>,
) -> Result<()> {
    let app = host.app();
    let project = || host.open(root);
    let repo = |module: &[String]| repository::open(app, root, module);
    match call {
        MirrorCall::Follow => {
            let id = project()?.id;
            reply(exchange, Ok(())).and_then(|()| following::send_updates(app, id, exchange))
        }
        MirrorCall::View => reply_with_view(exchange, &*project()?, seen, Ok(())),
        MirrorCall::Command { key, command } => {
            let project = project()?;
            if let Command::Propose { folder, .. } = &*command {
                make_folder(root, folder.as_deref())?;
            }
            let command = with_project(&command, project.id).ok_or(RemoteError::NotForwarded)?;
            let may_change = command.changes_state() || matches!(command, Command::Documents { .. });
            let mut result = host.handle(key.as_deref(), command);
            if let Ok(Reply::Project(view)) = &mut result {
                // The caller replies with its own view.
                view.features.clear();
            }
            if may_change { reply_with_view(exchange, &project, seen, result) } else { reply(exchange, result) }
        }
        MirrorCall::NewPlan { key, mut content, mock_ups, web, folder } => {
            content.mock_ups = mock_ups.into_iter().map(|(path, bytes)| (path, bytes.0)).collect();
            let project = project()?;
            make_folder(root, folder.as_deref())?;
            let start =
                || sereno_planning::start_from(&project, (*content).clone(), web, folder.as_ref().map(Path::new));
            reply_with_view(exchange, &project, seen, host.once(&key, &|| start().map(|()| Reply::Done)).map(drop))
        }
        MirrorCall::Drafts { number, files } => {
            let project = project()?;
            reply_with_view(exchange, &project, seen, work::exchange_drafts(&project, number, files))
        }
        MirrorCall::Haves { module, sha256, asked } => {
            reply(exchange, repository::haves(app, root, &module, sha256, &asked))
        }
        MirrorCall::PutPack { module, tip, shallow } => {
            let stored = repository::store_pack(&repo(&module)?, tip, &shallow, &mut exchange.reader);
            reply(exchange, stored)
        }
        MirrorCall::LackingLfs { module, mut objects } => {
            let store = repo(&module)?.lfs_store()?;
            objects.retain(|object| !store.has(object));
            reply(exchange, Ok(objects))
        }
        MirrorCall::PutLfs { module, objects } => {
            let stored = repository::store_lfs(&repo(&module)?, !module.is_empty(), &objects, &mut exchange.reader);
            reply(exchange, stored)
        }
        MirrorCall::Checkout(checkout) => {
            repository::check_out(&*project()?, *checkout)?;
            // Opening it again compares the moved branches with the log.
            reply_with_view(exchange, &*project()?, seen, Ok(()))
        }
        MirrorCall::WorkTip => {
            let branch = project()?.with_plan(|plan| plan.origin.branch.clone())?;
            reply(exchange, repo(&[])?.tip(&branch))
        }
        MirrorCall::GetPack { wants, haves } => {
            let repo = repo(&[])?;
            reply(exchange, Ok(())).and_then(|()| repo.write_pack(&wants, &haves, &mut &*exchange.channel))
        }
        MirrorCall::GetLfs { objects } => {
            let store = repo(&[])?.lfs_store()?;
            let are_there: Vec<_> = objects.iter().map(|object| store.has(object)).collect();
            reply(exchange, Ok(&are_there))?;
            let mut there = objects.iter().zip(are_there).filter(|(_, is_there)| *is_there);
            there.try_for_each(|(object, _)| store.send(object, &mut &*exchange.channel))
        }
        MirrorCall::PrepareAccept { features, only_listed } => {
            let project = project()?;
            reply_with_view(exchange, &project, seen, work::prepare_accept(&project, &features, only_listed))
        }
        MirrorCall::FinishAccept { features } => {
            let project = project()?;
            reply_with_view(exchange, &project, seen, work::finish_accept(&project, features))
        }
        MirrorCall::PreparePush => {
            let project = project()?;
            reply_with_view(exchange, &project, seen, work::prepare_push(&project))
        }
        MirrorCall::GetWork { feature } => reply(exchange, work::of_feature(&*project()?, &feature)),
        MirrorCall::HandBack { key, feature, commit } => {
            let project = project()?;
            let hand_back = || {
                work::replace_taken_over(&project, &feature, &commit)?;
                let command = Command::HandBack { project: project.id, feature: feature.clone() };
                host.handle(Some(&format!("{key} with its files")), command)
            };
            reply_with_view(exchange, &project, seen, host.once(&key, &hand_back).map(drop))
        }
    }
}

/// Git does not hold an empty folder, in which the user may begin a new package.
fn make_folder(root: &Path, folder: Option<&str>) -> Result<()> {
    let path = &root.join(folder.unwrap_or_default());
    fs::create_dir_all(path).or_fail(ErrorCode::Io, FileAction::Make { path })
}

fn reply<T: Serialize>(exchange: &Exchange, result: Result<T>) -> Result<()> {
    exchange.write(&Answer { result, update: None })
}

fn reply_with_view<T: Serialize>(
    exchange: &Exchange,
    project: &ProjectHandle,
    seen: Option<u32>,
    result: Result<T>,
) -> Result<()> {
    exchange.write(&Answer { result, update: project.app.feed.changes_since(project.id, seen) })
}
