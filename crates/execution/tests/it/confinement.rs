use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;
use std::process::Command;

use sereno_execution::{Cancel, Program, probe};
use sereno_protocol::ErrorCode;

use crate::scene::{AMPLE, Scene, assert_tests_pass, bridge, put};

#[test]
fn a_sandbox_can_be_had_here() {
    probe().unwrap();
}

#[test]
fn the_same_holds_for_an_unprivileged_user() {
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    let tests = folder.path().join("tests");
    // Copied by another process: a file that this one has open for writing cannot be run.
    for (from, to) in [(std::env::current_exe().unwrap(), &tests), (bridge(), &folder.path().join("bridge"))] {
        assert!(Command::new("install").arg(from).arg(to).status().unwrap().success());
    }
    let mut command = Command::new("setpriv");
    if rustix::process::geteuid().is_root() {
        command.args(["--reuid=65534", "--regid=65534", "--clear-groups"]);
    }
    command.arg(tests).args([
        "confinement::",
        "network::",
        "toolchains::",
        "lifetime::",
        "limits::",
        "scratch::",
        "terminal",
    ]);
    assert_tests_pass(command.args(["--skip", "unprivileged", "--skip", "leak"]).env_clear().current_dir("/"));
}

#[test]
fn the_tree_is_writable_and_the_home_is_out_of_sight() {
    let scene = Scene::new();
    let thesis = scene.at_home("thesis.txt", "years of work");
    let beside = put(&scene.root.path().join("elsewhere/notes"), "notes");
    scene.ok("echo made > here && echo scratch > /tmp/file && echo own > ~/thesis.txt");
    scene.fails(&format!("cat '{}'", thesis.display()));
    scene.fails(&format!("cat '{}'", beside.display()));
    scene.sh(&format!("echo gone > '{}'", thesis.display()));
    assert_eq!(fs::read_to_string(thesis).unwrap(), "years of work");
    assert_eq!(fs::read_to_string(scene.sandbox.tree.join("here")).unwrap(), "made\n");
    scene.ok("test ! -e /tmp/file && test ! -e ~/thesis.txt");
}

#[test]
fn the_system_is_read_only_and_shows_no_more_than_to_an_ordinary_user() {
    let scene = Scene::new();
    scene.ok("test -r /etc/passwd && test ! -w /usr && test ! -w /etc && test ! -w /");
    scene.ok("test ! -e /var/log && test ! -e /mnt && test ! -e /srv");
    scene.fails("test -f /etc/shadow && test -r /etc/shadow");
    assert_eq!(scene.ok("ls /run"), "sereno\n");
    assert_eq!(scene.ok("grep CapEff /proc/self/status"), "CapEff:\t0000000000000000\n");
}

#[test]
fn git_cannot_be_changed_or_replaced() {
    let scene = Scene::new();
    for command in ["echo x > .git/config", "rm -rf .git", "mv .git old"] {
        scene.fails(command);
    }
    assert_eq!(scene.ok("ls -A . .git"), ".:\n.git\n\n.git:\nHEAD\n");
}

#[test]
fn grants_open_a_hidden_folder_only_where_they_point() {
    let mut scene = Scene::new();
    let store = scene.at_home("data/store.db", "events");
    let objects = scene.at_home("data/objects/pack", "objects");
    let results = scene.at_home("data/results/old", "").with_file_name("");
    scene.sandbox.read = vec![objects.with_file_name(""), "/no/such/folder".into()];
    scene.sandbox.write = vec![results.clone()];
    assert_eq!(scene.ok(&format!("cat '{}'", objects.display())), "objects");
    scene.fails(&format!("echo x > '{}'", objects.display()));
    scene.fails(&format!("cat '{}'", store.display()));
    scene.ok(&format!("echo done > '{}/new'", results.display()));
    assert!(results.join("new").exists());
}

#[test]
fn what_is_hidden_stays_so_inside_a_grant_and_cannot_be_moved_out() {
    let mut scene = Scene::new();
    let shared = scene.root.path().join("shared");
    let config = put(&shared.join("deep/state/config.toml"), "settings");
    let _server = UnixListener::bind(shared.join("sereno.sock")).unwrap();
    scene.sandbox.write = vec![shared.clone()];
    scene.sandbox.hide.extend([shared.join("deep/state"), shared.join("sereno.sock")]);
    for command in
        ["cat deep/state/config.toml", "echo x > deep/state/config.toml", "test -S sereno.sock", "mv deep moved"]
    {
        scene.fails(&format!("cd {} || exit 0; {command}", shared.display()));
    }
    scene.ok(&format!("touch {}/deep/new", shared.display()));
    assert_eq!(fs::read_to_string(config).unwrap(), "settings");
}

#[test]
fn a_grant_is_followed_through_the_users_link_but_not_through_a_planted_one() {
    let mut scene = Scene::new();
    let secret = scene.at_home(".ssh/id", "secret");
    let tools = put(&scene.root.path().join("disk/tools/file"), "tool").with_file_name("");
    let link = scene.root.path().join("tools");
    symlink(tools, &link).unwrap();
    scene.sandbox.read = vec![link.clone(), scene.sandbox.tree.join("vendor")];
    assert_eq!(scene.ok(&format!("cat {}/file", link.display())), "tool");
    scene.ok(&format!("ln -s '{}' vendor", secret.parent().unwrap().display()));
    scene.fails("cat vendor/id");
}

#[test]
fn only_known_variables_are_inherited_with_or_without_a_sandbox() {
    for unconfined in [false, true] {
        let mut scene = Scene::new();
        scene.sandbox.unconfined = unconfined;
        for name in
            ["DEPLOY_TOKEN", "ANTHROPIC_API_KEY", "NPM_CONFIG__AUTH", "CARGO_REGISTRIES_WORK_TOKEN", "SSH_AUTH_SOCK"]
        {
            scene.set(name, "canary");
        }
        scene.set("LC_TIME", "C");
        let env = scene.ok("env");
        assert!(env.contains("LC_TIME=C\n") && env.contains("CI=1\n") && !env.contains("canary"), "{env}");
    }
}

#[test]
fn a_secret_for_the_program_is_on_no_command_line() {
    let scene = Scene::new();
    let secret = format!("secret-{}", scene.root.path().display());
    let mut program = Program::shell("echo $AGENT_KEY; sleep 300", AMPLE);
    program.env.insert("AGENT_KEY".into(), secret.clone());
    let (cancel, mut printed, mut lines) = (Cancel::new(), Vec::<u8>::new(), String::new());
    let mut look = |_, bytes: &[u8]| {
        printed.extend(bytes);
        for process in fs::read_dir("/proc").unwrap().flatten() {
            lines += &fs::read_to_string(process.path().join("cmdline")).unwrap_or_default();
        }
        cancel.cancel();
    };
    scene.sandbox.run(&program, &cancel, &mut look).unwrap();
    assert_eq!(printed, format!("{secret}\n").as_bytes());
    assert!(lines.contains(scene.sandbox.tree.to_str().unwrap()) && !lines.contains(&secret));
}

#[test]
fn a_command_that_never_started_is_an_error_and_no_exit_code() {
    let failure =
        |scene: &Scene| scene.sandbox.run(&Program::shell("pwd", AMPLE), &Cancel::new(), &mut |_, _| panic!());
    let mut scene = Scene::new();
    scene.sandbox.bridge = "/bin/false".into();
    assert_eq!(failure(&scene).unwrap_err().code, ErrorCode::NoSandbox);

    let scene = Scene::new();
    fs::remove_dir_all(&scene.sandbox.tree).unwrap();
    assert_eq!(failure(&scene).unwrap_err().code, ErrorCode::NotFound);
}
