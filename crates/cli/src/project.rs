//! The project that a command is about, and typed replies.

use std::env;
use std::path::{Path, PathBuf};

use sereno_client::{Client, Endpoint, LocalSocket};
use sereno_protocol::{
    Command, ErrorCode, Failure, FeatureDetail, FeatureId, FeatureView, OrFail, PlanView, ProjectId, ProjectView,
    Reply, Result,
};

/// Sends a command and unwraps the kind of reply that it is known to have.
macro_rules! ask {
    ($client:expr, $command:expr => $variant:ident) => {
        $client.send($command).and_then(|reply| match reply {
            sereno_protocol::Reply::$variant(value) => Ok(value),
            other => Err($crate::project::unexpected(&other)),
        })
    };
}
pub(crate) use ask;

pub fn unexpected(reply: &Reply) -> Failure {
    Failure::new(
        ErrorCode::Version,
        format!("the executor's reply is not the expected kind: {:.80}", format!("{reply:?}")),
    )
    .hint("run `sereno shutdown` and try again")
}

pub fn endpoint() -> Result<Endpoint> {
    Endpoint::locate(env::var_os("SERENO_HOME"))
}

pub fn binary() -> Result<PathBuf> {
    env::current_exe().or_fail(ErrorCode::Io, "find the `sereno` program")
}

pub fn client() -> Result<Client> {
    Ok(Client::new(LocalSocket { endpoint: endpoint()?, binary: binary()? }))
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
        Self::from_reply(client, Command::Open { path, create })
    }

    pub fn from_reply(client: Client, command: Command) -> Result<Self> {
        let view = ask!(client, command => Project)?;
        Ok(Self { client, id: view.summary.id, view })
    }

    /// Sends a command that replies with the project, and returns the updated project.
    pub fn after(&self, command: Command) -> Result<Self> {
        Self::from_reply(self.client.clone(), command)
    }

    pub fn refreshed(&self) -> Result<Self> {
        Self::open(self.client.clone(), self.view.summary.root.as_ref(), false)
    }

    pub fn plan(&self) -> Result<&PlanView> {
        self.view.summary.plan.as_ref().ok_or_else(|| {
            Failure::new(ErrorCode::WrongState, format!("{} has no plan", self.view.summary.name))
                .hint("start one with `sereno new FILE`")
        })
    }

    /// Finds a feature by its id as typed: `3`, `#3`, or `us-3` for `US-3`.
    pub fn feature(&self, typed: &str) -> Result<&FeatureView> {
        self.plan()?;
        let bare = typed.trim().trim_start_matches('#');
        let find = |same: &dyn Fn(&str) -> bool| self.view.features.iter().find(|feature| same(&feature.brief.id.0));
        find(&|id| id == typed)
            .or_else(|| find(&|id| id == bare))
            .or_else(|| find(&|id| id.eq_ignore_ascii_case(bare)))
            .ok_or_else(|| {
                Failure::new(ErrorCode::NotFound, format!("feature {bare} is not in the plan"))
                    .hint("`sereno status` lists the features")
            })
    }

    pub fn feature_id(&self, typed: &str) -> Result<FeatureId> {
        self.feature(typed).map(|feature| feature.brief.id.clone())
    }

    pub fn detail(&self, feature: &FeatureId) -> Result<FeatureDetail> {
        ask!(self.client, Command::Feature { project: self.id, feature: feature.clone() } => Feature)
    }
}

/// The executor has another working directory, and the protocol carries text.
pub fn absolute(path: &Path) -> Result<String> {
    let path = std::path::absolute(path).or_fail(ErrorCode::BadInput, format_args!("resolve {}", path.display()))?;
    path.into_os_string().into_string().map_err(|path| {
        Failure::new(ErrorCode::BadInput, format!("the path {} is not UTF-8", path.display())).hint("rename it")
    })
}
