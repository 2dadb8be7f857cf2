//! The files that come with a PRD, a list or a repository's instructions.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{SPEC, planned};
use crate::world::{World, feature, hands_in};

/// What `inspect` says of a PRD: its text, the files that come with it, and those left out, as one text.
fn inspected(world: &World, path: &str) -> (String, Value, String) {
    let read = world.sereno(&["inspect", path, "--json"]).exits(0).json();
    (read["text"].as_str().unwrap().to_owned(), read["included"].clone(), read["left_out"].to_string())
}

#[test]
fn linked_text_reaches_the_planner_and_mock_ups_stay_on_the_branch() {
    let world = World::new();
    world.document("shop/the rules.md", "Three for two. See [the table](data/rates.csv) and [the PRD](prd.md).");
    world.document("shop/data/rates.csv", "vat,21");
    world.document("shop/art/cart.png", "pixels");
    world.document("shop/unlinked.md", "Not asked for.");
    let links =
        "[rules](the%20rules.md#top) ![](art/cart.png) [gone](gone.md) https://www.figma.com/file/x [home](/home)";
    let prd = world.document("shop/prd.md", &format!("# Fees\n\n{links}\n"));
    let mock_up = "specs/001-fees/mock-ups/art/cart.png";
    let looks = format!("grep -q pixels {mock_up} && {}", hands_in(&json!({"spec": SPEC})));
    world.script("planner", "", &[&looks, &hands_in(&json!({"features": [planned(1, &[]), planned(2, &[])]}))]);
    world.sereno(&["new", &prd]).exits(0).notes("Left out: gone.md: there is no such file").notes("figma.com/file/x");

    let prompt = &world.planner_prompts()[0];
    for part in ["Three for two", "vat,21", mock_up, "gone.md: there is no such file"] {
        assert!(prompt.contains(part), "{part}");
    }
    assert!(!prompt.contains("Not asked for") && !prompt.contains("/home:"));
    // An approval makes the branch anew, on the base as it is then.
    fs::remove_dir_all(world.root.join("shop")).unwrap();
    world.commit(&[("more.txt", "more")]);
    world.sereno(&["approve", "spec"]).exits(0);
    world.sereno(&["approve", "plan"]).exits(0);
    assert_eq!([world.on_work_branch(mock_up), world.on_work_branch("more.txt")], ["pixels", "more"]);
}

#[test]
fn a_prd_can_be_a_folder() {
    let world = World::new();
    world.document("shop/02-pay.md", "Pay by card.");
    world.document("shop/README.md", "# Shop\n\nSee [[02-pay]] and ![[cart.svg]].");
    world.document("shop/01-cart.md", "Keep a cart.");
    world.document("shop/art/cart.svg", "<svg/>");
    world.document("shop/prd-keys.md", &format!("ghp_{}", "Zq8Lw3Kd9Xv2".repeat(3)));
    world.document("shop/sheet.xlsx", "PK\0");
    let (text, included, left_out) = inspected(&world, world.root.join("shop").to_str().unwrap());
    assert!(text.starts_with("# Shop\n") && text.contains("# File: 01-cart.md\n\nKeep a cart."), "{text}");
    assert_eq!(included, json!(["02-pay.md", "art/cart.svg", "01-cart.md"]));
    assert!(left_out.contains("sheet.xlsx") && left_out.contains("prd-keys.md"));

    (0..100).for_each(|n| drop(world.document(&format!("shop/{n}.md"), "More.")));
    world.sereno(&["inspect", world.root.join("shop").to_str().unwrap()]).exits(1).notes("over 100 files");
}

#[test]
fn a_prd_brings_no_file_from_outside_no_secret_and_nothing_past_the_limits() {
    let world = World::new();
    let outside = world.document("outside.md", "UNSEEN");
    let token = format!("UNSEEN ghp_{}", "Zq8Lw3Kd9Xv2".repeat(3));
    let large = "UNSEEN ".repeat(60_000);
    let refused = [
        ("../.env", "DB_PASSWORD=UNSEENq8Lw3Kd9", "hidden"),
        ("credentials.json", "UNSEEN", "file of keys"),
        ("local.yaml", "UNSEEN", "ignored by git"),
        ("notes.md", &token, "line 1 holds a secret"),
        ("page.html", &token, "line 1 holds a secret"),
        ("copy.md", "It is UNSEENq8Lw3Kd9", "line 1 holds a secret"),
        ("large.md", &large, "400 KB"),
    ];
    world.commit(&[(".gitignore", "local.yaml\n"), ("api.md", "In the repository."), ("docs/keep", "")]);
    let docs = world.repo.join("docs");
    refused.iter().for_each(|(name, text, _)| fs::write(docs.join(name), text).unwrap());
    symlink(&outside, docs.join("linked.md")).unwrap();
    symlink("../.env", docs.join("settings.md")).unwrap();
    fs::File::create(docs.join("huge.png")).unwrap().set_len(26 << 20).unwrap();
    let others = [
        (&outside[..], "outside"),
        ("../../outside.md", "outside"),
        ("linked.md", "outside"),
        ("settings.md", "hidden"),
        ("../.git/config", "hidden"),
        ("..", "a folder"),
        ("huge.png", "25 MB"),
    ];
    let refused: Vec<_> = refused.iter().map(|(name, _, reason)| (*name, *reason)).chain(others).collect();
    let links: String = refused.iter().map(|(name, _)| format!("[a]({name})\n")).collect();
    fs::write(docs.join("prd.md"), format!("# Shop\n\n[api](../api.md)\n{links}")).unwrap();

    let (text, included, _) = inspected(&world, "docs/prd.md");
    assert!(!text.contains("UNSEEN") && text.contains("In the repository."));
    assert_eq!(included, json!(["../api.md"]));
    let said = world.sereno(&["inspect", "docs/prd.md"]).exits(0).stderr;
    for (name, reason) in refused {
        let is_named = |line: &str| line.starts_with(&format!("Left out: {name}: ")) && line.contains(reason);
        assert!(said.lines().any(is_named), "{name}\n{said}");
    }
}

#[test]
fn an_openspec_change_is_imported_with_its_spec_which_the_planner_hands_out() {
    let world = World::new();
    world.document("changes/add-fees/tasks.md", "## 1. Model\n\n- [ ] 1.1 Add it\n");
    world.document("changes/add-fees/specs/fees/spec.md", "### Requirement: Fee\nIt SHALL add 1.\n");
    let mut checked = feature(1, &[]);
    checked["requirements"] = json!(["REQ-1", "REQ-9"]);
    world.planner_gives(&[json!({"features": [checked]})]);
    world.honest(1);
    world.sereno(&["new", world.root.join("changes/add-fees").to_str().unwrap()]).exits(0);
    assert_eq!(world.shown("plan")["features"][0]["requirements"], json!(["REQ-1"]));
    world.sereno(&["approve", "plan"]).exits(0);
    world.sereno(&["run", "--unattended"]).exits(0);
    assert_eq!(world.status()["branch"], "sereno/add-fees");
    assert!(world.prompts("tester", 1)[0].contains("It SHALL add 1."));
}

#[test]
fn instructions_are_read_through_links_that_stay_in_the_repository() {
    for target in ["rules/all.md", "pointer.md", "../outside.md", "AGENTS.md"] {
        let world = World::new();
        world.document("outside.md", "Outside rule.");
        symlink(target, world.repo.join("AGENTS.md")).unwrap();
        symlink("docs/../docs/agents", world.repo.join("rules")).unwrap();
        world.git(&["add", "AGENTS.md", "rules"]);
        let files =
            [("docs/agents/all.md", "Linked rule."), ("pointer.md", "@rules/all.md\n"), ("CLAUDE.md", "Other rule.")];
        world.commit(&files);
        world.planner_gives(&[json!({"spec": SPEC})]);
        world.start_from(super::PRD).exits(0);
        let prompt = &world.planner_prompts()[0];
        let told: Vec<_> = prompt.lines().filter(|line| line.ends_with(" rule.")).collect();
        let leads_nowhere = ["../outside.md", "AGENTS.md"].contains(&target);
        assert_eq!(told, [if leads_nowhere { "Other rule." } else { "Linked rule." }], "{target}");
    }
}
