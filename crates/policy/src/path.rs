//! Normalises and checks paths as strings, without touching the disk.

use crate::PolicyResult;
use crate::messages::Denial;

/// Read-only in every sandbox, and never where a work tree lies.
const SYSTEM: [&str; 9] = ["/bin", "/boot", "/etc", "/lib", "/sbin", "/sys", "/usr/bin", "/usr/lib", "/usr/share"];

pub fn clean(path: &str) -> String {
    let absolute = path.starts_with('/');
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            ".." if absolute => {}
            _ => parts.push(part),
        }
    }
    match (absolute, parts.join("/")) {
        (true, rest) => format!("/{rest}"),
        (false, rest) if rest.is_empty() => ".".into(),
        (false, rest) => rest,
    }
}

pub fn check_inside(clean: &str) -> PolicyResult {
    let drive = matches!(clean.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    if drive || clean.starts_with(['/', '\\']) || clean.starts_with("~/") || parts(clean).any(|part| part == "..") {
        return Err(Denial::OutsideTree { path: clean.into() });
    }
    Ok(())
}

pub fn check_not_git(clean: &str) -> PolicyResult {
    // On macOS and Windows `.GIT` is the same folder.
    if parts(clean).any(|part| part.eq_ignore_ascii_case(".git")) {
        return Err(Denial::GitPath { path: clean.into() });
    }
    Ok(())
}

pub fn check_not_system(clean: &str) -> PolicyResult {
    let within =
        |folder: &&str| clean.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    if matches!(clean, "/" | "/*" | "/usr") || SYSTEM.iter().any(within) {
        return Err(Denial::SystemPath { path: clean.into() });
    }
    Ok(())
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\'])
}
