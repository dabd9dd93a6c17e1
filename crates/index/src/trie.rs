//! The indexed n-grams as a trie, stored as a hash table of steps from word to word.
//!
//! It is built from an [`Index`] before a scan of the corpus, and `finder.rs` walks it. A node of
//! one word is named by that word's id, and a deeper node by the first row that begins with its
//! words. For the rows 7 = `cell death`, 8 = `cell death rate` and 9 = `cell line age`:
//!
//! ```text
//! from   word    depth      to   is_row   goes_on
//! cell   death   1      ->  7    yes      yes
//! 7      rate    2      ->  8    yes      no
//! cell   line    1      ->  9    no       yes
//! 9      age     2      ->  9    yes      no
//! ```
//!
//! An FST is smaller, but a step in it is a chain of reads that each wait for the last. Here a step
//! is one read, and those of a sentence can all be under way at once.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use medphrase_store::{Budget, Result, Scratch};
use rayon::prelude::*;

use crate::index::Index;
use crate::name_matcher::NameMatcher;

/// 2⁶⁴ divided by the golden ratio, which spreads keys evenly over the high bits.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
/// A table is at most half full, which keeps probes short.
const SLOTS_PER_STEP: usize = 2;

/// An edge of the trie, which leads from some words to one more.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Step {
    /// The node that it leaves.
    pub from: u32,
    /// The id of the word that it adds.
    pub word: u32,
    /// The node that it reaches.
    pub to: u32,
    /// How many words come before it. An empty slot has 0.
    pub depth: u16,
    /// Whether the words so far are row `to`, and not only its start.
    pub is_row: u8,
    /// Whether any step leaves the node `to`.
    pub goes_on: u8,
}

impl Step {
    /// The first slot of a table in which it can be.
    #[inline]
    pub fn home(&self, table: &[Step]) -> usize {
        let hash =
            (u64::from(self.from) << 32 | u64::from(self.word)).wrapping_mul(HASH_MULTIPLIER);
        ((u128::from(hash) * table.len() as u128) >> 64) as usize
    }

    /// The slot that holds it, or the empty one where it would go.
    #[inline]
    pub fn slot(&self, table: &[Step]) -> usize {
        let mut slot = self.home(table);
        while table[slot].depth != 0
            && (table[slot].from, table[slot].word, table[slot].depth)
                != (self.from, self.word, self.depth)
        {
            slot = if slot + 1 == table.len() { 0 } else { slot + 1 };
        }
        slot
    }
}

/// What a [`Finder`](crate::Finder) searches. It takes about 35 bytes a row.
pub struct Trie {
    slots: Scratch<Step>,
    /// For each partition of the index, its part of the slots.
    tables: Vec<Range<usize>>,
    /// The rows that may run on past a comma.
    pub(crate) long_names: NameMatcher,
}

impl Trie {
    /// Builds it on all threads, beyond the budget in a temporary file.
    pub fn new(index: &Index, budget: Budget) -> Result<Self> {
        let starts: Vec<u32> = index
            .partitions
            .iter()
            .map(|part| part.rows.start)
            .chain([index.rows()])
            .collect();
        let size = |rows: &[u32]| {
            let mut steps = 0;
            for_each_step(index, rows[0]..rows[1], |_| steps += 1);
            SLOTS_PER_STEP * steps + 1
        };
        let sizes: Vec<usize> = starts.par_windows(2).map(size).collect();
        let mut end = 0;
        let mut tables = Vec::with_capacity(sizes.len());
        for size in &sizes {
            tables.push(end..end + size);
            end += size;
        }
        let mut slots = Scratch::<Step>::zeroed(end, budget)?;
        let mut rest = &mut slots[..];
        let parts: Vec<&mut [Step]> = sizes
            .iter()
            .filter_map(|&size| rest.split_off_mut(..size))
            .collect();
        parts
            .into_par_iter()
            .zip(starts.par_windows(2))
            .for_each(|(table, rows)| {
                for_each_step(index, rows[0]..rows[1], |step| {
                    table[step.slot(table)] = step
                });
            });
        let long_names = index
            .long_names()
            .iter()
            .map(|&row| (index.row(row).words.to_vec(), row));
        Ok(Self {
            slots,
            tables,
            long_names: NameMatcher::new(long_names.collect()),
        })
    }

    /// The steps of the n-grams of a partition.
    pub(crate) fn table(&self, partition: usize) -> &[Step] {
        &self.slots[self.tables[partition].clone()]
    }
}

/// Visits each step of some rows once. The rows are sorted, so a row adds steps only after the
/// words that it has in common with the row before it.
fn for_each_step(index: &Index, rows: Range<u32>, mut visit: impl FnMut(Step)) {
    let mut path = Vec::new();
    let mut before = &[][..];
    for row in rows.clone() {
        let words = index.row(row).words;
        let is_extended = row + 1 < rows.end && index.row(row + 1).words.starts_with(words);
        let shared = words
            .iter()
            .zip(before)
            .take_while(|(own, other)| own == other)
            .count();
        path.truncate(shared);
        if shared == 0 {
            path.push(words[0]);
        }
        for depth in path.len()..words.len() {
            let is_row = depth + 1 == words.len();
            let from = path[depth - 1];
            let word = words[depth];
            let goes_on = (is_extended || !is_row).into();
            visit(Step {
                from,
                word,
                to: row,
                depth: depth as u16,
                is_row: is_row.into(),
                goes_on,
            });
            path.push(row);
        }
        before = words;
    }
}
