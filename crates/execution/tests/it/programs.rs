use std::os::unix::fs::PermissionsExt;

use sereno_execution::{Cancel, Exit, Program};
use sereno_protocol::{ErrorCode, Language};

use crate::scene::{AMPLE, Scene, bridge, put};

fn on_terminal(command: &str) -> Program {
    Program { terminal: true, ..Program::shell(command, AMPLE) }
}

#[test]
fn streams_and_exit_codes_arrive_as_a_shell_would_report_them() {
    let scene = Scene::new();
    let seen = scene.sh("cat; echo out; echo err >&2; (exit 7) | true");
    assert_eq!((seen.ran.exit, seen.out.as_str(), seen.err.as_str()), (Exit::Code(7), "out\n", "err\n"));
    assert_eq!(scene.sh("kill -9 $$").ran.exit, Exit::Code(137));
    for terminal in [false, true] {
        let seen = scene.run(&Program { argv: vec!["no-such-agent".into()], terminal, ..on_terminal("") });
        assert_eq!(seen.ran.exit, Exit::Code(127));
        assert!((seen.out + &seen.err).contains("no-such-agent"));
    }
}

#[test]
fn a_large_stdin_arrives_whole_and_need_not_be_read() {
    let (scene, text) = (Scene::new(), "“quoted” 日本語\n".repeat(200_000));
    let fed = |command, terminal| scene.run(&Program { stdin: Some(text.clone()), terminal, ..on_terminal(command) });
    assert!(fed("cat", false).out == text);
    assert_eq!(fed("true", false).ran.exit, Exit::Code(0));
    assert_eq!(fed("wc -c", true).out.trim(), text.len().to_string());
}

#[test]
fn a_terminal_shows_both_streams_and_never_waits_for_input() {
    let seen = Scene::new().run(&on_terminal("test -t 1 && ! test -t 0 && cat && echo out && echo err >&2; exit 4"));
    assert_eq!((seen.ran.exit, seen.out.as_str(), seen.err.as_str()), (Exit::Code(4), "out\r\nerr\r\n", ""));
}

#[test]
fn a_terminal_says_where_the_cursor_is() {
    let ask = r"exec </dev/tty; stty -echo; printf '\e['; sleep 0.1; printf 6n; read -rd R place; echo at ${place#*[}";
    assert!(Scene::new().run(&on_terminal(ask)).out.ends_with("at 1;1\r\n"));
}

#[test]
fn what_stops_the_bridge_in_a_sandbox_is_told_in_the_users_language() {
    let mut scene = Scene::new();
    let failure = |scene: &Scene| scene.sandbox.run(&on_terminal("true"), &Cancel::new(), &mut |_, _| {}).unwrap_err();
    // No process in a sandbox may listen below 1024.
    scene.sandbox.network.ports.push(81);
    let refused = failure(&scene);
    assert_eq!(refused.code, ErrorCode::NoSandbox);
    assert!(refused.message.english().starts_with("the sandbox did not start: could not open port 81"), "{refused}");
    assert!(refused.message.in_language(Language::Spanish).contains("no se pudo abrir el puerto 81"));

    let other_version = format!("#!/bin/sh\nexec {} bridge 0.0.0", bridge().display());
    scene.sandbox.bridge = put(&scene.root.path().join("old"), &other_version);
    std::fs::set_permissions(&scene.sandbox.bridge, PermissionsExt::from_mode(0o755)).unwrap();
    scene.sandbox.read.push(bridge());
    let mismatch = failure(&scene).to_string();
    assert!(mismatch.contains("its own version") && mismatch.contains("sereno shutdown"), "{mismatch}");
}
