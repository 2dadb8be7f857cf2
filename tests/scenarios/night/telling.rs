//! What the user is told: on their phone, on their terminal and in the morning's reports.

use std::io::{Read, Write};
use std::process::Stdio;

use serde_json::json;
use sereno_protocol::{Interface, Language, ProjectId, method};

use super::bus::Bus;
use super::costs;
use crate::model::{Model, Request};
use crate::recovery::provider::status;
use crate::recovery::rig::{Night, UNATTENDED, chore, does};
use crate::world::{Outcome, builds, eventually, feature};

const SECRET: &str = "secret-part-of-the-address";

#[test]
fn each_kind_of_webhook_hears_of_features_questions_and_the_end_whatever_the_others_do() {
    let phone = Model::start(|request| match request.head.split('/').nth(1) {
        Some("hanging") => loop {
            std::thread::park();
        },
        Some("failing") => status(500, "", SECRET),
        _ => status(200, "", ""),
    });
    let url = format!("http://127.0.0.1:{}", phone.port);
    let (night, mut bus) = Bus::start(Night::new().with("HOOK", format!("{url}/json/{SECRET}")));
    bus.add_keychain(&night);
    night.set_up("[webhooks.json]\nkind = \"json\"\naddress_env = \"HOOK\"", "");
    let add = |name: &str, kind: &str, address: &str| {
        let mut command = night.sereno_command(&["webhook", "add", name, "--kind", kind]);
        let mut child = command.envs(night.env.clone()).stdin(Stdio::piped()).spawn().unwrap();
        writeln!(child.stdin.take().unwrap(), "{address}").unwrap();
        Outcome::of(child)
    };
    assert!(!add("wrong", "json", SECRET).exits(1).notes("https://").stderr.contains(SECRET));
    for (name, kind) in
        [("slack", "slack"), ("discord", "discord"), ("ntfy", "ntfy"), ("failing", "json"), ("hanging", "json")]
    {
        add(name, kind, &format!("{url}/{name}/{SECRET}")).exits(0);
    }
    night.sereno(&["shutdown"]).exits(0);

    night.plan_chores(3);
    night.script("implementer", 2, &[r#"result '{"blocked": "Ask <!channel> @everyone [here](x)?"}'"#]);
    night.script("implementer", 3, &[""]);
    night.sereno(UNATTENDED).exits(3);
    let heard = |name: &str| -> Vec<Request> {
        let to_it = || phone.requests().into_iter().filter(|it| it.head.starts_with(&format!("POST /{name}/{SECRET}")));
        eventually("the end is told", || {
            to_it().any(|request| request.body.to_string().contains("The remaining features need you"))
        });
        to_it().collect()
    };
    let events: Vec<_> = heard("json").iter().map(|request| request.body["event"].clone()).collect();
    assert_eq!(events, ["feature_landed", "question", "feature_blocked", "run_ended"]);
    assert!(heard("slack")[1].body["text"].as_str().unwrap().ends_with("Ask &lt;!channel&gt; @everyone [here](x)?"));
    let discord = heard("discord").swap_remove(1).body;
    assert!(
        discord["content"].as_str().unwrap().contains("[here] (x)")
            && discord["allowed_mentions"]["parse"] == json!([])
    );
    assert!(heard("ntfy")[0].head.contains("?title=Shop%3A+%231+is+built HTTP"));
    assert_eq!(heard("failing").len(), 4);

    night.sereno(&["webhook", "test", "slack"]).exits(0);
    let failed = night.sereno(&["webhook", "test", "failing"]).exits(1).notes("answered 500").stderr;
    night.sereno(&["webhook", "remove", "failing"]).exits(0);
    night.sereno(&["webhook", "test", "failing"]).exits(1).notes("no webhook failing");
    let listed = night.sereno(&["webhook", "list"]).exits(0).says("ntfy: ntfy").stdout;
    assert!(!(failed + &listed + &night.sereno(&["diagnose"]).exits(0).stdout).contains(SECRET));
    Outcome::of(night.command("grep", &["-r", SECRET, night.root.to_str().unwrap()]).spawn().unwrap()).exits(1);
}

#[test]
fn the_reports_put_what_needs_the_user_first_and_say_where_attempts_and_money_went() {
    let night = Night::new();
    let mut after = chore(4);
    after["dependencies"] = json!([3]);
    night.plan_of(&[feature(1, &[]), chore(2), chore(3), after]);
    night.honest(1);
    night.script(
        "implementer",
        1,
        &[&format!("echo 'total = abs' > fee1.py\n{}", costs(1.0)), &(builds(1) + &costs(0.5))],
    );
    night.script("implementer", 2, &[&(does(2) + r#"result '{"simulated": "the bank", "missing": "refunds"}'"#)]);
    night.script("implementer", 3, &[r#"result '{"blocked": "Which <b>bank</b>?\n## Built"}'"#]);
    let note = r#"result '{"verdict": "approve", "findings": [{"file": "fee1.py", "text": "No rounding"}]}'"#;
    night.script("reviewer", 1, &[note]);
    night.sereno(UNATTENDED).exits(3);

    let report =
        night.sereno(&["report"]).exits(0).says("2 features built, 1 proven, 1 blocked").says("at least $1.50");
    let commit = night.git(&["rev-parse", "--short=8", "sereno/shop~1"]);
    let report =
        report.says(&format!("proven, 1 test. `{commit}`")).says("2 attempts").says("the bank").says("refunds");
    let headings: Vec<_> = report.stdout.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(
        headings,
        [
            "Needs you",
            "What now works",
            "Simulated, missing or not fully proven",
            "Worth a look",
            "Still to build",
            "Where the money went",
            "What would have saved most"
        ]
    );
    let report = report.says("Review the 2 features that are built: nothing reaches `main` until you accept it.");
    report.says(r"Which \<b>bank").says("#4 Chore 4, after #3").says("note on fee1.py: No rounding");

    night.sereno(&["report", "--all", "--save"]).exits(0);
    let whole = std::fs::read_to_string(night.repo.join("HARNESS_REPORT.md")).unwrap();
    for part in [
        "2 of 4 features built",
        "against 50 min planned",
        "| 1 | Feature's check × 1 | at least $1.50 |",
        "| implementer | 4 |",
    ] {
        assert!(whole.contains(part), "{part:?} is not in:\n{whole}");
    }
}

#[test]
fn a_terminal_gets_a_live_line_with_a_countdown_and_a_pipe_only_plain_lines() {
    let night = Night::new();
    night.plan_chores(1);
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_mins(50);
    night.script("implementer", 1, &[&format!("result '{{\"retry_at\": \"{soon}\"}}'")]);
    let piped = night.start(UNATTENDED);
    night.await_wait();
    let command = format!("'{}' run", env!("CARGO_BIN_EXE_sereno"));
    let mut on_terminal = night.command("script", &["-qec", &command, "/dev/null"]);
    let mut on_terminal = on_terminal.env("TERM", "xterm").stdin(Stdio::piped()).spawn().unwrap();
    let (mut screen, mut drawn) = (on_terminal.stdout.take().unwrap(), Vec::new());
    eventually("the countdown has moved", || {
        let mut more = [0; 4096];
        let length = screen.read(&mut more).unwrap();
        drawn.extend(&more[..length]);
        let text = String::from_utf8_lossy(&drawn);
        let counts = text.split("\r\x1b[K").filter_map(|line| line.split_once("| waiting 4")?.1.split_once(':'));
        counts.collect::<std::collections::BTreeSet<_>>().len() > 1
    });
    night.sereno(&["stop"]).exits(0);
    let mut rest = String::new();
    screen.read_to_string(&mut rest).unwrap();
    assert!(rest.rsplit("\r\x1b[K").next().unwrap().contains("You stopped the run"), "{rest:?}");
    assert_eq!(on_terminal.wait().unwrap().code(), Some(3));
    assert!(!Outcome::of(piped).exits(3).notes("waiting until").stderr.contains(['\r', '\x1b']));
}

#[test]
fn a_report_in_spanish_translates_serenos_words_and_escapes_an_agents() {
    let night = Night::new();
    night.plan_chores(2);
    night.script("implementer", 2, &[r#"result '{"blocked": "Use <img> or [this](x)?"}'"#]);
    night.sereno(UNATTENDED).exits(3);
    let report = |whole| {
        night.client().call(method::Report {
            project: ProjectId(1),
            whole,
            language: Language::Spanish,
            interface: Interface::App,
        })
    };
    for (whole, line) in [
        (false, "Las funcionalidades que quedan te necesitan. 1 funcionalidad construida, 0 demostradas, 1 bloqueada."),
        (false, r"#2 Chore 2 está bloqueada hasta que respondas en la Bandeja. Use \<img> or \[this](x)?"),
        (true, r"#2 está bloqueada. El implementador pregunta: Use \<img> or \[this](x)?"),
    ] {
        let report = report(whole).unwrap();
        assert!(report.contains(line), "{report}");
    }
}

#[test]
fn attempts_and_changed_files_are_counted_over_all_of_a_features_sessions() {
    let night = Night::new();
    night.plan_chores(1);
    night.script("implementer", 1, &["echo > a.txt", r#"result '{"blocked": "Which?"}'"#, &does(1)]);
    night.sereno(UNATTENDED).exits(3);
    night.sereno(&["retry", "1"]).exits(0);
    night.sereno(UNATTENDED).exits(0);
    night.sereno(&["report"]).exits(0).says("2 attempts");
    night.sereno(&["log", "1"]).exits(0).says("changed 2 files");
}
