//! A pasted list of bugs.

use serde_json::{Value, json};

use super::{column, hands_in, tests_that};
use crate::world::{World, writes};

/// Each function's name, its body with the bug and without, and a claim that tells them apart.
const BUGS: [(&str, &str, &str, &str); 5] = [
    ("tax", "x * 2", "x + x // 10", "tax(100) == 110"),
    ("discount", "x - 50", "max(x - 50, 0)", "discount(20) == 0"),
    ("label", "str(x)", "f'{x} EUR'", "label(3) == '3 EUR'"),
    ("first", "x[1]", "x[0]", "first([7, 8]) == 7"),
    ("tidy", "x", "x.strip()", "tidy(' a ') == 'a'"),
];

fn app(with_failures_passed: usize) -> String {
    let function = |(at, (name, wrong, right, _)): (usize, &(&str, &str, &str, &str))| {
        format!("def {name}(x):\n    return {}\n\n\n", if at < with_failures_passed { right } else { wrong })
    };
    BUGS.iter().enumerate().map(function).collect::<String>().trim_end().to_owned() + "\n"
}

fn bug(name: &str) -> Value {
    json!({
        "name": format!("Mend {name}"),
        "description": format!("{name} is wrong"),
        "verification": format!("python3 -B -m unittest tests.test_{name}"),
    })
}

#[test]
fn five_bugs_are_fixed_without_a_question_and_a_sixth_is_reported_as_not_reproduced() {
    let world = World::new();
    world.commit(&[("app.py", &app(0))]);
    let names = BUGS.iter().map(|(name, ..)| *name).chain(["ghost"]);
    world.planner_gives(&[json!({"features": names.map(bug).collect::<Value>()})]);
    for (number, (name, .., claim)) in (1..).zip(BUGS) {
        world.script("tester", format!("fix-{number}"), &[&tests_that(&format!("test_{name}"), "app", claim)]);
        world.script("implementer", format!("fix-{number}"), &[&writes("app.py", &app(number))]);
    }
    world.script("tester", "fix-6", &[&hands_in(&json!({"not_reproduced": "Nothing is called ghost."}))]);
    let pasted = b"- tax doubles the price\n- \"discount\" goes below $0\n- and four more";

    world.sereno_with_stdin(&["fix", "-"], pasted).exits(3).says("#fix-5 Mend tidy").notes("--unattended");
    assert!(world.status()["branch"].is_null() && world.prompts("tester", "fix-1").is_empty());
    assert!(world.planner_prompts()[0].contains(str::from_utf8(pasted).unwrap()));

    let ended = world.sereno_with_stdin(&["fix", "-", "--unattended", "--json"], pasted).exits(3).json();
    assert_eq!(column(&ended["features"], "proven"), json!([true, true, true, true, true, false]), "{ended:#}");
    let reason = ended["features"][5]["reason"].as_str().unwrap();
    assert!(reason.contains("could not be reproduced") && reason.contains("Nothing is called ghost."), "{reason}");
    assert!(world.prompts("implementer", "fix-6").is_empty());
    assert_eq!(world.status()["questions"], json!([]));
    let subjects = world.work_subjects();
    assert!(subjects.len() == 5 && subjects.iter().all(|subject| subject.starts_with("fix")), "{subjects:?}");

    world.sereno(&["accept"]).exits(0);
    assert_eq!(world.in_checkout("app.py"), app(5));
    let changed = world.git(&["diff", "--name-only", "HEAD~5"]);
    assert!(changed.lines().all(|path| path == "app.py" || path.starts_with("tests/")), "{changed}");

    world.planner_gives(&[json!({"features": []})]);
    world.sereno_with_stdin(&["fix", "-"], b"It would be nice in blue").exits(1).notes("found no bug");
}
