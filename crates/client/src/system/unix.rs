//! Unix restricts access by file owner and mode.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::SocketAddr;
pub use std::os::unix::net::{UnixListener as Listener, UnixStream as Stream};
use std::path::Path;
use std::process::Command;

use crate::messages::ClientMessage;

pub(crate) fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

pub(crate) fn append_private(file: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).append(true).mode(0o600).open(file)
}

pub(crate) fn is_owned_by_user(_: &Path, found: &Metadata) -> bool {
    found.uid() == rustix::process::geteuid().as_raw()
}

pub(crate) fn connect(folder: &Path, name: &str) -> io::Result<Stream> {
    at_address(folder, name, Stream::connect_addr)
}

pub(crate) fn listen(folder: &Path, name: &str) -> io::Result<Listener> {
    // A new socket gets the umask's permissions, so bind it in a private folder and move it after `chmod`.
    let private = folder.join(".bind");
    if private.exists() {
        fs::remove_dir_all(&private)?;
    }
    create_private(&private)?;
    let listener = at_address(&private, "s", Listener::bind_addr)?;
    fs::set_permissions(private.join("s"), fs::Permissions::from_mode(0o600))?;
    fs::rename(private.join("s"), folder.join(name))?;
    fs::remove_dir(&private).map(|()| listener)
}

/// `serve --detached` leaves the terminal's session by itself.
pub(crate) fn detach(_: &mut Command) {}

/// A socket address is limited to about 100 bytes. On Linux a longer path is reached through `/proc/self/fd`.
fn at_address<T>(folder: &Path, name: &str, open: impl FnOnce(&SocketAddr) -> io::Result<T>) -> io::Result<T> {
    match SocketAddr::from_pathname(folder.join(name)) {
        Ok(address) => open(&address),
        Err(_) if cfg!(target_os = "linux") => {
            let folder = File::open(folder)?;
            open(&SocketAddr::from_pathname(format!("/proc/self/fd/{}/{name}", folder.as_raw_fd()))?)
        }
        Err(_) => Err(ClientMessage::PathTooLong.into_io_error(io::ErrorKind::Other)),
    }
}
