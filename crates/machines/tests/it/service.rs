//! `systemctl`, `loginctl` and `crontab` are scripts here, since the real ones would change the machine's own services.

use std::fs;
use std::process::Command;

use sereno_host::Keys;
use sereno_machines::{Service, examine_reboot};
use sereno_protocol::Health;

use crate::scratch::Scratch;

const CRONTAB: &str =
    r#"[ "$1" = - ] && exec cat > ~/table; cat ~/table 2>/dev/null || { echo no crontab for me >&2; exit 1; }"#;

fn with_cron() -> Scratch {
    let scratch = Scratch::new();
    scratch.program("bin/systemctl", "exit 1");
    scratch.program("bin/crontab", CRONTAB);
    scratch
}

fn starts_at_boot(scratch: &Scratch) -> bool {
    // An agent that needs no key keeps this away from the real keychain.
    let agent = serde_json::json!({
        "name": "local", "description": "", "duties": ["default"], "key": "not_needed", "key_name": "local",
        "billing": "", "cap": "", "signs_in": false,
    });
    let check = examine_reboot(&scratch.machine, &Keys::default(), &[serde_json::from_value(agent).unwrap()]);
    assert_eq!(check.can_enable_service, check.probes[0].health != Health::Good);
    !check.can_enable_service
}

#[test]
fn the_users_own_crontab_lines_stay_and_ours_is_there_once() {
    let mut scratch = with_cron();
    scratch.machine.env.insert("SERENO_HOME".into(), "/it's 100% mine".into());
    let binary = scratch.program("my programs/sereno", r#"echo "$SERENO_HOME $*" > ~/started"#);
    fs::write(scratch.machine.home.join("table"), "0 3 * * * backup").unwrap();
    let service = Service(&scratch.machine);
    assert!(!starts_at_boot(&scratch));
    service.enable(&binary).and_then(|()| service.enable(&binary)).unwrap();
    assert!(starts_at_boot(&scratch));

    let table = scratch.read("table");
    let line = table.strip_prefix("0 3 * * * backup\n@reboot ").unwrap();
    assert_eq!((line.lines().count(), line.matches('%').count()), (1, line.matches(r"\%").count()));
    Command::new("sh").args(["-c", &line.replace(r"\%", "%")]).env_clear().envs(&scratch.machine.env).status().unwrap();
    assert_eq!(scratch.read("started"), "/it's 100% mine serve --service\n");

    service.disable().unwrap();
    assert_eq!(scratch.read("table"), "0 3 * * * backup\n");
    assert_eq!(Service::last_shutdown(&scratch.machine.data_dir), None);
}

#[test]
fn a_crontab_that_cannot_be_read_is_not_overwritten() {
    let scratch = with_cron();
    scratch.program("bin/crontab", r#"[ "$1" = - ] && exec cat > ~/table; echo Input/output error >&2; exit 1"#);
    assert!(Service(&scratch.machine).enable("/sereno".as_ref()).is_err());
    assert!(!scratch.machine.home.join("table").exists());
}

#[test]
fn systemd_is_used_only_with_lingering_and_losing_that_is_noticed() {
    let scratch = with_cron();
    scratch.program("bin/systemctl", r#"echo "$*" >> ~/calls"#);
    scratch.program("bin/loginctl", "exit 1");
    let service = Service(&scratch.machine);
    service.enable("/sereno".as_ref()).unwrap();
    assert!(scratch.read("table").starts_with("@reboot") && !service.start());
    service.disable().unwrap();

    scratch
        .program("bin/loginctl", "[ $1 = enable-linger ] && exec touch ~/linger; [ -e ~/linger ] && echo Linger=yes");
    service.enable("/my 100%/sereno".as_ref()).unwrap();
    assert!(
        scratch
            .read(".config/systemd/user/sereno.service")
            .contains("ExecStart=\"/my 100%%/sereno\" serve --service\n")
    );
    assert!(
        scratch
            .read("calls")
            .contains("--user daemon-reload\n--user enable sereno.service\n--user start sereno.service")
    );
    assert!(starts_at_boot(&scratch));
    fs::remove_file(scratch.machine.home.join("linger")).unwrap();
    assert!(!starts_at_boot(&scratch));
}
