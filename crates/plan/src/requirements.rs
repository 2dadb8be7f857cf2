//! The numbered requirements of a spec.

use std::collections::HashMap;

use sereno_protocol::Requirement;

use crate::markdown::{self, Line};
use crate::name::one_line;

/// A requirement holds the text of those nested in it, so without a bound a short spec could fill the memory.
const DEEPEST_INDENT: usize = 12;

/// Each requirement with the text and the criteria under it. Where an id starts several passages, as it does in a
/// summary table, the longest is the requirement. Kiro's `Requirement 3` has the id `3`.
pub fn requirements(spec: &str) -> Vec<Requirement> {
    let lines = markdown::lines(spec.trim_start_matches('\u{feff}'));
    let starts: Vec<_> = (0..lines.len()).map(|at| start(&lines, at)).collect();
    let mut found: Vec<Requirement> = Vec::new();
    let mut positions = HashMap::new();
    for (at, start) in starts.iter().enumerate() {
        let Some((id, opening)) = start else { continue };
        let rest = &lines[at..];
        let body = match rest[0].heading() {
            Some((level, _)) => markdown::section(rest, level),
            None if rest[0].text.starts_with('|') => &[],
            None if rest[0].item().is_some() => markdown::body(rest),
            None => {
                let goes_on = |(line, start): &(&Line<'_>, &Option<_>)| {
                    line.heading().is_none() && !line.is_rule() && (start.is_none() || line.indent > rest[0].indent)
                };
                &rest[1..=rest.iter().zip(&starts[at..]).skip(1).take_while(goes_on).count()]
            }
        };
        let gap = if body.first().is_some_and(|line| line.text.is_empty()) { "\n\n" } else { "\n" };
        let text = format!("{opening}{gap}{}", markdown::joined(body)).trim().to_owned();
        let position = *positions.entry(id).or_insert(found.len());
        match found.get_mut(position) {
            Some(earlier) if earlier.text.len() < text.len() => earlier.text = text,
            Some(_) => {}
            None => found.push(Requirement { id: id.clone(), text }),
        }
    }
    found
}

/// The items of the lists in a requirement's text. One with no list is its own single criterion.
pub fn criteria(requirement: &str) -> Vec<String> {
    let lines = markdown::lines(requirement);
    let mut found = Vec::new();
    let mut at = 0;
    while at < lines.len() {
        let rest = &lines[at..];
        at += 1;
        let Some(item) = rest[0].item() else { continue };
        let body = markdown::body(rest);
        let is_label = pattern!(r"(?i)^\W*(acceptance( criteria)?|criteri\w+( de aceptación)?)\W*$").is_match(item);
        if !is_label {
            let item = pattern!(r"^\[[ xX]\] +").replace(item, "");
            found.push(one_line(&format!("{item} {}", markdown::joined(body))));
            at += body.len();
        }
    }
    if found.is_empty() { vec![one_line(requirement)] } else { found }
}

/// The ids of the requirements that `new` rewords or lacks. Changes to whitespace alone are ignored.
pub fn changed_requirements(old: &[Requirement], new: &[Requirement]) -> Vec<String> {
    let new: HashMap<_, _> = new.iter().map(|new| (&new.id, &new.text)).collect();
    let is_kept = |old: &Requirement| {
        new.get(&old.id)
            .is_some_and(|text| **text == old.text || text.split_whitespace().eq(old.text.split_whitespace()))
    };
    old.iter().filter(|old| !is_kept(old)).map(|old| old.id.clone()).collect()
}

/// The ids in each `(replaces RF-2, 001/RF-3)` of a spec, which are those of earlier plans' requirements.
pub fn replaced_requirements(spec: &str) -> Vec<String> {
    let lists = pattern!(r"(?i)\((?:replaces|reemplaza a|sustituye a):? ([^()]+)\)").captures_iter(spec);
    let ids = |list: &str| {
        list.split([',', ';']).map(|id| id.trim_matches([' ', '\n', '`', '#']).to_owned()).collect::<Vec<_>>()
    };
    lists.flat_map(|found| ids(&found[1])).collect()
}

/// The id that a line starts with, and the rest of the line.
pub(crate) fn start(lines: &[Line<'_>], at: usize) -> Option<(String, String)> {
    let line = lines.get(at).filter(|line| !line.literal && line.indent <= DEEPEST_INDENT)?;
    let (heading, item, row) = (line.heading().map(|(_, text)| text), line.item(), line.text.strip_prefix('|'));
    if let Some(start) = item.filter(|_| line.indent == 0).and_then(gsd_start) {
        return Some(start);
    }
    let text = heading.or(item).or(row).unwrap_or(line.text).trim_start();
    let opening = pattern!(concat!(
        r"^(?:\[[ xX]\] +|[0-9.]+ +)?([*_`\[]*)",
        r"(?:((?:RF|RNF|FR|NFR|NF|REQ|R|RN|BR|SR|TR|UR|SC|US|HU)(?:[-‑–][A-Z]{1,10})?[-‑–]?[0-9]+[a-z]?(?:\.[0-9]+)*)",
        r"|(?:Requirement|Requisito) ([0-9]+))([*_`\]]*)(?:( *[:：.)|—–-]+[*_]*)| |$)"
    ))
    .captures(text)?;
    let id = opening.get(2).or(opening.get(3))?.as_str().replace(['‑', '–'], "-");
    let set_off = heading.is_some() || !opening[1].is_empty() || opening.get(5).is_some();
    let begins_block = item.is_some() || at == 0 || lines[at - 1].text.is_empty() || lines[at - 1].heading().is_some();
    // "R2 stores the files" is a sentence, and a wrapped line may begin with a mention of "RF-3".
    if !(set_off || begins_block && id.contains('-')) {
        return None;
    }
    let rest = text[opening[0].len()..].trim_start_matches([' ', '—', '–', '-', ':']);
    let rest = match row {
        Some(_) => rest.split('|').map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" | "),
        None if opening[0].matches("**").count() == 1 => format!("**{rest}"),
        None => rest.to_owned(),
    };
    Some((id, rest))
}

/// GSD makes up a prefix for each area, as in `- [ ] **CART-01**: text`.
fn gsd_start(item: &str) -> Option<(String, String)> {
    let found = pattern!(r"^\[[ xX]\] +\*\*([A-Z][A-Z0-9]{1,9}-[0-9]{2,3})\*\*: *(.*)").captures(item)?;
    // Criteria, tests and tasks are written that way too.
    let is_other = pattern!(r"^(AC|CA|TC|CHK|DOD|TASK)-").is_match(&found[1]);
    (!is_other).then(|| (found[1].to_owned(), found[2].to_owned()))
}
