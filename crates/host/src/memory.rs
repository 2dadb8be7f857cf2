//! The executor's own memory. glibc keeps what threads have freed, which after a run is most of what it holds.

/// Limits glibc to its main heap, the only one that can be fully trimmed. Call this before other threads start.
pub fn keep_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "it takes no pointer, and locks the heap itself")]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

pub fn give_back_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "it takes no pointer, and locks the heap itself")]
    unsafe {
        libc::malloc_trim(0);
    }
}
