//! What all projects share inside the executor.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use sereno_execution::Cancel;
use sereno_host::{Config, Keys, Machine};
use sereno_protocol::{ErrorCode, ProjectId, Result};
use sereno_repo::{LocationCache, Repo};
use sereno_store::Store;

use crate::feed::Feed;
use crate::identity::Identity;
use crate::ledger::Ledger;
use crate::messages::ProjectError;
use crate::webhooks::Webhooks;

pub struct AppContext {
    pub machine: Arc<Machine>,
    /// The `sereno` program, which also serves as the sandbox's bridge.
    pub binary: PathBuf,
    pub store: Store,
    pub keys: Arc<Keys>,
    pub feed: Arc<Feed>,
    pub ledger: Ledger,
    pub webhooks: Webhooks,
    /// Cancelled when the executor shuts down. It stops the work that a client is waiting for.
    pub closing: Cancel,
}

impl AppContext {
    pub fn new(machine: Machine, binary: PathBuf, store: Store) -> Self {
        let machine = Arc::new(machine);
        let keys = Arc::new(Keys::of(&machine));
        let webhooks = Webhooks::new(Arc::clone(&machine), Arc::clone(&keys));
        let ledger = Ledger::default();
        Self { machine, binary, store, keys, feed: Feed::start(), ledger, webhooks, closing: Cancel::new() }
    }

    pub fn project_dir(&self, id: ProjectId) -> PathBuf {
        self.machine.data_dir.join("projects").join(id.to_string())
    }

    /// The repository at `root`, if it is the one with this identity.
    pub fn repo_at(&self, root: &Path, identity: Option<&Identity>) -> Result<Repo> {
        Self::repo_with_env(root, identity, &self.machine)
    }

    pub(crate) fn repo_with_env(root: &Path, identity: Option<&Identity>, machine: &Machine) -> Result<Repo> {
        static LOCATIONS: LazyLock<LocationCache> = LazyLock::new(LocationCache::default);
        match LOCATIONS.discover(root, &machine.env) {
            Ok(repo) if repo.root() == root => {
                let found = Identity::read(&repo)?;
                identity
                    .and_then(|known| known.matches(root, &found, root))
                    .ok_or(ProjectError::OtherRepository { path: root })?;
                Ok(repo)
            }
            Err(failure) if failure.code != ErrorCode::NotARepository => Err(failure),
            _ => Err(ProjectError::NoRepository { path: root }.into()),
        }
    }

    pub fn config(&self) -> Result<Config> {
        Config::load(&self.machine.config_file())
    }
}
