//! A small disk that really fills up.

use std::fs;

use super::rig::{Night, UNATTENDED, does, is_under};

#[test]
fn a_full_disk_stops_the_run_and_the_unsaved_work_is_there_once_it_has_room() {
    let folder = tempfile::tempdir().unwrap();
    let disk = folder.path().to_str().unwrap();
    if !is_under(&["--size", "120000000", "--tmpfs", disk, "--setenv", "TMPDIR", disk]) {
        return;
    }
    let night = Night::new();
    night.plan_chores(2);
    for n in 1..=2 {
        night.script("implementer", n, &[&format!("{}cat /dev/zero > \"$NOTES/filler\" 2> /dev/null", does(n)), ""]);
    }
    for (n, is_killed) in [(1, false), (2, true)] {
        night.sereno(UNATTENDED).exits(3).says("is full").says("free some space");
        let status = night.status();
        assert_eq!(status["run"]["stop_reason"], "interrupted");
        assert_eq!(status["features"][n - 1]["status"], "pending");
        night.sereno(UNATTENDED).exits(1).notes("is full");
        if is_killed {
            night.end_executor(rustix::process::Signal::KILL);
        }
        fs::remove_file(night.notes.join("filler")).unwrap();
    }
    night.sereno(UNATTENDED).exits(0);
    assert_eq!(night.landed(), [1, 2]);
    assert_eq!([1, 2].map(|n| night.calls("implementer", n)), [2, 2]);
    assert_eq!(night.status()["run"]["number"], 1);
}
