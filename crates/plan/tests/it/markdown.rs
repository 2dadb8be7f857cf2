use sereno_plan::{Document, read_text, slug};

use crate::{outline, plan};

#[test]
fn spec_kits_tasks_are_read_without_its_closing_checklist() {
    let list = plan(
        "# Tasks: Notes\n\n## Phase 1\n\n**Acceptance Scenarios**:\n1. It opens\n\n- [X] T001 Make folders\n\
         - [ ] T002 [P] [US1] Add the model\n- [ ] Tidy up\n- [ ] T003 Wire it (depends on T001-T002)\n\n\
         ## Validation\n\n- [ ] Every task names a file\n\nTotal: 40 tasks\n",
    );
    let expected = [
        "T001 Make folders completed",
        "T002 Add the model pending",
        "3 Tidy up pending",
        "T003 Wire it (depends on T001-T002) pending <T001 <T002",
    ];
    assert_eq!(outline(&list), expected);
    assert_eq!((list.project.as_deref(), list.ordered), (Some("Notes"), true));
}

#[test]
fn kiros_children_are_criteria_however_they_are_indented() {
    for indent in ["  ", "\t", ""] {
        let list = plan(&format!(
            "# Implementation Plan\n\n- [x] 1. Storage\n{indent}- [x] 1.1 Schema\n{indent}  - _Requirements: 2.1, 2.2, 5.1_\n\
             {indent}- [ ]* 1.2 Fuzz it\n\n- [-] 2. Search\n  - Ignore accents\n"
        ));
        assert_eq!(outline(&list), ["1 Storage completed", "2 Search in_progress"]);
        assert_eq!(list.features[0].requirements, ["2", "5"]);
        assert_eq!(list.features[0].criteria[1], "(optional) 1.2 Fuzz it");
        assert_eq!(list.features[1].description, "Search\n- Ignore accents");
    }
}

#[test]
fn a_heading_with_numbered_boxes_is_done_when_its_required_boxes_are() {
    let list =
        plan("# Plan\n\n## 1. 保存\n- [x] 1.1 (P) 表\n- [ ] 1.2* 性能\n\n## 2. 検索\n- [x] 2.1 索引\n- [ ] 2.2 画面\n");
    assert_eq!(outline(&list), ["1 保存 completed", "2 検索 pending"]);
}

#[test]
fn an_sdd_task_gives_its_requirements_and_its_command() {
    let list = plan(
        "# Tareas\n\n- [x] **T01 — Guardar**\n  Cubre: RF-1.\n  Hecho cuando: `npm test -- guardar` pasa.\n\n\
         - [ ] **T02 — Añadir índice**\nCubre: RF-2 a RF-4, RNF-1.\nDepende de: T01\nHecho cuando: `buscar` responde.\n",
    );
    assert_eq!(outline(&list), ["T01 Guardar completed", "T02 Añadir índice pending <T01"]);
    let [first, second] = &list.features[..] else { unreachable!() };
    assert_eq!([&first.verification, &second.verification], ["npm test -- guardar", ""]);
    assert_eq!(second.requirements, ["RF-2", "RF-3", "RF-4", "RNF-1"]);
    assert_eq!(second.criteria, ["`buscar` responde."]);
}

#[test]
fn boxes_in_code_or_comments_and_links_are_no_tasks() {
    let list = plan(
        "## Now\n\n- [ ] S3 upload\n  - [ ] Retry\n* [x] 2 buttons\n- [x](https://example.com)\n1. [ ] Third\n\n\
         ```\n- [ ] In code\n```\n\n<!--\n- [ ] Put off\n-->\n",
    );
    assert_eq!(outline(&list), ["1 S3 upload pending", "2 2 buttons completed", "3 Third pending"]);
}

#[test]
fn stories_are_a_plan_once_they_record_progress() {
    let stories = |mark| {
        format!("# PRD: Shop\n\n### US-001: Cart\n- [{mark}] Holds\n\n### US-002: Pay\n- [ ] Cards\n- [ ] Cash\n")
    };
    assert!(matches!(read_text("x", &stories(' ')).unwrap(), Document::Prd { .. }));
    assert_eq!(outline(&plan(&stories('x'))), ["US-001 Cart completed", "US-002 Pay pending"]);
}

#[test]
fn a_prd_stays_whole_whatever_its_boxes_and_its_name() {
    let prose = "Some words about it.\n\n".repeat(5);
    let prds = [
        ("Todo app", format!("# Todo app\n\n{prose}## Deliver\n- [ ] Source\n- [ ] README\n")),
        ("Login", "# Login\n\nBy email.\n\n## Acceptance criteria\n- [ ] Works\n- [ ] Fails\n- [ ] Locks\n".to_owned()),
        ("PRD: Notes", "# PRD: Notes\n- [ ] Write\n- [ ] Search\n".to_owned()),
        ("Themes", "<spec>\n  <name>Themes</name>\n</spec>\n".to_owned()),
        ("Sorter", "Project title:\nSorter\n".to_owned()),
        ("[Draft] Notes", "[Draft] Notes\n\nKeep notes.\n".to_owned()),
        ("Notes", "---\nauthor: me\n---\n# Notes\n".to_owned()),
    ];
    for (title, text) in prds {
        assert_eq!(read_text("tasks.json", &text).unwrap(), Document::Prd { title: title.to_owned(), text });
    }
}

#[test]
fn a_slug_is_short_and_plain() {
    let slugs = [
        ("PRD: Cálculo de Años (v2)", "calculo-de-anos-v2"),
        ("Stra\u{df}e an\u{303}o", "strasse-ano"),
        ("../.. 日本語 🙂 한글.lock", "日本語-한글-lock"),
        ("🙂", "plan"),
        ("NUL", "nul-plan"),
        ("A rather long title that goes on and on and on", "a-rather-long-title-that-goes-on-and-on"),
    ];
    assert_eq!(slugs.map(|(title, _)| slug(title)), slugs.map(|(_, slug)| slug));
}

#[test]
fn no_break_spaces_read_as_spaces() {
    let text = "# Tasks: Shop\n\n## Phase 1\n\n- [x] T001 Start\n- [ ] T002 Sell\n  Depends on: T001\n";
    assert_eq!(plan(&text.replace(' ', "\u{a0}")), plan(text));
    assert_eq!(outline(&plan(text)), ["T001 Start completed", "T002 Sell pending <T001"]);
}
