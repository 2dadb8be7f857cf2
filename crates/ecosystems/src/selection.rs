//! Tells a command that only runs some of a project's tests from one that checks more, or checks differently.

use sereno_ecosystem_registry::all_patterns;

/// Whether `command` is one call of a test runner that differs from `step` only in the tests that it selects and in
/// what it prints. An option such as `-race` or `--cov-fail-under` makes it another check, unless `step` has it too.
/// So does a variable, a settings file or a kind of build that only `step` has.
pub fn only_selects_tests(command: &str, step: &str) -> bool {
    let in_folder = re!(r"^(cd \S+ && )?(.*)$");
    let (Some(own), Some(other)) = (in_folder.captures(command.trim()), in_folder.captures(step.trim())) else {
        return false;
    };
    let (call, step_call) = (&own[2], &other[2]);
    let unlaunched = all_patterns!(scripts.launchers, "^({all}) ").replace(call, "");
    let runner = all_patterns!(scripts.test_commands, r"^(\S*/)?({all})( |$)");
    // A package's script may do more than run tests, so it counts only where the step runs the same script.
    let script = re!(r"^(npm|pnpm|yarn)( run)? test( |$)").find(call).map(|script| script.as_str().trim_end());
    let is_runner = runner.is_match(&unlaunched) || script.is_some_and(|script| script == step_call);
    let selects =
        re!(r"^(--|-[Bkmpqstuv]|-vv|-run|--(run|test|lib|package|filter|grep|quiet|verbose|testNamePattern))$");
    // To these runners, those options mean a plugin and a time limit.
    let means_more = re!(r"pytest( .*)? -p |mocha( .*)? -t ").is_match(call);
    let [words, step_words] = [call, step_call].map(|it| it.split_whitespace().collect::<Vec<_>>());
    let is_harmless = |(at, word): (usize, &&str)| match word.starts_with('-') {
        true if selects.is_match(word) && !(means_more && ["-p", "-t"].contains(word)) => true,
        true => has_option(&step_words, word, value_after(&words, at)),
        // Another interpreter may have other packages, or another syntax.
        false if at == 0 && word.contains(['/', '.']) => step_words.contains(word),
        false => true,
    };
    // A test that passes with these may fail without them.
    let setting = re!(r"(?x)^\w+=|python\d\.\d
        |^(-c|-tags|--(config|settings|env|environment|features|all-features|no-default-features|release|profile))(=|$)");
    own.get(1).map(|cd| cd.as_str()) == other.get(1).map(|cd| cd.as_str())
        && is_runner
        && !re!(r"[;&|<>`$()\n]|^\w+=").is_match(call)
        && words.iter().enumerate().all(is_harmless)
        && step_words.iter().all(|word| !setting.is_match(word) || words.contains(word))
}

fn value_after<'a>(words: &[&'a str], at: usize) -> Option<&'a str> {
    words.get(at + 1).copied().filter(|next| !next.starts_with('-'))
}

/// `next` is the word after the option. It may be the option's value, or it may name tests.
fn has_option(step: &[&str], option: &str, next: Option<&str>) -> bool {
    let places = step.iter().enumerate().filter(|(_, word)| **word == option);
    places.map(|(at, _)| value_after(step, at)).any(|in_step| match (next, in_step) {
        (None, _) => true,
        (Some(next), None) => next.contains(['/', '.']),
        (Some(next), Some(in_step)) => {
            let folder = in_step.trim_end_matches("...").trim_end_matches('/');
            next == in_step || next.starts_with(&format!("{folder}/"))
        }
    })
}
