use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use sereno_execution::{Cancel, Exit, Program, run_outside, sleep_until};
use sereno_protocol::Time;

use crate::scene::{AMPLE, CHILD, Scene, assert_tests_pass, this_test_again, wait_until};

/// Leaves a process in the background that holds a lock on `held` for as long as it lives.
fn leave(how: &str) -> String {
    format!("{how} flock held sh -c 'touch ready; exec sleep 100' & until test -e ready; do sleep 0.02; done")
}

fn is_held(tree: &Path) -> bool {
    File::open(tree.join("held")).unwrap().try_lock().is_err()
}

#[test]
fn nothing_outlives_a_command() {
    for terminal in [false, true] {
        let scene = Scene::new();
        let seen = scene.run(&Program { terminal, ..Program::shell(&leave("setsid"), AMPLE) });
        assert_eq!(seen.ran.exit, Exit::Code(0));
        assert!(!is_held(&scene.sandbox.tree));
    }
}

#[test]
fn without_a_sandbox_even_a_detached_process_ends() {
    let mut scene = Scene::new();
    scene.sandbox.unconfined = true;
    for how in ["", "setsid"] {
        scene.ok(&format!("rm -f ready; {}", leave(how)));
        assert!(!is_held(&scene.sandbox.tree), "{how}");
    }
}

#[test]
fn cancelling_ends_everything_even_under_a_flood_of_output() {
    let (scene, cancel) = (Scene::new(), Cancel::new());
    let program = Program::shell(&format!("trap '' TERM; {}; yes", leave("setsid")), AMPLE);
    assert_eq!(scene.sandbox.run(&program, &cancel, &mut |_, _| cancel.cancel()).unwrap().exit, Exit::Cancelled);
    assert!(!is_held(&scene.sandbox.tree));
}

#[test]
fn a_deadline_ends_a_command() {
    for terminal in [false, true] {
        let program = Program { terminal, ..Program::shell("sleep 300", Duration::from_millis(300)) };
        assert_eq!(Scene::new().run(&program).ran.exit, Exit::TimedOut);
    }
}

#[test]
fn nothing_outlives_a_killed_executor() {
    let mut scene = Scene::new();
    if let Ok(order) = std::env::var(CHILD) {
        let (how, tree) = order.split_once(':').unwrap();
        (scene.sandbox.unconfined, scene.sandbox.tree) = (how.is_empty(), tree.into());
        scene.sh(&format!("{}; sleep 100", leave(how)));
        return;
    }
    let tree = &scene.sandbox.tree;
    for how in ["setsid", ""] {
        let mut again = this_test_again(&format!("{how}:{}", tree.display()));
        let mut executor = again.env("TMPDIR", scene.root.path()).stdout(std::process::Stdio::null()).spawn().unwrap();
        wait_until(|| tree.join("ready").exists());
        assert!(is_held(tree));
        executor.kill().unwrap();
        executor.wait().unwrap();
        wait_until(|| !is_held(tree));
        fs::remove_file(tree.join("ready")).unwrap();
    }
}

#[test]
fn many_commands_and_much_output_leak_nothing() {
    if std::env::var(CHILD).is_err() {
        return assert_tests_pass(&mut this_test_again("alone"));
    }
    let scene = Scene::new();
    let counts = || ["/proc/self/task", "/proc/self/fd"].map(|folder| fs::read_dir(folder).unwrap().count());
    scene.ok("true");
    let before = counts();
    for round in 0..200 {
        let seen = scene.run(&Program { terminal: round % 2 == 0, ..Program::shell("printf done", AMPLE) });
        assert_eq!((seen.ran.exit, seen.out.as_str()), (Exit::Code(0), "done"));
    }
    wait_until(|| counts()[0] <= before[0] && counts()[1] <= before[1]);

    for (terminal, size) in [(false, 300_000_000), (true, 60_000_000)] {
        let program = Program { terminal, ..Program::shell(&format!("head -c {size} /dev/zero"), AMPLE) };
        let mut total = 0;
        scene.sandbox.run(&program, &Cancel::new(), &mut |_, bytes| total += bytes.len()).unwrap();
        assert_eq!(total, size);
    }
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    assert!(peak.parse::<u32>().unwrap() < 50_000, "{peak} kB");
}

#[test]
fn what_an_outside_command_starts_stays_and_may_go_on_printing() {
    let tree = Scene::new();
    let (tree, env) = (&tree.sandbox.tree, &tree.sandbox.user_env);
    let service =
        "(timeout 60 sh -c 'until test -e go; do sleep 0.02; done'; echo log && touch alive) & echo up; exit 3";
    let mut said = Vec::new();
    let ran = run_outside(service, tree, env, AMPLE, &Cancel::new(), &mut |_, bytes| said.extend(bytes)).unwrap();
    assert_eq!((ran.exit, said.as_slice()), (Exit::Code(3), b"up\n".as_slice()));
    fs::write(tree.join("go"), "").unwrap();
    wait_until(|| tree.join("alive").exists());

    let cancel = Cancel::new();
    let stuck = format!("{}; echo stuck; wait", leave(""));
    assert_eq!(
        run_outside(&stuck, tree, env, AMPLE, &cancel, &mut |_, _| cancel.cancel()).unwrap().exit,
        Exit::Cancelled
    );
    wait_until(|| !is_held(tree));
}

#[test]
fn sleeping_ends_at_the_time_or_on_cancel() {
    let (until, cancel) = (Time::now().plus(Duration::from_millis(80)), Cancel::new());
    assert!(sleep_until(until, &cancel) && Time::now() >= until);
    std::thread::scope(|scope| {
        scope.spawn(|| cancel.cancel());
        assert!(!sleep_until(Time::now().plus(AMPLE), &cancel));
    });
}
