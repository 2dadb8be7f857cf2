//! The commands of an evening and a morning, over a link that may drop.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

use serde_json::json;

use super::Pair;
use crate::world::{HOLD, Outcome, World, builds, eventually, feature, hands_in, source, write};

pub(super) const SPEC: &str = "# Fees\n\n### RF-1 First\n\nThe system shall add 1. (PRD 3)\n\n- 100 gives 101\n";
const SERVER: &str = "import http.server as web\nserver = web.HTTPServer(('127.0.0.1', 0), web.SimpleHTTPRequestHandler)\n\
                      print(f'http://localhost:{server.server_port}/fee1.py', flush=True)\nserver.serve_forever()\n";

fn count(pair: &Pair, n: u32) -> usize {
    pair.subjects_on_main().iter().filter(|subject| subject.ends_with(&format!("(#{n})"))).count()
}

#[test]
fn a_prd_on_this_machine_is_planned_edited_built_tried_and_accepted() {
    let pair = Pair::new();
    pair.commit(&[("server.py", SERVER), ("sereno.toml", "verify = []\nstart = \"python3 server.py\"\n")]);
    pair.export("SHOP_PASSWORD", "only-on-the-laptop");
    let pair = pair.using_the_box();
    let mut planned = feature(1, &[]);
    planned["requirements"] = json!(["RF-1"]);
    let drafts =
        [json!({"spec": SPEC, "agents_md": "Be brief."}), json!({"features": [planned]})].map(|it| hands_in(&it));
    pair.script("planner", "", &[&drafts[0], &drafts[1]]);
    pair.honest(1);
    write(&pair.root.join("docs/prd.md"), "# Fees\n\nThe first fee adds 1. See [more](more.md) and ![it](look.svg).\n");
    write(&pair.root.join("docs/more.md"), "Fees are whole numbers.\n");
    write(&pair.root.join("docs/look.svg"), "<svg/>\n");

    let started = pair.sereno(&["new", pair.root.join("docs/prd.md").to_str().unwrap(), "--json"]).exits(0).json();
    assert!(pair.prompts("planner", "")[0].contains("Fees are whole numbers."));
    let spec = Path::new(started["spec"]["file"].as_str().unwrap());
    assert!(spec.starts_with(&pair.data), "{spec:?}");
    write(spec, &fs::read_to_string(spec).unwrap().replace("100 gives 101", "200 gives 201"));
    pair.sereno(&["show", "spec"]).exits(0).says("200 gives 201");
    for args in [&["approve", "spec"][..], &["approve", "plan"], &["run", "--unattended"]] {
        pair.sereno(args).exits(0);
    }
    pair.sereno(&["log", "1"]).exits(0).says("implementer");

    let tried = pair.sereno(&["try", "1", "--json"]).exits(0).json();
    assert_eq!(fs::read_to_string(Path::new(tried["folder"].as_str().unwrap()).join("fee1.py")).unwrap(), source(1));
    let host = tried["address"].as_str().unwrap().trim_start_matches("http://").trim_end_matches("/fee1.py");
    let (mut socket, mut page) = (TcpStream::connect(host).unwrap(), String::new());
    socket.write_all(b"GET /fee1.py HTTP/1.0\r\n\r\n").and_then(|()| socket.read_to_string(&mut page)).unwrap();
    assert!(page.ends_with(&source(1)), "{page}");
    assert!(fs::read_to_string(pair.there.join("calls")).unwrap().contains("port\n"));
    pair.sereno(&["try", "--stop"]).exits(0);

    pair.sereno_there(&["accept"]).exits(1).notes("another machine");
    pair.sereno(&["accept"]).exits(0);
    assert!(fs::read_to_string(pair.repo.join("specs/001-fees/spec.md")).unwrap().contains("200 gives 201"));
    assert!(pair.git(&["ls-files"]).contains("look.svg"));
    assert_eq!((count(&pair, 1), pair.git(&["status", "--porcelain"]).as_str()), (1, ""));
    assert!(!String::from_utf8_lossy(&fs::read(pair.there.join("sent")).unwrap()).contains("only-on-the-laptop"));
}

#[test]
fn a_feature_is_taken_over_here_handed_back_rejected_restored_and_pushed() {
    let pair = Pair::new().using_the_box();
    pair.git(&["init", "-q", "--bare", "../forge.git"]);
    pair.git(&["remote", "add", "origin", "../forge.git"]);
    pair.build(&[feature(1, &[])]);

    let folder = pair.sereno(&["take-over", "1"]).exits(0).stdout;
    let file = Path::new(folder.trim()).join("fee1.py");
    assert!(file.starts_with(&pair.data), "{file:?}");
    write(&file, &format!("# By hand\n{}", source(1)));
    pair.sereno(&["take-over", "1"]).exits(0);
    pair.sereno(&["hand-back", "1"]).exits(0);
    pair.sereno(&["run", "--unattended"]).exits(0);
    pair.sereno(&["diff", "1"]).exits(0).says("+# By hand");

    let rejected = pair.git(&["rev-parse", "sereno/shop"]);
    pair.sereno(&["reject", "1"]).exits(0);
    assert_ne!(pair.git(&["rev-parse", "sereno/shop"]), rejected);
    assert_ne!(pair.git(&["for-each-ref", "--contains", &rejected]), "");
    assert_eq!(pair.statuses(), ["pending"]);
    pair.sereno(&["undo"]).exits(0);
    pair.sereno(&["push"]).exits(0);
    assert!(pair.git(&["-C", "../forge.git", "show", "sereno/shop:fee1.py"]).starts_with("# By hand"));
    assert_eq!(pair.git(&["branch", "--format=%(refname:short)"]), "main");
}

#[test]
fn a_watched_run_outlives_the_link_and_the_last_state_outlives_this_executor() {
    let pair = Pair::new().using_the_box();
    pair.honest(1);
    pair.script("implementer", 1, &[&format!("{HOLD}\n{}", builds(1))]);
    pair.plan(&[feature(1, &[])]);
    let watching = pair.run_until_held();
    pair.sereno(&["remote", "use", "--none"]).exits(1).notes("under way on box");
    pair.go_offline();
    pair.sereno(&["status"]).exits(1).notes("could not reach box: no route to the box");
    pair.let_go();
    eventually("the review has begun", || !pair.prompts("reviewer", 1).is_empty());
    pair.come_online();
    Outcome::of(watching).exits(0).notes("Lost the connection to box");
    eventually("the work branch is here", || pair.git(&["log", "--all", "--format=%s"]).contains("(#1)"));
    assert_eq!(pair.git(&["show", "sereno/shop:fee1.py"]), source(1).trim());

    pair.go_offline();
    pair.sereno(&["shutdown"]).exits(0);
    pair.sereno(&["status"]).exits(1);
    let last = pair.shown_view();
    assert!(last.features[0].awaits_review && !last.summary.machine.unwrap().online);
}

#[test]
fn each_machine_keeps_its_own_plan() {
    let world = World::new();
    world.plan(&[feature(1, &[])]);
    let pair = Pair::of(world);
    pair.control("release", "0.0.9");
    pair.sereno(&["remote", "use", "box"]).exits(1).notes("box runs Sereno 0.0.9").notes("sereno remote add box");
    assert_eq!(pair.statuses().len(), 1);
    fs::remove_file(pair.there.join("release")).unwrap();

    pair.sereno(&["remote", "use", "box"]).exits(0).says("Shop");
    pair.plan(&[feature(1, &[]), feature(2, &[])]);
    assert_eq!(pair.status()["branch"], "sereno/shop-2");
    pair.sereno(&["remote", "use", "--none"]).exits(0);
    assert_eq!((pair.statuses().len(), &pair.status()["branch"]), (1, &json!("sereno/shop")));
    assert!(pair.git(&["show", "sereno/shop-2:feature_list.json"]).contains("Fee of 2"));
    let pair = pair.using_the_box();
    assert_eq!(pair.statuses().len(), 2);
    let mirror = pair.mirror();
    pair.sereno(&["forget"])
        .exits(0)
        .says("On box")
        .says(mirror.strip_prefix(pair.there.join("data")).unwrap().to_str().unwrap());
}

#[test]
fn an_accept_that_is_cut_at_any_step_happens_once_or_not_at_all() {
    let pair = Pair::new().using_the_box();
    pair.build(&[feature(1, &[]), feature(2, &[])]);
    // Its commit is replayed twice before it is accepted, and must still count as the one that was read.
    pair.sereno(&["diff", "1"]).exits(0);
    pair.commit(&[("README.md", "Mine\n")]);
    let before = pair.git(&["rev-parse", "main"]);
    for step in ["prepare_accept", "get_pack"] {
        eventually("the work branch is here", || pair.git(&["log", "--all", "--format=%s"]).contains("(#2)"));
        pair.control("cut-at", step);
        pair.sereno(&["accept", "2"]).exits(1).notes("box");
        assert_eq!(
            (pair.git(&["rev-parse", "main"]), pair.git(&["status", "--porcelain"])),
            (before.clone(), "".into())
        );
        pair.come_online();
    }

    pair.sereno(&["status"]).exits(0);
    pair.control("cut-at", "checkout");
    pair.sereno(&["accept", "2"]).exits(0).says("#2");
    assert!(pair.shown_view().features[1].accepted && !pair.is_online());
    pair.sereno(&["shutdown"]).exits(0);
    pair.come_online();
    assert_eq!(pair.sereno(&["accept", "--json"]).exits(0).json()["features"], json!([1]));
    assert_eq!([count(&pair, 1), count(&pair, 2)], [1, 1]);
    assert_eq!(pair.git_there(&["rev-parse", "main"]), pair.git(&["rev-parse", "main"]));
}

#[test]
fn a_link_that_is_cut_at_seeded_random_moments_loses_and_repeats_nothing() {
    let pair = Pair::new();
    (1..=2).for_each(|n| pair.honest(n));
    let mut seed = 19_u64;
    let cuts = (0..400).map(|_| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        format!("{}\n", 8 + (seed >> 33) % 50)
    });
    pair.control("cuts", &cuts.collect::<String>());
    // A command gives up after a few cuts in a row, and the user then gives it again.
    let insist = |args: &[&str]| {
        eventually("the command gets through", || {
            let outcome = pair.sereno(args);
            assert!(outcome.code == Some(0) || outcome.stderr.contains("box"), "{args:?}: {outcome:?}");
            outcome.code == Some(0)
        });
    };
    let list = pair.root.join("feature_list.json");
    write(&list, &json!({"project": "Shop", "features": [feature(1, &[]), feature(2, &[1])]}).to_string());
    insist(&["remote", "use", "box"]);
    insist(&["new", list.to_str().unwrap()]);
    insist(&["approve", "plan"]);
    insist(&["run", "--unattended"]);
    insist(&["accept", "1"]);
    pair.commit(&[("README.md", "Mine\n")]);
    insist(&["accept"]);

    assert!(fs::read_to_string(pair.there.join("cuts")).unwrap().lines().count() < 396);
    assert_eq!([1, 2].map(|n| (count(&pair, n), pair.prompts("implementer", n).len())), [(1, 1); 2]);
    assert!(pair.repo.join("README.md").exists() && pair.git(&["status", "--porcelain"]).is_empty());
    pair.control("cuts", "");
    insist(&["status"]);
    assert!(pair.shown_view().features.iter().all(|feature| feature.accepted));
}
