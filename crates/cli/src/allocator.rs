/// Has large buffers served by memory maps, which go back to the system when they are freed.
///
/// Left alone, glibc raises this threshold as it goes and keeps what each thread has freed, which doubles
/// the memory of a run and breaks `--memory`.
pub(crate) fn map_large_buffers() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: the call only sets a number, and no other thread has started yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 512 << 10);
    }
}
