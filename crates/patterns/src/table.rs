//! A hash table from each pattern to the families of known terms that have it. The collector fills
//! it, through disk where the budget is small, and each candidate looks up its patterns in it.

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};
use medphrase_store::{Budget, Result, Scratch, Spill, SpillWriter, prefetch};
use rayon::prelude::*;

/// Entries are spilled in buckets by this many of their pattern's top bits.
const BUCKET_BITS: u32 = 8;
/// This many buckets are in memory at once to be sorted.
const BUCKETS_PER_BATCH: usize = 16;
const PAGE_BYTES: usize = 4096;

/// Stands for a word that the corpus lacks, and for none at all.
pub(crate) const NO_WORD: u32 = u32::MAX;

/// Says that one family has one pattern.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub(crate) pattern: u64,
    pub(crate) family: u32,
    /// The id of the word that the pattern leaves open, or `NO_WORD`.
    pub(crate) word: u32,
}

pub(crate) struct PatternTableBuilder {
    entries: Spill,
}

pub(crate) struct EntryWriter<'a> {
    entries: SpillWriter<'a>,
    pub written: usize,
}

impl EntryWriter<'_> {
    #[inline]
    pub fn push(&mut self, entry: Entry) -> Result<()> {
        self.written += 1;
        self.entries.push(
            (entry.pattern >> (64 - BUCKET_BITS)) as usize,
            bytemuck::bytes_of(&entry),
        )
    }

    pub fn finish(self) -> Result<usize> {
        self.entries.finish().map(|()| self.written)
    }
}

impl PatternTableBuilder {
    pub fn new(budget: Budget) -> Result<Self> {
        Ok(Self {
            entries: Spill::new(1 << BUCKET_BITS, budget.divided_by(16))?,
        })
    }

    pub fn writer(&self) -> EntryWriter<'_> {
        EntryWriter {
            entries: self.entries.writer(),
            written: 0,
        }
    }

    /// Sorts the `written` entries.
    pub fn finish(self, written: usize, budget: Budget) -> Result<PatternTable> {
        let mut entries = prefaulted::<Entry>(written, budget.divided_by(4))?;
        let mut length = 0;
        let sorted = |&bucket: &usize| {
            let mut entries = self.entries.take::<Entry>(bucket)?;
            entries.sort_unstable_by_key(|entry| {
                u128::from(entry.pattern) << 64
                    | u128::from(entry.family) << 32
                    | u128::from(entry.word)
            });
            entries.dedup_by_key(|entry| (entry.pattern, entry.family));
            Ok(entries)
        };
        for batch in Vec::from_iter(0..1 << BUCKET_BITS).chunks(BUCKETS_PER_BATCH) {
            for sorted in batch.par_iter().map(sorted).collect::<Result<Vec<_>>>()? {
                entries[length..][..sorted.len()].copy_from_slice(&sorted);
                length += sorted.len();
            }
        }
        let by_pattern = || entries[..length].chunk_by(|a, b| a.pattern == b.pattern);
        let patterns = by_pattern().count();
        let first_slots = patterns + patterns / 3 + 1;
        let place =
            |free: usize, same: &[Entry]| first_slot(same[0].pattern, first_slots).max(free);
        let size = by_pattern()
            .fold(0, |free, same| place(free, same) + 1)
            .max(first_slots);
        let mut free = 0;
        let mut start = 0;
        let mut slots = prefaulted::<Slot>(size, budget.divided_by(4))?;
        let mut present = Scratch::<u8>::zeroed(first_slots, budget.divided_by(16))?;
        for same in by_pattern() {
            present[first_slot(same[0].pattern, first_slots)] |= 1 << (same[0].pattern % 8);
            free = place(free, same) + 1;
            slots[free - 1] = Slot {
                pattern: same[0].pattern,
                start,
                length: same.len() as u32,
            };
            start += same.len() as u32;
        }
        Ok(PatternTable {
            entries,
            length,
            slots,
            present,
        })
    }
}

/// A zeroed array whose pages have been touched on all threads. Getting the pages from the system
/// takes longer than filling them, which one thread does afterwards.
fn prefaulted<T: Pod + Send>(length: usize, budget: Budget) -> Result<Scratch<T>> {
    let mut array = Scratch::zeroed(length, budget)?;
    array
        .par_chunks_mut(PAGE_BYTES / size_of::<T>())
        .for_each(|page| page[0] = T::zeroed());
    Ok(array)
}

/// Where the entries of one pattern are.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    pattern: u64,
    start: u32,
    length: u32,
}

/// The first slot in which a pattern can be. It rises with the pattern.
#[inline]
pub(crate) fn first_slot(pattern: u64, first_slots: usize) -> usize {
    ((u128::from(pattern) * first_slots as u128) >> 64) as usize
}

/// Entries in order, and a table that finds a pattern's in about one read of memory.
pub struct PatternTable {
    entries: Scratch<Entry>,
    length: usize,
    slots: Scratch<Slot>,
    /// A filter with a byte for each first slot, in which each pattern sets one bit. Most patterns
    /// that are looked up are absent, and this is small enough to tell so from the cache.
    present: Scratch<u8>,
}

impl PatternTable {
    /// The entries of each pattern.
    pub fn by_pattern(&self) -> impl Iterator<Item = &[Entry]> {
        self.entries[..self.length].chunk_by(|a, b| a.pattern == b.pattern)
    }

    /// Brings the slots of some patterns into the cache. These reads do not wait for one another.
    pub fn warm(&self, patterns: &[u64]) {
        let present: &[u8] = &self.present;
        let slots: &[Slot] = &self.slots;
        let bits = |&pattern: &u64| present[first_slot(pattern, present.len())];
        black_box(patterns.iter().map(bits).fold(0, |any, bits| any | bits));
        let slot = |pattern: &u64| {
            first_slot(*pattern, present.len()) * usize::from(bits(pattern) >> (pattern % 8) & 1)
        };
        patterns
            .iter()
            .for_each(|pattern| prefetch(&slots[slot(pattern)]));
    }

    /// The entries of a pattern, in the order of their families.
    #[inline]
    pub fn get(&self, pattern: u64) -> &[Entry] {
        let first_slot = first_slot(pattern, self.present.len());
        if self.present[first_slot] >> (pattern % 8) & 1 == 0 {
            return &[];
        }
        match self.slots[first_slot..]
            .iter()
            .find(|slot| slot.length == 0 || slot.pattern >= pattern)
        {
            Some(slot) if slot.pattern == pattern => {
                &self.entries[slot.start as usize..][..slot.length as usize]
            }
            _ => &[],
        }
    }
}
