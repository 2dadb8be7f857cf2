//! Formatting helpers that the texts share.

use std::time::Duration;

use jiff::Timestamp;
use sereno_domain::{FeatureState, PlanState};
use sereno_plan::{Feature, one_line};
use sereno_protocol::{FlagKind, Kind, Time};

/// `1 test`, `2 tests`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// Escapes text for one line of Markdown, so that it cannot form a tag, link, image or table cell.
pub(crate) fn inline(text: &str) -> String {
    one_line(text).replace('\\', "\\\\").replace('<', "\\<").replace('[', "\\[").replace('|', "\\|")
}

pub(crate) fn title(feature: &Feature) -> String {
    inline(&format!("#{} {}", feature.id, feature.name))
}

/// RFC 3339, to the second, in UTC.
pub(crate) fn stamp(time: Time) -> String {
    Timestamp::from_second(time.0 / 1000).unwrap_or_default().to_string()
}

pub(crate) fn span(duration: Duration) -> String {
    match duration.as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min", seconds / 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}

/// `proven, 6 tests`, or `not proven` and why.
pub(crate) fn result_text(plan: &PlanState, feature: &Feature, feature_state: &FeatureState) -> String {
    let tests = feature_state.passed.tests.map(|n| format!(", {}", count(n as usize, "test"))).unwrap_or_default();
    match plan.flags(feature, feature_state).iter().find(|flag| flag.kind.denies_proof()) {
        Some(flag) => format!("not proven ({}){tests}", flag_words(flag.kind, feature.kind)),
        None => format!("proven{tests}"),
    }
}

/// A flag on a feature of `kind`, in a few words.
pub fn flag_words(flag: FlagKind, kind: Kind) -> String {
    match flag {
        FlagKind::NotShown if !kind.starts_red() => "no test had to fail first".to_owned(),
        FlagKind::NotShown => "a part of the proof is lacking".to_owned(),
        _ => flag.label().to_lowercase(),
    }
}

/// `opening`, then each section that has lines.
pub(crate) fn document(opening: String, sections: impl IntoIterator<Item = (&'static str, Vec<String>)>) -> String {
    let filled = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
    filled.fold(opening, |text, (heading, lines)| format!("{text}\n## {heading}\n\n{}\n", lines.join("\n")))
}
