//! The real Prettier, with its defaults, leaves all that Sereno commits as it is.

use std::path::Path;

use serde_json::{Value, json};

use crate::world::{Outcome, World, feature, hands_in, write};

const UNTIDY: &str =
    "Title\n=====\n\n*  one  \r\n*  __two__\n\n\n\n|a|b|\n|-|-|\n|日本語|x|\n\n```js\nlet  a=\"1\"\n```";

/// Arrays on both sides of the width at which Prettier breaks them, in scripts of every width.
fn arrays() -> Value {
    let mut all =
        vec![json!([]), json!([{}]), json!([[1, 2], [3, 4]]), json!([[1], [2, 3]]), json!([{"a": [1.5, null]}])];
    all.push(json!((0..90).map(|n| n * n - 9).collect::<Vec<_>>()));
    for text in ["a", "é", "e\u{301}", "日本", "한", "ｱ", "कि", "🚀", "👩‍💻", "🇪🇸", "❤️", "\"\\\n"]
    {
        all.extend((56..72).map(|length| json!([text.to_owned() + &"x".repeat(length), 1])));
    }
    let fields: serde_json::Map<_, _> =
        all.iter().enumerate().map(|(n, one)| (format!("鍵{}", n % 200), one.clone())).collect();
    json!({"in a list": all, "as fields": fields})
}

#[test]
fn every_commit_of_a_plan_with_untidy_text_passes_prettier_2_and_3() {
    let world = World::new();
    let spec = format!("# Shop\n\n## RF-1\n\nWHEN paying, the system SHALL add a fee. (PRD 3)\n\n* Right\n\n{UNTIDY}");
    let mut features = [feature(1, &[]), feature(2, &[1])];
    features.iter_mut().for_each(|feature| feature["requirements"] = json!(["RF-1"]));
    features[0]["name"] = json!("Add *fees* | `a_b` __c__ 日本語 <!-- prettier-ignore-end -->");
    features[1]["name"] = json!("1) ``` # _Año_ 🚀");
    features[1]["notes"] = arrays();
    let discovery = json!({"spec": spec, "discovery": UNTIDY, "constitution": UNTIDY, "agents_md": UNTIDY});
    world.script("planner", "", &[&hands_in(&discovery), &hands_in(&json!({"features": features}))]);
    (1..=2).for_each(|n| world.honest(n));
    let prd = world.root.join("prd.md");
    write(&prd, &format!("# *Shop*\n\nCharge a fee on each price.\n\n{UNTIDY}"));
    world.sereno(&["new", prd.to_str().unwrap()]).exits(0);
    for args in [&["approve", "spec"][..], &["approve", "plan"], &["run", "--unattended"], &["accept"]] {
        world.sereno(args).exits(0);
    }
    assert!(world.git(&["show", "main:feature_list.json"]).contains("as fields"));
    assert_eq!(world.git(&["ls-files", "AGENTS.md", "specs/constitution.md", "*/discovery.md"]).lines().count(), 3);

    let modules = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/runners/node_modules");
    for commit in ["main~2", "main~", "main"] {
        world.git(&["switch", "-q", "--detach", commit]);
        for program in ["prettier-2/bin-prettier.js", "prettier/bin/prettier.cjs"] {
            let program = modules.join(program).display().to_string();
            Outcome::of(world.command("node", &[&program, "--write", "."]).spawn().unwrap()).exits(0);
            assert_eq!(world.git(&["diff"]), "", "{program} changed {commit}");
        }
    }
}
