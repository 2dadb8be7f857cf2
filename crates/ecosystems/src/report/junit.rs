//! JUnit XML.

use std::collections::HashSet;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::results::{Case, Outcome, Run};

/// `None` for other XML. A file that is cut short gives the cases that are whole.
pub(super) fn read(xml: &str) -> Option<Run> {
    let mut reader = Reader::from_str(xml);
    let mut is_junit = false;
    let mut cases = Vec::new();
    let mut open: Option<Case> = None;
    loop {
        let (element, is_empty) = match reader.read_event() {
            Ok(Event::Start(element)) => (element, false),
            Ok(Event::Empty(element)) => (element, true),
            Ok(Event::End(element)) if element.local_name().as_ref() == "testcase" => {
                cases.extend(open.take());
                continue;
            }
            Ok(Event::Eof) | Err(_) => break,
            Ok(_) => continue,
        };
        match (element.local_name().as_ref(), &mut open) {
            ("testsuite" | "testsuites", _) => is_junit = true,
            ("testcase", _) => {
                let not_run = matches!(attribute(&element, "status").as_str(), "notrun" | "disabled" | "skipped");
                let outcome = if not_run { Outcome::Skipped } else { Outcome::Passed };
                open =
                    Some(Case::new(&attribute(&element, "classname"), [attribute(&element, "name").as_str()], outcome));
                cases.extend(open.take_if(|_| is_empty));
            }
            ("failure" | "error", Some(case)) => case.outcome = Outcome::Failed,
            ("skipped", Some(case)) if case.outcome == Outcome::Passed => case.outcome = Outcome::Skipped,
            _ => {}
        }
    }
    is_junit.then(|| Run::of(cases))
}

pub(super) fn is_cut_short(xml: &str) -> bool {
    xml.contains("<testcase") && !xml.rsplit("<testcase").next().is_some_and(|end| end.contains("</testsuite"))
}

/// Whether the file says again what the runners printed.
pub(super) fn repeats<'a>(filed: &Run, mut printed: impl ExactSizeIterator<Item = &'a Run> + Clone) -> bool {
    let names: HashSet<&str> = printed.clone().flat_map(|run| &run.cases).map(Case::name).collect();
    // JUnit XML has suites before a test's name, or its row after it.
    let is_printed = |case: &Case| {
        let name = case.name();
        let tails = name.match_indices([' ', ':']).map(|(at, _)| &name[at + 1..]);
        let mut forms = tails.chain([name]).chain(name.split(['[', '/']).take(1));
        case.outcome == Outcome::Skipped || forms.any(|form| names.contains(form))
    };
    (printed.len() > 0 && filed.cases.iter().all(is_printed))
        || printed.any(|run| run.counts == filed.counts && run.counts.passed == 0)
}

fn attribute(element: &BytesStart, name: &str) -> String {
    let value = element.try_get_attribute(name).ok().flatten();
    value.and_then(|value| value.normalized_value(XmlVersion::Implicit1_0).ok()).unwrap_or_default().into_owned()
}
