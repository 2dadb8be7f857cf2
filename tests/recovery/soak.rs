//! A long plan, built and accepted under random kills and provider faults. `scripts/soak` runs it.

use std::process::Stdio;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::json;

use super::accepting::UserWork;
use super::provider::{finishes, status};
use super::rig::{Night, chore};
use crate::model::{Answer, Model};
use crate::world::{Outcome, eventually};

/// Each accept runs the checks of all features accepted so far, so there are no more for a longer plan.
const ACCEPTS: usize = 12;

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % bound
    }
}

fn setting(name: &str) -> u64 {
    std::env::var(name).ok().and_then(|number| number.parse().ok()).expect("scripts/soak sets it")
}

#[test]
#[ignore = "takes many minutes; run scripts/soak"]
#[expect(clippy::print_stdout, reason = "the figures are the result")]
fn no_feature_is_lost_or_doubled_under_random_kills_and_provider_faults() {
    static FAULTS: AtomicUsize = AtomicUsize::new(0);
    let (count, seed, began) = (setting("SOAK_FEATURES") as u32, setting("SOAK_SEED"), Instant::now());
    let (mut dice, weather) = (Dice(seed), Mutex::new(Dice(!seed)));
    let provider = Model::start(move |request| {
        let fault = match weather.lock().unwrap().below(40) {
            0 => status(429, "retry-after: 1", "slow down"),
            1 => status(529, "", "overloaded"),
            2 => status(500, "", "internal error"),
            3 => Answer::Cut,
            4 => Answer::HangUp,
            _ => return finishes(request),
        };
        FAULTS.fetch_add(1, Ordering::Relaxed);
        fault
    });
    let night = Night::new();
    night.set_up(&provider.as_agent("model"), "implementer = \"model\"\nreviewer = \"model\"");
    let mut chores: Vec<_> = (1..=count).map(chore).collect();
    for (earlier, later) in (1..).zip(&mut chores[1..]) {
        later["dependencies"] = json!(Vec::from_iter((dice.below(3) == 0).then(|| 1 + dice.below(earlier))));
    }
    night.plan_in(&night.repo, &chores);

    let (store, mut kills, mut asked_until) = (night.store(), 0, std::collections::BTreeMap::new());
    let events = || store.query_row("SELECT max(id) FROM events", (), |row| row.get::<_, i64>(0)).unwrap();
    loop {
        // Counting in events keeps the share of features that are hit the same on a slow machine.
        let (executor, due) = (night.pid(), events() + 1 + dice.below(100) as i64);
        let mut run = night.sereno_command(&["run", "--unattended", "--jobs", "2"]);
        let mut run = run.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the next kill is due", || events() >= due || run.try_wait().unwrap().is_some());
        std::thread::sleep(Duration::from_millis(dice.below(100)));
        if let Some(exit) = run.try_wait().unwrap() {
            assert!(exit.success(), "{}", night.sereno(&["status"]).stdout);
            break;
        }
        night.kill(executor, run);
        kills += 1;
        eventually("no process is left", || night.processes().is_empty());
        let landed = night.landed();
        assert!(asked_until.keys().all(|n| landed.contains(n)), "a landed feature was lost");
        let asked = provider.requests().len();
        landed.into_iter().for_each(|n| _ = asked_until.entry(n).or_insert(asked));
        // Only the last check of all features is left, which is one step and needs time without a kill.
        if asked_until.len() == count as usize {
            night.sereno(&["run", "--unattended"]).exits(0);
            break;
        }
    }

    let (mut landed, requests) = (night.landed(), provider.requests());
    landed.sort_unstable();
    assert_eq!(landed, Vec::from_iter(1..=count));
    for (at, n) in requests.iter().map(|request| request.chore().unwrap()).enumerate() {
        assert!(asked_until.get(&n).is_none_or(|until| at < *until), "a model was asked about #{n} after it landed");
    }
    for feature in night.status()["features"].as_array().unwrap() {
        assert_eq!((&feature["status"], &feature["attempt"]), (&json!("completed"), &json!(1)), "{feature}");
    }
    assert_eq!(night.git(&["ls-tree", "--name-only", "sereno/shop"]).matches("chore-").count(), count as usize);
    assert_eq!(night.git(&["status", "--porcelain"]), "");
    night.git(&["fsck", "--strict"]);
    let (faults, asked, took) = (FAULTS.load(Ordering::Relaxed), requests.len(), began.elapsed().as_secs());
    println!(
        "seed {seed}: {count} features landed once each, through {kills} kills and {faults} faults in {asked} requests, in {took} s"
    );

    let began = Instant::now();
    let (undone, finished) = accept_under_kills(&night, &mut dice);
    assert_eq!(night.git(&["log", "--format=%s", "main"]).matches(": chore").count(), count as usize);
    night.git(&["fsck", "--strict"]);
    let (kills, took) = (undone + finished, began.elapsed().as_secs());
    println!(
        "all were accepted once each, through {kills} kills, {undone} of them before the branch moved, in {took} s"
    );
}

/// Accepts the features in batches beside the user's uncommitted work. Returns how many kills came before their branch
/// moved, and how many after.
fn accept_under_kills(night: &Night, dice: &mut Dice) -> (u32, u32) {
    let (store, mut work) = (night.store(), UserWork::begin(night));
    let intents = "SELECT count(*) FROM events WHERE event ->> '$.type' = 'intended'";
    let intents = || store.query_row(intents, (), |row| row.get::<_, i64>(0)).unwrap();
    // The kills are spread over the time in which a whole accept moves the branch, which follows the machine's load.
    let (mut undone, mut finished, mut spread) = (0, 0, Duration::from_millis(50));
    let landed = night.landed();
    for (turn, batch) in landed.chunks(landed.len().div_ceil(ACCEPTS)).enumerate() {
        let (n, ids) = (batch[0], Vec::from_iter(batch.iter().map(u32::to_string)));
        let command = Vec::from_iter(["accept"].into_iter().chain(ids.iter().map(String::as_str)));
        // Now and then one runs to its end, in which the work branch follows the user's and refs are pruned.
        if turn % 4 == 3 {
            night.sereno(&command).exits(0);
            work.assert_alone(night);
            continue;
        }
        loop {
            let (executor, before, main) = (night.pid(), intents(), night.git(&["rev-parse", "main"]));
            let mut accept = night.start(&command);
            while intents() == before && accept.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_millis(1));
            }
            std::thread::sleep(spread * dice.below(1000) as u32 / 1000);
            let was_killed = accept.try_wait().unwrap().is_none();
            match (was_killed, dice.below(2)) {
                (false, _) => _ = Outcome::of(accept).exits(0),
                (true, 0) => night.kill(executor, accept),
                (true, _) => night.kill_all(executor, accept),
            }
            work.go_on(night);
            let accepted = night.status()["features"][n as usize - 1]["accepted"] == true;
            work.assert_alone(night);
            assert_eq!(accepted, night.git(&["rev-parse", "main"]) != main);
            assert_eq!(accepted, night.repo.join(format!("chore-{n}.cfg")).exists());
            if accepted {
                (finished, spread) = (finished + u32::from(was_killed), spread * 4 / 5);
                break;
            }
            (undone, spread) = (undone + 1, spread * 11 / 10);
        }
    }
    (undone, finished)
}
