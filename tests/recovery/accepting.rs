//! A kill during `accept`. The executor's `git` is a script, which holds it at any one of its calls.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Child;

use super::rig::{Night, UNATTENDED, chore};
use crate::world::{Outcome, eventually, write};

/// Changes a file, removes one, and makes a folder of a third.
const CHANGE: &str =
    "echo 1 > chore-1.cfg; echo new > changed.txt; rm gone/file.txt flip; mkdir flip; echo new > flip/inner";

/// Uncommitted work of each kind, none of it in a feature's way.
pub struct UserWork {
    status: String,
    edits: u32,
}

impl UserWork {
    pub fn begin(night: &Night) -> Self {
        write(&night.repo.join("fee0.py"), "staged");
        night.git(&["add", "fee0.py"]);
        write(&night.repo.join("fee0.py"), "edit 0");
        write(&night.repo.join("notes/untracked.txt"), "untracked");
        Self { status: night.git(&["status", "--porcelain", "-uall"]), edits: 0 }
    }

    pub fn go_on(&mut self, night: &Night) {
        self.edits += 1;
        write(&night.repo.join("fee0.py"), &format!("edit {}", self.edits));
    }

    /// It is all there, and is all that is uncommitted. Nothing is locked.
    #[track_caller]
    pub fn assert_alone(&self, night: &Night) {
        assert_eq!(night.git_locks(), "");
        assert_eq!(night.git(&["status", "--porcelain", "-uall"]), self.status);
        assert_eq!(
            (night.git(&["show", ":fee0.py"]), read(night, "fee0.py")),
            ("staged".into(), format!("edit {}", self.edits))
        );
        assert_eq!(read(night, "notes/untracked.txt"), "untracked");
    }
}

fn read(night: &Night, path: &str) -> String {
    fs::read_to_string(night.repo.join(path)).unwrap_or_default().trim().to_owned()
}

/// One feature is built. While `$NOTES/hold` has a number and a pattern, git stops at that call among those that match.
fn built() -> Night {
    let night = Night::new();
    let (git, notes) = (night.root.join("bin/git"), night.notes.display());
    let script = format!(
        "#!/bin/bash\nif read -r left pattern 2> /dev/null < {notes}/hold && [[ \"$*\" =~ $pattern ]]; then\n\
         echo \"$((left - 1)) $pattern\" > {notes}/hold\n\
         if [ $left = 1 ]; then rm {notes}/hold; touch {notes}/held; while [ -e {notes}/held ]; do sleep 0.02; done; fi\n\
         fi\nexec /usr/bin/git \"$@\"\n"
    );
    write(&git, &script);
    fs::set_permissions(&git, fs::Permissions::from_mode(0o755)).unwrap();
    let night = night.with("PATH", format!("{}:/usr/local/bin:/usr/bin:/bin", git.parent().unwrap().display()));
    night.commit(&[("changed.txt", "old"), ("gone/file.txt", "old"), ("flip", "old")]);
    night.plan_of(&[chore(1)]);
    night.script("implementer", 1, &[CHANGE]);
    night.sereno(UNATTENDED).exits(0);
    night
}

/// Starts `accept`, and returns the executor and the client once git is held. None if it ended first.
fn accept_until(night: &Night, call: u32, pattern: &str) -> Option<(u32, Child)> {
    let executor = night.pid();
    write(&night.notes.join("hold"), &format!("{call} {pattern}\n"));
    let (mut client, held) = (night.start(&["accept"]), night.notes.join("held"));
    eventually("git is held", || held.exists() || client.try_wait().unwrap().is_some());
    if held.exists() {
        return Some((executor, client));
    }
    Outcome::of(client).exits(0);
    None
}

/// Kills everything once the files are in place, and neither the index nor the branch is.
fn kill_half_way(night: &Night) {
    let (executor, client) = accept_until(night, 1, "--index-info").unwrap();
    night.kill_all(executor, client);
    assert_eq!(read(night, "changed.txt"), "new");
    fs::remove_file(night.notes.join("held")).unwrap();
    // What a kill leaves while a file is being written.
    write(&night.repo.join("flip/.sereno-partial-copy"), "ne");
}

#[test]
fn a_kill_at_any_call_of_git_leaves_the_checkout_as_it_was() {
    let night = built();
    let (mut work, main) = (UserWork::begin(&night), night.git(&["rev-parse", "main"]));
    let mut kills = 0;
    // Only the calls that work on files have that setting.
    while let Some((executor, client)) = accept_until(&night, kills / 2 + 1, "core.safecrlf") {
        if kills % 2 == 0 {
            night.kill(executor, client)
        } else {
            night.kill_all(executor, client)
        }
        kills += 1;
        work.go_on(&night);
        // A git that has outlived its executor goes on while the next one recovers.
        let recovering = night.start(&["status"]);
        fs::remove_file(night.notes.join("held")).unwrap();
        Outcome::of(recovering).exits(0);
        work.assert_alone(&night);
        assert_eq!(night.git(&["rev-parse", "main"]), main);
        assert_eq!(night.status()["features"][0]["accepted"], false);
    }
    assert!(kills >= 10, "{kills}");
    work.assert_alone(&night);
    assert_eq!(["changed.txt", "flip/inner"].map(|path| read(&night, path)), ["new", "new"]);
    assert!(!night.repo.join("gone").exists() && !night.repo.join(".git/sereno-update").exists());
}

#[test]
fn what_the_user_edits_between_the_kill_and_recovery_stays() {
    let night = built();
    kill_half_way(&night);
    let edits = ["changed.txt", "chore-1.cfg", "gone/file.txt"];
    edits.iter().for_each(|path| write(&night.repo.join(path), "the user's"));
    night.status();
    assert_eq!(edits.map(|path| read(&night, path)), ["the user's"; 3]);
    assert_eq!(night.git(&["status", "--porcelain"]), "M changed.txt\n M gone/file.txt\n?? chore-1.cfg");
    night.sereno(&["accept"]).exits(1).notes("changed.txt");
}

#[test]
fn what_the_user_commits_after_removing_the_locks_stays_and_so_does_their_own_lock() {
    let night = built();
    kill_half_way(&night);
    let [index, main] = [".git/index.lock", ".git/refs/heads/main.lock"].map(|lock| night.repo.join(lock));
    [&index, &main].into_iter().for_each(|lock| fs::remove_file(lock).unwrap());
    night.git(&["commit", "-qm", "Keep that", "changed.txt"]);
    write(&main, "");
    night.status();
    assert_eq!(night.git_locks().trim(), ".git/refs/heads/main.lock");
    assert_eq!((read(&night, "changed.txt"), night.git(&["status", "--porcelain"])), ("new".into(), String::new()));
    assert_eq!(night.status()["features"][0]["accepted"], false);
}

#[test]
fn a_kill_just_before_the_branch_moves_leaves_nothing_staged() {
    let night = built();
    let work = UserWork::begin(&night);
    let (executor, client) = accept_until(&night, 1, "--index-info").unwrap();
    night.kill_all(executor, client);
    // No git runs between the index and the branch, so the index is put there by hand.
    let (own, index) = (night.repo.join(".git/own"), night.repo.join(".git/index"));
    fs::copy(&index, &own).unwrap();
    let add = ["add", "-A", "--", ".", ":!fee0.py", ":!notes"];
    Outcome::of(night.command("git", &add).env("GIT_INDEX_FILE", &own).spawn().unwrap()).exits(0);
    fs::rename(own, index).unwrap();
    night.status();
    work.assert_alone(&night);
}

#[test]
fn an_accept_that_fails_half_way_is_undone_at_once() {
    let night = built();
    let work = UserWork::begin(&night);
    let (_, client) = accept_until(&night, 1, "--index-info").unwrap();
    // That git then finds the index that it is to write locked.
    let lock = "for folder in .git/sereno-update/*/.tmp*; do touch $folder/index.lock; done";
    Outcome::of(night.command("bash", &["-c", lock]).spawn().unwrap()).exits(0);
    fs::remove_file(night.notes.join("held")).unwrap();
    Outcome::of(client).exits(1);
    work.assert_alone(&night);
    night.sereno(&["accept"]).exits(0);
}
