//! Plans as people type and paste them.

use crate::{outline, plan};

#[test]
fn colour_codes_hide_no_task_and_reach_no_name() {
    let coloured = plan("# Tasks\n\n\x1b[32m- [x] Menu\x1b[0m\n- [ ] \x1b[1;31mSearch\x1b[m\n");
    assert_eq!(outline(&coloured), ["1 Menu completed", "2 Search pending"]);
    assert_eq!(outline(&plan(r#"[{"name": "\u001b[32mMenu\u001b[0m"}]"#)), ["1 Menu pending"]);
}

#[test]
fn a_task_s_check_is_read_when_it_follows_a_subtask() {
    let read = plan("# Tasks\n\n- [ ] T001 Menu\n  - [ ] Show the\n  dishes\n  Done when: `npm test` passes\n");
    assert_eq!(read.features[0].verification, "npm test");
    assert_eq!(read.features[0].criteria, ["Show the\ndishes", "`npm test` passes"]);
}
