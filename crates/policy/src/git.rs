//! Which uses of git only read.

use crate::PolicyResult;
use crate::messages::{Denial, GitAlternative};
use crate::word::Word;
use crate::wrapper::after_options;

const OPTIONS_WITH_VALUE: [&str; 5] = ["-C", "-c", "--git-dir", "--work-tree", "--namespace"];
const DISCARDING: [&str; 9] =
    ["reset", "clean", "checkout", "restore", "stash", "switch", "revert", "checkout-index", "read-tree"];
const LIST_OPTIONS: [&str; 8] =
    ["-l", "--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at", "--format"];

pub fn check(args: &[Word]) -> PolicyResult {
    let from_verb = after_options(args, &OPTIONS_WITH_VALUE);
    if args[..args.len() - from_verb.len()].iter().any(|option| option.text.starts_with("alias.")) {
        return Err(Denial::GitAlias);
    }
    let [verb, args @ ..] = from_verb else { return Ok(()) };
    let verb = verb.text.as_str();
    let has = |options: &[&str]| args.iter().any(|arg| options.contains(&arg.text.as_str()));
    let operands: Vec<&str> = args.iter().map(|arg| arg.text.as_str()).filter(|arg| !arg.starts_with('-')).collect();
    let starts_with = |actions: &[&str]| operands.first().is_some_and(|first| actions.contains(first));

    let instead = match verb {
        _ if matches!(args, [only] if only.text == "--help" || only.text == "-h") => return Ok(()),
        "clean" if has(&["--dry-run"]) || args.iter().any(|arg| arg.has_flag('n')) => return Ok(()),
        "stash" if starts_with(&["list", "show"]) => return Ok(()),
        _ if DISCARDING.contains(&verb) => GitAlternative::EditInstead,
        "mv" | "rm" => GitAlternative::UsePlainTools,
        "apply" if has(&["--index", "--cached", "--3way", "-3"]) => GitAlternative::ApplyToFiles,
        "branch" | "tag" if operands.is_empty() || has(&LIST_OPTIONS) => return Ok(()),
        "config" if starts_with(&["get", "list"]) || has(&["--get", "--get-all", "--get-regexp"]) => return Ok(()),
        "config" if operands.len() < 2 && !has(&["--unset", "--unset-all", "--edit", "-e"]) => return Ok(()),
        "symbolic-ref" if operands.len() < 2 && !has(&["-d", "--delete"]) => return Ok(()),
        "reflog" if !starts_with(&["expire", "delete", "drop"]) => return Ok(()),
        "remote" | "submodule" | "worktree" | "notes"
            if operands.is_empty() || starts_with(&["list", "show", "status", "get-url", "summary"]) =>
        {
            return Ok(());
        }
        "add" | "am" | "bisect" | "branch" | "cherry-pick" | "commit" | "config" | "fetch" | "filter-branch" | "gc"
        | "init" | "merge" | "notes" | "prune" | "pull" | "push" | "rebase" | "reflog" | "remote" | "repack"
        | "replace" | "submodule" | "symbolic-ref" | "tag" | "update-index" | "update-ref" | "worktree" => {
            GitAlternative::LeaveUncommitted
        }
        _ => return Ok(()),
    };
    Err(Denial::GitWrites { verb: verb.into(), instead })
}
