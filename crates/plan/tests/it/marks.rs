use sereno_plan::{prd_marks, spec_marks};
use sereno_protocol::Mark;

fn lines(marks: &[Mark]) -> Vec<(u32, u32)> {
    marks.iter().map(|mark| (mark.first_line, mark.last_line)).collect()
}

#[test]
fn vague_words_are_marked_only_in_the_prose_of_a_requirement() {
    let spec = "A fast shop.\n### RF-1 Fast search\nIt shall answer quickly.\n- `--fast` prints \"easy\"\n\
                - Es fácil de usar\n- It serves breakfast\n```\nfast\n```\n## Out of scope\nAnything scalable.\n";
    let marks = spec_marks(spec);
    assert_eq!(lines(&marks), [(3, 3), (5, 5)]);
    assert!(marks[0].text.english().contains("“quickly”") && marks[1].text.english().contains("“fácil”"));
}

#[test]
fn a_vague_word_is_marked_in_a_requirement_that_is_a_list_item_or_a_row() {
    let spec =
        "- **FR-001**: It must load fast.\n  - in 2 s\n- **FR-002**: It must be robust.\n\n| RF-3 | Es intuitivo |\n";
    let vague: Vec<_> = spec_marks(spec).into_iter().filter(|mark| mark.text.english().contains("No test")).collect();
    assert_eq!(lines(&vague), [(1, 1), (3, 3), (5, 5)]);
}

#[test]
fn a_requirement_without_criteria_is_marked_once() {
    let marks = spec_marks(
        "### RF-1 Add\n\nIt shall add.\n\n### RF-2 Sum\n\nIt shall sum.\n\n1. 1 and 2 give 3\n\n| RF-1 | Add |\n",
    );
    assert_eq!(lines(&marks), [(1, 1)]);
    assert!(marks[0].text.english().starts_with("RF-1 has no acceptance criteria"));
}

#[test]
fn passages_of_the_prd_that_nothing_cites_are_marked_as_runs() {
    let prd = "# Shop\none\ntwo\nthree\n\nfour\n## More\nfive\n---\nsix\nseven\n";
    assert_eq!(lines(&prd_marks(prd, "A (PRD 2-3). B (PRD: 10; 99)")), [(4, 6), (8, 8), (11, 11)]);
    assert_eq!(lines(&prd_marks(prd, "All (PRD 1–4, 6 - 4000000000)")), []);
    assert_eq!(lines(&prd_marks(prd, "A spec that the user wrote")), []);
}
