//! For each pattern, the families of known terms that have it.

use bytemuck::{Pod, Zeroable};
use medphrase_store::{Budget, Result, Scratch, Spill, SpillWriter};

const BUCKET_BITS: u32 = 6;

/// One family's share in one pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    pub pattern: u64,
    pub family: u32,
    /// The id of the word that the pattern leaves open, or `u32::MAX`.
    pub word: u32,
}

pub(super) struct Builder {
    entries: Spill,
}

pub(super) struct Writer<'a> {
    entries: SpillWriter<'a>,
    pub written: usize,
}

impl Writer<'_> {
    #[inline]
    pub fn push(&mut self, entry: Entry) -> Result<()> {
        self.written += 1;
        self.entries.push((entry.pattern >> (64 - BUCKET_BITS)) as usize, bytemuck::bytes_of(&entry))
    }

    pub fn finish(self) -> Result<usize> {
        self.entries.finish().map(|()| self.written)
    }
}

impl Builder {
    pub fn new(budget: Budget) -> Result<Self> {
        Ok(Self { entries: Spill::new(1 << BUCKET_BITS, budget.share(16))? })
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer { entries: self.entries.writer(), written: 0 }
    }

    /// Sorts the `written` entries.
    pub fn finish(self, written: usize, budget: Budget) -> Result<PatternTable> {
        use rayon::prelude::*;
        let (mut entries, mut length) = (Scratch::<Entry>::zeroed(written, budget.share(4))?, 0);
        for bucket in 0..1 << BUCKET_BITS {
            let mut sorted = self.entries.take::<Entry>(bucket)?;
            sorted.par_sort_unstable();
            sorted.dedup_by_key(|entry| (entry.pattern, entry.family));
            entries[length..][..sorted.len()].copy_from_slice(&sorted);
            length += sorted.len();
        }
        let shift = 64 - (length / 4).max(2).ilog2();
        let mut starts = vec![0u32; (1 << (64 - shift)) + 1];
        entries[..length].iter().for_each(|entry| starts[(entry.pattern >> shift) as usize + 1] += 1);
        (1..starts.len()).for_each(|slot| starts[slot] += starts[slot - 1]);
        Ok(PatternTable { entries, starts, shift })
    }
}

/// Entries in order, under a directory of their patterns' first bits.
pub(super) struct PatternTable {
    entries: Scratch<Entry>,
    starts: Vec<u32>,
    shift: u32,
}

impl PatternTable {
    /// The entries of a pattern, in the order of their families.
    #[inline]
    pub fn get(&self, pattern: u64) -> &[Entry] {
        let slot = (pattern >> self.shift) as usize;
        let near = &self.entries[self.starts[slot] as usize..self.starts[slot + 1] as usize];
        let from = &near[near.partition_point(|entry| entry.pattern < pattern)..];
        &from[..from.partition_point(|entry| entry.pattern == pattern)]
    }
}
