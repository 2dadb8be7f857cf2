//! Every runaway program here stops by itself at a few times its limit.

use std::fs;
use std::process::Command;

use sereno_execution::{Bytes, Cancel, Exceeded, Exit, Limits, Program, SharedSandbox};

use crate::scene::{AMPLE, CHILD, Scene, assert_tests_pass, put};

const MB: u64 = 1 << 20;
/// Keeps a runaway program alive until it is seen. If it never is, the command passes and the test fails.
const STAY: &str = "sleep 60";
const HOG: &str = "python3 -c 'import time; held = b\"x\" * (200 << 20); time.sleep(60)'";

fn limited(limits: Limits) -> Scene {
    let mut scene = Scene::new();
    scene.sandbox.limits = limits;
    scene
}

fn with_memory(bytes: u64) -> Scene {
    limited(Limits { memory: Some(bytes), ..Limits::default() })
}

#[track_caller]
fn assert_ended(scene: &Scene, command: &str, exceeded: Exceeded) {
    let seen = scene.sh(command);
    assert_eq!((seen.ran.exit, seen.ran.exceeded), (Exit::Code(137), Some(exceeded)), "{command}: {seen:?}");
    assert!(seen.err.contains(exceeded.message().english()), "{seen:?}");
}

#[test]
fn memory_is_counted_over_all_processes_detached_ones_too_and_also_with_no_sandbox() {
    for unconfined in [false, true] {
        let mut scene = with_memory(300 * MB);
        scene.sandbox.unconfined = unconfined;
        assert_ended(&scene, &format!("(setsid {HOG} &); {HOG}"), Exceeded::Memory { size: Bytes(300 * MB) });
    }
    let shared = "import mmap, time\nheld = mmap.mmap(-1, 200 << 20)\nfor _ in range(200): held.write(b\"x\" * (1 << 20))\ntime.sleep(60)";
    assert_ended(&with_memory(64 * MB), &format!("python3 -c '{shared}'"), Exceeded::Memory { size: Bytes(64 * MB) });
}

#[test]
fn reserved_address_space_is_free_and_a_page_that_forks_share_counts_once() {
    let forks = "import mmap, os, time\nreserved = mmap.mmap(-1, 1 << 40, mmap.MAP_PRIVATE, 0)\n\
        held = b\"x\" * (100 << 20)\nfor _ in range(3): os.fork()\ntime.sleep(1)";
    with_memory(300 * MB).ok(&format!("python3 -c '{forks}'"));
}

#[test]
fn temporary_files_count_as_memory_wherever_they_are() {
    for folder in ["/tmp", "/var/tmp", "/dev/shm", "$HOME"] {
        let fill = format!("exec 3> {folder}/big; rm {folder}/big; head -c 100M /dev/zero >&3; {STAY}");
        assert_ended(&with_memory(48 * MB), &fill, Exceeded::TemporaryFiles { size: Bytes(48 * MB) });
    }
}

#[test]
fn too_many_processes_or_threads_end_a_command() {
    let threads = "import threading, time\nfor _ in range(80): threading.Thread(target=time.sleep, args=[60]).start()";
    for unconfined in [false, true] {
        let mut scene = limited(Limits { processes: Some(40), ..Limits::default() });
        scene.sandbox.unconfined = unconfined;
        let doubles =
            format!("double() {{ if (($1)); then double $(($1 - 1)) & double $(($1 - 1)) & fi; {STAY}; }}; double 5");
        assert_ended(&scene, &doubles, Exceeded::Processes { count: 40 });
        assert_ended(&scene, &format!("python3 -c '{threads}'"), Exceeded::Processes { count: 40 });
    }
}

#[test]
fn the_kernel_caps_forks_and_would_end_a_sandbox_before_the_users_programs() {
    let said =
        limited(Limits { processes: Some(40), ..Limits::default() }).ok("ulimit -Hu; cat /proc/self/oom_score_adj");
    let [cap, score] = said.lines().map(|line| line.parse::<u64>().unwrap()).collect::<Vec<_>>()[..] else { panic!() };
    let own = rustix::process::getrlimit(rustix::process::Resource::Nproc).maximum;
    assert!(cap > 40 && own.is_none_or(|own| cap < own) && score == 1000, "{said}");
}

/// Runs the calling test again on a disk of its own, whose free space no other test changes. True in that process.
fn is_on_own_disk(bytes: u64) -> bool {
    if std::env::var_os(CHILD).is_some() {
        return true;
    }
    let disk = tempfile::tempdir().unwrap();
    let mut again = Command::new("bwrap");
    again.args(["--dev-bind", "/", "/", "--size", &bytes.to_string(), "--tmpfs"]).arg(disk.path());
    again.arg(std::env::current_exe().unwrap()).args(["--exact", std::thread::current().name().unwrap()]);
    assert_tests_pass(again.env(CHILD, "1").env("TMPDIR", disk.path()));
    false
}

fn free_space() -> u64 {
    let disk = rustix::fs::statvfs(std::env::temp_dir()).unwrap();
    disk.f_bavail * disk.f_frsize
}

#[test]
fn a_command_that_fills_its_tree_or_the_caches_is_ended_and_the_space_comes_back() {
    if !is_on_own_disk(400 * MB) {
        return;
    }
    let mut scene = limited(Limits { disk: Some(20 * MB), ..Limits::default() });
    let cached = put(&scene.sandbox.caches.join("npm/package"), "");
    let before = free_space();
    let small_files = "mkdir many; head -c 40M /dev/zero | split -b 64K - many/";
    for (disposable, fill) in [
        (false, "head -c 40M /dev/zero > big.log"),
        (false, "fallocate -l 40M big.db"),
        (false, &format!("cd \"$npm_config_cache\"; {small_files}")),
        (false, small_files),
        (true, "head -c 40M /dev/zero | split -b 100K"),
    ] {
        scene.sandbox.disposable = disposable;
        assert_ended(
            &scene,
            &format!("echo work > source.py; {fill}; {STAY}"),
            Exceeded::Disk { size: Bytes(20 * MB) },
        );
        assert!(before - free_space() < MB, "{fill}");
        assert!(cached.exists() && scene.sandbox.tree.join("source.py").exists(), "{fill}");
    }
}

#[test]
fn the_source_files_beside_several_folders_that_took_the_space_stay() {
    if !is_on_own_disk(400 * MB) {
        return;
    }
    let scene = limited(Limits { disk: Some(28 * MB), ..Limits::default() });
    let before = free_space();
    let install = "for app in apps/{web,api,cli}; do mkdir -p $app/node_modules; echo work > $app/main.js; \
        head -c 10M /dev/zero | split -b 16K - $app/node_modules/; done";
    assert_ended(&scene, &format!("{install}; {STAY}"), Exceeded::Disk { size: Bytes(28 * MB) });
    assert_eq!(scene.ok("cat apps/*/main.js"), "work\n".repeat(3));
    assert!(before - free_space() < MB);
}

#[test]
fn a_disk_that_fills_before_the_limit_ends_the_command_that_filled_it_and_no_other() {
    if !is_on_own_disk(150 * MB) {
        return;
    }
    let scene = Scene::new();
    let seen = scene.sh("head -c 300M /dev/zero > big.log");
    assert!(matches!(seen.ran.exceeded, Some(Exceeded::FreeSpace { .. })), "{seen:?}");
    assert!(free_space() > 140 * MB);

    let mut fill = |_, _: &[u8]| fs::write(scene.root.path().join("download"), vec![1; 120 << 20]).unwrap();
    let bystander = Program::shell("head -c 3M /dev/zero > built; echo; sleep 2; exit 1", AMPLE);
    let ran = scene.sandbox.run(&bystander, &Cancel::new(), &mut fill).unwrap();
    assert_eq!((ran.exit, ran.exceeded), (Exit::Code(1), None));
}

#[test]
fn a_program_in_a_shared_sandbox_is_told_the_reason_and_the_next_one_runs() {
    let scene = with_memory(64 * MB);
    let shared = SharedSandbox::new(scene.sandbox.clone());
    let run = |command| {
        let mut said = Vec::new();
        let exit =
            shared.run_interactive(&Program::shell(command, AMPLE), None, &Cancel::new(), &mut |_, it| said.extend(it));
        (exit.unwrap(), String::from_utf8(said).unwrap())
    };
    let (exit, said) = run(HOG);
    assert!(exit == Some(Exit::Code(137)) && said.contains("more than its 64 MB of memory"), "{exit:?}: {said}");
    assert_eq!(run("echo again"), (Some(Exit::Code(0)), "again\n".into()));
}
