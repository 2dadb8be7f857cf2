//! What the executor tells the bridge. It travels through a pipe, so no secret is in an argument or a file.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Program;

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The first bytes on the bridge's stdout once the sandbox is up. Without them, an exit status is not the program's.
pub(crate) const STARTED: &[u8] = b"\0started\0";

#[derive(Serialize, Deserialize)]
pub(crate) struct BridgeRequest {
    pub program: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub terminal: bool,
    pub home: Home,
    pub proxy: Route,
    /// Loopback ports to open, each with the socket that it leads to.
    pub ports: Vec<(u16, PathBuf)>,
    /// The program's stdin, sent as raw bytes after the request's JSON line.
    #[serde(skip)]
    pub input: Vec<u8>,
    /// Whether keystrokes follow the request, one JSON value per line.
    pub live: bool,
    /// Whether to kill the program's detached processes when it exits, even with no sandbox to do that.
    pub kill_orphans: bool,
    pub most_processes: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Route {
    Direct,
    Port(u16),
    #[cfg(target_os = "linux")]
    Socket(PathBuf),
}

/// A home folder that lasts for one command. All paths are absolute.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Home {
    pub path: PathBuf,
    pub folders: Vec<PathBuf>,
    /// Symbolic links and their targets. A file or link that would be below a link, or a file at one, is skipped.
    pub links: BTreeMap<PathBuf, PathBuf>,
    pub files: BTreeMap<PathBuf, String>,
}

impl BridgeRequest {
    pub const ARGS: [&str; 2] = ["bridge", VERSION];

    /// A request with no proxy and no ports. `env` is the program's whole environment.
    pub fn new(program: &Program, env: BTreeMap<String, String>, home: Home, live: bool) -> Self {
        Self {
            program: program.argv.first().cloned().unwrap_or_default(),
            args: program.argv.iter().skip(1).cloned().collect(),
            env,
            terminal: program.terminal,
            home,
            proxy: Route::Direct,
            ports: Vec::new(),
            input: program.stdin.clone().unwrap_or_default(),
            live,
            kill_orphans: false,
            most_processes: None,
        }
    }

    pub fn encode(&self) -> io::Result<Vec<u8>> {
        Ok([&serde_json::to_vec(&(self, self.input.len()))?, b"\n".as_slice(), &self.input].concat())
    }

    pub(super) fn read(from: &mut impl BufRead) -> io::Result<Self> {
        let mut line = String::new();
        from.read_line(&mut line)?;
        let (request, input_size) = serde_json::from_str(&line)?;
        let mut input = vec![0; input_size];
        from.read_exact(&mut input)?;
        Ok(Self { input, ..request })
    }
}

impl Home {
    pub(super) fn create(&self) -> io::Result<()> {
        let linked = |path: &Path| path.ancestors().any(|above| self.links.contains_key(above));
        self.folders.iter().try_for_each(fs::create_dir_all)?;
        // On Windows, creating a symbolic link needs a privilege.
        #[cfg(unix)]
        for (link, target) in &self.links {
            let Some(parent) = link.parent().filter(|parent| !linked(parent)) else { continue };
            fs::create_dir_all(parent)?;
            std::os::unix::fs::symlink(target, link)?;
        }
        for (file, text) in &self.files {
            let Some(parent) = file.parent().filter(|_| !linked(file)) else { continue };
            fs::create_dir_all(parent)?;
            fs::write(file, text)?;
        }
        Ok(())
    }
}
