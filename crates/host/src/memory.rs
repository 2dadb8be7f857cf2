//! The executor's own memory.

/// Returns freed memory to the system. glibc would keep it, which more than doubles an idle executor's size.
pub fn give_back_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "it takes no pointer, and locks the heap itself")]
    unsafe {
        libc::malloc_trim(0);
    }
}
