//! Tells a command from a sentence about how to check something.

/// Whether `text` is prose. Doubtful text counts as a command, since the user sees a command before it runs.
pub(crate) fn is_prose(text: &str) -> bool {
    let text = text.trim();
    // A pattern with classes of letters stays in memory with hundreds of kilobytes, so a plain command is spared them.
    let capitalised = !text.starts_with(|first: char| first.is_ascii_lowercase())
        && pattern!(r"^(\p{Lu}\p{Ll}*|\p{Lu}{2,}|[0-9]+[.)])[,:]?(\s|$)|^[\p{Lo}`]").is_match(text)
        && !pattern!(r"^(R|Rscript)\s").is_match(text);
    let verdict = pattern!(r"^[^'\x22|&;]*\s(passes|succeeds|works|pasa|funciona|should (pass|succeed|work))\.?$");
    let only_words = text
        .strip_suffix('.')
        .unwrap_or(text)
        .chars()
        .all(|it| it.is_alphabetic() || it.is_ascii_digit() || " ,".contains(it));
    let small_word = || pattern!(r"\b(the|that|is|are|can|should|must|by|manual(ly)?|el|la|los|las|que|se|una?)\b");
    let object = text.starts_with("{\"");
    capitalised
        || object
        || verdict.is_match(text)
        || (only_words && small_word().is_match(text) && !starts_with_tool(text))
}

/// The command that `text` is, or the test command that it quotes, as in "`npm test -- login` passes".
pub(crate) fn command_in(text: &str) -> Option<String> {
    let text = text.trim();
    if ["", "-", "none", "n/a", "tbd", "todo"].contains(&&text.to_lowercase()[..]) {
        return None;
    }
    if !is_prose(text) {
        return Some(text.to_owned());
    }
    quoted_command(text)
}

pub(crate) fn quoted_command(text: &str) -> Option<String> {
    let spans = text.split('`').skip(1).step_by(2).map(str::trim);
    let alone = pattern!(r"^`[^`]+`\.?$").is_match(text.trim());
    let tests = |span: &str| pattern!(r"test|spec|jest|check|verify").is_match(span);
    let commands: Vec<_> = spans.filter(|span| starts_with_tool(span) && (alone || tests(span))).collect();
    (!commands.is_empty()).then(|| all_of(&commands))
}

/// One command that fails when any of these does.
pub(crate) fn all_of(commands: &[impl AsRef<str>]) -> String {
    let guarded = commands.iter().map(AsRef::as_ref).map(|command| match command {
        _ if commands.len() == 1 => command.to_owned(),
        _ if command.contains(['\n', '#']) => format!("({command}\n)"),
        _ if command.contains(';') || command.contains("||") => format!("( {command} )"),
        _ => command.to_owned(),
    });
    guarded.collect::<Vec<_>>().join(" && ")
}

fn starts_with_tool(text: &str) -> bool {
    pattern!(concat!(
        r"^(\./\S+|npm|npx|pnpm|yarn|bun|bunx|deno|node|jest|vitest|python3?|pytest|uv|poetry|tox|cargo|go|make|just",
        r"|mvn|gradle|dotnet|swift|mix|bundle|rake|rspec|php|phpunit|composer|flutter|dart|ctest|bash|sh|test|grep)(\s|$)"
    ))
    .is_match(text)
}
