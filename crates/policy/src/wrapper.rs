//! Programs whose job is to start another.

use crate::word::Word;

pub enum Wrapped<'a> {
    Command(&'a [Word]),
    Script(String),
    /// A shell that reads its script from standard input.
    Input,
}

/// What `program` starts when it is given `args`.
pub fn inner<'a>(program: &str, args: &'a [Word]) -> Vec<Wrapped<'a>> {
    let after = |valued: &[&str]| after_options(args, valued);
    let command = match program {
        "bash" | "sh" | "dash" | "zsh" | "ksh" => return shell(args).into_iter().collect(),
        "eval" => return vec![Wrapped::Script(joined(after(&[])))],
        "watch" => return vec![Wrapped::Script(joined(after(&["-n", "--interval"])))],
        "trap" => return after(&[]).first().map(|word| Wrapped::Script(word.text.clone())).into_iter().collect(),
        "find" => return find_exec_commands(args),
        "env" => match args.iter().position(|arg| matches!(arg.text.as_str(), "-S" | "--split-string")) {
            Some(at) => return vec![Wrapped::Script(joined(&args[at + 1..]))],
            None => {
                let rest = after(&["-u", "--unset", "-C", "--chdir"]);
                &rest[rest.iter().take_while(|word| word.text.contains('=')).count()..]
            }
        },
        "command" if args.first().is_some_and(|arg| matches!(arg.text.as_str(), "-v" | "-V")) => &[],
        "builtin" | "busybox" | "command" | "nohup" | "setsid" | "unbuffer" => after(&[]),
        "exec" => after(&["-a"]),
        "time" => after(&["-f", "--format", "-o", "--output"]),
        "nice" | "ionice" => after(&["-n", "--adjustment", "-c"]),
        "stdbuf" => after(&["-i", "-o", "-e"]),
        "xargs" => after(&["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s", "--max-args", "--max-procs"]),
        "timeout" => after(&["-k", "--kill-after", "-s", "--signal"]).get(1..).unwrap_or_default(),
        _ => &[],
    };
    if command.is_empty() { Vec::new() } else { vec![Wrapped::Command(command)] }
}

/// Skips the leading options in `args`. Each option in `valued` takes the next word as its value.
pub fn after_options<'a>(mut args: &'a [Word], valued: &[&str]) -> &'a [Word] {
    while let [first, rest @ ..] = args
        && first.text.starts_with('-')
    {
        if first.text == "--" {
            return rest;
        }
        args = if valued.contains(&first.text.as_str()) { rest.get(1..).unwrap_or_default() } else { rest };
    }
    args
}

pub fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn shell(args: &[Word]) -> Option<Wrapped<'_>> {
    let mut inline = false;
    let mut from_input = false;
    let mut args = args.iter().map(|arg| arg.text.as_str());
    while let Some(arg) = args.next() {
        match arg.strip_prefix(['-', '+']) {
            Some(long) if long.starts_with('-') => {}
            Some(letters) => {
                inline |= letters.contains('c');
                from_input |= letters.contains('s');
                if letters.ends_with(['o', 'O']) {
                    args.next();
                }
            }
            None if inline => return Some(Wrapped::Script(arg.into())),
            None => return from_input.then_some(Wrapped::Input),
        }
    }
    Some(Wrapped::Input)
}

fn find_exec_commands(args: &[Word]) -> Vec<Wrapped<'_>> {
    let starts = |arg: &Word| matches!(arg.text.as_str(), "-exec" | "-execdir" | "-ok" | "-okdir");
    args.split(|arg| matches!(arg.text.as_str(), ";" | "+"))
        .filter_map(|clause| Some(Wrapped::Command(&clause[clause.iter().position(starts)? + 1..])))
        .collect()
}
