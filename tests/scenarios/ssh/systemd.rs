//! The executor as a service. A script stands in for systemd: it runs the unit's command, one at a time.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

use rustix::process::{Pid, Signal, kill_process};
use sereno_protocol::method;

use crate::world::{HOLD, World, builds, eventually, feature, write};

const SYSTEMCTL: &str = r#"#!/bin/sh
[ "$2" = start ] || exit 0
line=$(sed -n 's/^ExecStart=//p' ~/.config/systemd/user/sereno.service)
setsid flock -no ~/unit sh -c "echo \$\$ > ~/main-pid; exec $line" < /dev/null > /dev/null 2>&1 &
"#;

#[test]
fn the_service_takes_over_a_run_whose_executor_ends_with_the_login_but_resumes_none_that_was_paused() {
    let world = World::new();
    let home = world.root.join("home");
    for (name, script) in [("systemctl", SYSTEMCTL), ("loginctl", "#!/bin/sh\necho Linger=yes\n")] {
        write(&home.join("bin").join(name), script);
        fs::set_permissions(home.join("bin").join(name), Permissions::from_mode(0o755)).unwrap();
    }
    world.export("PATH", &format!("{}/bin:/usr/local/bin:/usr/bin:/bin", home.display()));
    let service = || fs::read_to_string(home.join("main-pid")).ok()?.trim().parse::<u32>().ok();
    world.honest(1);
    world.script("implementer", 1, &[&format!("{HOLD}\n{}", builds(1))]);
    world.plan(&[feature(1, &[])]);
    world.client().call(method::SetService { on: true }).unwrap();

    let mut client = world.run_until_held();
    kill_process(Pid::from_raw(world.executor().try_into().unwrap()).unwrap(), Signal::TERM).unwrap();
    client.wait().unwrap();
    eventually("the run goes on unasked", || world.prompts("implementer", 1).len() == 2);
    assert_eq!(Some(world.executor()), service());

    world.sereno(&["pause"]).exits(0);
    kill_process(Pid::from_raw(service().unwrap().try_into().unwrap()).unwrap(), Signal::TERM).unwrap();
    File::open(home.join("unit")).unwrap().lock().unwrap();
    world.sereno(&["status"]).exits(0).says("it was paused");
    assert_eq!(Some(world.executor()), service());
    world.let_go();
    world.sereno(&["run"]).exits(0);
}
