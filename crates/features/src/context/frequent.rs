//! Samples the occurrences of phrases that are too frequent for all of them to be kept, for the
//! pass over contexts. For the other phrases, which are nearly all, the pass holds nothing in
//! memory.
//!
//! Priorities are uniform, so a phrase that occurs 1,000 times keeps the occurrences in the top
//! tenth of all priorities, which are about 100. It also keeps its best few sentences in any case.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use medphrase_candidates::TopPriorities;
use medphrase_index::Index;
use medphrase_store::{Bits, Budget, Numbering, Result, Scratch};

use crate::row_group::EXAMPLES;

/// A phrase's shares come from about this many occurrences at most, which bounds the spill at any
/// scale.
const SAMPLE: i64 = 100;
/// A word needs fewer, since how it is used is also counted over all its occurrences.
const SAMPLE_OF_WORD: i64 = 40;

/// A phrase has a slot for each of its highest priorities, and then one for its totals. Those are,
/// from the low bits up: its last year (16 bits), the complement of its first year (16 bits), and
/// the lowest priority that is sampled (32 bits).
const SLOTS: usize = EXAMPLES + 1;
const YEAR: u64 = 0xffff;

fn sample_size(words: usize) -> i64 {
    if words == 1 { SAMPLE_OF_WORD } else { SAMPLE }
}

/// Whether the evidence on a row with so many words and occurrences comes from all of those occurrences.
pub fn is_sampled_whole(words: usize, occurrences: i64) -> bool {
    occurrences <= sample_size(words)
}

pub(crate) struct FrequentRows {
    numbers: Numbering,
    slots: Scratch<u64>,
}

impl FrequentRows {
    pub fn new(index: &Index, budget: Budget) -> Result<Self> {
        let rows = index.scan(|row, ngram, rows| {
            let sample = sample_size(ngram.words.len());
            let occurrences = ngram.tally.occurrences;
            let chance = || (sample << 32) as u64 / occurrences as u64;
            rows.extend((occurrences > sample).then(|| (row, chance())));
        });
        let mut slots = Scratch::zeroed(rows.len() * SLOTS, budget)?;
        for (slots, (_, chance)) in slots.chunks_mut(SLOTS).zip(&rows) {
            slots[EXAMPLES] = (u64::from(u32::MAX) - chance) << 32;
        }
        Ok(Self {
            numbers: Bits::from_iter(rows.iter().map(|&(row, _)| row)).into(),
            slots,
        })
    }

    pub fn sampler(&mut self) -> FrequentSampler<'_> {
        let top = TopPriorities {
            slots: self.slots.atomics(),
            each: EXAMPLES,
            stride: SLOTS,
        };
        FrequentSampler {
            numbers: &self.numbers,
            top,
        }
    }

    /// For a frequent row, the lowest priority in its sample, and its first and last year if it has
    /// any.
    pub fn get(&self, row: u32) -> Option<(u32, Option<[u16; 2]>)> {
        let slots = &self.slots[self.numbers.get(row)? as usize * SLOTS..];
        let lowest_of_top = slots[EXAMPLES - 1];
        let totals = slots[EXAMPLES];
        let years = (totals & YEAR != 0).then_some([!(totals >> 16) as u16, totals as u16]);
        Some(((totals >> 32).min(lowest_of_top) as u32, years))
    }
}

/// A view of [`FrequentRows`] that all threads can update.
pub(crate) struct FrequentSampler<'a> {
    numbers: &'a Numbering,
    top: TopPriorities<'a>,
}

impl FrequentSampler<'_> {
    #[inline]
    pub fn is_frequent(&self, row: u32) -> bool {
        self.numbers.get(row).is_some()
    }

    /// Whether an occurrence may end in the sample, or `None` if its row is not frequent.
    #[inline]
    pub fn offer(&self, row: u32, priority: u32, year: u16) -> Option<bool> {
        let number = self.numbers.get(row)?;
        let totals = &self.top.slots[number as usize * SLOTS + EXAMPLES];
        if year > 0 {
            widen(totals, year);
        }
        Some(
            self.top.offer(number, priority.into())
                || u64::from(priority) >= totals.load(Relaxed) >> 32,
        )
    }
}

/// Extends the span of years in a row's totals to hold `year`.
#[inline]
fn widen(totals: &AtomicU64, year: u16) {
    let wider = |totals: u64| {
        let last = (totals & YEAR).max(year.into());
        let first = (totals >> 16 & YEAR).max((!year).into());
        Some(totals >> 32 << 32 | first << 16 | last).filter(|&wider| wider != totals)
    };
    // An error only says that the years held this one already.
    let _ = totals.fetch_update(Relaxed, Relaxed, wider);
}
