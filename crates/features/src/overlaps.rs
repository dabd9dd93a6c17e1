//! How often each row overlaps a known term in the text, worked out from the index's counts without a scan.
//!
//! If `congestive heart failure` is known and occurs 40 times, then `heart failure` ends a known term 40 times, and
//! `congestive heart` is inside one as often. If `congestive heart failure patients` occurs 5 times, then
//! `failure patients` starts in the middle of a known term 5 times. A crossing that is too rare for the index is missed.

use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashSet;
use medphrase_index::{Index, Row};
use medphrase_store::{Budget, Result, Scratch};
use roaring::RoaringBitmap;

/// A way in which an occurrence of a row can overlap a known term.
#[derive(Clone, Copy)]
pub(crate) enum Overlap {
    /// It is the end of a longer one.
    Ends,
    /// One holds it and goes on.
    Inside,
    /// It starts in the middle of one.
    CrossesLeft,
    /// It ends in the middle of one.
    CrossesRight,
}

/// A slot has two counts of 32 bits.
const SLOTS: usize = 2;

pub(crate) struct Overlaps(Scratch<u64>);

/// The slot of a row's count, and the count's first bit there.
fn place(row: u32, overlap: Overlap) -> (usize, u32) {
    let number = overlap as usize;
    (
        row as usize * SLOTS + number / 2,
        number as u32 % 2 * u32::BITS,
    )
}

impl Overlaps {
    pub fn new(index: &Index, known_rows: &RoaringBitmap, budget: Budget) -> Result<Self> {
        let known = known_rows.iter().map(|row| index.row(row).words);
        let known = HashSet::<&[u32]>::from_iter(known.filter(|words| words.len() > 1));
        let mut counts = Scratch::<u64>::zeroed(index.rows() as usize * SLOTS, budget)?;
        let slots = counts.atomics();
        index.scan::<()>(|_, Row { words, tally }, _| {
            let add = |part: &[u32], overlap| {
                if let Some(row) = index.find(part) {
                    let (slot, shift) = place(row, overlap);
                    slots[slot].fetch_add((tally.occurrences as u64) << shift, Relaxed);
                }
            };
            for_each_overlap(words, |words| known.contains(words), add);
        });
        Ok(Self(counts))
    }

    /// About how many occurrences of a row overlap a known term so. One that several terms overlap may count for each.
    #[inline]
    pub fn count(&self, row: u32, overlap: Overlap) -> u32 {
        let (slot, shift) = place(row, overlap);
        (self.0[slot] >> shift) as u32
    }
}

/// Calls `found` with each part of `words` that overlaps a known term there, if the two together are all of `words`.
fn for_each_overlap(
    words: &[u32],
    is_known: impl Fn(&[u32]) -> bool,
    mut found: impl FnMut(&[u32], Overlap),
) {
    let length = words.len();
    if is_known(words) {
        for start in 1..length {
            found(&words[start..], Overlap::Ends);
            // A known end has itself counted these occurrences for its own ends.
            if is_known(&words[start..]) {
                break;
            }
        }
        for end in 1..length {
            (0..end).for_each(|start| found(&words[start..end], Overlap::Inside));
        }
    }
    for cut in 2..length {
        if is_known(&words[..cut]) {
            (1..cut).for_each(|start| found(&words[start..], Overlap::CrossesLeft));
        }
        if is_known(&words[length - cut..]) {
            (1..cut).for_each(|short| found(&words[..length - short], Overlap::CrossesRight));
        }
    }
}
