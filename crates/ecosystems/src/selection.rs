//! Tells a command that only runs some of a project's tests from one that checks more, or checks differently.

/// Whether `command` is one call of a test runner that differs from `step` only in the tests that it selects and in
/// what it prints. An option such as `-race` or `--cov-fail-under` makes it another check, unless `step` has it too.
pub fn only_selects_tests(command: &str, step: &str) -> bool {
    let in_folder = re!(r"^(cd \S+ && )?(.*)$");
    let (Some(own), Some(other)) = (in_folder.captures(command.trim()), in_folder.captures(step.trim())) else {
        return false;
    };
    let (call, step_call) = (&own[2], &other[2]);
    let runner = re!(r"(?x)^((uv|poetry|pipenv|pdm)\ run\ |bundle\ exec\ |(pnpm|yarn)(\ exec)?\ |npx\ |bunx\ )?(\S*/)?
        (python[\d.]*(\ -[Bu])*\ -m\ (unittest|pytest)|pytest|node\ --test|vitest|jest|mocha|ava|rspec|phpunit|cargo\ nextest
        |(bun|cargo|go|mix|dart|swift|dotnet|playwright)\ test)(\ |$)");
    // A package's script may do more than run tests, so it counts only where the step runs the same script.
    let script = re!(r"^(npm|pnpm|yarn)( run)? test( |$)").find(call).map(|script| script.as_str().trim_end());
    let is_runner = runner.is_match(call) || script.is_some_and(|script| script == step_call);
    let selects = re!(r"^(--|-[Bkmpqstuv]|-vv|-run|--(run|test|lib|package|filter|grep|quiet|verbose|testNamePattern))$");
    let words: Vec<_> = call.split_whitespace().collect();
    let is_in_step = |option: &[&str]| format!(" {step_call} ").contains(&format!(" {} ", option.join(" ")));
    // The word after an option may be its value, unless it looks like a path or a test's name.
    let is_harmless = |(at, word): (usize, &&str)| {
        let value = words.get(at + 1).filter(|next| !next.starts_with('-') && !next.contains(['/', '.']));
        let option: Vec<_> = [*word].into_iter().chain(value.copied()).collect();
        !word.starts_with('-') || selects.is_match(word) || is_in_step(&option)
    };
    own.get(1).map(|cd| cd.as_str()) == other.get(1).map(|cd| cd.as_str())
        && is_runner
        && !re!(r"[;&|<>`$()\n]|^\w+=").is_match(call)
        && words.iter().enumerate().all(is_harmless)
}
