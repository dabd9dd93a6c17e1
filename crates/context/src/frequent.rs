//! Samples the occurrences of the rows that are too frequent for all of them to be kept. For the other rows, which
//! are nearly all, the scan holds nothing in memory.
//!
//! Each sentence has a priority, which is a hash of its record. So a phrase that occurs 1,000 times keeps the
//! occurrences in the top tenth of all priorities, which are about 100, and an update barely changes which.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use medphrase_index::Index;
use medphrase_store::{Bits, Budget, Numbering, Result, Scratch, prefetch};

/// A phrase's shares come from about this many occurrences at most.
const SAMPLE: i64 = 100;
/// A word needs fewer, since how it is used is also counted over all its occurrences.
const SAMPLE_OF_WORD: i64 = 40;

fn sample_size(words: usize) -> i64 {
    if words == 1 { SAMPLE_OF_WORD } else { SAMPLE }
}

/// Whether the evidence on a row with so many words and occurrences comes from all of those occurrences.
pub fn is_sampled_whole(words: usize, occurrences: i64) -> bool {
    occurrences <= sample_size(words)
}

/// What becomes of one occurrence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Draw {
    Sampled,
    /// It is the best of its row so far, and serves if the sample stays empty. That happens to a phrase that is
    /// frequent only because one text is repeated, since the copies share a priority.
    Reserve,
    LeftOut,
}

pub(crate) struct FrequentRows {
    numbers: Numbering,
    /// For each frequent row, the lowest priority that is sampled, above the highest that it has been offered.
    slots: Scratch<u64>,
}

impl FrequentRows {
    pub fn new(index: &Index, budget: Budget) -> Result<Self> {
        let rows = index.scan(|row, ngram, rows| {
            let sample = sample_size(ngram.words.len());
            let occurrences = ngram.tally.occurrences;
            let chance = || ((sample << u32::BITS) / occurrences) as u32;
            rows.extend((occurrences > sample).then(|| (row, u32::MAX - chance())));
        });
        let mut slots = Scratch::zeroed(rows.len(), budget)?;
        for (slot, &(_, lowest)) in slots.iter_mut().zip(&rows) {
            *slot = u64::from(lowest) << u32::BITS;
        }
        Ok(Self {
            numbers: Bits::from_iter(rows.iter().map(|&(row, _)| row)).into(),
            slots,
        })
    }

    pub fn sampler(&mut self) -> Sampler<'_> {
        Sampler {
            numbers: &self.numbers,
            slots: self.slots.atomics(),
        }
    }
}

/// A view of [`FrequentRows`] that all threads can update.
pub(crate) struct Sampler<'a> {
    numbers: &'a Numbering,
    slots: &'a [AtomicU64],
}

impl Sampler<'_> {
    /// Says that a row's number will soon be asked for.
    #[inline]
    pub fn prefetch(&self, row: u32) {
        self.numbers.prefetch(row);
    }

    /// A row's number among the frequent ones, if it is one. Its slot is fetched meanwhile.
    #[inline]
    pub fn number(&self, row: u32) -> Option<u32> {
        let number = self.numbers.get(row);
        prefetch(
            self.slots
                .as_ptr()
                .wrapping_add(number.unwrap_or(0) as usize),
        );
        number
    }

    /// Draws an occurrence of the row with that number.
    #[inline]
    pub fn draw(&self, number: Option<u32>, priority: u32) -> Draw {
        let Some(number) = number else {
            return Draw::Sampled;
        };
        let slot = &self.slots[number as usize];
        let both = slot.load(Relaxed);
        let lowest = (both >> u32::BITS) as u32;
        let highest = both as u32;
        if priority > highest {
            slot.fetch_max(
                u64::from(lowest) << u32::BITS | u64::from(priority),
                Relaxed,
            );
        }
        if priority >= lowest {
            Draw::Sampled
        } else if priority >= highest {
            Draw::Reserve
        } else {
            Draw::LeftOut
        }
    }
}
