//! A store that cannot be trusted. Git knows what landed.

use std::fs;

use rustix::process::Signal;
use sereno_protocol::{Interface, Language, ProjectId, method};

use super::rig::{Night, UNATTENDED, chore, does};
use crate::world::{Outcome, eventually, is_alive};

type Damage = fn(&Night);

fn rewrite(night: &Night, change: impl FnOnce(&mut Vec<u8>)) {
    let file = night.data.join("sereno.db");
    let mut bytes = fs::read(&file).unwrap();
    change(&mut bytes);
    fs::write(file, bytes).unwrap();
}

fn execute(night: &Night, sql: &str) {
    assert!(night.store().execute(sql, ()).unwrap() > 0);
}

#[test]
fn whatever_happens_to_the_store_no_feature_is_lost_or_built_twice() {
    let lose_the_end = |night: &Night| {
        execute(
            night,
            "DELETE FROM events WHERE id > (SELECT max(id) FROM events WHERE event ->> '$.data.event.type' = 'built')",
        );
    };
    // Each with whether there is something to set aside.
    let damages: [(&str, Damage, bool); 7] = [
        ("its end is lost", lose_the_end, false),
        ("truncated", |night| rewrite(night, |bytes| bytes.truncate(bytes.len() / 2)), true),
        ("garbled at its start", |night| rewrite(night, |bytes| bytes[..200].fill(b'x')), true),
        ("garbled within", |night| rewrite(night, |bytes| bytes[8192..].fill(0xa5)), true),
        ("its events garbled", |night| execute(night, "UPDATE events SET event = '{\"fa' WHERE project = 2"), true),
        ("emptied", |night| rewrite(night, Vec::clear), false),
        ("deleted", |night| fs::remove_file(night.data.join("sereno.db")).unwrap(), false),
    ];
    let night = Night::new();
    let other = night.another_repo();
    night.plan_in(&other, &[chore(1)]);
    night.plan_chores(8);
    let set_aside = || {
        let names = fs::read_dir(&night.data).unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with("damaged-")).count()
    };

    for (built, (what, damage, is_kept)) in (1..).zip(damages) {
        night.sereno(&["run", "--unattended", "--max-features", "1"]).exits(0);
        if night.landed().len() < built {
            // The run whose end was lost has been resumed, and had reached its cap.
            night.sereno(&["run", "--unattended", "--max-features", "1"]).exits(0);
        }
        if built == 3 {
            night.sereno(&["accept", "1"]).exits(0);
        }
        night.sereno(&["shutdown"]).exits(0);
        night.store().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        let before = set_aside();
        damage(&night);

        let completed = night.statuses().iter().filter(|status| *status == "completed").count();
        assert_eq!((completed, set_aside() - before), (built, is_kept.into()), "{what}");
        let status = night.status();
        assert_eq!(status["features"][0]["accepted"], built >= 3, "{what}");
        assert!(status["features"][built - 1]["flags"].to_string().contains("lost with Sereno's database"), "{what}");
    }
    night.sereno(UNATTENDED).exits(0);
    assert_eq!(night.landed(), Vec::from_iter(1..=8));
    assert!((1..=8).all(|n| night.calls("implementer", n) == 1));
    Outcome::of(night.start_in(&other, UNATTENDED)).exits(0);
}

#[test]
fn with_the_whole_data_folder_gone_the_work_branch_alone_carries_the_plan_on() {
    let night = Night::new();
    night.plan_chores(2);
    night.sereno(&["run", "--unattended", "--max-features", "1"]).exits(0);
    night.sereno(&["shutdown"]).exits(0);
    fs::remove_dir_all(&night.data).unwrap();
    night.configure("");
    night.git(&["switch", "-q", "sereno/shop"]);
    night.sereno(&["new", "feature_list.json"]).exits(0);
    night.sereno(&["approve", "plan"]).exits(0);
    night.sereno(UNATTENDED).exits(0);
    assert_eq!([1, 2].map(|n| night.calls("implementer", n)), [1, 1]);
}

#[test]
fn a_start_after_a_clean_end_reads_the_summary_and_one_after_a_crash_the_log() {
    let night = Night::new();
    night.plan_chores(1);
    night.script("implementer", 1, &[&format!("{}\nresult '{{\"cost_usd\": 1.5}}'", does(1))]);
    night.sereno(UNATTENDED).exits(0);
    night.sereno(&["shutdown"]).exits(0);
    let summary = night.data.join("summary.json");
    fs::write(&summary, fs::read_to_string(&summary).unwrap().replace("sereno/shop", "sereno/summed-up")).unwrap();
    assert_eq!(night.status()["branch"], "sereno/summed-up");
    night.sereno(&["limits"]).exits(0).says("$1.50");

    night.sereno(&["example", "add", "1", "--command", "true", "--expect", "x"]).exits(0);
    night.end_executor(Signal::KILL);
    assert_eq!(night.status()["branch"], "sereno/shop");
    night.sereno(&["limits"]).exits(0).says("$1.50");
}

#[test]
fn a_large_store_starts_from_its_checkpoint_after_a_crash_and_damage_before_that_is_still_found() {
    let night = Night::new();
    night.plan_chores(1);
    night.sereno(UNATTENDED).exits(0);
    night.sereno(&["shutdown"]).exits(0);
    execute(&night, "UPDATE sessions SET prompt = hex(zeroblob(2000000)) WHERE id = 1");
    night.status();
    night.end_executor(Signal::KILL);
    let checkpoint = night.data.join("checkpoints/1/latest.json");
    let altered = fs::read_to_string(&checkpoint).unwrap().replace(r#""run":{"number":1"#, r#""run":{"number":7"#);
    fs::write(&checkpoint, altered).unwrap();
    night.sereno(&["status"]).exits(0).says("Run 7 built");

    night.end_executor(Signal::KILL);
    execute(&night, "UPDATE events SET event = '{\"fa' WHERE id = 2");
    let executor = night.start(&["serve"]);
    eventually("the executor has found the damage and left", || !is_alive(executor.id()));
    Outcome::of(executor).exits(0);
    night.sereno(&["log", "1"]).exits(0).says("lost with Sereno's database");
    assert_eq!(night.statuses(), ["completed"]);
}

#[test]
fn an_earlier_runs_report_reads_no_event_from_before_its_plans_first_run() {
    let night = Night::new();
    night.plan_chores(2);
    for _ in 0..2 {
        night.sereno(&["run", "--unattended", "--max-features", "1"]).exits(0);
    }
    night.end_executor(Signal::KILL);
    night.status();
    execute(&night, "UPDATE events SET event = '{\"fa' WHERE id = 1");
    let (language, interface) = (Language::English, Interface::App);
    let report = night.client().call(method::EarlierReport { project: ProjectId(1), run: 1, language, interface });
    assert!(report.unwrap().contains("Shop: run 1"));
}
