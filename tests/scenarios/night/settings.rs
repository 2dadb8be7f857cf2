//! A `config.toml` that changes under a run.

use std::fs;

use crate::model::Model;
use crate::recovery::provider::status;
use crate::recovery::rig::{Night, UNATTENDED, does, holds};
use crate::world::{Outcome, eventually};

#[test]
fn a_run_keeps_its_last_good_settings_when_the_file_is_empty_half_saved_broken_or_gone() {
    let phone = Model::start(|_| status(200, "", ""));
    let night = Night::new().with("HOOK", format!("http://127.0.0.1:{}/", phone.port)).with("FLAVOUR", "mint");
    let file = night.data.join("config.toml");
    let other = "[agents.other]\nkind = \"command\"\ncommand = [\"false\"]\n";
    let whole = fs::read_to_string(&file).unwrap().replace("[roles]", "env = [\"FLAVOUR\"]\n[roles]");
    let whole = format!("{whole}[webhooks.phone]\nkind = \"json\"\naddress_env = \"HOOK\"\n");
    fs::write(&file, &whole).unwrap();
    let unusable = whole.replace("default = \"scripted\"", "default = \"new\"")
        + "[agents.new]\nkind = \"claude\"\ncommand = [\"/no/such/claude\"]\n";
    let damaged =
        [Some(""), Some(whole.split_once("env =").unwrap().0), Some("[agents"), Some(other), Some(&unusable), None];
    night.plan_chores(damaged.len() as u32);
    for n in 1..=damaged.len() as u32 {
        night.script("implementer", n, &[&(does(n) + &holds(&n.to_string()))]);
        night.script("reviewer", n, &[r#"[ "$FLAVOUR" = mint ] || touch "$NOTES/half-an-agent""#]);
    }

    let run = night.start(UNATTENDED);
    for (n, text) in (1..).zip(damaged) {
        night.await_note(&n.to_string());
        text.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        night.note(&format!("{n}-over"));
    }
    Outcome::of(run).exits(0);
    assert!(!night.notes.join("half-an-agent").exists());
    eventually("the end is told", || phone.requests().iter().any(|request| request.body["event"] == "run_ended"));
}
