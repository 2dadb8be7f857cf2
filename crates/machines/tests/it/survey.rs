//! Checking and installing through a prefix, on a "machine" that is a folder.

use std::fs;
use std::sync::Arc;

use sereno_host::RemoteConfig;
use sereno_machines::{Prompts, Survey, install, survey};
use sereno_protocol::{Health, Result};

use crate::scratch::Scratch;

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Its profile prints text with no line end, and its PATH has only the programs that the test gives it.
fn reach(scratch: &Scratch) -> (Prompts, RemoteConfig) {
    let link =
        r#"for it in sh cat chmod mkdir mv rm uname wc; do [ -e ~/bin/$it ] || ln -s "$(command -v $it)" ~/bin; done"#;
    let prefix = scratch.program("bin/there", &format!("{link}\nprintf Welcome; PATH=~/bin exec \"$@\""));
    let prompts = Prompts::new(Arc::new(scratch.machine.clone()), "sereno".into(), drop);
    let program = Some(scratch.machine.home.join(".local/bin/sereno").display().to_string());
    (prompts, RemoteConfig { command: vec![prefix.display().to_string()], program, ssh: None })
}

fn surveyed(scratch: &Scratch) -> Result<Survey> {
    let (prompts, remote) = reach(scratch);
    survey(&prompts, "box", &remote)
}

/// The first probe's summary and fix, and whether installing is offered.
fn verdict(scratch: &Scratch) -> (String, bool) {
    let survey = surveyed(scratch).unwrap();
    let sereno = survey.probes().remove(0);
    (
        format!("{} / {}", sereno.summary, sereno.fix.map(|fix| fix.to_string()).unwrap_or_default()),
        survey.can_install(),
    )
}

#[test]
fn each_missing_program_is_named() {
    let scratch = Scratch::new();
    // The real one may be in /usr/local/bin, where it would be found.
    scratch.program("bin/git", "exit 127");
    let probes = surveyed(&scratch).unwrap().probes();
    let lacking: Vec<_> = probes.iter().filter(|it| it.health != Health::Good).map(|it| it.summary.english()).collect();
    let names: Vec<_> = lacking.iter().map(|summary| summary.split([' ', ',']).next().unwrap()).collect();
    assert_eq!(names, ["Sereno", "git", "git-lfs", "bubblewrap"]);
}

#[test]
fn a_difference_in_versions_is_named_with_its_fix_and_a_newer_one_is_never_replaced() {
    let scratch = Scratch::new();
    for (script, expected, can_install) in [
        (
            "echo sereno 0.0.9".to_owned(),
            format!("Sereno 0.0.9, and this machine has {RELEASE} / run `sereno remote add box"),
            true,
        ),
        (format!("[ $1 = --version ] && echo sereno {RELEASE}"), "an earlier build".to_owned(), true),
        ("echo sereno 10.0.0".to_owned(), "upgrade Sereno on this machine to 10.0.0".to_owned(), false),
        (format!("echo sereno {RELEASE}"), "as here".to_owned(), false),
    ] {
        scratch.program(".local/bin/sereno", &script);
        let (said, is_offered) = verdict(&scratch);
        assert!(said.contains(&expected) && is_offered == can_install, "{said}");
    }
}

#[test]
fn another_system_gets_no_copy() {
    let scratch = Scratch::new();
    scratch.program("bin/uname", "[ $1 = -s ] && echo Linux || echo riscv64");
    let (said, is_offered) = verdict(&scratch);
    assert!(said.contains("Linux riscv64") && !is_offered, "{said}");
    let (prompts, remote) = reach(&scratch);
    assert!(install(&prompts, "box", &remote, &scratch.program("new", "true")).is_err());
    assert!(!scratch.machine.home.join(".local").exists());
}

#[test]
fn a_program_that_does_not_run_there_leaves_the_old_one() {
    let scratch = Scratch::new();
    let old = scratch.program(".local/bin/sereno", "echo sereno 0.0.9");
    let (prompts, remote) = reach(&scratch);
    let broken = scratch.program("new", "echo 'GLIBC_2.99 not found' >&2; exit 1");
    let failure = install(&prompts, "box", &remote, &broken).unwrap_err();
    assert!(failure.to_string().contains("GLIBC_2.99"), "{failure}");
    assert!(scratch.read(".local/bin/sereno").contains("0.0.9"));
    assert_eq!(fs::read_dir(old.parent().unwrap()).unwrap().count(), 1);

    let working = scratch.program("new", &format!("echo sereno {RELEASE}"));
    assert_eq!(install(&prompts, "box", &remote, &working).unwrap(), old.to_str().unwrap());
    assert_eq!(scratch.read(".local/bin/sereno"), scratch.read("new"));
}

#[test]
fn a_prefix_that_fails_is_quoted_with_the_machines_name() {
    let scratch = Scratch::new();
    let (prompts, remote) = reach(&scratch);
    scratch.program("bin/there", "echo 'no such distribution' >&2; exit 1");
    let failure = survey(&prompts, "box", &remote).err().unwrap();
    assert_eq!(failure.message.english(), "could not reach box: no such distribution");
}
