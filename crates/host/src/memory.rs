//! The executor's own memory. glibc keeps what threads have freed, which after a run is most of what it holds.

pub fn give_back_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "it takes no pointer, and locks the heap itself")]
    unsafe {
        libc::malloc_trim(0);
    }
}
