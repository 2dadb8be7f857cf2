//! Windows restricts access by location: a file inherits its folder's access list, and the user's profile admits no
//! other user. Connecting to a socket needs write access to its file.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;

pub use uds_windows::{UnixListener as Listener, UnixStream as Stream};

use crate::messages::ClientMessage;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(crate) fn create_private(folder: &Path) -> io::Result<()> {
    if !is_in_profile(folder) {
        return Err(ClientMessage::OutsideProfile.into_io_error(io::ErrorKind::Other));
    }
    fs::create_dir_all(folder)
}

pub(crate) fn append_private(file: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(file)
}

pub(crate) fn is_owned_by_user(socket: &Path, _: &Metadata) -> bool {
    socket.parent().is_some_and(is_in_profile)
}

pub(crate) fn connect(folder: &Path, name: &str) -> io::Result<Stream> {
    Stream::connect(folder.join(name))
}

pub(crate) fn listen(folder: &Path, name: &str) -> io::Result<Listener> {
    let socket = folder.join(name);
    if socket.symlink_metadata().is_ok() {
        fs::remove_file(&socket)?;
    }
    Listener::bind(socket)
}

/// Gives the process a hidden console. With no console, each program that it starts would open a window.
pub(crate) fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
}

/// Follows symlinks in the part of `folder` that exists.
fn is_in_profile(folder: &Path) -> bool {
    let real = folder.ancestors().find_map(|above| above.canonicalize().ok());
    let profile = dirs::home_dir().and_then(|profile| profile.canonicalize().ok());
    real.zip(profile).is_some_and(|(real, profile)| real.starts_with(profile))
}
