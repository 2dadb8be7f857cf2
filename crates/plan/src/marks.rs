//! What to point out in a spec and its PRD: wording that no test can decide, and passages that the spec leaves out.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use sereno_protocol::Mark;

use crate::markdown;
use crate::messages::Remark;
use crate::requirements::{requirements, start};

/// Vague words are known in English and Spanish.
pub fn spec_marks(spec: &str) -> Vec<Mark> {
    let vague = pattern!(concat!(
        r"(?i)\b(fast|quick(ly)?|easy|easily|intuitive(ly)?|user-friendly|efficient(ly)?|robust|scalable|",
        r"seamless(ly)?|appropriate(ly)?|adequate(ly)?|reasonabl[ey]|properly|gracefully|as needed|if possible|",
        r"where possible|etc|and so on|tbd|r[aá]pid[oa]s?|r[aá]pidamente|f[aá]cil(es|mente)?|intuitiv[oa]s?|",
        r"amigables?|eficientes?|robust[oa]s?|escalables?|adecuad[oa]s?|adecuadamente|razonables?|",
        r"si es posible|por definir)\b"
    ));
    let (lines, all) = (markdown::lines(spec), requirements(spec));
    let all: HashMap<_, _> = all.iter().map(|known| (&known.id, known)).collect();
    let (mut marks, mut within, mut named) = (Vec::new(), None, HashSet::new());
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.literal) {
        let mut mark = |text| marks.push(Mark { first_line: line.number as u32, last_line: line.number as u32, text });
        let opens = start(&lines, at);
        if let Some((id, opening)) = &opens {
            // A summary table names a requirement again, and is not where it is stated.
            within = all.get(id).filter(|known| known.text.starts_with(opening.trim()));
            let has_criteria = |text: &str| markdown::lines(text).iter().any(|line| line.item().is_some());
            if within.is_some_and(|known| !has_criteria(&known.text)) && named.insert(id.clone()) {
                mark(Remark::NoCriteria { id }.into());
            }
        }
        let prose = pattern!(r#"`[^`]*`|"[^"]*""#).replace_all(line.text, "");
        if within
            .is_some_and(|known| line.heading().is_none() && (opens.is_some() || known.text.contains(line.text.trim())))
            && let Some(word) = vague.find(&prose)
        {
            mark(Remark::Vague { word: word.as_str() }.into());
        }
    }
    marks
}

/// Marks the ranges of PRD lines that the spec never cites. A citation looks like `(PRD 4-6, 9)`. If the spec has no
/// citations at all, it does not follow that convention, and nothing is marked.
pub fn prd_marks(prd: &str, spec: &str) -> Vec<Mark> {
    let citations = pattern!(r"\(PRD:? ([0-9][0-9,;\s–-]*)\)").captures_iter(spec);
    let cited: Vec<_> = citations.flat_map(|found| ranges(&found[1])).collect();
    let (mut marks, mut adjoins): (Vec<Mark>, _) = (Vec::new(), false);
    for line in
        markdown::lines(prd).iter().filter(|line| !cited.is_empty() && line.text.contains(char::is_alphanumeric))
    {
        let number = line.number as u32;
        let left_out = line.heading().is_none() && !cited.iter().any(|range| range.contains(&number));
        match marks.last_mut() {
            Some(mark) if left_out && adjoins => mark.last_line = number,
            _ if left_out => {
                marks.push(Mark { first_line: number, last_line: number, text: Remark::NotCovered.into() });
            }
            _ => {}
        }
        adjoins = left_out;
    }
    marks
}

fn ranges(list: &str) -> Vec<RangeInclusive<u32>> {
    let range = |part: &str| {
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
    };
    list.split([',', ';']).filter_map(range).collect()
}
