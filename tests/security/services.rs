//! `services` has the user's variables, and may print them.

use crate::model::Model;
use crate::recovery::provider::status;
use crate::recovery::rig::{Night, UNATTENDED};
use crate::world::{Outcome, eventually, write};

#[test]
fn what_services_print_is_in_no_message_and_no_file_and_the_doctor_blanks_the_users_values() {
    let phone = Model::start(|_| status(200, "", ""));
    let night = Night::new().with("HOOK", format!("http://127.0.0.1:{}/", phone.port));
    let night = night.with("DB", "postgres://app:canary@db").with("PET", "canary-cat");
    night.set_up("[webhooks.phone]\nkind = \"json\"\naddress_env = \"HOOK\"", "");
    write(&night.repo.join(".env"), "PIN='canary-pin'\n");
    let script = ". ./.env; login=${DB%@*}; echo port is taken: $PET ${login##*:} $PIN; echo $PET | rev; exit 1";
    night.commit(&[("sereno.toml", "services = \"bash up.sh\"\n"), ("up.sh", script)]);
    night.plan_chores(1);

    let run = night.sereno(UNATTENDED).exits(3).says("the services did not start");
    eventually("the end is told", || phone.requests().iter().any(|request| request.body["event"] == "run_ended"));
    let mut told = vec![run.stdout, run.stderr];
    told.extend(phone.requests().iter().map(|request| request.body.to_string()));
    told.extend([&["report"][..], &["status", "--json"], &["diagnose"]].map(|args| night.sereno(args).stdout));
    assert!(told.iter().all(|text| !text.contains("canary") && !text.contains("yranac")), "{told:?}");

    night.sereno(&["doctor"]).exits(1).says("port is taken: [redacted] [redacted] [redacted]");
    let search = ["-rlE", "canary|yranac", night.data.to_str().unwrap()];
    assert_eq!(Outcome::of(night.command("grep", &search).spawn().unwrap()).stdout, "");
}

#[test]
fn the_doctor_shows_why_services_fail_in_a_project_that_has_no_code_yet() {
    let night = Night::new();
    night.git(&["rm", "-rq", "--ignore-unmatch", "."]);
    night.commit(&[("sereno.toml", "services = \"echo port $((5400 + 32)) is taken; exit 7\"\n")]);
    night.plan_chores(1);
    night.sereno(UNATTENDED).exits(3).says("exited with 7");
    night.sereno(&["doctor"]).exits(1).says("port 5432 is taken");
}
