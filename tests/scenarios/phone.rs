//! A real executor and a real night, steered from a phone through a scripted Bot API on loopback.

#[path = "../../crates/phone/tests/it/bot_api.rs"]
#[expect(dead_code, reason = "the crate's own tests use the rest")]
mod bot_api;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use self::bot_api::{BotApi, TOKEN};
use crate::recovery::rig::{Night, UNATTENDED, chore, does, holds};
use crate::world::{Outcome, World, eventually, hands_in, write};

fn bot_for(world: &World) -> BotApi {
    let api = BotApi::start();
    world.export("SERENO_TELEGRAM_API", &api.address);
    api
}

fn pair(world: &World, api: &BotApi) {
    let mut child = world.sereno_command(&["phone", "pair", "--in-memory"]).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(TOKEN.as_bytes()).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().is_some_and(|line| line.starts_with("████")), "{:?}", Outcome::of(child));
    let code = lines.find_map(|line| Some(line.split_once("https://t.me/night_bot?start=")?.1.to_owned())).unwrap();
    api.say(&format!("/start {code}"));
    assert!(lines.collect::<String>().contains("Paired with Ana"));
    Outcome::of(child).exits(0).notes("Telegram can read");
}

#[test]
fn a_night_is_steered_and_reviewed_from_the_phone() {
    let night = Night::new();
    let api = bot_for(&night);
    night.configure("[qa]");
    let mut chores: Vec<_> = (1..=3).map(chore).collect();
    chores[1]["dependencies"] = json!([1]);
    chores[2]["dependencies"] = json!([2]);
    night.plan_of(&chores);
    let asks = "curl -fs http://files.shop.test/; result '{\"blocked\": \"Which currency?\"}'";
    night.script("implementer", 1, &[asks, &does(1)]);
    night.script("implementer", 2, &[&holds("first"), &holds("second"), &does(2)]);
    let shot = r#"cd "$(dirname "$SERENO_RESULT")"; mkdir browser; printf '\x89PNG' > browser/a.png"#;
    let works = json!({"journeys": [{"name": "Pay", "works": true, "screenshots": ["a.png"]}]});
    night.script("qa", "", &[&format!("{shot}\n{}", hands_in(&works))]);
    pair(&night, &api);
    let run = night.start(&["run", "--unattended", "--budget", "9"]);

    api.tap(&api.next("reach files.shop.test"), "Allow for this run");
    api.next("Allowed until the run ends");
    api.next("The remaining features need you");
    api.reply(&api.next("Which currency?"), "Euros, always");
    night.await_note("first");
    assert!(night.prompts("implementer", 1)[1].contains("Euros, always"));

    api.say("/status");
    let status = api.next("Building #2");
    api.tap(&status, "Pause");
    api.tap(&api.next("Paused."), "Resume");
    night.await_note("second");
    api.tap(&status, "Skip #2");
    api.next("The remaining features need you");
    api.tap(&api.next("You skipped it"), "Retry with a note");
    api.reply(&api.next("To retry #2"), "Keep it short");
    let morning = api.next("Built: 3 of 3");
    assert!(night.prompts("implementer", 2)[2].contains("Keep it short"));
    Outcome::of(run);
    let run = night.status()["run"].take();
    assert_eq!((&run["number"], &run["limits"]["budget"]), (&json!(1), &json!(9.0)));
    assert!(!night.sereno(&["grants"]).exits(0).stdout.contains("files.shop.test"));

    api.tap(&morning, "Journeys");
    api.wait("a screenshot", |server| server.sent.iter().any(|sent| sent.method == "sendPhoto").then_some(()));
    api.tap(&morning, "Results (3)");
    let results = api.next("#3 Chore 3: not proven");
    api.tap(&results, "#3");
    let third = api.next("Commit ");
    api.tap(&third, "Send back");
    api.reply(&api.next("To send #3 back"), "Use tabs");
    assert!(api.next("Taken off Sereno's branch: #3").text().contains("No run is going"));
    assert!(api.tap(&third, "Accept").contains("#3 has changed"));

    api.tap(&results, "#2");
    api.tap(&api.next("Commit "), "Accept");
    api.tap(&api.next("That brings along:\n✗ #1"), "Accept these 2");
    api.next("Accepted into main: #1, #2");
    assert_eq!(night.git(&["ls-files", "chore-*"]), "chore-1.cfg\nchore-2.cfg");

    let stored =
        ["phone.json", "config.toml", "sereno.db", "sereno.db-wal"].map(|name| fs::read(night.data.join(name)));
    let stored: String = stored.iter().flatten().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    assert!(!(stored + &night.logs() + &night.sereno(&["diagnose"]).exits(0).stdout).contains("dummy-TOKEN"));
    night.sereno(&["phone", "remove"]).exits(0);
    night.sereno(&["phone", "status"]).exits(0).says("No phone is paired");
}

#[test]
fn an_outage_holds_up_no_run_and_the_phone_gives_no_new_budget() {
    let night = Night::new();
    let api = bot_for(&night);
    night.configure("feature_budget = 1");
    night.plan_chores(1);
    night.script("implementer", 1, &["result '{\"blocked\": \"Which currency?\", \"cost_usd\": 1.5}'", &does(1)]);
    pair(&night, &api);
    api.server().is_down = true;
    night.sereno(UNATTENDED).exits(3);
    api.server().is_down = false;

    api.reply(&api.next("Which currency?"), "Euros");
    api.tap(&api.next("#1 Chore 1 is blocked"), "Retry");
    api.next("#1 has used its budget");
    assert_eq!(night.calls("implementer", 1), 1);

    eventually("the run has ended", || night.status()["run"]["state"] == "idle");
    night.sereno(&["retry", "1"]).exits(0);
    night.sereno(UNATTENDED).exits(0);
}

#[test]
fn a_paired_executor_stays_when_it_is_idle_until_the_phone_is_removed() {
    let world = World::new();
    let api = bot_for(&world);
    let serve = world.spawn(&["serve", "--linger", "1s"]);
    let mut follower = None;
    eventually("the executor listens", || {
        follower = world.client().follow().ok();
        follower.is_some()
    });
    pair(&world, &api);
    drop(follower);
    std::thread::sleep(Duration::from_millis(1500));
    assert!(world.endpoint().connect().unwrap().is_some());

    world.sereno(&["phone", "remove"]).exits(0);
    Outcome::of(serve).exits(0);
}

#[test]
fn an_acceptance_on_another_machine_waits_to_be_confirmed_where_the_checkout_is() {
    let night = Night::new();
    let api = BotApi::start();
    let there = night.root.join("box");
    write(&there.join("config.toml"), &fs::read_to_string(night.data.join("config.toml")).unwrap());
    let programs = Path::new(env!("CARGO_BIN_EXE_sereno")).parent().unwrap().display();
    let prefix = json!([
        "env",
        format!("SERENO_HOME={}", there.display()),
        format!("SERENO_TELEGRAM_API={}", api.address),
        format!("PATH={programs}:/usr/local/bin:/usr/bin:/bin"),
    ]);
    write(&night.data.join("config.toml"), &format!("local_servers = []\n[remotes.box]\ncommand = {prefix}\n"));
    // Were this machine paired by mistake, it would still reach nothing but loopback.
    night.export("SERENO_TELEGRAM_API", &api.address);
    let _remote = StopsExecutor(&night, &there);
    night.sereno(&["remote", "use", "box"]).exits(0);
    night.plan_chores(1);
    pair(&night, &api);
    assert!(there.join("phone.json").exists() && !night.data.join("phone.json").exists());
    night.sereno(UNATTENDED).exits(0);

    api.tap(&api.next("Built: 1 of 1"), "Results");
    api.tap(&api.next("#1 Chore 1: not proven"), "Accept all");
    api.tap(&api.next("Accept into main?"), "Accept it");
    api.next("Your checkout is on another machine");
    night.sereno(&["phone", "confirm"]).exits(1).says("#1 Chore 1").notes("nothing was accepted");
    assert_eq!(night.git(&["ls-files", "chore-*"]), "");
    night.sereno(&["phone", "confirm", "--yes"]).exits(0);
    assert_eq!(night.git(&["ls-files", "chore-*"]), "chore-1.cfg");
    night.sereno(&["phone", "confirm"]).exits(0).says("No acceptance");
}

/// Shuts down the executor of that data folder, which a paired phone would keep for ever.
struct StopsExecutor<'a>(&'a World, &'a Path);

impl Drop for StopsExecutor<'_> {
    fn drop(&mut self) {
        // This machine's first, or it would start the other again.
        self.0.sereno(&["shutdown"]);
        Outcome::of(self.0.sereno_command(&["shutdown"]).env("SERENO_HOME", self.1).spawn().unwrap());
    }
}
