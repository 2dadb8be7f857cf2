//! Confines one command: what it sees, what it inherits, and how long it lives.

#[cfg(unix)]
mod bubblewrap;
mod environment;
mod mirrors;
mod process;
mod room;
mod seatbelt;
mod toolchains;
mod view;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::sync_channel;
use std::time::Instant;

use sereno_protocol::{ErrorCode, Failure, OrFail, Result};

pub use mirrors::package_hosts;
pub use room::Room;

use crate::bridge::{Order, Route};
use crate::network::Proxy;
use crate::{Cancel, Exit, Input, Network, Program, Ran, Stream};
use mirrors::Mirrors;
use view::View;

#[derive(Clone, Debug, Default)]
pub struct Sandbox {
    /// The working folder, writable but for its `.git`.
    pub tree: PathBuf,
    /// Grants win over `hide` when they lie inside a hidden folder. Missing ones are skipped.
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    /// Out of sight even when inside a grant.
    pub hide: Vec<PathBuf>,
    /// The user's real home: hidden, but for toolchains.
    pub home: PathBuf,
    /// Package caches that last from one command to the next. Made if missing.
    pub caches: PathBuf,
    /// The user's whole environment, of which only known settings are passed on.
    pub user_env: BTreeMap<String, String>,
    pub network: Network,
    /// The `sereno` binary. Every command starts through its `bridge`, unconfined ones too.
    pub bridge: PathBuf,
    /// No confinement: only the cleaned environment, and a process group that ends with the command.
    pub unconfined: bool,
}

/// How one kind of confinement starts the bridge, and what the bridge finds there.
struct Launch {
    command: Command,
    home: PathBuf,
    tmp: PathBuf,
    /// Every command finds its home at the same path.
    steady_home: bool,
    proxy: Route,
    ports: Vec<(u16, PathBuf)>,
}

/// Whether commands can be confined on this machine, and if not, why.
pub fn probe() -> Result<()> {
    match std::env::consts::OS {
        #[cfg(unix)]
        "linux" => bubblewrap::probe(),
        "macos" => seatbelt::probe(),
        system => {
            Err(no_sandbox(format!("Sereno has no sandbox for {system}"), "run it on Linux (WSL 2 will do) or macOS"))
        }
    }
}

fn no_sandbox(cause: String, remedy: &str) -> Failure {
    Failure::new(ErrorCode::NoSandbox, cause).hint(format!(
        "{remedy}; or, to run agents with no protection, set `allow_unconfined = true` under [sandbox] in config.toml"
    ))
}

impl Sandbox {
    /// Runs `program` to its end. An error means that it never started; nothing that it started is left.
    pub fn run(&self, program: &Program, cancel: &Cancel, output: &mut dyn FnMut(Stream, &[u8])) -> Result<Ran> {
        self.converse(program, None, cancel, output)
    }

    /// As [`run`](Self::run), with `input` in place of `program.stdin`. On a terminal, it is typed there.
    pub fn converse(
        &self,
        program: &Program,
        input: Option<Input>,
        cancel: &Cancel,
        output: &mut dyn FnMut(Stream, &[u8]),
    ) -> Result<Ran> {
        let started = Instant::now();
        let proxy = Proxy::new(&self.network, &self.user_env);
        let exit = self.converse_through(&proxy, program, input, cancel, output)?;
        Ok(Ran { exit, refused: proxy.take_refused(), offline: proxy.is_lost(), took: started.elapsed() })
    }

    fn converse_through(
        &self,
        proxy: &Arc<Proxy>,
        program: &Program,
        input: Option<Input>,
        cancel: &Cancel,
        output: &mut dyn FnMut(Stream, &[u8]),
    ) -> Result<Exit> {
        let (send, chunks) = sync_channel::<(Stream, Vec<u8>)>(8);
        // The runtime has a thread of its own, so that `output` may block or use another runtime.
        std::thread::scope(|scope| {
            let running = scope.spawn(move || {
                let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
                let runtime = runtime.or_fail(ErrorCode::Io, "start a command")?;
                let exit = runtime.block_on(self.carry_out(program, input, proxy, cancel, &send));
                runtime.shutdown_background();
                exit
            });
            chunks.into_iter().for_each(|(stream, bytes)| output(stream, &bytes));
            running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn bridge_inside(&self) -> String {
        #[cfg(target_os = "linux")]
        if !self.unconfined {
            return bubblewrap::BRIDGE.to_owned();
        }
        self.bridge.to_string_lossy().into_owned()
    }

    async fn carry_out(
        &self,
        program: &Program,
        live: Option<Input>,
        proxy: &Arc<Proxy>,
        cancel: &Cancel,
        output: &process::Output,
    ) -> Result<Exit> {
        if cancel.is_cancelled() {
            return Ok(Exit::Cancelled);
        }
        let (name, args) =
            program.argv.split_first().ok_or_else(|| Failure::new(ErrorCode::BadInput, "the command is empty"))?;
        self.validate()?;
        // TMPDIR may be too long for the path of a socket.
        let temporary = if cfg!(unix) { "/tmp".into() } else { std::env::temp_dir() };
        let mut scratch = tempfile::Builder::new();
        #[cfg(unix)]
        scratch.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch =
            scratch.prefix("sereno-").tempdir_in(temporary).or_fail(ErrorCode::Io, "make a temporary folder")?;

        let mirrors = Mirrors::of(&self.home, &self.user_env);
        let view = View::of(self, &mirrors.paths());
        let mut launch = self.launch(&view, proxy, scratch.path()).await?;
        let input = program.stdin.as_deref().unwrap_or_default();
        let (home, env) = environment::prepare(self, program, &launch, &view, mirrors);
        let order = Order {
            program: name.clone(),
            args: args.to_vec(),
            env,
            terminal: program.terminal,
            home,
            proxy: launch.proxy,
            ports: launch.ports,
            input_size: input.len(),
            live: live.is_some(),
            // A person at a terminal may have opened their editor or their browser from it.
            sweeps: !(program.terminal && live.is_some()),
        };
        let order = order.encode(input).or_fail(ErrorCode::BadInput, "describe the command")?;
        launch.command.args(Order::ARGS).current_dir(&self.tree).env_clear();
        process::run(launch.command, &order, live, program.timeout, cancel, output).await
    }

    fn validate(&self) -> Result<()> {
        let tree = self.tree.display();
        if !self.tree.is_absolute() || !self.tree.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            return Err(Failure::new(ErrorCode::NotFound, format!("the work tree {tree} is not there")));
        }
        if self.tree.join(".git").is_symlink() {
            return Err(Failure::new(ErrorCode::Git, format!("the .git of {tree} has been replaced by a link")));
        }
        if !self.bridge.is_file() {
            return Err(Failure::new(ErrorCode::Io, format!("the program {} is not there", self.bridge.display()))
                .hint("if Sereno has been moved or updated, run `sereno shutdown` and try again"));
        }
        if !self.caches.is_absolute() {
            return Err(Failure::new(ErrorCode::BadInput, "the folder for package caches is not an absolute path"));
        }
        std::fs::create_dir_all(&self.caches).or_fail(ErrorCode::Io, format!("make {}", self.caches.display()))
    }

    async fn launch(&self, view: &View, proxy: &Arc<Proxy>, scratch: &Path) -> Result<Launch> {
        let launch = match std::env::consts::OS {
            _ if self.unconfined => Ok(Launch::in_scratch(Command::new(&self.bridge), scratch, Route::Direct)),
            #[cfg(unix)]
            "linux" => bubblewrap::launch(bubblewrap::locate()?, self, view, proxy, scratch),
            _ => {
                probe()?;
                seatbelt::launch(self, view, proxy, scratch).await
            }
        };
        launch
            .map_err(|cause: io::Error| Failure::new(ErrorCode::Io, format!("could not prepare the sandbox: {cause}")))
    }
}

impl Launch {
    fn in_scratch(command: Command, scratch: &Path, proxy: Route) -> Self {
        Self {
            command,
            home: scratch.join("home"),
            tmp: scratch.join("tmp"),
            steady_home: false,
            proxy,
            ports: Vec::new(),
        }
    }
}
