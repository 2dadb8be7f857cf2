use std::fs;
use std::time::Duration;

use sereno_execution::{Cancel, Exit, Keyboard, Program, Sandbox, SharedSandbox, Stream};

use crate::scene::{AMPLE, Scene, wait_until};

fn buffer(sandbox: &SharedSandbox, program: &Program) -> (Option<Exit>, String) {
    let mut said = Vec::new();
    let exit =
        sandbox.run_interactive(program, None, &Cancel::new(), &mut |_, bytes| said.extend_from_slice(bytes)).unwrap();
    (exit, String::from_utf8(said).unwrap())
}

fn runs(marker: &str) -> bool {
    let lines = fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read(entry.path().join("cmdline")));
    lines.into_iter().any(|line| line.starts_with(marker.as_bytes()))
}

#[test]
fn programs_in_a_shared_sandbox_share_tmp_but_not_their_variables_and_keep_their_output_apart() {
    let sandbox = SharedSandbox::new(Scene::new().sandbox);
    assert!(
        sandbox.run_interactive(&Program::shell("true", AMPLE), None, &Cancel::new(), &mut |_, _| {}).is_err(),
        "no tree"
    );

    let scene = Scene::new();
    let sandbox = SharedSandbox::new(scene.sandbox.clone());
    let mut first = Program::shell("cat > /tmp/kept; echo $OWN; seq 50000; exit 3", AMPLE);
    (first.env, first.stdin) = ([("OWN".into(), "mine".into())].into(), Some("given".into()));
    std::thread::scope(|scope| {
        let other = scope.spawn(|| buffer(&sandbox, &Program::shell("yes x | head -n 50000; true", AMPLE)));
        let numbers: String = (1..=50_000).map(|n| format!("{n}\n")).collect();
        assert!(buffer(&sandbox, &first) == (Some(Exit::Code(3)), format!("mine\n{numbers}")));
        assert!(other.join().unwrap().1 == "x\n".repeat(50_000));
    });
    assert_eq!(buffer(&sandbox, &Program::shell("cat /tmp/kept; echo \"[$OWN]\"", AMPLE)).1, "given[]\n");
}

#[test]
fn a_program_answers_what_is_typed_while_it_runs_in_a_shared_sandbox_or_alone() {
    let scene = Scene::new();
    let sandbox = SharedSandbox::new(scene.sandbox.clone());
    for (shared, terminal) in [(true, false), (true, true), (false, false), (false, true)] {
        let program = Program { terminal, ..Program::shell("echo ready; read a; echo \"<$a>\"; cat", AMPLE) };
        let ((keyboard, input), cancel, mut said) = (Keyboard::channel(), Cancel::new(), String::new());
        let mut keyboard = Some(keyboard);
        let mut answer = |_: Stream, bytes: &[u8]| {
            said += &String::from_utf8_lossy(bytes);
            if let Some(keyboard) = keyboard.take() {
                assert!(keyboard.send("日本語\n"));
            }
        };
        let exit = match shared {
            true => sandbox.run_interactive(&program, Some(input), &cancel, &mut answer).unwrap().unwrap(),
            false => scene.sandbox.run_interactive(&program, Some(input), &cancel, &mut answer).unwrap().exit,
        };
        assert!(exit == Exit::Code(0) && said.contains("<日本語>"), "{exit:?}: {said}");
    }
}

#[test]
fn a_deadline_ends_one_program_and_the_end_of_the_sandbox_ends_what_was_detached() {
    let scene = Scene::new();
    let (sandbox, marker) = (SharedSandbox::new(scene.sandbox.clone()), format!("detached-{}", std::process::id()));
    let detach =
        format!("setsid bash -c 'touch up; exec -a {marker} sleep 600' &>/dev/null & until [ -e up ]; do :; done");
    buffer(&sandbox, &Program::shell(&detach, AMPLE));
    assert_eq!(buffer(&sandbox, &Program::shell("yes", Duration::from_millis(200))).0, Some(Exit::TimedOut));
    wait_until(|| runs(&marker));
    drop(sandbox);
    assert!(!runs(&marker));
}

#[test]
fn a_shared_sandbox_whose_supervisor_has_died_ends_its_programs_and_opens_again_also_with_no_sandbox() {
    for unconfined in [false, true] {
        let scene = Scene::new();
        let sandbox = SharedSandbox::new(Sandbox { unconfined, ..scene.sandbox.clone() });
        let marker = format!("orphan-{}", std::process::id());
        let command =
            format!("read -r _ _ _ supervisor _ < /proc/$PPID/stat; kill -9 $supervisor; exec -a {marker} sleep 600");
        assert_eq!(buffer(&sandbox, &Program::shell(&command, AMPLE)).0, None);
        assert_eq!(buffer(&sandbox, &Program::shell("echo again", AMPLE)), (Some(Exit::Code(0)), "again\n".into()));
        wait_until(|| !runs(&marker));
    }
}
