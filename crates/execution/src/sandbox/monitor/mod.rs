//! Measures one sandbox at intervals, for as long as it runs.

mod disk;
mod memory;
mod new_files;
mod processes;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::{Exceeded, Limits, Sandbox};
use disk::Disks;
use processes::{Fields, Processes, Written};

/// A command that ends sooner is never measured.
const INTERVAL: Duration = Duration::from_millis(50);
/// The interval grows with the time that measuring takes, up to this.
const LONGEST_INTERVAL: Duration = Duration::from_millis(200);

static RUNNING: AtomicUsize = AtomicUsize::new(0);

pub(crate) struct Monitor {
    limits: Limits,
    confined: bool,
    disks: Mutex<Disks>,
    written: Mutex<Written>,
}

impl Monitor {
    /// Call this before the command starts.
    pub fn start(sandbox: &Sandbox) -> Arc<Self> {
        RUNNING.fetch_add(1, Ordering::Relaxed);
        let disks = Mutex::new(Disks::of(sandbox));
        Arc::new(Self { limits: sandbox.limits, confined: !sandbox.unconfined, disks, written: Mutex::default() })
    }

    /// `child` is bubblewrap, or the bridge where there is no sandbox. A confined sandbox is killed on return.
    pub async fn until_exceeded(self: &Arc<Self>, child: u32) -> Exceeded {
        let processes = Processes { child, confined: self.confined };
        // Two separate loops, since scanning a large tree takes seconds.
        let exceeded = tokio::select! {
            exceeded = self.repeat(move |monitor| monitor.check_processes(processes)) => exceeded,
            exceeded = self.repeat(|monitor| monitor.check_disks(false)) => exceeded,
        };
        processes.kill();
        exceeded
    }

    /// A last check after the command ends, since it may have just filled a disk. Frees the space after a disk limit.
    pub fn finish(&self, exceeded: Option<Exceeded>) -> Option<Exceeded> {
        let exceeded = exceeded.or_else(|| self.check_disks(true));
        if matches!(exceeded, Some(Exceeded::Disk { .. } | Exceeded::FreeSpace { .. })) {
            self.disks.lock().remove_new_files();
        }
        exceeded
    }

    async fn repeat(self: &Arc<Self>, check: impl Fn(&Self) -> Option<Exceeded> + Copy + Send + 'static) -> Exceeded {
        let mut interval = INTERVAL;
        loop {
            tokio::time::sleep(interval).await;
            let monitor = Arc::clone(self);
            let began = Instant::now();
            if let Ok(Some(exceeded)) = tokio::task::spawn_blocking(move || check(&monitor)).await {
                return exceeded;
            }
            interval = (began.elapsed() * 20).clamp(INTERVAL, LONGEST_INTERVAL);
        }
    }

    fn check_processes(&self, processes: Processes) -> Option<Exceeded> {
        let most = self.limits.most_processes();
        let all = processes.list(most);
        // Check the count first: during a fork loop there is no time to read each process's status.
        if all.len() as u64 > most {
            return Some(Exceeded::Processes { count: most });
        }
        let statuses: Vec<_> = all.iter().map(|process| Fields::read(process, "status")).collect();
        if statuses.iter().map(|status| status.number("Threads")).sum::<u64>() > most {
            return Some(Exceeded::Processes { count: most });
        }
        self.written.lock().update(&all);
        memory::check(self.limits.memory, &all, &statuses, processes.root().as_deref())
    }

    fn check_disks(&self, is_last: bool) -> Option<Exceeded> {
        let written = *self.written.lock();
        let is_alone = RUNNING.load(Ordering::Relaxed) == 1;
        self.disks.lock().check(written, is_alone, is_last)
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, Ordering::Relaxed);
    }
}
