//! Tunes the C library's allocator, at the start of a command, for how that command uses large buffers.

/// Has large buffers served by memory maps, which go back to the system when they are freed.
///
/// Left alone, glibc raises this threshold as it goes and keeps what each thread has freed, which doubles
/// the memory of a run and breaks `--memory`.
pub(crate) fn map_large_buffers() {
    set_thresholds(512 << 10, None);
}

/// Has freed buffers kept for the next use. The review server and `annotate` need the same few again and again, and
/// getting fresh pages for them took a quarter of their time.
pub(crate) fn reuse_large_buffers() {
    set_thresholds(32 << 20, Some(128 << 20));
}

/// A buffer of `mapped_from` bytes gets a memory map of its own, and up to `kept` bytes of free memory are not given back.
#[allow(unused_variables)]
fn set_thresholds(mapped_from: i32, kept: Option<i32>) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: the calls only set numbers, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, mapped_from);
        if let Some(kept) = kept {
            libc::mallopt(libc::M_TRIM_THRESHOLD, kept);
        }
    }
}
