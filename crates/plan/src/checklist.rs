//! Finds the tasks of a Markdown plan: Spec Kit's, Kiro's, an SDD list or a plain checklist.

use std::collections::HashSet;

use sereno_protocol::{Message, Result, Status};

use crate::limits::MOST_CITED_IDS;
use crate::markdown::{self, Line};
use crate::messages::ReadError;
use crate::plan::{can_run_in_order, limit_features, number};
use crate::roadmap::split_phase;
use crate::task::{Checkbox, Task, is_task_id, split_id};
use crate::{Places, Plan};

/// Returns None for a PRD: a document whose checkboxes are few, or are acceptance criteria.
pub(crate) fn plan(name: &Message, lines: &[Line<'_>]) -> Result<Option<Plan>> {
    let title = markdown::title(lines);
    let tasks = under_headings(lines).unwrap_or_else(|| checkboxes(lines));
    if !is_plan(title.as_deref().unwrap_or_default(), &tasks, lines) {
        return Ok(None);
    }
    limit_features(name, tasks.len())?;
    let ids: HashSet<_> = tasks.iter().filter_map(|task| task.id).collect();
    let mut citable = MOST_CITED_IDS + 1;
    let mut features: Vec<_> = tasks.iter().map(|task| task.feature(&ids, &mut citable)).collect();
    if citable == 0 {
        return Err(ReadError::TooManyCitations { name }.into());
    }
    number(&mut features);
    // Where only some tasks state what they need, the others rely on the order.
    let ordered = !tasks.iter().all(Task::states_dependencies) && can_run_in_order(&features);
    let places = Places { file: Some(name.to_string()), lines: tasks.iter().map(|task| task.line).collect() };
    let label = pattern!(r"(?i)^(tasks|tareas|implementation plan)\s*[:—–-]\s*");
    let project =
        title.filter(|_| !opens_with_section(lines, &tasks)).map(|title| label.replace(&title, "").into_owned());
    Ok(Some(Plan { project, features, ordered, places, ..Plan::default() }))
}

/// Whether the first heading is a task, or one of several sections, and so no title.
fn opens_with_section(lines: &[Line<'_>], tasks: &[Task<'_>]) -> bool {
    let mut headings = lines.iter().filter_map(|line| Some((line.number, line.heading()?)));
    let Some((line, (level, text))) = headings.next() else { return false };
    let is_numbered = split_id(text, false).is_some_and(|(id, _)| id.starts_with(|c: char| c.is_ascii_digit()));
    let has_sibling = headings.any(|(_, (other, _))| other <= level);
    tasks.first().is_some_and(|task| task.line == line) || level > 1 && (has_sibling || is_numbered)
}

/// Tasks that are headings: `## 1. Name` above boxes numbered `1.x`, or `### US-001` and `### Task 1` above criteria.
fn under_headings<'a>(lines: &'a [Line<'a>]) -> Option<Vec<Task<'a>>> {
    let mut tasks = Vec::new();
    let (mut at, mut boxes_inside) = (0, 0);
    while at < lines.len() {
        let start = at;
        at += 1;
        let Some((level, heading)) = lines[start].heading() else { continue };
        let unlabelled = pattern!(r"^(?i:task|tarea|story|historia) +").replace(heading, "").len();
        let labelled = unlabelled < heading.len();
        let Some((id, text)) = split_id(&heading[heading.len() - unlabelled..], labelled) else { continue };
        let body = markdown::section(&lines[start..], level);
        let boxes: Vec<_> = body.iter().filter_map(Checkbox::of).collect();
        let ids = || boxes.iter().filter_map(|checkbox| split_id(checkbox.text, false)).map(|(id, _)| id);
        let is_parent = ids().any(|child| is_child(child, id));
        let has_criteria = (labelled || is_task_id(id) || is_story_id(id)) && !ids().any(is_task_id);
        if is_parent || has_criteria {
            let done = boxes.iter().filter(|checkbox| checkbox.status == Status::Completed).count();
            let open = boxes.iter().any(|checkbox| checkbox.status != Status::Completed && !checkbox.optional);
            let status = if done > 0 && !open { Status::Completed } else { Status::Pending };
            tasks.push(Task {
                id: Some(id),
                text,
                status,
                optional: false,
                line: lines[start].number,
                section: None,
                body,
            });
            at += body.len();
            boxes_inside += boxes.len();
        }
    }
    (boxes_inside * 2 > lines.iter().filter_map(Checkbox::of).count()).then_some(tasks)
}

/// Tasks that are top-level checkboxes.
fn checkboxes<'a>(lines: &'a [Line<'a>]) -> Vec<Task<'a>> {
    let criteria = pattern!(concat!(
        r"(?i)^[^\p{L}]*(acceptance|success criteria|definition of done|done when|open questions",
        r"|criterios? de (aceptaci|éxito)|验收标准)"
    ));
    let mut tasks: Vec<Task<'a>> = Vec::new();
    let (mut at, mut section, mut under_heading, mut under_label) = (0, None, false, false);
    while let Some(line) = lines.get(at) {
        let Some(checkbox) = Checkbox::of(line) else {
            if let Some((_, heading)) = line.heading() {
                section = Some((line.number, heading));
                (under_heading, under_label) = (criteria.is_match(heading), false);
            } else if !line.literal && !line.text.is_empty() {
                under_label = criteria.is_match(line.text);
            }
            at += 1;
            continue;
        };
        let body = markdown::body(&lines[at..]);
        at += 1 + body.len();
        let (id, text) = split_id(checkbox.text, false).map_or((None, checkbox.text), |(id, text)| (Some(id), text));
        let parent = tasks.last_mut().filter(|task| task.id.zip(id).is_some_and(|(parent, id)| is_child(id, parent)));
        if let Some(parent) = parent {
            parent.body = &lines[parent.line..at];
        } else if !(under_heading || under_label) || id.is_some_and(is_task_id) {
            let Checkbox { status, optional, .. } = checkbox;
            tasks.push(Task { id, text, status, optional, line: line.number, section, body });
        }
    }

    // A box for a whole phase only sums up the tasks under that phase's heading.
    let phase_of = |text: &str| split_phase(text).map(|(number, _)| number);
    let detailed = tasks.iter().filter(|task| phase_of(task.text).is_none());
    let headings: HashSet<_> = detailed.filter_map(|task| task.section).collect();
    let detailed: HashSet<_> = headings.into_iter().filter_map(|(_, heading)| phase_of(heading)).collect();
    tasks.retain(|task| !task.body.is_empty() || phase_of(task.text).is_none_or(|number| !detailed.contains(&number)));

    if is_numbered(&tasks) {
        // A section with no numbered task is a closing checklist about the list itself.
        let section = |task: &Task<'_>| task.section.map(|(line, _)| line);
        let sections: HashSet<_> = tasks.iter().filter(|task| task.id.is_some()).map(section).collect();
        tasks.retain(|task| sections.contains(&section(task)));
    } else {
        // In an unnumbered list, a match such as the "S3" of "S3 upload" is text, not an id.
        for task in &mut tasks {
            task.id = None;
            task.text = Checkbox::of(&lines[task.line - 1]).map_or(task.text, |checkbox| checkbox.text);
        }
    }
    tasks
}

fn is_numbered(tasks: &[Task<'_>]) -> bool {
    let (numbered, plain): (Vec<_>, Vec<_>) = tasks.iter().partition(|task| task.id.is_some());
    let spec_kit = numbered.iter().filter(|task| task.id.is_some_and(|id| id.starts_with("T0"))).count();
    numbered.len() > plain.len() || spec_kit > 1
}

fn is_story_id(id: &str) -> bool {
    pattern!(r"^(US|HU)-?[0-9]").is_match(id)
}

fn is_child(id: &str, parent: &str) -> bool {
    id.strip_prefix(parent).is_some_and(|rest| rest.starts_with('.'))
}

/// Whether the document is a plan. The more clearly its title says so, the smaller the share of tasks required.
fn is_plan(title: &str, tasks: &[Task<'_>], lines: &[Line<'_>]) -> bool {
    let written = |lines: &[Line<'_>]| lines.iter().filter(|line| !line.literal && !line.text.is_empty()).count();
    let in_tasks: usize = tasks.iter().map(|task| 1 + written(task.body)).sum();
    let headings = lines.iter().filter(|line| line.heading().is_some()).count();
    let percent = 100 * in_tasks / written(lines).saturating_sub(headings).max(1);

    let first_id = tasks.iter().find_map(|task| task.id).unwrap_or_default();
    let says_prd =
        pattern!(r"(?i)\b(prd|requirements|requisitos|spec|specification|especificación)\b|需求").is_match(title);
    let says_plan = pattern!(r"(?i)\b(plan|tasks|tareas|to-?do|checklist|backlog|roadmap)\b").is_match(title)
        && !pattern!(r"(?i)\b(app|api|aplicación)\W*$").is_match(title);
    let least_percent = if is_task_id(first_id) {
        if says_prd && !says_plan { 50 } else { 1 }
    } else if is_story_id(first_id) && !says_plan {
        // Stories with none completed are read as a PRD, which keeps the goals and limits around them.
        return tasks.iter().any(|task| task.status == Status::Completed);
    } else {
        match (says_plan, says_prd) {
            (false, true) => return false,
            (true, false) => 20,
            _ => 60,
        }
    };
    percent >= least_percent
}
