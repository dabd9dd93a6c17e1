//! A hint to the processor, for the loops that read large tables at random.

/// Starts to bring a value into the cache, and does not wait for it as a read would. It changes nothing but speed.
#[inline(always)]
#[allow(unsafe_code, unused_variables, clippy::not_unsafe_ptr_arg_deref)]
pub fn prefetch<T>(value: *const T) {
    // SAFETY: a prefetch reads nothing and never faults, whatever the address, and every x86-64 processor has it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(value.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}
