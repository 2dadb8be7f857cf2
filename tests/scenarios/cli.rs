//! The command line as a user or a script meets it.

use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::world::{HOLD, Outcome, World, builds, eventually, feature, hands_in, write, writes};

fn built(features: &[Value]) -> World {
    let world = World::new();
    world.build(features);
    world
}

#[test]
fn status_works_before_any_plan() {
    let world = World::new();
    let status = world.status();
    assert_eq!(status["run"]["state"], "idle");
    assert_eq!((&status["branch"], &status["run"]["stop_reason"]), (&Value::Null, &Value::Null));
    assert_eq!(status["features"], json!([]));
    world.sereno(&["status"]).exits(0).says("sereno new FILE");
    world.sereno(&["run"]).exits(1).notes("sereno new");
}

#[test]
fn wrong_usage_exits_with_2_and_starts_nothing() {
    let world = World::new();
    let wrong: [&[&str]; 7] = [
        &["dance"],
        &["run", "--for", "6"],
        &["run", "--until", "25:00"],
        &["run", "--budget", "NaN"],
        &["run", "--jobs", "0"],
        &["approve", "everything"],
        &["answer", "1"],
    ];
    for args in wrong {
        world.sereno(args).exits(2);
    }
    assert!(!world.endpoint().log().exists());
}

#[test]
fn inspect_needs_no_executor_and_gives_integer_ids_as_numbers() {
    let world = World::new();
    let mut named = feature(2, &[1]);
    named["id"] = json!("US-2");
    write(&world.repo.join("plan.json"), &json!({"features": [feature(1, &[]), named]}).to_string());
    let read = world.sereno(&["inspect", "plan.json", "--json"]).exits(0).json();
    assert_eq!(read["kind"], "plan");
    assert_eq!((&read["features"][0]["id"], &read["features"][1]["id"]), (&json!(1), &json!("US-2")));
    assert_eq!(read["features"][1]["dependencies"], json!([1]));
    world.sereno(&["inspect", "absent.md"]).exits(1).notes("error: ").notes("absent.md");
    assert!(!world.endpoint().log().exists());
}

#[test]
fn a_plan_shows_every_command_and_runs_nothing_until_it_is_approved() {
    let world = World::new();
    let shown = world.offer(&[feature(1, &[])]).exits(0);
    shown.says("unittest tests.test_fee1").says("unittest discover").says("Next: sereno approve plan");
    world.sereno(&["run", "--unattended"]).exits(3).notes("approve");
    assert_eq!(world.status()["gate"], "plan");
    assert!(world.prompts("tester", 1).is_empty());
}

#[test]
fn the_gates_can_be_passed_in_json_alone() {
    let world = World::new();
    let spec = "# Fees\n\n### RF-1 First\n\nThe system shall add 1.\n";
    let answers = [json!({"spec": spec}), json!({"features": [feature(1, &[])]})].map(|result| hands_in(&result));
    world.script("planner", "", &answers.each_ref().map(String::as_str));
    let started = world.sereno_with_stdin(&["new", "-", "--json"], b"# Fees\n\nAdd a fee.\n").exits(0).json();
    assert_eq!((&started["gate"], &started["spec"]["text"]), (&json!("spec"), &json!(spec)));
    let planned = world.sereno(&["approve", "spec", "--json"]).exits(0).json();
    assert_eq!((&planned["gate"], &planned["plan"]["uncovered"]), (&json!("plan"), &json!(["RF-1"])));
    let approved = world.sereno(&["approve", "plan", "--json"]).exits(0).json();
    assert_eq!((&approved["gate"], &approved["branch"]), (&Value::Null, &json!("sereno/fees")));
    let closed = world.sereno(&["validate", "--close", "RF-1", "--json"]).exits(0).json();
    assert_eq!(closed, json!({"features": ["gap-1"]}));
}

#[test]
fn a_feature_that_its_author_cancelled_is_kept_in_the_file_and_is_no_work() {
    let world = World::new();
    let mut cancelled = feature(2, &[]);
    cancelled["status"] = json!("cancelled");
    world.plan(&[feature(1, &[]), cancelled]);
    let list: Value = serde_json::from_str(&world.on_work_branch("feature_list.json")).unwrap();
    assert_eq!(list["metadata"]["total"], 1);
    assert_eq!(list["imported_cancelled"][0]["imported_status"], "cancelled");
}

#[test]
fn bash_completes_commands_and_their_options() {
    let world = World::new();
    let script = world.root.join("completions");
    write(&script, &world.sereno(&["completions", "bash"]).exits(0).stdout);
    let typing = r#". "$0"; COMP_WORDS=(sereno "$@"); COMP_CWORD=$#; _sereno sereno "${!#}"; echo "${COMPREPLY[@]}""#;
    for (typed, offered) in [(&["rew"][..], "rewind\n"), (&["run", "--unat"], "--unattended\n")] {
        let args = [&["-c", typing, script.to_str().unwrap()], typed].concat();
        assert_eq!(Outcome::of(world.command("bash", &args).spawn().unwrap()).exits(0).stdout, offered);
    }
}

#[test]
fn new_reads_stdin_into_a_folder_that_it_makes_only_for_usable_input() {
    let world = World::new();
    let args = ["new", "-", "--in", "../año nuevo"];
    world.sereno_with_stdin(&args, b" \n").exits(1).notes("empty");
    assert!(!world.root.join("home/año nuevo").exists());

    let plan = format!("\u{feff}{}", json!({"features": [feature(1, &[])]}));
    world.sereno_with_stdin(&args, plan.as_bytes()).exits(0).says("Fee of 1").says("/home/año nuevo'");
    assert!(world.root.join("home/año nuevo/.git").is_dir());
}

#[test]
fn a_planner_that_writes_nothing_is_an_error_with_a_next_step() {
    let world = World::new();
    write(&world.repo.join("prd.md"), "# Fees\n\nAdd a fee to every price.\n");
    world.sereno(&["new", "prd.md"]).exits(1).notes("error: ").notes("hint: ");
    world.sereno(&["status"]).exits(0).says("sereno redraft");
}

#[test]
fn a_run_reports_progress_and_the_log_shows_the_failed_attempt() {
    let world = World::new();
    world.honest(1);
    world.script(
        "implementer",
        1,
        &[&writes("fee1.py", "def total(price):\n    return 4321"), &format!("echo second try\n{}", builds(1))],
    );
    world.plan(&[feature(1, &[])]);
    let run = world.sereno(&["run", "--unattended"]).exits(0);
    run.notes("FAIL Feature's check")
        .notes("building, attempt 2")
        .says("Nothing is left to build")
        .says("sereno accept");

    let log = world.sereno(&["log", "#1"]).exits(0);
    log.says("proven")
        .says("$ python3 -B -m unittest tests.test_fee1")
        .says("exit 1")
        .says("1 passed")
        .says("| AssertionError: 4321 != 101");
    world.sereno(&["log", "1", "--output"]).exits(0).says("| second try");
    let log = world.sereno(&["log", "1", "--json"]).exits(0).json();
    assert_eq!((&log["id"], &log["proven"]), (&json!(1), &json!(true)));
    assert!(log["proof"].as_array().unwrap().iter().any(|evidence| evidence["kind"] == "red"));
    world.sereno(&["diff", "1"]).exits(0).says("+    return price + 1");
    world.sereno(&["diff", "9"]).exits(1).notes("feature 9 is not in the plan");
}

#[test]
fn the_exit_status_tells_a_cap_from_work_that_needs_the_user() {
    let world = World::new();
    (1..=3).for_each(|n| world.honest(n));
    world.script("implementer", 3, &[r#"result '{"blocked": "Which currency?"}'"#, &builds(3)]);
    world.plan(&[feature(1, &[]), feature(2, &[]), feature(3, &[])]);
    world.sereno(&["run"]).exits(3).says("ready for a look");
    world.sereno(&["run", "--max-features", "1"]).exits(0);
    world.sereno(&["run"]).exits(3).notes("Which currency?").says("sereno retry 3");

    world.sereno(&["retry", "#3", "--note", "Euros"]).exits(0);
    world.sereno(&["run"]).exits(0);
    assert!(world.prompts("implementer", 3)[1].contains("Euros"));
    world.sereno(&["run"]).exits(0);
}

#[test]
fn the_morning_commands_name_the_features_that_they_moved() {
    let world = built(&[feature(1, &[]), feature(2, &[1])]);
    world.sereno(&["reject", "1"]).exits(0).says("#1").says("#2");
    assert_eq!(world.statuses(), ["pending", "pending"]);
    world.sereno(&["undo"]).exits(0).says("#2");
    world.sereno(&["rewind", "--before", "2"]).exits(0).says("Took #2 off");
    world.sereno(&["accept"]).exits(0).says("Accepted #1 onto main");
    assert!(world.repo.join("fee1.py").exists());
}

#[test]
fn saving_the_report_does_not_write_through_a_link() {
    let world = built(&[feature(1, &[])]);
    let (report, other) = (world.repo.join("overnight_report.md"), world.root.join("home/diary"));
    write(&other, "mine");
    std::os::unix::fs::symlink(&other, &report).unwrap();
    world.sereno(&["report", "--save"]).exits(0);
    assert!(fs::read_to_string(report).unwrap().contains("Fee of 1"));
    assert_eq!(fs::read_to_string(other).unwrap(), "mine");
}

#[test]
fn a_run_outlives_its_client_and_can_be_followed_live() {
    let world = World::new();
    world.honest(1);
    world.script("implementer", 1, &[&format!("printf '\\033[31mthinking\\033[0m\\n'\n{HOLD}\n{}", builds(1))]);
    world.plan(&[feature(1, &[])]);
    let mut run = world.run_until_held();
    run.kill().unwrap();
    run.wait().unwrap();

    let mut follow = world.spawn(&["log", "1", "--follow"]);
    let mut lines = BufReader::new(follow.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "  | thinking"));
    world.let_go();
    assert!(lines.any(|line| line.contains("Ran 1 test")));
    lines.for_each(drop);
    Outcome::of(follow).exits(0).notes("completed");
}

#[test]
fn stopping_ends_the_waiting_run_with_work_left() {
    let world = World::new();
    world.script("tester", 1, &[HOLD]);
    world.plan(&[feature(1, &[])]);
    let run = world.run_until_held();
    world.sereno(&["stop"]).exits(0);
    Outcome::of(run).exits(3).says("You stopped the run");
}

#[test]
fn a_run_for_later_says_when_it_starts() {
    let world = World::new();
    world.plan(&[feature(1, &[])]);
    let later = (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(5)).strftime("%H:%M").to_string();
    let mut run = world.sereno_command(&["run", "--at", &later, "--for", "1h"]).env("TZ", "UTC0").spawn().unwrap();
    let mut lines = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("waiting until") && line.contains(&later)));
    eventually("the run waits", || world.status()["run"]["state"] == "waiting");
    world.sereno(&["stop"]).exits(0);
    Outcome::of(run).exits(3);
    assert!(world.prompts("tester", 1).is_empty());
}

#[test]
fn control_characters_in_a_plan_cannot_hide_a_command() {
    let world = World::new();
    let mut sly = feature(1, &[]);
    let check = "touch hidden #\r\u{1b}[2K\u{9b}1A\u{202e}true";
    sly["verification"] = json!(check);
    let shown = world.offer(&[sly]).exits(0).says(r"touch hidden #\u000d\u001b[2K\u009b1A\u202etrue");
    let json = world.sereno(&["inspect", "../../feature_list.json", "--json"]).exits(0);
    assert_eq!(json.json()["features"][0]["verification"], check);
    assert!(!(shown.stdout + &json.stdout).contains(['\r', '\u{1b}', '\u{9b}', '\u{202e}']));
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let world = World::new();
    write(&world.repo.join("prd.md"), &"Many words. ".repeat(20_000));
    let mut inspect = world.spawn(&["inspect", "prd.md", "--json"]);
    drop(inspect.stdout.take());
    assert_eq!(Outcome::of(inspect).exits(0).stderr, "");
}

#[test]
fn examples_are_added_listed_and_removed() {
    let world = World::new();
    world.plan(&[feature(1, &[])]);
    let added = world.sereno(&["example", "add", "#1", "--command", "python3 refund.py", "--expect", "-5"]).exits(0);
    let number = added.stdout.split_whitespace().nth(1).unwrap();
    world.sereno(&["example", "list"]).exits(0).says("python3 refund.py").says("-5").says("not run yet");
    world.sereno(&["example", "remove", number]).exits(0).says("no examples");
}

#[test]
fn a_key_comes_from_stdin_and_without_a_keychain_lives_only_in_memory() {
    let world = World::new();
    let key = b"dummy-key-for-this-test\r\n";
    world.sereno(&["agent", "add", "cloud", "--provider", "anthropic"]).exits(0).says("sereno key set cloud");
    world.sereno(&["key", "set", "cloud"]).exits(1).notes("the key is empty");
    world.sereno_with_stdin(&["key", "set", "cloud"], key).exits(1).notes("keychain");
    world.sereno_with_stdin(&["key", "set", "cloud", "--in-memory"], key).exits(0);
    world.sereno(&["agent", "list"]).exits(0).says("in memory");

    world.sereno(&["shutdown"]).exits(0);
    world.sereno(&["agent", "list"]).exits(0).says("missing");
    Outcome::of(world.command("grep", &["-r", "dummy-key", world.root.to_str().unwrap()]).spawn().unwrap()).exits(1);
}

#[test]
fn the_choice_to_go_without_a_sandbox_stays_visible_until_it_is_taken_back() {
    let world = World::new();
    world.sereno(&["sandbox", "--go-without"]).exits(0);
    world.sereno(&["sandbox"]).exits(0).says("chosen to go without");
    assert_eq!(world.sereno(&["sandbox", "--json"]).exits(0).json(), json!({"unavailable": null, "waived": true}));
    assert!(!world.sereno(&["sandbox", "--require"]).exits(0).stdout.contains("chosen to go without"));
}

#[test]
fn output_is_in_the_language_of_the_locale_and_json_is_not() {
    let world = built(&[feature(1, &[]), feature(2, &[])]);
    let in_locale = |variables: &[(&str, &str)], args: &[&str]| {
        let mut command = world.sereno_command(args);
        let piped = std::process::Stdio::piped;
        Outcome::of(command.envs(variables.iter().copied()).stdout(piped()).stderr(piped()).spawn().unwrap())
    };
    let spanish = [("LANG", "es_ES.UTF-8")];
    in_locale(&spanish, &["status"]).says("No queda nada por construir. La ejecución 1 construyó 2 funcionalidades");
    in_locale(&spanish, &["report"]).says("No queda nada por construir");
    in_locale(&spanish, &["diff", "9"]).exits(1).notes("error: la funcionalidad 9 no está en el plan\nsugerencia: ");
    in_locale(&[spanish[0], ("LC_ALL", "C")], &["status"]).says("Run 1 built 2 features");

    world.sereno(&["reject", "2"]).exits(0);
    world.sereno(&["skip", "2"]).exits(0);
    let status = in_locale(&spanish, &["status", "--json"]).json();
    assert_eq!(status, world.status());
    assert_eq!(status["features"][1]["reason"], "You skipped it.");
    assert!(status["features"][1]["reason_message"]["code"].is_string());
}
