//! The commands that are denied in every mode.

use std::thread;

use sereno_protocol::Role;

use crate::messages::{Denial, SyntaxError};
use crate::script::{self, Effect};
use crate::word::{UNKNOWN, Word};
use crate::{PolicyResult, check_edits, git, path, syntax};

/// Linux's limit on one argument, and so on the script of `bash -c`.
const MAX_BYTES: usize = 128 * 1024 - 1;

pub fn check(command: &str, role: Role) -> PolicyResult {
    if command.len() > MAX_BYTES {
        return Err(Denial::TooLong);
    }
    if command.contains('\0') {
        return Err(Denial::HasNul);
    }
    let mut at_top = true;
    for effect in effects(command)? {
        match &effect {
            Effect::Write { path } => check_write(path, at_top, role)?,
            Effect::Start { program, args, by_name } => {
                check_program(program, args, *by_name)?;
                written(program, args).into_iter().try_for_each(|path| check_write(path, at_top, role))?;
                at_top &= !matches!(program.as_str(), "cd" | "pushd");
            }
        }
    }
    Ok(())
}

/// Parses on a new thread, so that the stack size does not depend on the caller.
fn effects(command: &str) -> PolicyResult<Vec<Effect>> {
    thread::scope(|scope| {
        let parsing = thread::Builder::new()
            .stack_size(syntax::STACK_BYTES)
            .spawn_scoped(scope, || script::effects(command))
            .map_err(|cause| Denial::NotChecked { cause: cause.to_string() })?;
        parsing.join().unwrap_or_else(|_| Err(syntax::invalid(SyntaxError::ParserGaveUp)))
    })
}

fn check_program(program: &str, args: &[Word], by_name: bool) -> PolicyResult {
    let first = args.first().map(|arg| arg.text.as_str());
    let kills_others = match program {
        "pkill" | "killall" | "killall5" | "skill" => true,
        "fuser" => args.iter().any(|arg| arg.text == "--kill" || arg.has_flag('k')),
        // Signal 0 only asks whether a process is there. After the signal, `-1` means every process.
        "kill" => first != Some("-0") && (by_name || args.iter().skip(1).any(|arg| arg.text == "-1")),
        "sudo" | "doas" | "su" | "pkexec" => return Err(Denial::NoPrivileges { program: program.into() }),
        "git" => return git::check(args),
        _ => false,
    };
    if kills_others { Err(Denial::KillsByName) } else { Ok(()) }
}

/// The files that the common file tools would change.
fn written<'a>(program: &str, args: &'a [Word]) -> Vec<&'a str> {
    let mut operands = args.iter().map(|arg| arg.text.as_str()).filter(|arg| !arg.starts_with('-'));
    match program {
        "rm" | "rmdir" | "unlink" | "mv" | "mkdir" | "touch" | "tee" | "truncate" => operands.collect(),
        "chmod" | "chown" => operands.skip(1).collect(),
        "cp" | "ln" if !args.iter().any(|arg| arg.has_flag('t') || arg.text.starts_with("--target")) => {
            operands.next();
            operands.next_back().into_iter().collect()
        }
        "sed" if args.iter().any(|arg| arg.has_flag('i') || arg.text.starts_with("--in-place")) => {
            operands.next_back().into_iter().collect()
        }
        "dd" => operands.filter_map(|arg| arg.strip_prefix("of=")).collect(),
        _ => Vec::new(),
    }
}

/// A relative path can be resolved only if it is literal and the script is still `at_top` of the tree (no `cd` yet).
fn check_write(path: &str, at_top: bool, role: Role) -> PolicyResult {
    let path = path::clean(path);
    if path.starts_with('/') {
        return path::check_not_system(&path);
    }
    if path.starts_with(['~', UNKNOWN]) {
        return Ok(());
    }
    path::check_not_git(&path)?;
    if at_top {
        path::check_inside(&path)?;
        check_edits(role)?;
    }
    Ok(())
}
