use std::fs;
use std::os::unix::fs::PermissionsExt;

use sereno_host::Machine;

use crate::child;

fn detected(profile: &str, env: &[(&str, &str)], check: impl Fn(Machine)) {
    if child::step().is_some() {
        return check(Machine::detect().unwrap());
    }
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join(".bash_profile"), profile).unwrap();
    let env: Vec<_> =
        env.iter().map(|(name, value)| (*name, value.replace('~', home.path().to_str().unwrap()))).collect();
    child::run("detect", home.path(), &env.iter().map(|(name, value)| (*name, value.as_str())).collect::<Vec<_>>());
}

#[test]
fn the_folders_are_the_platforms_and_private() {
    detected("", &[], |machine| {
        assert_eq!(machine.config_file(), machine.home.join(".config/sereno/config.toml"));
        assert_eq!(machine.data_dir, machine.home.join(".local/share/sereno"));
        assert_eq!(machine.data_dir.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    });
}

#[test]
fn sereno_home_holds_everything() {
    detected("", &[("SERENO_HOME", "~/./state/")], |machine| {
        assert_eq!([&machine.config_dir, &machine.data_dir], [&machine.home.join("state"); 2]);
    });
}

#[test]
fn a_noisy_profile_adds_to_the_end_of_the_path() {
    let profile = "echo PATH=/wrong; echo oops >&2; read answer; case $- in *i*) export PATH=/shims:/bin;; esac";
    detected(profile, &[("SHELL", "/bin/bash")], |machine| assert_eq!(machine.env["PATH"], "/usr/bin:/bin:/shims"));
}

#[test]
fn a_profile_that_hangs_leaves_the_path_as_it_is() {
    detected("while :; do sleep 1; done", &[("SHELL", "/bin/bash")], |machine| {
        assert_eq!(machine.env["PATH"], "/usr/bin:/bin")
    });
}

#[test]
fn an_app_images_entries_go_and_the_users_stay() {
    let env =
        [("APPDIR", "/app"), ("LD_LIBRARY_PATH", "/app/lib:/apple/lib:"), ("PYTHONHOME", "/app/usr"), ("URL", "a::b")];
    detected("", &env, |machine| {
        let values =
            ["APPDIR", "LD_LIBRARY_PATH", "PYTHONHOME", "URL"].map(|name| machine.env.get(name).map(String::as_str));
        assert_eq!(values, [None, Some("/apple/lib"), None, Some("a::b")]);
    });
}
