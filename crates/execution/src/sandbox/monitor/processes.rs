//! A sandbox's processes, as `/proc` shows them. A system with no `/proc` shows none.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Signal, kill_process};

use crate::system::children;

#[derive(Clone, Copy)]
pub(super) struct Processes {
    /// The executor's own child.
    pub child: u32,
    pub confined: bool,
}

/// A file of `Name: number` lines. What is missing or cannot be read counts as zero.
pub(super) struct Fields(String);

/// The highest totals seen of bytes written by a sandbox's processes, including the children that they have reaped.
#[derive(Clone, Copy, Default)]
pub(super) struct Written {
    /// Includes writes to pipes and to memory.
    pub anywhere: u64,
    pub to_disk: u64,
}

impl Processes {
    /// Their folders in `/proc`. Stops counting soon after `most`.
    pub fn list(self, most: u64) -> Vec<PathBuf> {
        let most = usize::try_from(most).unwrap_or(usize::MAX);
        if let Some(root) = self.root() {
            let entries = fs::read_dir(root.join("proc")).into_iter().flatten().flatten();
            let numbered = entries.filter(|entry| entry.file_name().as_encoded_bytes()[0].is_ascii_digit());
            return numbered.take(most.saturating_add(1)).map(|entry| entry.path()).collect();
        }
        let mut all = vec![self.child];
        let mut next = 0;
        while next < all.len() && all.len() <= most {
            all.extend(children(all[next]));
            next += 1;
        }
        all.into_iter().map(|pid| format!("/proc/{pid}").into()).collect()
    }

    /// Where the executor finds the sandbox's own `/`.
    pub fn root(self) -> Option<PathBuf> {
        self.first().map(|first| format!("/proc/{first}/root").into())
    }

    /// Kills the first process of the PID namespace, which kills all the others, however fast they fork.
    pub fn kill(self) {
        if let Some(first) = self.first().and_then(|first| Pid::from_raw(first.try_into().ok()?))
            && let Err(cause) = kill_process(first, Signal::KILL)
        {
            tracing::debug!(%cause, "the sandbox had ended already");
        }
    }

    fn first(self) -> Option<u32> {
        self.confined.then(|| children(self.child).pop())?
    }
}

impl Fields {
    pub fn read(folder: &Path, file: &str) -> Self {
        // A process's name need not be UTF-8.
        Self(String::from_utf8_lossy(&fs::read(folder.join(file)).unwrap_or_default()).into_owned())
    }

    pub fn number(&self, name: &str) -> u64 {
        let value = self.0.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        value.and_then(|value| value.split_whitespace().next()?.parse().ok()).unwrap_or(0)
    }

    /// Converts a field that is given in kB.
    pub fn bytes(&self, name: &str) -> u64 {
        self.number(name) << 10
    }
}

impl Written {
    pub fn update(&mut self, processes: &[PathBuf]) {
        let all: Vec<_> = processes.iter().map(|process| Fields::read(process, "io")).collect();
        let sum = |name| all.iter().map(|io| io.number(name)).sum::<u64>();
        self.to_disk = self.to_disk.max(sum("write_bytes").saturating_sub(sum("cancelled_write_bytes")));
        self.anywhere = self.anywhere.max(sum("wchar")).max(self.to_disk);
    }
}
