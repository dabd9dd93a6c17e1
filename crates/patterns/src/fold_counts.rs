//! Counts the candidates of each fold that have a pattern, in one slot of 64 bits for all folds.
//!
//! A few patterns, such as a common ending, outgrow their part of a slot in a large corpus. What does not fit is counted
//! in a map beside the slots.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use medphrase_candidates::FOLDS;
use medphrase_store::{Budget, Result, Scratch};

use crate::table::first_slot;

/// By slot and fold.
type Excess = BTreeMap<(usize, usize), u64>;

/// Each fold has `BITS` of a slot. Patterns that share a slot are rare, and only blur a rate.
pub(crate) struct FoldCounts<const BITS: usize = { u64::BITS as usize / FOLDS }> {
    slots: Scratch<u64>,
    excess: Excess,
}

/// A view of [`FoldCounts`] that all threads can add to.
pub(crate) struct Counter<'a, const BITS: usize> {
    slots: &'a [AtomicU64],
    excess: Mutex<Excess>,
}

/// The count of one fold in a slot, and whether that is the most that fits.
#[inline]
fn field<const BITS: usize>(slot: u64, fold: usize) -> (u64, bool) {
    let most = (1 << BITS) - 1;
    let count = slot >> (BITS * fold) & most;
    (count, count == most)
}

impl<const BITS: usize> Counter<'_, BITS> {
    /// Counts one candidate under each of its patterns.
    #[inline]
    pub fn add(&self, patterns: impl Iterator<Item = u64> + Clone, fold: usize) {
        let places = patterns.map(|pattern| first_slot(pattern, self.slots.len()));
        // An atomic update waits for its slot, while the cache misses of these reads overlap.
        black_box(
            places
                .clone()
                .fold(0, |any, place| any | self.slots[place].load(Relaxed)),
        );
        for place in places {
            let one_more =
                |slot| (!field::<BITS>(slot, fold).1).then(|| slot + (1 << (BITS * fold)));
            if self.slots[place]
                .fetch_update(Relaxed, Relaxed, one_more)
                .is_err()
            {
                let mut excess = self.excess.lock().unwrap_or_else(PoisonError::into_inner);
                *excess.entry((place, fold)).or_default() += 1;
            }
        }
    }
}

impl<const BITS: usize> FoldCounts<BITS> {
    /// What `count` adds to so many slots.
    pub fn new(slots: usize, budget: Budget, count: impl FnOnce(&Counter<BITS>)) -> Result<Self> {
        let mut slots = Scratch::<u64>::zeroed(slots, budget)?;
        let counter = Counter {
            slots: slots.atomics(),
            excess: Mutex::default(),
        };
        count(&counter);
        let excess = counter
            .excess
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        Ok(Self { slots, excess })
    }

    /// How many candidates of each fold have a pattern.
    #[inline]
    pub fn get(&self, pattern: u64) -> [u64; FOLDS] {
        let place = first_slot(pattern, self.slots.len());
        let slot = self.slots[place];
        std::array::from_fn(|fold| match field::<BITS>(slot, fold) {
            (count, true) => count + self.excess.get(&(place, fold)).unwrap_or(&0),
            (count, false) => count,
        })
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn a_count_that_outgrows_its_bits_stays_exact_and_leaves_the_other_folds_alone() {
        let budget = Budget {
            bytes: 1 << 20,
            folder: "".as_ref(),
        };
        let wanted = [(0, [1000, 7, 0]), (u64::MAX, [0, 8, 6])];
        let counts = FoldCounts::<3>::new(4, budget, |counter| {
            for (pattern, by_fold) in wanted {
                for (fold, times) in by_fold.into_iter().enumerate() {
                    let add = |_| counter.add([pattern].into_iter(), fold);
                    (0..times).into_par_iter().for_each(add);
                }
            }
        });
        let counts = counts.unwrap();
        assert_eq!(
            wanted.map(|(pattern, _)| (pattern, counts.get(pattern))),
            wanted
        );
    }
}
