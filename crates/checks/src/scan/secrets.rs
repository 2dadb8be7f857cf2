//! Secrets in new lines. A finding never quotes one.

use sereno_ecosystems::re;
use sereno_protocol::{Finding, messages};

use super::diff::Added;

messages! {
    #[catalogue = "checks-secret"]
    enum Secret {
        KnownValue,
        PrivateKey,
        ServerPassword,
        AwsKey,
        GithubToken,
        GitlabToken,
        ProviderKey,
        GoogleKey,
        SlackToken,
        StripeKey,
        SendgridKey,
        RegistryToken,
    }
}

/// `known` holds the user's keys and the values of their `.env` files; those that are plain settings are ignored.
pub fn secrets(added: &[Added], known: &[&str]) -> Vec<Finding> {
    let known: Vec<&str> = known.iter().flat_map(|value| secret_parts(value)).collect();
    let mut findings = Vec::new();
    for (at, line) in added.iter().enumerate() {
        let kind = if known.iter().any(|value| line.text.contains(value)) {
            Some(Secret::KnownValue)
        } else if opens_private_key(&added[at..]) {
            Some(Secret::PrivateKey)
        } else {
            token(line.text).or_else(|| holds_remote_password(line.text).then_some(Secret::ServerPassword))
        };
        findings.extend(kind.map(|kind| line.finding(kind.into())));
    }
    findings
}

/// Also requires key material, since the `BEGIN` line alone appears in code that parses keys.
fn opens_private_key(lines: &[Added]) -> bool {
    let material = re!(r"[A-Za-z0-9+/]{40,}");
    re!(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----").is_match(lines[0].text)
        && (lines.iter().take(5).filter(|line| line.path == lines[0].path)).any(|line| {
            material
                .find_iter(line.text)
                .any(|found| re!("[a-z]").is_match(found.as_str()) && !found.as_str().contains("xxxxx"))
        })
}

/// `\w` and `\b` would cover all of Unicode, which costs megabytes for each pattern and is slow on binary data.
fn token(text: &str) -> Option<Secret> {
    let shapes = [
        (Secret::AwsKey, re!(r"(?-u:\b)(?:AKIA|ASIA)([A-Z0-9]{16})(?-u:\b)")),
        (Secret::GithubToken, re!(r"(?-u:\b)(?:gh[pousr]_|github_pat_)([[:word:]]{36,})")),
        (Secret::GitlabToken, re!(r"(?-u:\b)glpat-([[:word:]-]{20,})")),
        (Secret::ProviderKey, re!(r"(?-u:\b)(?:sk-|gsk_|xai-|hf_)([[:word:]-]{32,})")),
        (Secret::GoogleKey, re!(r"(?-u:\b)AIza([[:word:]-]{35})")),
        (Secret::SlackToken, re!(r"(?-u:\b)xox[abprs]-([0-9]+-[[:word:]-]{16,})")),
        (Secret::SlackToken, re!(r"hooks\.slack\.com/services/T[[:word:]]+/B[[:word:]]+/([[:word:]]{20,})")),
        (Secret::StripeKey, re!(r"(?-u:\b)[sr]k_live_([[:word:]]{20,})")),
        (Secret::SendgridKey, re!(r"(?-u:\b)SG\.([[:word:]-]{22}\.[[:word:]-]{43})")),
        (Secret::RegistryToken, re!(r"(?-u:\b)npm_([A-Za-z0-9]{36})(?-u:\b)|(?-u:\b)pypi-AgE([[:word:]-]{50,})")),
    ];
    let is_real = |found: regex::Captures| {
        found.iter().skip(1).flatten().any(|body| is_random(body.as_str()) && !is_placeholder(body.as_str()))
    };
    shapes.into_iter().find(|(_, shape)| shape.captures_iter(text).any(is_real)).map(|(kind, _)| kind)
}

fn holds_remote_password(text: &str) -> bool {
    remote_password(text).is_some_and(|password| is_random(password) && re!(r"\d").is_match(password))
}

fn remote_password(text: &str) -> Option<&str> {
    let found = re!(r#"\w://[^\s:/@]*:([^\s/@"'{}<>$]{8,})@([\w-]+(?:\.[\w-]+)+)"#).captures(text)?;
    let is_local = re!(r"^(127|0)\.|(^|\.)example(\.|$)|\.(test|invalid|localhost|local)$").is_match(&found[2]);
    found.get(1).map(|password| password.as_str()).filter(|password| !is_local && !is_placeholder(password))
}

fn is_placeholder(text: &str) -> bool {
    re!(r"(?i)example|placeholder|dummy|fake|sample|redacted|change.?me|your[-_]|not.?a?.?real|xxxxx|000000|123456|abcdef|passw").is_match(text)
}

/// Whether it has a run of letters and digits that does not look like words.
fn is_random(text: &str) -> bool {
    re!(r"[A-Za-z0-9]{10,}").find_iter(text).any(|run| {
        let run = run.as_str();
        let distinct = run.bytes().collect::<std::collections::HashSet<u8>>().len();
        distinct >= 7 && !re!(r"^([A-Z]?[a-z]{2,})+$").is_match(run)
    })
}

/// The parts of a known value that must not be committed: none, if it is a setting that code may well repeat.
fn secret_parts(value: &str) -> Vec<&str> {
    let value = value.trim().trim_matches(['"', '\'']);
    if value.contains('\n') {
        return value.lines().map(str::trim).filter(|line| line.len() >= 40 && is_random(line)).collect();
    }
    if let Some((_, rest)) = value.split_once("://") {
        let path = rest.split_once('/').map_or("", |(_, path)| path);
        let password = remote_password(value).map(|password| if is_setting(password) { value } else { password });
        return password.or((is_random(path) && path.len() >= 20).then_some(value)).into_iter().collect();
    }
    if is_setting(value) { Vec::new() } else { vec![value] }
}

fn is_setting(value: &str) -> bool {
    let plain = re!(
        r"^([A-Za-z]{1,15}|[\d.:]{1,15}|[.~]?/[\w./ -]*|\S+@[\w-]+\.[\w.]+|[A-Za-z ,]+ [A-Za-z]+|[A-Z][a-z]+/\w+)$"
    );
    // A region, a model, a bucket or a host.
    let slug = re!(r"^[A-Za-z]+\d?([-_./:,]([A-Za-z]+\d{0,2}|\d{1,2}[a-z]?|20\d{2}(\d{4})?|\d{4}$))+$");
    let sounds_secret = re!(r"(?i)key|secret|token|pass|^sk-");
    let stock =
        re!(r"(?i)change.?(me|this|in)|^your[-_]|placeholder|^x+$|^password\d*$|^(dev|test)[-_]secret([-_]key)?$");
    value.len() < 8
        || stock.is_match(value)
        || (plain.is_match(value) && !is_random(value))
        || (slug.is_match(value) && !sounds_secret.is_match(value) && !is_random(value))
}
