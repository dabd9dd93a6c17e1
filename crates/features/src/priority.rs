//! Sampling by hash. What is sampled depends on content and the seed, never on order or on threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Scrambles a number (the finaliser of SplitMix64).
#[inline]
pub(crate) fn mix(mut value: u64) -> u64 {
    value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// For each row, the highest few distinct priorities that any thread has offered, best first.
pub(crate) struct Leaders<'a> {
    pub slots: &'a [AtomicU64],
    pub each: usize,
    /// How many slots each row has, of which its leaders are the first.
    pub stride: usize,
}

impl Leaders<'_> {
    /// Returns false only if `priority` cannot end among the row's leaders.
    #[inline]
    pub fn offer(&self, row: u32, mut priority: u64) -> bool {
        if !self.admits(row, priority) {
            return false;
        }
        for slot in &self.slots[row as usize * self.stride..][..self.each] {
            let displaced = slot.fetch_max(priority, Relaxed);
            if displaced == priority {
                break;
            }
            priority = priority.min(displaced);
        }
        true
    }

    /// Whether `priority` is as high as the row's last leader.
    #[inline]
    pub fn admits(&self, row: u32, priority: u64) -> bool {
        priority >= self.slots[row as usize * self.stride + self.each - 1].load(Relaxed)
    }
}
