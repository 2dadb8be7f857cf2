//! How many features are built at once when the user gives no number. Agents mostly wait, so cores do not decide it.

use sereno_sessions::agents::prices::uses_local_model;
use sereno_workspace::RunContext;
use sysinfo::System;

const MOST_JOBS: u32 = 4;
/// For an agent CLI, a compiler and a test run.
const BYTES_A_JOB: u64 = 2 << 30;
const BYTES_FOR_THE_SYSTEM: u64 = 1 << 30;

pub fn automatic_jobs(context: &RunContext) -> u32 {
    // A model on this machine answers one request at a time, and jobs would push each other out of its cache.
    if uses_local_model(&context.project.app, &context.config) {
        return 1;
    }
    let Ok(mut system) = System::new() else { return 1 };
    system.refresh_memory();
    let memory = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    u32::try_from(memory.saturating_sub(BYTES_FOR_THE_SYSTEM) / BYTES_A_JOB).unwrap_or(MOST_JOBS).clamp(1, MOST_JOBS)
}
