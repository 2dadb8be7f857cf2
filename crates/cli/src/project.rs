//! The project that a command is about.

use std::env;
use std::path::{Path, PathBuf};

use sereno_client::{Client, Endpoint, LocalSocket};
use sereno_protocol::{
    ErrorCode, FeatureDetail, FeatureId, FeatureView, Method, OrFail, PlanView, ProjectId, ProjectView, Result, method,
};

use crate::messages::{CliError, Doing};

pub fn endpoint() -> Result<Endpoint> {
    Endpoint::locate(env::var_os("SERENO_HOME"))
}

pub fn binary() -> Result<PathBuf> {
    env::current_exe().or_fail(ErrorCode::Io, Doing::FindProgram)
}

pub fn client() -> Result<Client> {
    Ok(Client::new(LocalSocket { endpoint: endpoint()?, binary: binary()? }).with_own_env())
}

/// A client whose commands about settings go to `remote`, or else to the machine that the current folder's project uses.
pub fn client_for(remote: Option<&str>) -> Result<Client> {
    let client = client()?;
    if let Some(name) = remote {
        return Ok(client.on_machine(Some(name.to_owned())));
    }
    if !sereno_executor::is_any_remote_used(endpoint()?.folder()) {
        return Ok(client);
    }
    // Opening the project would add one for any repository, and fail while its machine is offline.
    let here = env::current_dir().and_then(std::fs::canonicalize).unwrap_or_default();
    let projects = client.call(method::Snapshot {})?.projects.into_iter().map(|project| project.summary);
    let innermost = projects.filter(|it| here.starts_with(&it.root)).max_by_key(|it| it.root.len());
    Ok(client.on_machine(innermost.and_then(|it| it.machine).map(|machine| machine.name)))
}

pub struct Project {
    pub client: Client,
    pub id: ProjectId,
    /// As of the last reply.
    pub view: ProjectView,
}

impl Project {
    /// The repository that holds the current folder.
    pub fn here() -> Result<Self> {
        Self::open(client()?, ".".as_ref(), false)
    }

    pub fn open(client: Client, folder: &Path, create: bool) -> Result<Self> {
        let path = absolute(folder)?;
        Self::from_reply(client, method::Open { path, create })
    }

    pub fn from_reply(client: Client, method: impl Method<Reply = ProjectView>) -> Result<Self> {
        let view = client.call(method)?;
        let client = client.on_machine(view.summary.machine.as_ref().map(|machine| machine.name.clone()));
        Ok(Self { client, id: view.summary.id, view })
    }

    /// Sends a command that replies with the project, and returns the updated project.
    pub fn after(&self, method: impl Method<Reply = ProjectView>) -> Result<Self> {
        Self::from_reply(self.client.clone(), method)
    }

    pub fn refreshed(&self) -> Result<Self> {
        Self::open(self.client.clone(), self.view.summary.root.as_ref(), false)
    }

    pub fn plan(&self) -> Result<&PlanView> {
        self.view.summary.plan.as_ref().ok_or_else(|| CliError::NoPlan { name: &self.view.summary.name }.into())
    }

    /// Finds a feature by its id as typed: `3`, `#3`, or `us-3` for `US-3`.
    pub fn feature(&self, typed: &str) -> Result<&FeatureView> {
        self.plan()?;
        let bare = typed.trim().trim_start_matches('#');
        let find = |same: &dyn Fn(&str) -> bool| self.view.features.iter().find(|feature| same(&feature.brief.id.0));
        find(&|id| id == typed)
            .or_else(|| find(&|id| id == bare))
            .or_else(|| find(&|id| id.eq_ignore_ascii_case(bare)))
            .ok_or_else(|| CliError::NoFeature { id: bare }.into())
    }

    pub fn feature_id(&self, typed: &str) -> Result<FeatureId> {
        self.feature(typed).map(|feature| feature.brief.id.clone())
    }

    pub fn detail(&self, feature: &FeatureId) -> Result<FeatureDetail> {
        self.client.call(method::Feature { project: self.id, feature: feature.clone() })
    }
}

/// The executor has another working directory, and the protocol carries text.
pub fn absolute(path: &Path) -> Result<String> {
    let path = std::path::absolute(path).or_fail(ErrorCode::BadInput, Doing::Resolve { path })?;
    path.into_os_string().into_string().map_err(|path| CliError::NotUtf8 { path: path.as_ref() }.into())
}

/// For a command that is not essential, and that a busy executor of an older release refuses as unknown.
pub fn or_default_if_older<T: Default>(reply: Result<T>) -> Result<T> {
    reply.or_else(|failure| if failure.code == ErrorCode::BadInput { Ok(T::default()) } else { Err(failure) })
}
