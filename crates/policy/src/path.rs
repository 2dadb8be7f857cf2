//! Normalises and checks paths as strings, without touching the disk.

use crate::PolicyResult;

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
        return Err(format!("{clean} is outside the work tree; give a path inside it, relative to its top folder"));
    }
    Ok(())
}

pub fn check_not_git(clean: &str) -> PolicyResult {
    // On macOS and Windows `.GIT` is the same folder.
    if parts(clean).any(|part| part.eq_ignore_ascii_case(".git")) {
        return Err(format!("{clean} belongs to git, which is read-only here; change only the project's own files"));
    }
    Ok(())
}

pub fn check_not_system(clean: &str) -> PolicyResult {
    let within =
        |folder: &&str| clean.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    if matches!(clean, "/" | "/*" | "/usr") || SYSTEM.iter().any(within) {
        return Err(format!("{clean} is outside the work tree and read-only; write in the work tree or under /tmp"));
    }
    Ok(())
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\'])
}
