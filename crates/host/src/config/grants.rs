//! `[sandbox]` and `[projects."PATH"]`.

use std::num::NonZeroU64;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use super::size::Size;
use crate::messages::InvalidValue;

/// What a sandbox may reach beyond the defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grants {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    pub hosts: Vec<String>,
    pub ports: Vec<u16>,
    /// Ignored files that worktrees need, relative to the repository.
    pub copy: Vec<String>,
    /// In bytes. For this and the next two fields, None means the sandbox's default.
    pub memory: Option<u64>,
    pub disk: Option<u64>,
    pub processes: Option<u64>,
}

impl Grants {
    pub(super) fn with(mut self, more: &Self) -> Self {
        fn add<T: Clone + PartialEq>(all: &mut Vec<T>, more: &[T]) {
            all.extend(more.iter().filter(|one| !all.contains(one)).cloned().collect::<Vec<_>>());
        }
        add(&mut self.read, &more.read);
        add(&mut self.write, &more.write);
        add(&mut self.hosts, &more.hosts);
        add(&mut self.ports, &more.ports);
        add(&mut self.copy, &more.copy);
        self.memory = more.memory.or(self.memory);
        self.disk = more.disk.or(self.disk);
        self.processes = more.processes.or(self.processes);
        self
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct GrantsTable {
    read: Vec<Absolute>,
    write: Vec<Absolute>,
    hosts: Vec<Host>,
    ports: Vec<Port>,
    copy: Vec<InRepository>,
    memory: Option<Size>,
    disk: Option<Size>,
    processes: Option<NonZeroU64>,
    pub allow_unconfined: Option<bool>,
}

impl From<GrantsTable> for Grants {
    fn from(table: GrantsTable) -> Self {
        Self {
            read: table.read.into_iter().map(|path| path.0).collect(),
            write: table.write.into_iter().map(|path| path.0).collect(),
            hosts: table.hosts.into_iter().map(|host| host.0).collect(),
            ports: table.ports.into_iter().map(|port| port.0).collect(),
            copy: table.copy.into_iter().map(|path| path.0).collect(),
            memory: table.memory.map(|size| size.0),
            disk: table.disk.map(|size| size.0),
            processes: table.processes.map(NonZeroU64::get),
        }
    }
}

pub(super) fn expand_home(text: &str) -> PathBuf {
    let expanded = Path::new(text).strip_prefix("~").ok().and_then(|below| Some(dirs::home_dir()?.join(below)));
    expanded.unwrap_or_else(|| text.into())
}

pub(super) fn absolute(text: &str) -> Result<PathBuf, InvalidValue> {
    Some(expand_home(text)).filter(|path| path.is_absolute()).ok_or(InvalidValue::ExpectedFullPath)
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Absolute(PathBuf);

impl TryFrom<String> for Absolute {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        absolute(&text).map(Self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct InRepository(String);

impl TryFrom<String> for InRepository {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.trim_start_matches("./");
        let inside = !text.is_empty() && Path::new(text).components().all(|part| matches!(part, Component::Normal(_)));
        inside.then(|| Self(text.to_owned())).ok_or(InvalidValue::ExpectedRepositoryPath)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Host(pub String);

impl TryFrom<String> for Host {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.trim().to_lowercase();
        let name =
            text.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(&*text, |(name, _)| name);
        let name = name.strip_prefix("*.").unwrap_or(name);
        let valid = !name.contains('*') && url::Host::parse(name).is_ok();
        valid.then_some(Self(text)).ok_or(InvalidValue::ExpectedHost)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "i64")]
pub(super) struct Port(pub u16);

impl TryFrom<i64> for Port {
    type Error = InvalidValue;

    fn try_from(number: i64) -> Result<Self, Self::Error> {
        // A sandbox has no right to listen below 1024.
        u16::try_from(number).ok().filter(|port| *port >= 1024).map(Self).ok_or(InvalidValue::ExpectedPort)
    }
}
