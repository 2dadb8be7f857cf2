//! A project as a whole: knowing its repository, forgetting it, and keeping it apart from the others.

mod forgetting;
mod identity;
mod many;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::recovery::rig::{Night, UNATTENDED, does};
use crate::world::Outcome;

/// One chore that is built for $1.50 and not accepted, and one that is still to build.
fn half_built() -> Night {
    let night = Night::new();
    night.plan_chores(2);
    night.script("implementer", 1, &[&format!("{}\nresult '{{\"cost_usd\": 1.5}}'", does(1))]);
    night.sereno(&[UNATTENDED, &["--max-features", "1"]].concat()).exits(0);
    night
}

impl Night {
    fn at(&self, folder: &str) -> PathBuf {
        self.root.join("home").join(folder)
    }

    fn sereno_at(&self, folder: &Path, args: &[&str]) -> Outcome {
        Outcome::of(self.start_in(folder, args))
    }

    fn has_plan(&self, folder: &Path) -> bool {
        self.sereno_at(folder, &["status", "--json"]).exits(0).json()["branch"] != Value::Null
    }

    /// Runs in the home folder.
    #[track_caller]
    fn shell(&self, script: &str) -> String {
        let shell = self.command("sh", &["-ec", script]).current_dir(self.at("")).spawn();
        Outcome::of(shell.unwrap()).exits(0).stdout
    }

    /// For a test that has moved the repository: the world's own commands run there.
    fn restore_folder(&self) {
        fs::create_dir_all(&self.repo).unwrap();
    }
}
