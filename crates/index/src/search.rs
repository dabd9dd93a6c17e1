//! Passes over the whole index, for questions that its keys cannot answer, such as which phrases
//! contain some text. The selection of candidates and the searches of the list use them.

use std::ops::Range;

use medphrase_store::Bits;
use memchr::memmem::Finder;
use rayon::prelude::*;

use crate::index::{Index, Partition, Row};
use crate::tallies::Tallies;

/// Consecutive rows as they are stored, for passes that cannot afford to look up each row.
pub struct RowSlice<'a> {
    /// The number of the first.
    pub first_row: u32,
    /// The words of these rows and of others, end to end.
    pub words: &'a [u32],
    /// Where each row begins among those, and then where the last ends.
    pub starts: &'a [u32],
    tallies: &'a Tallies,
    first_tally: usize,
}

impl RowSlice<'_> {
    /// How often each row occurs.
    #[inline]
    pub fn occurrences(&self) -> impl Iterator<Item = i64> {
        let rows = self.starts.len() - 1;
        self.tallies
            .occurrences(self.first_tally..self.first_tally + rows)
    }
}

impl Index {
    /// The rows of a range, in one slice for each partition that has some.
    pub fn slices(&self, rows: Range<u32>) -> impl Iterator<Item = RowSlice<'_>> {
        self.partitions.iter().filter_map(move |partition| {
            let starts: &[u32] = &partition.word_starts;
            let [first, end] = [rows.start, rows.end].map(|row| {
                (row.saturating_sub(partition.first_row) as usize)
                    .min(starts.len().saturating_sub(1))
            });
            (first < end).then(|| RowSlice {
                first_row: partition.first_row + first as u32,
                words: &partition.words,
                starts: &starts[first..=end],
                tallies: &partition.tallies,
                first_tally: first,
            })
        })
    }

    /// All that `visit` adds to its list for each row, in the order of the rows. It works on all
    /// threads.
    pub fn scan<T: Send>(&self, visit: impl Fn(u32, Row, &mut Vec<T>) + Sync) -> Vec<T> {
        let of_partition = |partition: &Partition| {
            let words: &[u32] = &partition.words;
            let mut found = Vec::new();
            for (row, (at, span)) in
                (partition.first_row..).zip(partition.word_starts.windows(2).enumerate())
            {
                let tally = partition.tallies.get(at);
                visit(
                    row,
                    Row {
                        words: &words[span[0] as usize..span[1] as usize],
                        tally,
                    },
                    &mut found,
                );
            }
            found
        };
        self.partitions
            .par_iter()
            .flat_map_iter(of_partition)
            .collect()
    }

    /// Like [`scan`](Self::scan), but only for the rows that contain one of the `wanted` words. It
    /// is several times as fast if those are rare.
    pub fn scan_containing<T: Send>(
        &self,
        wanted: &Bits,
        visit: impl Fn(u32, Row, &mut Vec<T>) + Sync,
    ) -> Vec<T> {
        const STRIDE: usize = 64;
        let of_partition = |partition: &Partition| {
            let words: &[u32] = &partition.words;
            let starts: &[u32] = &partition.word_starts;
            let mut found = Vec::new();
            let mut row = 0;
            let mut next = 0;
            while let Some(offset) = words[next..].iter().position(|&word| wanted.contains(word)) {
                // Move on to the row that holds the word, first in long strides and then singly.
                for stride in [STRIDE, 1] {
                    while starts
                        .get(row + stride)
                        .is_some_and(|&start| start as usize <= next + offset)
                    {
                        row += stride;
                    }
                }
                next = starts[row + 1] as usize;
                let entry = Row {
                    words: &words[starts[row] as usize..next],
                    tally: partition.tallies.get(row),
                };
                visit(partition.first_row + row as u32, entry, &mut found);
            }
            found
        };
        self.partitions
            .par_iter()
            .flat_map_iter(of_partition)
            .collect()
    }

    /// Another name for [`scan_containing`](Self::scan_containing).
    #[doc(hidden)]
    pub fn scan_holding<T: Send>(
        &self,
        wanted: &Bits,
        visit: impl Fn(u32, Row, &mut Vec<T>) + Sync,
    ) -> Vec<T> {
        self.scan_containing(wanted, visit)
    }

    /// Another name for [`words_containing`](Self::words_containing).
    #[doc(hidden)]
    pub fn words_holding(&self, text: &str) -> Vec<u32> {
        self.words_containing(text)
    }

    /// The ids of the words that begin with some text.
    pub fn words_beginning(&self, text: &str) -> impl Iterator<Item = u32> {
        let mut first = 0;
        let mut end = self.vocabulary() as u32;
        while first < end {
            let middle = first.midpoint(end);
            if self.word(middle) < text {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        (first..self.vocabulary() as u32).take_while(move |&word| self.word(word).starts_with(text))
    }

    /// The ids of the words that hold some text, which is not empty.
    pub fn words_containing(&self, text: &str) -> Vec<u32> {
        let finder = Finder::new(text);
        let starts = &self.word_starts;
        let mut words = Vec::new();
        let mut next = 0;
        while let Some(at) = self
            .word_bytes
            .get(next..)
            .and_then(|rest| finder.find(rest))
            .map(|offset| next + offset)
        {
            let after = starts.partition_point(|&start| start as usize <= at);
            let Some(&end) = starts.get(after) else { break };
            next = end as usize;
            // The words are stored end to end, so a match may straddle two of them.
            if at + text.len() <= next {
                words.push(after as u32 - 1);
            }
        }
        words
    }
}
