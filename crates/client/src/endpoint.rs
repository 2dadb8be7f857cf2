//! Where an executor is found: its data folder and the socket in it.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::path::{Path, PathBuf};

use sereno_protocol::{ErrorCode, Failure, OrFail, Result};

const SOCKET: &str = "sereno.sock";

#[derive(Clone, Debug)]
pub struct Endpoint {
    folder: PathBuf,
    /// `SERENO_HOME` named the folder.
    pub(crate) chosen: bool,
}

impl Endpoint {
    /// `sereno_home` is the value of `SERENO_HOME`; without one, the platform's data folder serves.
    pub fn locate(sereno_home: Option<OsString>) -> Result<Self> {
        if let Some(home) = sereno_home.filter(|home| !home.is_empty()) {
            return Ok(Self {
                folder: std::path::absolute(home).or_fail(ErrorCode::Io, "resolve SERENO_HOME")?,
                chosen: true,
            });
        }
        let data = dirs::data_local_dir().ok_or_else(|| {
            Failure::new(ErrorCode::Settings, "this user has no home folder")
                .hint("set SERENO_HOME to a folder for Sereno's data")
        })?;
        Ok(Self { folder: data.join("sereno"), chosen: false })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.join(SOCKET)
    }

    /// Where an executor that a client started writes its warnings.
    /// The stderr of an executor that a client started, which says why it could not start.
    pub fn log(&self) -> PathBuf {
        self.folder.join("executor.log")
    }

    pub fn create_folder(&self) -> Result<()> {
        create_private(&self.folder)
            .or_fail(ErrorCode::Io, format_args!("create {}", self.folder.display()))
            .map_err(|failure| failure.hint("set SERENO_HOME to a folder that you can write to"))
    }

    /// None when nothing listens.
    pub fn connect(&self) -> Result<Option<UnixStream>> {
        let socket = self.socket();
        // Keys travel over this socket, so one that somebody else put here is never opened.
        if fs::symlink_metadata(&socket).is_ok_and(|found| found.uid() != rustix::process::geteuid().as_raw()) {
            let message = format!("{} belongs to another user", socket.display());
            return Err(Failure::new(ErrorCode::Unreachable, message).hint("set SERENO_HOME to a folder of your own"));
        }
        match at_address(&self.folder, SOCKET, UnixStream::connect_addr) {
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset
                ) =>
            {
                Ok(None)
            }
            other => other.map(Some).or_fail(ErrorCode::Unreachable, format_args!("open {}", socket.display())),
        }
    }

    /// Takes the place of any socket that is there, so only the holder of the folder's lock may call it.
    pub fn listen(&self) -> Result<UnixListener> {
        // A socket is born with the umask's permissions. It stays in a private folder until it has its own.
        let private = self.folder.join(".bind");
        let bind = || {
            if private.exists() {
                fs::remove_dir_all(&private)?;
            }
            create_private(&private)?;
            let listener = at_address(&private, "s", UnixListener::bind_addr)?;
            fs::set_permissions(private.join("s"), fs::Permissions::from_mode(0o600))?;
            fs::rename(private.join("s"), self.socket())?;
            fs::remove_dir(&private).map(|()| listener)
        };
        bind().or_fail(ErrorCode::Io, format_args!("listen on {}", self.socket().display()))
    }
}

fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// A socket's address holds about 100 bytes. Linux reaches a deeper one through an open folder.
fn at_address<T>(folder: &Path, name: &str, open: impl FnOnce(&SocketAddr) -> io::Result<T>) -> io::Result<T> {
    match SocketAddr::from_pathname(folder.join(name)) {
        Ok(address) => open(&address),
        Err(_) if cfg!(target_os = "linux") => {
            let folder = File::open(folder)?;
            open(&SocketAddr::from_pathname(format!("/proc/self/fd/{}/{name}", folder.as_raw_fd()))?)
        }
        Err(_) => Err(io::Error::other("the path is too long for a socket; set SERENO_HOME to a shorter one")),
    }
}
