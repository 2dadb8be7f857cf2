//! What real ssh and real login shells make of the command line.

use std::fs;
use std::process::{Command, Output};

use sereno_host::RemoteConfig;

use crate::scratch::Scratch;

fn remote(destination: &str) -> RemoteConfig {
    RemoteConfig { ssh: Some(destination.to_owned()), ..RemoteConfig::default() }
}

/// With `-G`, ssh prints the settings that it would use, and connects nowhere.
fn settings_of_ssh(scratch: &Scratch, config: &str, destination: &str) -> Output {
    let file = scratch.machine.home.join("ssh_config");
    fs::write(&file, config).unwrap();
    let words = remote(destination).sereno_command_line(&["proxy"]);
    Command::new(&words[0])
        .env_clear()
        .envs(&scratch.machine.env)
        .arg("-GF")
        .arg(file)
        .args(&words[1..])
        .output()
        .unwrap()
}

#[test]
fn the_users_config_applies_but_forwards_nothing_and_host_keys_are_still_checked() {
    let config =
        "Host box\nPort 2299\nForwardAgent yes\nForwardX11 yes\nRemoteForward 9000 localhost:22\nRemoteCommand tmux\n";
    let printed = String::from_utf8(settings_of_ssh(&Scratch::new(), config, "box").stdout).unwrap();
    for line in ["port 2299", "forwardagent no", "forwardx11 no", "stricthostkeychecking ask", "batchmode no"] {
        assert!(printed.lines().any(|printed| printed == line), "{line} is not in {printed}");
    }
    assert!(!printed.contains("remoteforward ") && !printed.contains("tmux"), "{printed}");
}

#[test]
fn a_destination_that_starts_with_a_hyphen_is_no_option() {
    let output = settings_of_ssh(&Scratch::new(), "", "-p2299");
    let (printed, said) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(printed.contains("hostname -p2299") || said.contains("hostname contains invalid"), "{printed}{said}");
}

#[test]
fn every_login_shell_finds_the_program_off_its_path_and_passes_each_word_unchanged() {
    let scratch = Scratch::new();
    scratch.program(".local/bin/sereno", r#"printf '%s|' "$PATH" "$@""#);
    let words = ["it's", r"a\\b\", "$HOME `id` !x *", "\"", ""];
    let line = remote("box").sereno_command_line(&words).pop().unwrap();
    for shell in ["sh", "bash", "fish", "tcsh"] {
        let output =
            Command::new(shell).env_clear().envs(&scratch.machine.env).args(["-c", &line]).output().expect(shell);
        let expected = format!("{}|{}|", scratch.machine.env["PATH"], words.join("|"));
        assert_eq!(String::from_utf8(output.stdout).unwrap(), expected, "{shell}");
    }
}
