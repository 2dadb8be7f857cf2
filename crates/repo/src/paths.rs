//! Paths as git spells them: bytes, with `/` between the names.

use std::path::PathBuf;

use sereno_protocol::Failure;

use crate::messages::RepoError;

pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// A path as git prints it, which on Unix need not be UTF-8.
pub(crate) fn native(path: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path).into();
    #[cfg(not(unix))]
    return text(path).into();
}

/// The folders that lead to `path`, outermost first.
pub(crate) fn parents(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.iter().enumerate().filter(|(_, byte)| **byte == b'/').map(|(at, _)| &path[..at])
}

pub(crate) fn name(path: &[u8]) -> &[u8] {
    path.rsplit(|byte| *byte == b'/').next().unwrap_or(path)
}

pub(crate) fn child(folder: &[u8], name: &[u8]) -> Vec<u8> {
    if folder.is_empty() { name.to_vec() } else { [folder, b"/", name].concat() }
}

/// A path in the C quoting that git reads and writes. Only ASCII is escaped.
pub(crate) fn quoted(path: &[u8]) -> Vec<u8> {
    let special = |byte: &u8| byte.is_ascii_control() || b"\"\\".contains(byte);
    if !path.iter().any(special) {
        return path.to_vec();
    }
    let escaped = path.iter().flat_map(|byte| if special(byte) { format!("\\{byte:03o}").into() } else { vec![*byte] });
    [b'"'].into_iter().chain(escaped).chain([b'"']).collect()
}

/// A path as git spells it, or None if it is absolute, climbs with `..` or enters `.git`.
pub(crate) fn inside(path: &str) -> Option<Vec<u8>> {
    let names: Vec<_> = path.split(std::path::is_separator).filter(|name| !["", "."].contains(name)).collect();
    let forbidden = |name: &&str| *name == ".." || name.eq_ignore_ascii_case(".git") || name.contains('\0');
    (!names.is_empty() && !path.starts_with('/') && !names.iter().any(forbidden)).then(|| names.join("/").into_bytes())
}

pub(crate) fn not_inside(path: &str) -> Failure {
    Failure::from(RepoError::OutsideProject { name: format!("{path:?}") })
}
