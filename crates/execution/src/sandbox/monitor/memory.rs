//! The memory that a sandbox holds: its processes' own, and its temporary files. Address space that is only
//! reserved does not count, and neither do files that the kernel can read again from a disk.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::processes::Fields;
use crate::sandbox::FOLDERS_IN_MEMORY;
use crate::{Bytes, Exceeded};

/// About what the kernel needs for a file, however empty.
const BYTES_A_FILE: u64 = 1024;

/// `root` is the sandbox's own `/`, if it has one.
pub fn check(limit: Option<u64>, processes: &[PathBuf], statuses: &[Fields], root: Option<&Path>) -> Option<Exceeded> {
    let machine = Fields::read(Path::new("/proc"), "meminfo");
    let total = Some(machine.bytes("MemTotal")).filter(|total| *total > 0)?;
    let limit = limit.unwrap_or(total / 2);
    let mut files = 0;
    for (used, size) in root.iter().flat_map(|root| FOLDERS_IN_MEMORY.map(|folder| usage(root, folder))).flatten() {
        // Stop at 90%: once the folder is full, the command would fail with no explanation.
        if used > size / 10 * 9 {
            return Some(Exceeded::TemporaryFiles { size: Bytes(limit.min(size)) });
        }
        files += used;
    }

    // Several sandboxes, each within its limit, can exhaust the machine together. Then the large ones are ended.
    let is_short = machine.bytes("MemAvailable") + machine.bytes("SwapFree") < (total / 20).min(1 << 30);
    let limit = if is_short { limit.min(total / 8) } else { limit };
    let roughly = |status: &Fields| (status.bytes("RssAnon") + status.bytes("VmSwap"), status.bytes("RssShmem"));
    let add = |sum: (u64, u64), one: (u64, u64)| (sum.0 + one.0, sum.1 + one.1);
    // Shared memory is mostly files in /dev/shm.
    let is_over = |(own, shared): (u64, u64)| own + shared.max(files) > limit;
    if !is_over(statuses.iter().map(roughly).fold((0, 0), add)) {
        return None;
    }
    // That estimate counts a page once per forked process that shares it. The exact figure is slower to get.
    let exact = |process: &PathBuf| {
        let shares = Fields::read(process, "smaps_rollup");
        match shares.bytes("Pss_Anon") {
            0 => roughly(&Fields::read(process, "status")),
            own => (own + shares.bytes("SwapPss"), shares.bytes("Pss_Shmem")),
        }
    };
    let (own, shared) = processes.iter().map(exact).fold((0, 0), add);
    let size = Bytes(limit);
    let exceeded = if files > own.max(shared) { Exceeded::TemporaryFiles { size } } else { Exceeded::Memory { size } };
    is_over((own, shared)).then_some(exceeded)
}

/// A folder's used and total bytes. None if a grant has mounted the machine's own folder there.
fn usage(root: &Path, folder: &str) -> Option<(u64, u64)> {
    let inside = root.join(folder.trim_start_matches('/'));
    let device = |path: &Path| path.metadata().ok().map(|found| found.dev());
    let disk = rustix::fs::statvfs(&inside).ok().filter(|_| device(&inside) != device(Path::new(folder)))?;
    let used = (disk.f_blocks - disk.f_bfree) * disk.f_frsize + (disk.f_files - disk.f_ffree) * BYTES_A_FILE;
    Some((used, disk.f_blocks * disk.f_frsize)).filter(|(_, size)| *size > 0)
}
