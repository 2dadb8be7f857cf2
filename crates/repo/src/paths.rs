//! Paths as git spells them: bytes, with `/` between the names.

pub(crate) use sereno_disk::paths::{child, name, native, parents};
use sereno_protocol::Failure;

use crate::messages::RepoError;

pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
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
