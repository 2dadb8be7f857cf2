//! Where an executor is found: its data folder and the socket in it.

use std::ffi::OsString;
use std::io::ErrorKind::{ConnectionRefused, ConnectionReset, NotFound};
use std::path::{Path, PathBuf};

use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::messages::{ClientError, ClientMessage, Doing};
use crate::system::{self, Listener, Stream};

const SOCKET: &str = "sereno.sock";

#[derive(Clone, Debug)]
pub struct Endpoint {
    folder: PathBuf,
    /// `SERENO_HOME` named the folder.
    pub(crate) from_env: bool,
}

impl Endpoint {
    /// `sereno_home` is the value of `SERENO_HOME`. Without it, the platform's data folder is used.
    pub fn locate(sereno_home: Option<OsString>) -> Result<Self> {
        if let Some(home) = sereno_home.filter(|home| !home.is_empty()) {
            return Ok(Self {
                folder: std::path::absolute(home).or_fail(ErrorCode::Io, Doing::ResolveHome)?,
                from_env: true,
            });
        }
        let data = dirs::data_local_dir().ok_or(ClientError::NoHome)?;
        Ok(Self { folder: data.join("sereno"), from_env: false })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.join(SOCKET)
    }

    /// The stderr of an executor that a client started, which says why it could not start.
    pub fn log(&self) -> PathBuf {
        self.folder.join("executor.log")
    }

    pub fn create_folder(&self) -> Result<()> {
        system::create_private(&self.folder)
            .or_fail(ErrorCode::Io, FileAction::Make { path: &self.folder })
            .map_err(|failure| failure.hint(ClientMessage::SetWritableHome))
    }

    /// None when nothing listens.
    pub fn connect(&self) -> Result<Option<Stream>> {
        let socket = self.socket();
        let opened = match socket.symlink_metadata() {
            // Keys travel over this socket, so one that somebody else may have put here is never opened.
            Ok(found) if !system::is_owned_by_user(&socket, &found) => {
                return Err(ClientError::OtherOwner { path: &socket }.into());
            }
            found => found.and_then(|_| system::connect(&self.folder, SOCKET)),
        };
        match opened {
            Err(cause) if matches!(cause.kind(), NotFound | ConnectionRefused | ConnectionReset) => Ok(None),
            other => other.map(Some).or_fail(ErrorCode::Unreachable, FileAction::Open { path: &socket }),
        }
    }

    /// Replaces any existing socket, so only the holder of the folder's lock may call it.
    pub fn listen(&self) -> Result<Listener> {
        system::listen(&self.folder, SOCKET).or_fail(ErrorCode::Io, Doing::Listen { path: &self.socket() })
    }
}
